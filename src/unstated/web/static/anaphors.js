// Corrections of gaps and references. Each takes a result and gives a new one.

import { hasChains, joinsEntity, withChains, withoutSpan } from "./chains.js";
import { Refusal, isInsideWord, isUnread, languageAt, nameAt, sentenceAt } from "./places.js";
import { isPronoun, pronounFor } from "./pronouns.js";
import { isSameSpan, overlap, spanOf } from "./spans.js";

export const CORRECTED = { score: 1, corrected: true }; // a user's word is certain
const UNRESOLVED = { refers_to: "none", antecedent: null, candidates: [], entity: null };

const settled = (result) => (hasChains(result) ? withChains(result) : result);

const inOrder = (anaphors) => anaphors.toSorted((a, b) => spanOf(a)[0] - spanOf(b)[0] || spanOf(a)[1] - spanOf(b)[1]);

// A reference leaves its entity, and joins its antecedent's when the result is settled.
function replaced(result, anaphor, replacements) {
  const list = anaphor.kind ? "references" : "zeros";
  const changed = { ...result, [list]: result[list].flatMap((other) => (other === anaphor ? replacements : other)) };
  const wasLinked = anaphor.kind && joinsEntity(anaphor);
  return settled(wasLinked ? withoutSpan(changed, spanOf(anaphor)) : changed);
}

export function correctAnaphor(result, anaphor, fields) {
  const corrected = { ...anaphor, ...fields, ...CORRECTED };
  corrected.antecedent &&= { ...corrected.antecedent, score: 1 };
  return replaced(result, anaphor, [corrected]);
}

export const removeAnaphor = (result, anaphor) => replaced(result, anaphor, []);

// The fields that make an anaphor refer to a span, or to "speaker", "addressee" or "none".
export function referring(result, anaphor, referent) {
  const antecedent = Array.isArray(referent) ? { ...nameAt(result, referent), score: 1 } : null;
  const fields = { refers_to: antecedent ? "text" : referent, antecedent, entity: null };
  const hasPronoun = !anaphor.kind && languageAt(result, anaphor.offset) === "zh";
  return hasPronoun ? { ...fields, pronoun: pronounFor(result, anaphor, fields) } : fields;
}

export function setReferent(result, anaphor, referent) {
  if (Array.isArray(referent) && overlap(referent, spanOf(anaphor))) {
    throw new Refusal(anaphor.kind ? "spansReference" : "spansGap");
  }
  return correctAnaphor(result, anaphor, referring(result, anaphor, referent));
}

export function addGap(result, offset) {
  if (isInsideWord(result, offset)) throw new Refusal("insideWord");
  if (isUnread(result, [offset - 1, offset + 1])) throw new Refusal("unread");
  if (result.zeros.some((zero) => zero.offset === offset)) throw new Refusal("duplicateGap");
  const isChinese = languageAt(result, offset) === "zh";
  if (!isChinese && !(offset >= result.turns?.at(-1).start)) throw new Refusal("noEnglishGaps");
  const role = isChinese ? "subject" : "object";
  const zero = { offset, sentence: sentenceAt(result, offset), role, needed: true, needed_score: 1, pronoun: null };
  return { ...result, zeros: inOrder([...result.zeros, { ...zero, pronouns: {}, ...UNRESOLVED, ...CORRECTED }]) };
}

export function checkNewReference(result, span) {
  if (result.references.some((other) => isSameSpan(spanOf(other), span))) throw new Refusal("duplicateReference");
}

export function addReference(result, span, referent) {
  const words = nameAt(result, span);
  const kind = isPronoun(words.text) ? "pronoun" : "nominal";
  const reference = { ...words, kind, sentence: sentenceAt(result, span[0]), ...UNRESOLVED };
  const added = { ...result, references: inOrder([...result.references, reference]) };
  return setReferent(withoutSpan(added, span), reference, referent);
}
