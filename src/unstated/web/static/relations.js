// Corrections of relations. Each takes a result and gives a new one.

import { CORRECTED } from "./anaphors.js";
import { usualConnective } from "./connectives.js";
import { Refusal, languageAt } from "./places.js";
import { senseOf } from "./senses.js";
import { wordsAt } from "./spans.js";

const inOrder = (relations) => relations.toSorted((a, b) => a.arg2[0] - b.arg2[0]);

const usual = (result, relation) => usualConnective(senseOf(relation), languageAt(result, relation.arg2[0]));

export function correctRelation(result, relation, fields) {
  const corrected = { ...relation, ...fields, ...CORRECTED };
  corrected.shown = corrected.type === "implicit"; // the user's own word is always worth showing
  return { ...result, relations: inOrder(result.relations.map((other) => (other === relation ? corrected : other))) };
}

const typeOf = (relation) => (relation.connective_spans.length ? "explicit" : "implicit");

const confirmed = (result, relation) => correctRelation(result, relation, { type: typeOf(relation) });

// Training learns from an unrelated pair only if it is told of it, so the pair stays.
export const removeRelation = (result, relation) => correctRelation(result, relation, { type: "none" });

export function setSense(result, relation, name) {
  const [sense, ...finer] = name.split(".");
  if (name === relation.sense || name === senseOf(relation)) return confirmed(result, relation);
  const fields = { sense, subsense: finer.join(".") || null, type: typeOf(relation) };
  const connective = fields.type === "explicit" ? relation.connective : usual(result, { ...relation, ...fields });
  return correctRelation(result, relation, { ...fields, connective });
}

export function setStated(result, relation, span) {
  if (span[0] < relation.arg1[0] || span[1] > relation.arg2[1]) throw new Refusal("connectiveOutside");
  return correctRelation(result, relation, { type: "explicit", connective: wordsAt(result, span), connective_spans: [span] });
}

export function setUnstated(result, relation, connective = usual(result, relation)) {
  return correctRelation(result, relation, { type: "implicit", connective, connective_spans: [] });
}

export function setParts(result, relation, parts) {
  const { arg1, arg2 } = { ...relation, ...parts };
  if (arg1[1] > arg2[0]) throw new Refusal("partsInOrder");
  if (result.relations.some((other) => other !== relation && other.arg2[0] === arg2[0])) {
    throw new Refusal("duplicateRelation");
  }
  const isInside = ([start, end]) => arg1[0] <= start && end <= arg2[1];
  if (!relation.connective_spans.every(isInside)) throw new Refusal("connectiveOutside");
  return correctRelation(result, relation, parts);
}

// A relation that is there already, but hidden or deleted, is taken up instead.
export function addRelation(result, [arg1, arg2]) {
  const known = result.relations.find((other) => other.arg2[0] === arg2[0]);
  if (known?.shown || known?.type === "explicit") throw new Refusal("duplicateRelation");
  if (known) return confirmed(result, known);
  const relation = { arg1, arg2, connective_spans: [], senses: {} };
  return setSense({ ...result, relations: [...result.relations, relation] }, relation, "Expansion.Conjunction");
}
