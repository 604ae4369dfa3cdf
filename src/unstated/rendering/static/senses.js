// The senses of relations in plain words.

import { inLanguage } from "./language.js";

const CLASSES = {
  Comparison: ["Comparison", "比较"],
  Contingency: ["Cause", "因果"],
  Expansion: ["Addition", "扩展"],
  Temporal: ["Time", "时序"],
};

const GLOSSES = {
  "Comparison": ["The two parts are set against each other", "前后两部分形成比较"],
  "Contingency": ["One part brings the other about", "一部分是另一部分的原因或条件"],
  "Expansion": ["The second part adds to the first", "后文扩展前文"],
  "Temporal": ["The two parts are related in time", "前后两部分有时间关系"],
  "Comparison.Concession.Arg1-as-denier": ["The first holds in spite of the second", "尽管有后文，前文依然成立"],
  "Comparison.Concession.Arg2-as-denier": ["The second goes against what the first leads you to expect", "后文与前文引起的预期相反"],
  "Comparison.Contrast": ["The two differ on a shared point", "两者在同一方面形成对比"],
  "Comparison.Similarity": ["The two are alike", "两者相似"],
  "Contingency.Cause.Reason": ["The second gives the reason for the first", "后文说明前文的原因"],
  "Contingency.Cause.Result": ["The second is the result of the first", "后文是前文的结果"],
  "Contingency.Condition.Arg1-as-cond": ["If the first, then the second", "前文是后文的条件"],
  "Contingency.Condition.Arg2-as-cond": ["The first holds if the second does", "后文是前文的条件"],
  "Contingency.Negative-condition.Arg1-as-negCond": ["Without the first, the second follows", "没有前文，就会有后文"],
  "Contingency.Negative-condition.Arg2-as-negCond": ["The first holds unless the second does", "除非后文成立，否则前文成立"],
  "Contingency.Purpose.Arg1-as-goal": ["The first is the aim of the second", "前文是后文的目的"],
  "Contingency.Purpose.Arg2-as-goal": ["The second is the aim of the first", "后文是前文的目的"],
  "Expansion.Conjunction": ["The second adds a parallel fact", "后文补充并列的内容"],
  "Expansion.Disjunction": ["The two are alternatives", "两者是选择关系"],
  "Expansion.Equivalence": ["The second says the same in other words", "后文换一种说法重述前文"],
  "Expansion.Exception.Arg1-as-excpt": ["The first is an exception to the second", "前文是后文的例外"],
  "Expansion.Exception.Arg2-as-except": ["The second is an exception to the first", "后文是前文的例外"],
  "Expansion.Instantiation.Arg1-as-instance": ["The first is an example of the second", "前文是后文的例子"],
  "Expansion.Instantiation.Arg2-as-instance": ["The second gives an example", "后文为前文举例"],
  "Expansion.Level-of-detail.Arg1-as-detail": ["The second sums up the first", "后文概括前文"],
  "Expansion.Level-of-detail.Arg2-as-detail": ["The second gives more detail", "后文具体说明前文"],
  "Expansion.Manner.Arg1-as-manner": ["The first says how the second is done", "前文说明后文的方式"],
  "Expansion.Manner.Arg2-as-manner": ["The second says how the first is done", "后文说明前文的方式"],
  "Expansion.Progression.Arg2-as-progr": ["The second goes a step further", "后文比前文更进一层"],
  "Expansion.Substitution.Arg1-as-subst": ["The first happens instead of the second", "前文取代后文"],
  "Expansion.Substitution.Arg2-as-subst": ["The second happens instead of the first", "后文取代前文"],
  "Temporal.Asynchronous.Precedence": ["The second happens after the first", "后文的事发生在后"],
  "Temporal.Asynchronous.Succession": ["The second happened before the first", "后文的事发生在先"],
  "Temporal.Synchronous": ["The two happen at the same time", "两件事同时发生"],
};

export const SENSE_CLASSES = Object.keys(CLASSES);

export const senseOf = (relation) => [relation.sense, relation.subsense].filter(Boolean).join(".");

export const sensesWithin = (senseClass) => Object.keys(GLOSSES).filter((sense) => sense.startsWith(`${senseClass}.`));

// A class that is not known here is a user's own, so they know its name.
export const nameOfClass = (name) => (Object.hasOwn(CLASSES, name) ? inLanguage(CLASSES[name]) : name);

// The words for a sense or, failing that, for its class.
export function glossOf(sense) {
  const [senseClass] = sense.split(".");
  const known = [sense, senseClass].find((name) => Object.hasOwn(GLOSSES, name));
  return known ? inLanguage(GLOSSES[known]) : senseClass;
}
