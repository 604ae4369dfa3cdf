// The marked text, in blocks. A correction redraws only the blocks that it changes, and the
// browser lays out only those on screen, so a long text costs little more than a short one.

import { titleOf } from "./cards.js";
import { element } from "./dom.js";
import { charactersOf, indexAt, spanOf, wordsAt } from "./spans.js";
import { say } from "./words.js";

const SHORTEST_BLOCK = 300; // characters, where a line ends anyway
const LONGEST_BLOCK = 2000;

export function blocksOf(result) {
  const characters = charactersOf(result);
  const speakers = new Map(result.turns?.filter((turn) => turn.start < turn.end).map((t) => [t.start, t.speaker]));
  const starts = new Set([...speakers.keys(), ...result.sentences.map((sentence) => sentence.start)]);
  const cuts = [0];
  for (let at = 1; at < characters.length; at++) {
    const length = at - cuts.at(-1);
    const opensLine = characters[at - 1] === "\n";
    const isDue = opensLine ? length >= SHORTEST_BLOCK : length >= LONGEST_BLOCK && starts.has(at);
    if (isDue || speakers.has(at)) cuts.push(at);
  }
  return cuts.map((start, index) => {
    const end = cuts[index + 1] ?? characters.length;
    const node = element("div", { className: "u-block", variables: { length: end - start } });
    return { start, end, node, speaker: speakers.get(start) };
  });
}

export function fillBlocks(result, blocks, marks) {
  const contents = blocks.map(() => []);
  const unread = [
    ...(result.markup ?? []).map((span) => ({ span, type: "markup" })),
    ...result.sentences.filter(({ lang }) => lang === "other").map((s) => ({ span: spanOf(s), type: "skipped" })),
  ];
  for (const mark of [...unread, ...marks]) {
    const [first, last] = (mark.span ?? [mark.at, mark.at]).map((offset) => indexAt(blocks, offset));
    for (let index = first; index <= last; index++) contents[index].push(mark);
  }
  blocks.forEach((block, index) => {
    block.marks = contents[index];
    const appearance = JSON.stringify(block.marks.map(appearanceOf));
    if (appearance !== block.appearance) block.node.replaceChildren(...nodesOf(result, block));
    block.appearance = appearance;
  });
}

function appearanceOf({ id, at, label, name, look, chain, item }) {
  return [id, at, label, name, look, chain?.colour, chain?.name.text, item?.corrected, item?.role, item?.subsense];
}

function* nodesOf(result, { start, end, speaker, marks }) {
  if (speaker) yield element("span", { className: "u-speaker", title: speaker }, speaker);
  const isLast = end === charactersOf(result).length;
  const edges = marks.flatMap((mark) => mark.span ?? [mark.at]).filter((at) => start < at && at < end);
  const cuts = [...new Set([start, ...edges, end])].sort((a, b) => a - b);
  const buttons = Map.groupBy(marks, (mark) => mark.at);
  const spanning = marks.filter((mark) => mark.span).sort((a, b) => a.span[1] - a.span[0] - (b.span[1] - b.span[0]));
  const seen = new Set();
  for (const [index, cut] of cuts.entries()) {
    if (cut < end || isLast) yield* (buttons.get(cut) ?? []).map(buttonOf);
    if (cut === end) return;
    const innermost = spanning.find(({ span }) => span[0] <= cut && cut < span[1]);
    yield stretchOf(wordsAt(result, [cut, cuts[index + 1]]), cut, innermost, !seen.has(innermost));
    seen.add(innermost);
  }
}

export const colourOf = (chain) => chain?.colour ?? "none";

function buttonOf(mark) {
  const { id, type, look, label, name, chain, item } = mark;
  const properties = {
    type: "button",
    className: item.corrected ? "u-mark u-corrected" : "u-mark",
    ariaLabel: [titleOf(mark), item.text, label, name, item.corrected && say("corrected")].filter(Boolean).join(", "),
    data: { mark: id, type, look, colour: colourOf(chain) },
  };
  return element("button", properties, label, name && element("small", {}, name));
}

function stretchOf(words, start, mark, isFirst) {
  const stretch = element("span", { data: { start } }, words);
  if (!mark) return stretch;
  stretch.className = mark.id ? "u-mention" : `u-${mark.type}`;
  if (mark.id) Object.assign(stretch.dataset, { mark: mark.id, colour: colourOf(mark.chain) });
  if (mark.type === "mention" && isFirst) {
    Object.assign(stretch, { role: "button", tabIndex: 0 });
    stretch.classList.toggle("u-corrected", Boolean(mark.item.corrected));
  }
  return stretch;
}
