// Requests to web/workbench.py, and their failures in the page's own words.

import { tell } from "./messages.js";
import { spanOf, wordsAt } from "./spans.js";

const WORDS_REACH = 120; // characters each way
const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

export class RequestError extends Error {
  constructor({ code, message, line }) {
    const kind = message?.includes("--column") ? "column" : code; // the page has no such option
    const cause = tell(`error.${kind}`) ?? tell("error.other", { message });
    super(line ? `${tell("atLine", { line })} ${cause}` : cause);
    this.code = code;
  }
}

export async function ask(action, body, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal };
  const response = await fetch(`page/${action}`, request).catch(() => null);
  const answer = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  if (response?.ok && answer) return answer;
  const code = { 413: "too_large", 500: "failure", 503: "overloaded" }[response?.status];
  throw new RequestError({ code: "unreachable", ...answer?.error, ...(code && { code }) });
}

const withoutMarks = (result) => ({ ...result, zeros: [], references: [], entities: [], relations: [] });

// The browser knows where Chinese words end, and the server does not.
function wordsNear(result, place) {
  let start = Math.max(place - WORDS_REACH, 0);
  const words = [];
  for (const { segment, isWordLike } of segmenter.segment(wordsAt(result, [start, place + WORDS_REACH]))) {
    const end = start + Array.from(segment).length;
    if (isWordLike) words.push([start, end]);
    start = end;
  }
  return words;
}

export function askWhy(result, item) {
  const places = [item.arg2 ?? spanOf(item), ...(item.antecedent ? [spanOf(item.antecedent)] : [])];
  const [near, far = []] = places.map(([start]) => wordsNear(result, start));
  const words = [...near, ...far.filter(([start, end]) => end <= near[0]?.[0] || start >= near.at(-1)?.[1])];
  return ask("why", { result: withoutMarks(result), mark: { ...item, attention: null }, words });
}

export const askAboutGap = (result, offset) => ask("gap", { result: withoutMarks(result), offset });

// For rewriting: no alternatives, and a corrected pronoun is certain.
export function decisionsOf(result) {
  const decided = (item) => ({ ...item, candidates: [], attention: null });
  const certain = (zero) => (zero.corrected && zero.pronoun ? { ...zero, pronouns: { [zero.pronoun]: 1 } } : zero);
  const [zeros, references, relations] = [result.zeros.map(certain), result.references, result.relations].map((items) =>
    items.map(decided),
  );
  return { ...result, zeros, references, relations };
}
