// Brings each rendered result to life. Hover or focus opens a card, and a click or Enter pins it.

const HOVER_GRACE_MS = 300; // time to move the pointer from a mark to its card

function close(view) {
  view.card?.remove();
  view.active?.setAttribute("aria-expanded", "false");
  Object.assign(view, { card: null, active: null, isPinned: false });
  draw(view);
}

function open(view, mark) {
  clearTimeout(view.closing);
  if (view.active === mark) return;
  close(view);
  const item = itemOf(view, mark);
  const card = cardFor(item);
  Object.assign(view, { card, active: mark });
  mark.setAttribute("aria-expanded", "true");
  view.onScreen.add(mark);
  view.root.append(card);
  view.root.dispatchEvent(new CustomEvent("unstated:card", { bubbles: true, detail: { view, item, card } }));
  const [box, frame] = [mark.getBoundingClientRect(), view.root.getBoundingClientRect()];
  // A card should not hide the argument that it is about, unless that runs on for long.
  const end = item.arg2 ? rangeOf(view, ...item.arg2).getBoundingClientRect().bottom : 0;
  const top = end > box.bottom && end - box.bottom < 5 * box.height ? end : box.bottom;
  const place = () => {
    const left = Math.min(box.left - frame.left, frame.width - card.offsetWidth - 8);
    card.style.left = `${Math.max(left, 0)}px`;
    card.style.top = `${top - frame.top + 8}px`;
  };
  place();
  new ResizeObserver(place).observe(card);
  card.addEventListener("pointerenter", () => clearTimeout(view.closing));
  card.addEventListener("pointerleave", () => closeSoon(view));
  card.addEventListener("pointerdown", () => (view.isPinned = true));
}

function closeSoon(view) {
  clearTimeout(view.closing);
  view.closing = setTimeout(() => view.isPinned || close(view), HOVER_GRACE_MS);
}

function listen(view, text) {
  const onMark = (type, act) =>
    text.addEventListener(type, (event) => {
      const mark = event.target.closest(".u-mark");
      if (mark) act(mark, event);
    });
  onMark("pointerover", (mark) => view.isPinned || open(view, mark));
  onMark("pointerout", () => closeSoon(view));
  onMark("focusin", (mark) => open(view, mark));
  onMark("focusout", () => closeSoon(view));
  onMark("click", (mark, event) => {
    open(view, mark);
    view.isPinned = true;
    const isFromKeyboard = event.detail === 0;
    if (isFromKeyboard) view.card.querySelector("select, summary").focus();
  });
}

function addSlider(view, marks) {
  const label = view.root.querySelector(".u-threshold");
  const [slider, output] = label.children;
  label.hidden = marks.length === 0;
  slider.addEventListener("input", () => {
    output.value = slider.valueAsNumber.toFixed(2);
    for (const mark of marks) mark.hidden = itemOf(view, mark).score < slider.valueAsNumber;
    close(view);
  });
}

function mount() {
  for (const root of document.querySelectorAll(".unstated:has(> .u-text)")) {
    if (root.view) continue;
    const text = root.querySelector(".u-text");
    const marks = text.querySelectorAll(".u-mark");
    const view = (root.view = {
      root,
      result: JSON.parse(root.querySelector("script").textContent),
      stretches: text.querySelectorAll("[data-start]"),
      canvas: shape("svg", "", "u-canvas", { "aria-hidden": "true" }),
      onScreen: new Set(),
    });
    text.before(view.canvas);
    const watcher = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) view.onScreen[isIntersecting ? "add" : "delete"](target);
      draw(view);
    }, { rootMargin: "200px" });
    for (const mark of marks) {
      watcher.observe(mark);
      mark.ariaLabel = `${mark.textContent} ${mark.title}`;
      mark.removeAttribute("title"); // the card takes the tooltip's place
    }
    new ResizeObserver(() => draw(view)).observe(text);
    listen(view, text);
    addSlider(view, marks);
  }
}

const withCards = () => Array.from(document.querySelectorAll(".u-card"), (card) => card.parentElement.view);

document.addEventListener("pointerdown", (event) => {
  if (!event.target.closest(".u-card, .u-mark")) withCards().forEach(close);
});

document.addEventListener("keydown", (event) => {
  for (const view of event.key === "Escape" ? withCards() : []) {
    if (view.card.contains(document.activeElement)) view.active.focus();
    close(view);
  }
});

return { mount, element, offsetOf, glossary };
