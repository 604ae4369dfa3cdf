// Arcs and highlights, drawn over the blocks on screen wherever their lines happen to wrap.

import { colourOf } from "./blocks.js";
import { shape } from "./dom.js";
import { boxesOf } from "./geometry.js";
import { overlap, partsOf, spanOf } from "./spans.js";

const NEAR = 80; // characters; an antecedent further off is on another line

function arcPath(from, to, origin) {
  const [x1, y1] = [from.left + Math.min(from.width / 2, 14) - origin.left, from.top - origin.top];
  const [x2, y2] = [to.left + to.width / 2 - origin.left, to.top - origin.top];
  if (Math.abs(y1 - y2) > to.height) {
    const [end, bend] = y2 < y1 ? [y2 + to.height, (y1 + y2 + to.height) / 2] : [y2, (y1 + y2) / 2];
    return `M${x1},${y1} C${x1},${bend} ${x2},${bend} ${x2},${end}`;
  }
  const top = Math.min(y1, y2) - Math.min(7 + Math.abs(x1 - x2) / 55, 17);
  const turn = Math.sign(x2 - x1) * Math.min(10, Math.abs(x2 - x1) / 2);
  const tip = "m-3,-5 l3,5 l3,-5";
  return `M${x1},${y1} Q${x1},${top} ${x1 + turn},${top} H${x2 - turn} Q${x2},${top} ${x2},${y2 - 1} ${tip}`;
}

export function* drawingsOf(viewer) {
  const origin = viewer.canvas.getBoundingClientRect();
  const visible = viewer.blocks.filter((block) => viewer.onScreen.has(block.node));

  function* cover(spans, className, chain) {
    const inSight = spans.filter((span) => visible.some((block) => overlap(span, spanOf(block))));
    for (const { left, top, bottom, width, height } of inSight.flatMap((span) => boxesOf(viewer.blocks, span))) {
      const box = className === "u-line" ? { y: bottom - origin.top, height: 2 } : { y: top - origin.top, height };
      yield shape("rect", { ...box, x: left - origin.left, width, rx: 3, class: className, "data-colour": colourOf(chain) });
    }
  }

  // An arc across lines would cut through the text, so it shows only for the active mark.
  function* arc(mark, isActive) {
    const to = boxesOf(viewer.blocks, spanOf(mark.item.antecedent)).at(-1);
    const from = viewer.nodeOf(mark)?.getBoundingClientRect();
    if (!from || !to || (!isActive && Math.abs(from.top - to.top) > to.height)) return;
    const className = isActive ? "u-arc u-active" : "u-arc";
    yield shape("path", { d: arcPath(from, to, origin), class: className, "data-colour": colourOf(mark.chain) });
  }

  for (const mark of visible.flatMap((block) => block.marks)) {
    if (mark.look === "stated") yield* cover(mark.item.connective_spans, "u-line");
    if (mark.type === "zero" && mark.at - mark.item.antecedent?.end < NEAR) yield* arc(mark, false);
  }
  const { active } = viewer;
  if (active?.type === "mention") yield* cover(active.chain.spans, "u-lit", active.chain);
  if (active?.type === "relation") {
    yield* cover([active.item.arg1], "u-first");
    yield* cover([active.item.arg2], "u-lit");
  }
  if (active?.item.antecedent) {
    yield* cover(partsOf(active.item).map(spanOf), "u-lit", active.chain);
    yield* arc(active, true);
  }
}
