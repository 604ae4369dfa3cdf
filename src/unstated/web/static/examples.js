// Texts to try, under their names in English and in Chinese.

export const EXAMPLES = [
  {
    name: ["Chinese story", "中文故事"],
    text: "老陈在巷口开了一家面馆，生意一直不错。去年生了一场病，把店交给了女儿。她改了菜单，吸引了不少年轻人。",
  },
  {
    name: ["Chinese chat", "中文对话"],
    text: "小林：西安今天天气怎么样？\n助手：今天多云，最高十八度。\n小林：明天有雨吗？",
  },
  {
    name: ["English article", "英文短文"],
    text: "Harbour Lane Bakery opened in 2009. It sold only rye bread at first. The shop closed for a month last winter. The ovens were flooded. Its owner, Nadia Rahman, says that she will open a second branch.",
  },
  {
    name: ["English chat", "英文对话"],
    text: "Sam: What is ibuprofen used for?\nAssistant: Mostly for pain and fever.\nSam: Does it have side effects?",
  },
];
