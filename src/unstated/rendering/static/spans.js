// Spans of a result's text. Results count code points, and JavaScript's strings do not.

const split = new WeakMap();

// Every corrected version of a result shares its sentences, and so one split of its text.
export function charactersOf({ text, sentences }) {
  if (!split.has(sentences)) split.set(sentences, Array.from(text));
  return split.get(sentences);
}

export const wordsAt = (result, [start, end]) => charactersOf(result).slice(start, end).join("");

export const spanOf = ({ start, end, offset }) => [start ?? offset, end ?? offset];

export const partsOf = ({ antecedent }) => antecedent?.parts ?? (antecedent ? [antecedent] : []);

export const isSameSpan = (a, b) => a[0] === b[0] && a[1] === b[1];

export const overlap = (a, b) => a[0] < b[1] && b[0] < a[1];

// The index of the last item that starts at or before `offset`, or else 0.
export function indexAt(items, offset, startOf = (item) => item.start) {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (startOf(items[middle]) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}
