// What may be chosen in a text, and what is there.

import { tell } from "./messages.js";
import { charactersOf, indexAt, wordsAt } from "./spans.js";

const SPELLED = /[\p{Script=Latin}\p{Nd}]/u;
const CLAUSE_END = /[，。！？；：,.!?;:\n]/;
const graphemes = new Intl.Segmenter();

// A correction that would make no sense. The message tells the user why.
export class Refusal extends Error {
  constructor(key) {
    super(tell(key));
  }
}

export const sentenceAt = (result, offset) => indexAt(result.sentences, offset);

export function languageAt(result, offset) {
  return result.sentences[sentenceAt(result, offset)]?.lang ?? result.lang;
}

// Inside a Latin word, a number such as 3.5, or a character of several code points.
export function isInsideWord(result, offset) {
  const characters = charactersOf(result);
  if (offset <= 0 || offset >= characters.length) return false;
  if (SPELLED.test(characters[offset - 1]) && SPELLED.test(characters[offset])) return true;
  const [before, after] = [[Math.max(offset - 8, 0), offset], [offset, offset + 2]].map((span) => wordsAt(result, span));
  if (/\d[.,]\0\d|\d\0[.,]\d/.test(`${before}\0${after}`)) return true;
  return graphemes.segment(before + after).containing(before.length).index < before.length;
}

// The next place from `offset`, forwards (1) or backwards (-1), that is not inside a word.
export function nextPlace(result, offset, direction) {
  let place = offset + direction;
  while (isInsideWord(result, place)) place += direction;
  return Math.max(0, Math.min(place, charactersOf(result).length));
}

// A selection as whole words, without the spaces at its ends.
export function tidied(result, [start, end]) {
  const characters = charactersOf(result);
  while (start < end && !characters[start].trim()) start++;
  while (start < end && !characters[end - 1].trim()) end--;
  if (start === end) return [start, end];
  return [nextPlace(result, start + 1, -1), nextPlace(result, end - 1, 1)];
}

export const isUnread = (result, span) => result.markup?.some(([start, end]) => start <= span[0] && span[1] <= end);

export function withWords(result, span) {
  const [start, end] = tidied(result, span);
  if (!/[\p{L}\p{N}]/u.test(wordsAt(result, [start, end]))) throw new Refusal("noWords");
  if (isUnread(result, [start, end])) throw new Refusal("unread");
  return [start, end];
}

export const nameAt = (result, [start, end]) => ({ start, end, text: wordsAt(result, [start, end]) });

// The two sentences that meet at `offset`, or else the two clauses.
export function partsAround(result, offset) {
  const characters = charactersOf(result);
  while (offset < characters.length && (CLAUSE_END.test(characters[offset]) || !characters[offset].trim())) offset++;
  const index = sentenceAt(result, offset);
  const [previous, sentence] = [result.sentences[index - 1], result.sentences[index]];
  if (!sentence || offset >= sentence.end || (offset <= sentence.start && !previous)) throw new Refusal("noParts");
  if (offset === sentence.start) return [[previous.start, previous.end], [sentence.start, sentence.end]];
  let [start, end] = [tidied(result, [sentence.start, offset])[1] - 1, offset + 1];
  while (start > sentence.start && !CLAUSE_END.test(characters[start - 1])) start--;
  while (end < sentence.end && !CLAUSE_END.test(characters[end - 1])) end++;
  return [withWords(result, [start, offset]), withWords(result, [offset, end])];
}
