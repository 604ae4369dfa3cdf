// Corrections of entities. Each takes a result and the span of one mention, and gives a new result.

import { CORRECTED, referring, setReferent } from "./anaphors.js";
import { entityAt, joinsEntity, withChains, withoutSpan } from "./chains.js";
import { Refusal, nameAt } from "./places.js";
import { isSameSpan, overlap, spanOf } from "./spans.js";

const referenceAt = (result, span) => result.references.find((one) => joinsEntity(one) && isSameSpan(spanOf(one), span));

const withoutReference = (result, span) => {
  const gone = referenceAt(result, span);
  return { ...result, references: result.references.filter((one) => one !== gone) };
};

// The result with an entity at `span`, even if its model found only antecedents.
function located(result, span) {
  const chained = withChains(result);
  const whole = entityAt(chained, span) ? chained : separate(chained, span);
  return [whole, entityAt(whole, span)];
}

function changed(result, entity, fields) {
  const entities = result.entities.map((other) => (other === entity ? { ...entity, ...fields, corrected: true } : other));
  return { ...result, entities };
}

// Anaphors whose antecedent is among `lost` take one of `heirs`, or else refer to nothing.
function repointed(result, lost, heirs) {
  const repoint = (anaphor) => {
    if (!joinsEntity(anaphor) || !lost.some((span) => isSameSpan(span, spanOf(anaphor.antecedent)))) return [anaphor];
    const heir = heirs.find((span) => !overlap(span, spanOf(anaphor)));
    if (!heir && anaphor.kind === "nominal") return []; // it is a reference only if it points back
    return [{ ...anaphor, ...referring(result, anaphor, heir ?? "none"), ...CORRECTED }];
  };
  return { ...result, zeros: result.zeros.flatMap(repoint), references: result.references.flatMap(repoint) };
}

// Makes `span` the first mention of a new entity. What points to it goes with it.
export function separate(result, span) {
  const rest = withoutSpan(withoutReference(result, span), span);
  const entity = { name: nameAt(result, span), spans: [span], corrected: true };
  return withChains({ ...rest, entities: [...rest.entities, entity] });
}

export function rename(given, span) {
  const [result, entity] = located(given, span);
  return changed(result, entity, { name: nameAt(result, span) });
}

export function addMention(given, span, added) {
  const [result, entity] = located(given, span);
  const reference = result.references.find((one) => isSameSpan(spanOf(one), added));
  if (reference) return setReferent(result, reference, spanOf(entity.name));
  if (entityAt(result, added) === entity) return result;
  const rest = withoutSpan(result, added);
  return withChains(changed(rest, entity, { spans: [...entity.spans, added] }));
}

export function removeMention(given, span) {
  const [result, entity] = located(given, span);
  const spans = entity.spans.filter((other) => !isSameSpan(other, span));
  const heirs = [spanOf(entity.name), ...spans].filter((heir) => !isSameSpan(heir, span) && !referenceAt(result, heir));
  if (heirs.length === 0) return removeEntity(result, span);
  return withChains(repointed(withoutReference(changed(result, entity, { spans }), span), [span], heirs));
}

// `place` is the offset of a character in any mention of the other entity.
export function merge(given, span, place) {
  const [result, entity] = located(given, span);
  const holds = ([start, end]) => start <= place && place < end;
  const other = result.entities.find((one) => one !== entity && one.spans.some(holds));
  if (!other) throw new Refusal("noOtherEntity");
  const rest = { ...result, entities: result.entities.filter((one) => one !== other) };
  return withChains(changed(rest, entity, { spans: [...entity.spans, ...other.spans] }));
}

export function removeEntity(given, span) {
  const [result, entity] = located(given, span);
  const rest = repointed(result, entity.spans, []);
  return withChains({ ...rest, entities: rest.entities.filter((one) => one !== entity) });
}
