// Arcs and highlights, drawn over the text wherever its lines happen to wrap.
// Only the marks that are on screen are drawn, so a long document costs no more than a short one.

function shape(tag, kind, className, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries({ ...attributes, class: className, "data-kind": kind })) {
    node.setAttribute(name, value);
  }
  return node;
}

// The boxes of a span's own characters, without the marks that stand among them.
function boxes(view, start, end) {
  const whole = rangeOf(view, start, end);
  const found = [];
  for (let node = whole.startContainer.parentNode; node; node = node.nextSibling) {
    if (node.dataset.start === undefined) continue;
    const part = new Range();
    part.selectNodeContents(node.firstChild);
    if (node.firstChild === whole.startContainer) part.setStart(node.firstChild, whole.startOffset);
    if (node.firstChild === whole.endContainer) part.setEnd(node.firstChild, whole.endOffset);
    found.push(...Array.from(part.getClientRects()).filter((box) => box.width > 0));
    if (node.firstChild === whole.endContainer) break;
  }
  return found;
}

function arcPath(from, to, origin) {
  const [x1, y1] = [from.left + Math.min(from.width / 2, 14) - origin.left, from.top - origin.top];
  const [x2, y2] = [to.left + to.width / 2 - origin.left, to.top - origin.top];
  if (Math.abs(y1 - y2) > to.height) {
    const [end, bend] = y2 < y1 ? [y2 + to.height, (y1 + y2 + to.height) / 2] : [y2, (y1 + y2) / 2];
    return `M${x1},${y1} C${x1},${bend} ${x2},${bend} ${x2},${end}`;
  }
  const top = Math.min(y1, y2) - Math.min(8 + Math.abs(x1 - x2) / 45, 20);
  const turn = Math.sign(x2 - x1) * Math.min(10, Math.abs(x2 - x1) / 2);
  const tip = `m-3,-5 l3,5 l3,-5`;
  return `M${x1},${y1} Q${x1},${top} ${x1 + turn},${top} H${x2 - turn} Q${x2},${top} ${x2},${y2 - 1} ${tip}`;
}

function* drawingsOf(view, mark, origin) {
  const item = itemOf(view, mark);
  const isActive = mark === view.active;
  const { kind } = mark.dataset;
  function* cover(spans, className) {
    for (const box of spans.flatMap(([start, end]) => boxes(view, start, end))) {
      const isLine = className === "u-line";
      const [x, y] = [box.left - origin.left, (isLine ? box.bottom : box.top) - origin.top];
      yield shape("rect", kind, className, { x, y, width: box.width, height: isLine ? 2 : box.height, rx: 3 });
    }
  }
  if (item.arg1) {
    yield* cover(item.connective_spans, "u-line");
    if (isActive) yield* cover([item.arg1], "u-first");
    if (isActive) yield* cover([item.arg2], "u-lit");
  } else if (item.antecedent) {
    const span = [item.antecedent.start, item.antecedent.end];
    yield* cover([span], isActive ? "u-lit" : "u-line");
    const [from, to] = [mark.getBoundingClientRect(), boxes(view, ...span).at(-1)];
    // An arc across lines would cut through the text, so it shows only for the active mark.
    if (to && (isActive || Math.abs(from.top - to.top) < to.height)) {
      yield shape("path", kind, isActive ? "u-arc u-active" : "u-arc", { d: arcPath(from, to, origin) });
    }
  }
}

function draw(view) {
  cancelAnimationFrame(view.frame);
  view.frame = requestAnimationFrame(() => {
    const origin = view.canvas.getBoundingClientRect();
    const marks = [...view.onScreen].filter((mark) => !mark.hidden);
    view.canvas.replaceChildren(...marks.flatMap((mark) => [...drawingsOf(view, mark, origin)]));
  });
}
