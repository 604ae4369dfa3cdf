// One result on screen. Hover or focus opens a mark's card, and a click or Enter pins it.

import { drawingsOf } from "./arcs.js";
import { blocksOf, colourOf, fillBlocks } from "./blocks.js";
import { scoresOf, summaryOf, titleOf } from "./cards.js";
import { button, element, shape } from "./dom.js";
import { boxesOf, stretchAt } from "./geometry.js";
import { LANGUAGE } from "./language.js";
import { Filter, entityButtons } from "./legend.js";
import { marksOf } from "./marks.js";
import { indexAt } from "./spans.js";
import { whyOf } from "./why.js";
import { say } from "./words.js";

const HOVER_GRACE_MS = 300; // time to move the pointer from a mark to its card
const CARD_MARGIN = 8;

export class Viewer {
  active = null; // the mark whose card is open
  card = null;
  onScreen = new Set();
  isPinned = false;
  #entities = element("div", { className: "u-entities" });
  #filter = new Filter(() => {
    this.close();
    this.#fill();
  });
  #cardWatcher = new ResizeObserver(() => this.#place());
  #isMovingFocus = false;
  #options;
  #closing;
  #frame;

  // `controlsOf` gives what a pinned card holds in place of its scores, and `explain` asks a model.
  constructor(root, result, options = {}) {
    this.#options = options;
    this.root = Object.assign(root, { view: this, lang: LANGUAGE });
    this.blocks = blocksOf(result);
    this.canvas = shape("svg", { class: "u-canvas", "aria-hidden": "true" });
    this.text = element("div", { className: "u-text", lang: result.lang });
    this.text.classList.toggle("u-chat", this.blocks.some((block) => block.speaker));
    for (const block of this.blocks) this.text.append(block.node);
    const count = result.sentences.filter((sentence) => sentence.lang === "other").length;
    root.append(element("div", { className: "u-bar" }, this.#entities, this.#filter.node));
    if (count) root.append(element("p", { className: "u-notice" }, say("skipped", { count })));
    root.append(this.canvas, this.text);
    this.show(result);
    this.#watch();
    this.#listen();
  }

  // Takes another version of the same text's result. A card that is being typed in may stay.
  show(result, { keepsCard = false } = {}) {
    const { marks, chains } = marksOf(result);
    if (!keepsCard) this.close();
    Object.assign(this, { result, marks, active: marks.get(this.active?.id) ?? null });
    this.#entities.replaceChildren(...entityButtons(chains, (id) => this.pin(id)));
    this.#fill();
  }

  // Opens a mark's card to stay, even if the mark was hidden. `control` names what to focus.
  pin(id, control) {
    const mark = this.marks.get(id);
    if (!mark) return;
    this.reveal(id);
    this.nodeOf(mark).scrollIntoView({ block: "nearest" });
    this.#open(mark, true);
    const named = Array.from(this.card.querySelectorAll("[name]")).find(({ name }) => name === control);
    (named ?? this.card).focus({ preventScroll: true });
    const isSheet = getComputedStyle(this.card).position === "fixed";
    if (!isSheet) (named ?? this.card).scrollIntoView({ block: "nearest" });
    const covered = this.nodeOf(mark).getBoundingClientRect().bottom - this.card.getBoundingClientRect().top;
    if (isSheet && covered > 0) scrollBy(0, covered + 4 * CARD_MARGIN);
  }

  isShown(id) {
    return this.marks.has(id) && this.nodeOf(this.marks.get(id)) !== null;
  }

  reveal(id) {
    if (!this.marks.has(id) || this.isShown(id)) return;
    this.#filter.admit(this.marks.get(id));
    this.#fill();
  }

  close() {
    if (!this.active) return;
    if (this.card.contains(document.activeElement)) this.#focus(this.active);
    this.nodeOf(this.active).removeAttribute("aria-expanded");
    this.#cardWatcher.disconnect();
    this.card.remove();
    this.active = this.card = null;
    this.isPinned = false;
    this.#draw();
  }

  nodeOf(mark) {
    if (mark.type === "mention") return stretchAt(this.blocks, mark.span[0]);
    return this.blocks[indexAt(this.blocks, mark.at)].node.querySelector(`button[data-mark="${mark.id}"]`);
  }

  // Unlike the focus that a user moves, this opens no card.
  #focus(mark) {
    const node = this.nodeOf(mark);
    if (node.tabIndex < 0) node.tabIndex = -1;
    this.#isMovingFocus = true;
    node.focus({ preventScroll: true });
    this.#isMovingFocus = false;
  }

  #fill() {
    const focused = this.text.querySelector(":focus")?.dataset.mark;
    fillBlocks(this.result, this.blocks, this.#filter.select([...this.marks.values()]));
    if (this.isShown(focused)) this.#focus(this.marks.get(focused));
    if (this.active) this.nodeOf(this.active).ariaExpanded = "true";
    this.#draw();
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.canvas.replaceChildren(...drawingsOf(this)));
  }

  #open(mark, isPinned) {
    clearTimeout(this.#closing);
    if (mark === this.active && isPinned === this.card.classList.contains("u-pinned")) return;
    this.close();
    this.active = mark;
    this.isPinned = isPinned;
    this.card = this.#cardOf(mark);
    this.nodeOf(mark).ariaExpanded = "true";
    this.root.append(this.card);
    this.#place();
    this.#cardWatcher.observe(this.card);
    this.#draw();
  }

  #cardOf(mark) {
    const { controlsOf, explain } = this.#options;
    const [title, summary] = [titleOf(mark), summaryOf(mark)];
    const properties = {
      className: this.isPinned ? "u-card u-pinned" : "u-card",
      role: "dialog",
      ariaLabel: title,
      tabIndex: -1,
      data: { colour: colourOf(mark.chain) },
      onpointerenter: () => clearTimeout(this.#closing),
      onpointerleave: () => this.#closeSoon(),
      onpointerdown: () => (this.isPinned = true),
    };
    return element(
      "div",
      properties,
      element("h3", {}, title, mark.item.corrected && element("em", {}, say("corrected"))),
      summary && element("p", { className: "u-aside" }, summary),
      ...(this.isPinned && controlsOf ? controlsOf(mark) : scoresOf(mark)),
      mark.type !== "mention" && whyOf(mark, explain),
      button("×", () => this.close(), { className: "u-close", ariaLabel: say("close") }),
    );
  }

  // A card should not hide the argument that it is about, unless that runs on for long.
  #place() {
    const [box, frame] = [this.nodeOf(this.active), this.root].map((node) => node.getBoundingClientRect());
    const { arg2 } = this.active.item;
    const end = arg2 ? boxesOf(this.blocks, arg2).at(-1)?.bottom : 0;
    const top = end > box.bottom && end - box.bottom < 150 ? end : box.bottom;
    const left = Math.min(box.left - frame.left, frame.width - this.card.offsetWidth - CARD_MARGIN);
    this.card.style.setProperty("--left", `${Math.max(left, 0)}px`);
    this.card.style.setProperty("--top", `${top - frame.top + CARD_MARGIN}px`);
  }

  #closeSoon() {
    clearTimeout(this.#closing);
    this.#closing = setTimeout(() => this.isPinned || this.close(), HOVER_GRACE_MS);
  }

  #watch() {
    const watcher = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) this.onScreen[isIntersecting ? "add" : "delete"](target);
      this.#draw();
    }, { rootMargin: "200px" });
    for (const block of this.blocks) watcher.observe(block.node);
    new ResizeObserver(() => this.#draw()).observe(this.text);
  }

  #listen() {
    const onMark = (type, act) =>
      this.text.addEventListener(type, (event) => {
        const mark = this.marks.get(event.target.closest("[data-mark]")?.dataset.mark);
        if (mark && !this.root.classList.contains("u-picking")) act(mark, event);
      });
    // A card that opened under a finger would take the tap.
    onMark("pointerover", (mark, event) => this.isPinned || event.pointerType === "touch" || this.#open(mark, false));
    onMark("pointerout", () => this.#closeSoon());
    onMark("focusin", (mark, { target }) => {
      if (target.matches(":focus-visible") && !this.#isMovingFocus) this.#open(mark, false);
    });
    onMark("focusout", () => this.#closeSoon());
    onMark("click", (mark) => this.pin(mark.id));
    onMark("keydown", (mark, event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      this.pin(mark.id);
    });
  }
}

// Brings to life each result that rendering/viewer.py has written into the document.
export function mount() {
  for (const plain of document.querySelectorAll(".unstated > .u-plain")) {
    const root = plain.parentElement;
    plain.remove();
    new Viewer(root, JSON.parse(root.querySelector("script").textContent));
  }
}

function closeCards() {
  for (const card of document.querySelectorAll(".u-card")) card.parentElement.view.close?.();
}

// A click, unlike a press, lets a finger scroll the text while a card stays open.
document.addEventListener("click", ({ target }) => target.closest(".u-card, [data-mark]") || closeCards(), true);
document.addEventListener("keydown", ({ key, isComposing }) => key === "Escape" && !isComposing && closeCards());
