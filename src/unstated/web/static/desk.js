// The text that is open: its viewer, its history, and the way in which corrections reach both.

import { element } from "./dom.js";
import { editorOf } from "./editors.js";
import { stretchAt } from "./geometry.js";
import { pick, stopPicking } from "./picker.js";
import { askWhy } from "./server.js";
import { Viewer } from "./viewer.js";

export class Desk {
  #history;
  #onChange;

  constructor(parent, history, onChange) {
    this.#history = history;
    this.#onChange = onChange;
    const root = element("section", { className: "unstated" });
    parent.replaceChildren(root);
    this.viewer = new Viewer(root, history.result, {
      controlsOf: (mark) => editorOf(this, mark),
      explain: (mark) => askWhy(this.result, mark.item),
    });
  }

  get result() {
    return this.#history.result;
  }

  // Makes `result` the next version, and opens the card of the mark with `id`.
  apply(result, id) {
    this.#history.add(result);
    this.#show(id);
  }

  // Changes the latest version, leaving no step to undo.
  amend(result) {
    this.#history.amend(result);
    this.#show(this.viewer.isPinned ? this.viewer.active.id : null);
  }

  // `correction` is given the result, the mark's item or a mention's span, and `values`.
  correct(id, correction, ...values) {
    this.apply(correction(this.result, this.#subject(id), ...values), id);
  }

  // As `correct`, but the card stays as it is, and all the keys of a word are one step to undo.
  type(id, correction, value, isContinued) {
    const result = correction(this.result, this.#subject(id), value);
    this.#history[isContinued ? "amend" : "add"](result);
    this.viewer.show(this.result, { keepsCard: true });
    this.#onChange();
  }

  remove(id, correction) {
    const { at, span } = this.viewer.marks.get(id);
    this.apply(correction(this.result, this.#subject(id)), null);
    const place = stretchAt(this.viewer.blocks, at ?? span[0]); // so that Tab goes on from here
    if (place.tabIndex < 0) place.tabIndex = -1;
    place.focus({ preventScroll: true });
    this.viewer.close();
  }

  canStep = (by) => this.#history.canStep(by);

  step(by) {
    if (!this.canStep(by)) return;
    stopPicking();
    this.#history.step(by);
    this.#show(this.viewer.isPinned ? this.viewer.active.id : null, { onlyIfShown: true });
  }

  // Asks for a place on behalf of a mark, whose card opens again if the user gives up.
  pickFor(id, prompt, unit, take) {
    const { at, span } = this.viewer.marks.get(id);
    pick(this.viewer, { prompt, unit, take, from: span?.[0] ?? at, onCancel: () => this.viewer.pin(id) });
  }

  #subject(id) {
    const { type, item, span } = this.viewer.marks.get(id);
    return type === "mention" ? span : item;
  }

  #show(id, { onlyIfShown = false } = {}) {
    const control = document.activeElement.name;
    this.viewer.show(this.result);
    if (!onlyIfShown || this.viewer.isShown(id)) this.viewer.pin(id, control);
    this.#onChange();
  }
}
