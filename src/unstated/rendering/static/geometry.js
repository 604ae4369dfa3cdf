// Between offsets in the text and places on the screen.

import { indexAt } from "./spans.js";

const startOf = (stretch) => Number(stretch.dataset.start);

const stretchesOf = (block) => Array.from(block.node.querySelectorAll("[data-start]"));

function unitsInto(stretch, offset) {
  const characters = Array.from(stretch.firstChild.data);
  return characters.slice(0, Math.max(offset - startOf(stretch), 0)).join("").length;
}

export function stretchAt(blocks, offset) {
  const stretches = stretchesOf(blocks[indexAt(blocks, offset)]);
  return stretches[indexAt(stretches, offset, startOf)];
}

// The boxes of a span's own characters, without the marks that stand among them.
export function boxesOf(blocks, [start, end]) {
  const stretches = blocks.slice(indexAt(blocks, start), indexAt(blocks, end) + 1).flatMap(stretchesOf);
  const held = stretches.slice(indexAt(stretches, start, startOf), indexAt(stretches, end - 1, startOf) + 1);
  return held.flatMap((stretch) => {
    const range = new Range();
    range.setStart(stretch.firstChild, unitsInto(stretch, start));
    range.setEnd(stretch.firstChild, unitsInto(stretch, end));
    return Array.from(range.getClientRects()).filter((box) => box.width > 0);
  });
}

// The character under a point, and the nearer of its two edges. Null if no words are there.
export function placeAt(blocks, x, y) {
  const caret = document.caretPositionFromPoint?.(x, y);
  const range = caret ? null : document.caretRangeFromPoint(x, y);
  const [node, units] = caret ? [caret.offsetNode, caret.offset] : [range?.startContainer, range?.startOffset];
  if (node?.nodeType !== Node.TEXT_NODE || node.parentElement.dataset.start === undefined) return null;
  const edge = startOf(node.parentElement) + Array.from(node.data.slice(0, units)).length;
  const [next] = boxesOf(blocks, [edge, edge + 1]);
  const isOnNext = edge === 0 || (next && next.left <= x && x <= next.right);
  return { edge, character: isOnNext ? edge : edge - 1 };
}
