// The card of one decision: its alternatives with their scores, and the attention behind it.

function bilingual(tag, [english, chinese]) {
  return element(tag, {}, english, " ", element("span", { lang: "zh" }, chinese ?? ""));
}

function bars(title, rows) {
  const lines = rows.map(([name, score]) => {
    const bar = element("i");
    bar.style.setProperty("--share", score);
    return element("li", {}, element("span", {}, name), bar, element("b", {}, score.toFixed(2)));
  });
  return rows.length ? [bilingual("h4", title), element("ul", { className: "u-bars" }, ...lines)] : [];
}

function likeliest(scores) {
  return Object.entries(scores).sort((a, b) => b[1] - a[1]).slice(0, 4);
}

function zeroCard(zero) {
  const referent = glossary.referents[zero.refers_to];
  const need = zero.needed ? ["A reader needs it.", "需要补出"] : ["It can stay unsaid.", "可以不补"];
  const likely = zero.candidates.filter((mention, rank) => rank < 4 && (!rank || mention.score >= 0.005));
  const candidates = likely.map((mention) => [mention.text, mention.score]);
  return [
    bilingual("h3", glossary.roles[zero.role] ?? [zero.role]),
    bilingual("p", need),
    referent ? bilingual("p", [`${referent[0]}.`, referent[1]]) : null,
    ...bars(["Is there a gap?", "有无省略"], [["∅", zero.score]]),
    ...bars(["Antecedent", "先行词"], candidates),
    ...bars(["Pronoun", "代词"], likeliest(zero.pronouns)),
  ];
}

function relationCard(relation) {
  const name = [relation.sense, relation.subsense].filter(Boolean).join(".");
  const gloss = glossary.senses[name] ?? glossary.senses[relation.sense] ?? [name];
  const senses = likeliest(relation.senses).map(([sense, score]) => [
    glossary.classes[sense]?.join(" ") ?? sense,
    score,
  ]);
  const kind = relation.type === "explicit" ? ["Stated", "显式"] : ["Unspoken", "隐式"];
  return [
    bilingual("h3", gloss),
    bilingual("p", [`${kind[0]}: ${name}`, kind[1]]),
    ...bars(["Sense", "关系"], senses),
  ];
}

function shaded(tag, share, title, ...children) {
  const cell = element(tag, { title }, ...children);
  cell.style.setProperty("--share", share);
  return cell;
}

function weighted(tag, words, weights) {
  const peak = Math.max(...weights) || 1;
  return words.map((word, at) =>
    shaded(tag, weights[at] / peak, weights[at].toFixed(3), element("span", {}, word)),
  );
}

function heatMap(attention) {
  const { rows, columns, weights } = attention;
  const head = element("tr", {}, element("td"), ...weighted("th", columns, attention.column_weights));
  const body = weighted("th", rows, attention.row_weights).map((label, row) => {
    const cells = Array.from(weights[row], (shade, column) =>
      shaded("td", shade / 9, `${rows[row]} → ${columns[column]}`),
    );
    return element("tr", {}, label, ...cells);
  });
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
}

function why(item) {
  const details = element("details", {}, bilingual("summary", ["Why?", "为什么？"]));
  const { attention } = item;
  const caption = item.arg1
    ? ["How each word of the first part attends to the second.", "前文各词对后文的注意力"]
    : ["How the words around the gap attend to those around the best candidate.", "空位周围的词对最佳候选周围的词的注意力"];
  const missing = item.candidates?.length === 0
    ? ["No candidate precedes this gap.", "空位之前没有候选"]
    : ["The weights were not kept: load the model with explain=True.", "未保留注意力权重"];
  details.addEventListener("toggle", () => {
    if (!attention) return details.append(bilingual("p", missing));
    const words = weighted("span", attention.words, attention.word_weights);
    details.append(
      bilingual("p", caption),
      element("div", { className: "u-heat" }, heatMap(attention)),
      element("p", { className: "u-words" }, ...words),
    );
  }, { once: true });
  return details;
}

function cardFor(item) {
  const parts = item.arg1 ? relationCard(item) : zeroCard(item);
  const card = element("div", { className: "u-card", role: "dialog" }, ...parts, why(item));
  card.ariaLabel = parts[0].textContent;
  card.dataset.kind = item.sense ?? "zero";
  return card;
}
