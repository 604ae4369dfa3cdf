// What a card says of one mark: what it is, and the alternatives with their scores.

import { element } from "./dom.js";
import { percent } from "./language.js";
import { glossOf, nameOfClass, senseOf } from "./senses.js";
import { say } from "./words.js";

const MOST_ALTERNATIVES = 4;
const LEAST_SCORE = 0.005;

export function titleOf({ type, item }) {
  if (type === "zero") return say(`role.${item.role}`) ?? say("role.other");
  if (type === "reference") return say(`kind.${item.kind}`) ?? say("kind.nominal");
  if (type === "mention") return say("entity", { name: item.name.text });
  return item.type === "none" ? say("relation.none") : glossOf(senseOf(item));
}

export function summaryOf({ type, item }) {
  if (type === "mention") {
    return say("mentions", { count: item.spans.length, gaps: item.anaphors.filter((one) => !one.kind).length });
  }
  if (item.corrected) return null;
  const values = { score: percent(item.score), words: item.text ?? item.connective };
  if (type === "zero") return say(item.needed ? "needed" : "notNeeded", values);
  return say(type === "reference" ? "pointsBack" : `relation.${item.type}`, values);
}

// Pairs of a name and a score, best first, without those that round to nothing.
function likeliest(pairs) {
  const ranked = pairs.toSorted((a, b) => b[1] - a[1]).slice(0, MOST_ALTERNATIVES);
  return ranked.filter(([, score], rank) => rank === 0 || score >= LEAST_SCORE);
}

export function alternativesOf({ type, item }) {
  if (type !== "relation") return likeliest(item.candidates.map(({ text, score }) => [text, score]));
  return likeliest(Object.entries(item.senses)).map(([name, score]) => [nameOfClass(name), score]);
}

function bars(title, rows) {
  const line = ([name, share]) =>
    element("li", {}, element("span", {}, name), element("i", { variables: { share } }), element("b", {}, percent(share)));
  return rows.length ? [element("h4", {}, title), element("ul", { className: "u-bars" }, ...rows.map(line))] : [];
}

export function scoresOf(mark) {
  const { type, item } = mark;
  if (type === "mention") return [];
  if (type === "relation") return bars(say("sense"), alternativesOf(mark));
  const referent = say(`referent.${item.refers_to}`);
  return [
    ...(referent ? [element("h4", {}, say("antecedent")), element("p", {}, referent)] : []),
    ...(referent ? [] : bars(say("antecedent"), alternativesOf(mark))),
    ...bars(say("pronoun"), likeliest(Object.entries(item.pronouns ?? {}))),
  ];
}
