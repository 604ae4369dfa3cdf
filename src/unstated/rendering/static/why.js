// "Why?": the model's scores as a sentence, the words that they depend on, and its attention.

import { alternativesOf } from "./cards.js";
import { element } from "./dom.js";
import { listed, percent } from "./language.js";
import { nameOfClass } from "./senses.js";
import { say } from "./words.js";

const DARKEST = 9; // a cell of the grid is one digit

const paragraph = (words, className = "") => element("p", { className }, words);

function ranking(mark) {
  const { item } = mark;
  const all = alternativesOf(mark).map(([words, score]) =>
    say("scored", { choice: say("quoted", { words }), score: percent(score) }),
  );
  const [best, ...others] = all;
  if (item.corrected) return best ? say("overruled", { all: listed(all) }) : say("unscored");
  if (!best) return say("hadNoCandidate");
  const outside = say(`referent.${item.refers_to}`);
  if (outside) return say("choseOutside", { choice: outside, best });
  return say(others.length ? "choseOver" : "choseAlone", { best, others: listed(others) });
}

function influence({ item }, { score, removals }) {
  if (score === null) return [paragraph(say("notFound"))];
  const words = item.arg2 ? nameOfClass(item.sense) : (item.antecedent?.text ?? item.pronoun ?? item.text ?? "∅");
  const lines = removals.map(({ word, score }) =>
    element("li", {}, say(score === null ? "lostWithout" : "without", { word, score: percent(score) })),
  );
  return [
    paragraph(say("baseline", { choice: say("quoted", { words }), score: percent(score) })),
    lines.length ? element("ul", { className: "u-removals" }, ...lines) : paragraph(say("steady")),
  ];
}

function grid({ type }, { rows, columns, weights }) {
  const heading = (word) => element("th", {}, element("span", { className: word.length > 1 ? "u-long" : "" }, word));
  const cell = (row) => (shade, column) =>
    element("td", { title: `${rows[row]} → ${columns[column]}`, variables: { share: shade / DARKEST } });
  const head = element("thead", {}, element("tr", {}, element("td"), ...columns.map(heading)));
  const body = rows.map((word, row) => element("tr", {}, heading(word), ...Array.from(weights[row], cell(row))));
  return [
    element("h4", {}, say("attention")),
    element("div", { className: "u-heat" }, element("table", {}, head, element("tbody", {}, ...body))),
    element("div", { className: "u-key" }, say("lessAttention"), element("i"), say("moreAttention")),
    paragraph(`${say(type === "relation" ? "relationGrid" : "anaphorGrid")} ${say("gridCaution")}`, "u-aside"),
  ];
}

// `explain` asks a model. Without one, there is only the attention that the result has kept.
async function evidence(mark, explain) {
  const { attention, candidates } = mark.item;
  if (!explain && attention) return grid(mark, attention);
  if (!explain) return candidates?.length === 0 ? [] : [paragraph(say("noAttention"), "u-aside")];
  const answer = await explain(mark);
  return [...influence(mark, answer), ...(answer.attention ? grid(mark, answer.attention) : [])];
}

export function whyOf(mark, explain) {
  const body = element("div", { ariaLive: "polite" });
  const summary = element("summary", {}, say("why"));
  const details = element("details", { className: "u-why" }, summary, paragraph(ranking(mark)), body);
  let isAnswered = false;
  details.addEventListener("toggle", async () => {
    if (!details.open || isAnswered) return;
    body.replaceChildren(paragraph(say("removing"), "u-aside"));
    try {
      body.replaceChildren(...(await evidence(mark, explain)));
      isAnswered = true;
    } catch (error) {
      body.replaceChildren(paragraph(error.message, "u-error"));
    }
  });
  return details;
}
