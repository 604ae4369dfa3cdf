// Elements and text ranges. A text is only ever set as text, never as HTML.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== null && child !== undefined));
  return node;
}

// Results count code points, and the DOM counts UTF-16 units.
function pointAt(view, offset, isEnd) {
  const { stretches } = view;
  let low = 0;
  let high = stretches.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    const start = Number(stretches[middle].dataset.start);
    if (start < offset || (start === offset && !isEnd)) low = middle;
    else high = middle - 1;
  }
  const node = stretches[low].firstChild;
  const before = Array.from(node.data).slice(0, offset - stretches[low].dataset.start);
  return [node, before.join("").length];
}

function rangeOf(view, start, end) {
  const range = new Range();
  range.setStart(...pointAt(view, start, false));
  range.setEnd(...pointAt(view, end, true));
  return range;
}

function offsetOf(node, units) {
  const start = node.parentElement?.dataset.start;
  if (node.nodeType !== Node.TEXT_NODE || start === undefined) return null;
  return Number(start) + Array.from(node.data.slice(0, units)).length;
}

function itemOf(view, mark) {
  const [list, index] = mark.dataset.item.split(" ");
  return view.result[list][index];
}
