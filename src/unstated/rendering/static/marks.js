// What a result has to show: its gaps, references, relations, and the mentions of its entities.

import { nameOfClass } from "./senses.js";
import { partsOf, spanOf } from "./spans.js";

const COLOURS = 8;

export const idOfMention = ([start, end]) => `mention ${start} ${end}`;

// A mark is named by its place, so that it keeps its id while others come and go.
export function idOf(item) {
  if (item.arg2) return `relation ${item.arg2[0]}`;
  return item.kind ? `reference ${item.start} ${item.end}` : `zero ${item.offset}`;
}

// Each entity with the anaphors that point to it. A model that finds no entities still has
// antecedents, and equal ones count as one chain.
function chainsOf(result) {
  const chains = new Map(result.entities.map((entity, index) => [index, { ...entity, anaphors: [] }]));
  for (const anaphor of [...result.zeros, ...result.references]) {
    const { antecedent, entity, kind } = anaphor;
    if (!antecedent || antecedent.parts || kind === "contrast") continue;
    const key = entity ?? antecedent.text;
    if (!chains.has(key)) chains.set(key, { name: antecedent, anaphors: [], isImplied: true });
    chains.get(key).anaphors.push(anaphor);
  }
  for (const chain of [...chains.values()].filter(({ isImplied }) => isImplied)) {
    const spans = new Map(chain.anaphors.map(({ antecedent }) => [antecedent.start, spanOf(antecedent)]));
    chain.spans = [...spans.values()];
  }
  return Array.from(chains.values(), (chain, index) => Object.assign(chain, { colour: index % COLOURS }));
}

function relationMark(relation) {
  const isStated = relation.type === "explicit";
  return {
    type: "relation",
    at: relation.connective_spans[0]?.[0] ?? relation.arg2[0],
    label: relation.shown ? (relation.connective ?? nameOfClass(relation.sense)) : "",
    look: relation.shown ? "plain" : isStated ? "stated" : relation.type === "none" ? "unrelated" : "minor",
    isMinor: !relation.shown && !isStated,
  };
}

function zeroMark(zero, chain) {
  return {
    type: "zero",
    at: zero.offset,
    label: zero.pronoun ?? zero.preposition ?? "∅",
    name: chain?.name.text,
    look: zero.needed ? "plain" : "faint",
  };
}

function referenceMark(reference, chain) {
  return {
    type: "reference",
    at: reference.end,
    span: spanOf(reference),
    label: reference.antecedent ? "" : "·",
    name: chain?.name.text ?? partsOf(reference).map((part) => part.text).join(" + "),
    look: reference.kind,
  };
}

// A mark with `at` is a button at that offset, and one with `span` colours those words.
export function marksOf(result) {
  const chains = chainsOf(result);
  const chainOf = new Map(chains.flatMap((chain) => chain.anaphors.map((anaphor) => [anaphor, chain])));
  const marks = new Map();
  const lists = [[result.references, referenceMark], [result.relations, relationMark], [result.zeros, zeroMark]];
  for (const [items, describe] of lists) {
    for (const item of items) {
      const chain = chainOf.get(item);
      const id = marks.has(idOf(item)) ? `${idOf(item)} #${marks.size}` : idOf(item);
      marks.set(id, { ...describe(item, chain), id, item, chain });
    }
  }
  for (const chain of chains) {
    for (const span of chain.spans) {
      marks.set(idOfMention(span), { type: "mention", id: idOfMention(span), item: chain, chain, span });
    }
  }
  return { marks, chains };
}
