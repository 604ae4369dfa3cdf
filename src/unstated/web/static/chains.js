// Keeps a result's entities in step with its antecedents, as a labelled file needs them:
// a span is in one entity at most, and a reference is in its antecedent's.

import { nameAt } from "./places.js";
import { isPronoun } from "./pronouns.js";
import { isSameSpan, spanOf } from "./spans.js";

export const joinsEntity = (anaphor) => anaphor.antecedent !== null && !anaphor.antecedent.parts && anaphor.kind !== "contrast";

// Entities in a download claim that every reference is marked, so they are never made up for a
// model that finds none, unless the user asks for one.
export const hasChains = (result) => result.entities.length + result.references.length > 0;

export const entityAt = (result, span) => result.entities.find(({ spans }) => spans.some((s) => isSameSpan(s, span)));

// The first mention behind an anaphor that is no reference itself.
function rootOf(anaphor, references) {
  const seen = new Set();
  while (references.has(`${spanOf(anaphor.antecedent)}`) && !seen.has(anaphor)) {
    seen.add(anaphor);
    anaphor = references.get(`${spanOf(anaphor.antecedent)}`);
  }
  return anaphor.antecedent;
}

export function withChains(result) {
  const drafts = result.entities.map((entity) => ({ ...entity, spans: [] }));
  const owners = new Map(result.entities.flatMap(({ spans }, index) => spans.map((span) => [`${span}`, drafts[index]])));
  const named = new Map(drafts.map((draft) => [draft.name.text, draft]));
  const references = new Map(result.references.filter(joinsEntity).map((one) => [`${spanOf(one)}`, one]));
  const entityOf = new Map();

  for (const anaphor of [...result.references, ...result.zeros].filter(joinsEntity)) {
    const root = rootOf(anaphor, references);
    if (!owners.has(`${spanOf(root)}`)) {
      if (isPronoun(root.text)) continue;
      if (!named.has(root.text)) {
        drafts.push({ name: nameAt(result, spanOf(root)), spans: [] });
        named.set(root.text, drafts.at(-1));
      }
      owners.set(`${spanOf(root)}`, named.get(root.text));
    }
    entityOf.set(anaphor, owners.get(`${spanOf(root)}`));
    if (anaphor.kind) owners.set(`${spanOf(anaphor)}`, entityOf.get(anaphor));
  }
  for (const [span, draft] of owners) draft.spans.push(span.split(",").map(Number));

  const used = new Set(entityOf.values());
  const entities = drafts.filter((draft) => draft.spans.length > (used.has(draft) || draft.corrected ? 0 : 1));
  for (const entity of entities) {
    entity.spans.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    if (owners.get(`${spanOf(entity.name)}`) !== entity) entity.name = nameAt(result, entity.spans[0]);
  }
  const indexes = new Map(entities.map((entity, index) => [entity, index]));
  const numbered = (anaphor) => {
    const entity = indexes.get(entityOf.get(anaphor)) ?? null;
    return entity === anaphor.entity ? anaphor : { ...anaphor, entity };
  };
  return { ...result, entities, zeros: result.zeros.map(numbered), references: result.references.map(numbered) };
}

export function withoutSpan(result, span) {
  const others = (entity) => ({ ...entity, spans: entity.spans.filter((other) => !isSameSpan(other, span)) });
  const owner = entityAt(result, span);
  return { ...result, entities: result.entities.map((entity) => (entity === owner ? others(entity) : entity)) };
}
