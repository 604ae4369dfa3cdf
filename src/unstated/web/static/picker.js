// Choosing a place or a span in the text, by mouse, touch or keyboard.
// The browser's own selection is not used: a tap does not move it, and keys cannot.

import { element } from "./dom.js";
import { boxesOf, placeAt } from "./geometry.js";
import { tell } from "./messages.js";
import { Refusal, nextPlace, sentenceAt, tidied, withWords } from "./places.js";
import { charactersOf, wordsAt } from "./spans.js";
import { notify } from "./status.js";

const CONTEXT = 8; // characters each side of the caret, for a screen reader

let current = null;

export const stopPicking = () => current?.stop();

// `unit` is "edge" (between characters), "character" or "span". `take` gets the choice, and may
// throw a Refusal to have the user choose again. `actions` are further buttons for the prompt.
export function pick(viewer, options) {
  stopPicking();
  current = new Picker(viewer, options);
}

class Picker {
  #listening = new AbortController();
  #layer = element("div", { className: "picker" });
  #reading = element("div", { className: "unseen", ariaLive: "polite" });
  #opener = document.activeElement;
  #firstTap = null;
  #pressed = null;

  constructor(viewer, { prompt, unit, from, take, onCancel, actions = {} }) {
    Object.assign(this, { viewer, result: viewer.result, prompt, unit, take, onCancel, actions });
    viewer.close();
    viewer.root.classList.add("u-picking");
    viewer.root.append(this.#layer, this.#reading);
    Object.assign(viewer.text, { tabIndex: -1, role: "application" }).focus({ preventScroll: true });
    const on = (target, type, act) => target.addEventListener(type, act.bind(this), { signal: this.#listening.signal });
    on(viewer.text, "pointerdown", this.#press);
    on(viewer.text, "pointermove", this.#drag);
    on(viewer.text, "click", this.#click);
    on(viewer.text, "keydown", this.#type);
    on(document, "keydown", ({ key }) => key === "Escape" && this.#cancel());
    on(window, "resize", () => this.#select(this.anchor, this.caret));
    this.#ask();
    const start = from ?? this.#firstInSight();
    this.#select(start, start);
  }

  stop() {
    this.#listening.abort();
    this.#layer.remove();
    this.#reading.remove();
    this.viewer.root.classList.remove("u-picking");
    this.viewer.text.removeAttribute("role");
    current = null;
    notify("");
  }

  get #span() {
    return [this.anchor, this.caret].sort((a, b) => a - b);
  }

  #ask(refusal) {
    const isSpan = this.unit === "span";
    const means = matchMedia("(pointer: coarse)").matches ? "touch" : "desk";
    const message = refusal ?? `${tell(this.prompt)} ${tell(`${isSpan ? "select" : "place"}.${means}`)}`;
    const actions = { ...this.actions, ...(isSpan && { done: () => this.#finish() }), cancel: () => this.#cancel() };
    notify(message, { tone: refusal ? "failed" : "asking", actions });
  }

  #cancel() {
    this.stop();
    this.#opener.focus({ preventScroll: true });
    this.onCancel?.();
  }

  #finish() {
    try {
      const choice = this.unit === "span" ? withWords(this.result, this.#span) : this.caret;
      this.take(choice);
      if (current === this) this.stop();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#firstTap = null;
      this.#ask(error.message);
      this.viewer.text.focus({ preventScroll: true });
    }
  }

  #firstInSight() {
    const top = document.getElementById("dock").getBoundingClientRect().bottom;
    const block = this.viewer.blocks.find(({ node }) => node.getBoundingClientRect().bottom > top);
    const stretches = Array.from(block?.node.querySelectorAll("[data-start]") ?? []);
    return Number(stretches.find((stretch) => stretch.getBoundingClientRect().top > top)?.dataset.start ?? block?.start ?? 0);
  }

  #select(anchor, caret) {
    Object.assign(this, { anchor, caret });
    const { blocks } = this.viewer;
    const origin = this.#layer.getBoundingClientRect();
    const drawn = (className, { left, top, width, height }) =>
      element("i", { className, variables: { left: left - origin.left, top: top - origin.top, width, height } });
    const [next, previous] = [boxesOf(blocks, [caret, caret + 1])[0], boxesOf(blocks, [caret - 1, caret]).at(-1)];
    const box = next ?? previous;
    this.#layer.replaceChildren(
      ...boxesOf(blocks, tidied(this.result, this.#span)).map((selected) => drawn("selected", selected)),
      ...(box ? [drawn("caret", { left: next ? box.left : box.right, top: box.top, width: 2, height: box.height })] : []),
    );
  }

  #placeOf({ clientX, clientY }) {
    const mark = this.viewer.marks.get(document.elementFromPoint(clientX, clientY)?.closest(".u-mark")?.dataset.mark);
    if (mark) return { edge: mark.at, character: mark.span ? mark.at - 1 : mark.at };
    return placeAt(this.viewer.blocks, clientX, clientY);
  }

  #press(event) {
    const isMouse = event.pointerType === "mouse";
    this.#pressed = { place: this.#placeOf(event), x: event.clientX, y: event.clientY, canDrag: isMouse && this.unit === "span" };
    if (isMouse) event.preventDefault(); // or the browser would select too
  }

  #drag(event) {
    const pressed = this.#pressed;
    const place = event.buttons === 1 && pressed?.canDrag && pressed.place && this.#placeOf(event);
    if (!place) return;
    pressed.hasMoved ||= Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > 5;
    if (pressed.hasMoved) this.#select(pressed.place.edge, place.edge);
  }

  // The place is that of the press, since browsers move a tap's click to any button near it.
  #click(event) {
    const { place, hasMoved } = this.#pressed ?? { place: this.#placeOf(event) };
    if (hasMoved) return this.#finish();
    if (!place) return;
    if (this.unit !== "span") {
      this.#select(place[this.unit], place[this.unit]);
      return this.#finish();
    }
    const taps = [this.#firstTap ?? place.character, place.character];
    this.#select(...tidied(this.result, [Math.min(...taps), Math.max(...taps) + 1]));
    if (this.#firstTap === null) this.#firstTap = place.character;
    else this.#finish();
  }

  #type(event) {
    const caret = this.#moved(event.key);
    if (event.key !== "Enter" && caret === undefined) return;
    event.preventDefault();
    if (event.key === "Enter") return this.#finish();
    this.#select(event.shiftKey && this.unit === "span" ? this.anchor : caret, caret);
    this.#layer.querySelector(".caret")?.scrollIntoView({ block: "nearest" });
    const words = (...span) => wordsAt(this.result, span);
    const context = `${words(Math.max(caret - CONTEXT, 0), caret)} | ${words(caret, caret + CONTEXT)}`;
    this.#reading.textContent = words(...this.#span) || context;
  }

  #moved(key) {
    const { result, caret } = this;
    const sentence = (offset, by = 0) => result.sentences[sentenceAt(result, offset) + by];
    const moves = {
      ArrowLeft: () => nextPlace(result, caret, -1),
      ArrowRight: () => nextPlace(result, caret, 1),
      ArrowUp: () => sentence(caret - 1)?.start,
      ArrowDown: () => sentence(caret, 1)?.start ?? charactersOf(result).length,
      Home: () => sentence(caret)?.start,
      End: () => sentence(caret)?.end,
    };
    return moves[key]?.();
  }
}
