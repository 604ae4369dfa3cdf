// The user's texts, each with its history of corrections. Every change is saved at once, and
// other tabs hear of it, so that none goes on from an old version.

import * as storage from "./storage.js";

const TITLE_LENGTH = 60;

// Results are never changed in place, so the versions share all that they have in common.
class History {
  #versions;
  #at = 0;

  constructor(result) {
    this.#versions = [result];
  }

  get result() {
    return this.#versions[this.#at];
  }

  // `by` is -1 to undo and 1 to redo.
  canStep = (by) => this.#at + by in this.#versions;

  step(by) {
    this.#at += by;
  }

  add(result) {
    const corrections = (this.result.corrections ?? 0) + 1;
    this.#versions.splice(++this.#at, Infinity, { ...result, corrections });
  }

  amend(result) {
    this.#versions[this.#at] = result;
  }
}

function titleOf({ id, text }) {
  const opening = Array.from(text.trim().slice(0, 2 * TITLE_LENGTH)).slice(0, TITLE_LENGTH).join("");
  return [id, opening.replace(/\s+/g, " ")].filter((part) => part !== null).join(": ");
}

// Dispatches "change" when the list or `hasFailed` changes, and "replace" when a text has been
// deleted, or changed by another tab.
export class Library extends EventTarget {
  hasFailed = false; // to save something
  #summaries = new Map();
  #histories = new Map();
  #unsaved = new Map(); // by id, the summary that is being written or could not be
  #tabs = new BroadcastChannel("unstated");

  async load() {
    this.#tabs.onmessage = ({ data }) => this.#hear(data);
    try {
      await storage.connect();
      for (const summary of await storage.readSummaries()) this.#summaries.set(summary.id, summary);
    } catch {
      this.hasFailed = true;
    }
    this.dispatchEvent(new Event("change"));
  }

  get summaries() {
    return [...this.#summaries.values()].sort((a, b) => b.added - a.added);
  }

  get hasUnsavedWork() {
    return this.#unsaved.size > 0;
  }

  async historyOf(id) {
    if (!this.#summaries.has(id)) return null;
    const result = this.#histories.has(id) ? null : await storage.readResult(id);
    if (result && !this.#histories.has(id)) this.#histories.set(id, new History(result));
    return this.#histories.get(id) ?? null;
  }

  // Gives the text's id. Nothing that was corrected is replaced: a fresh analysis gives way to it,
  // and a stored result that differs from it is kept beside it.
  async add(result, { isFresh }) {
    const [title, content] = [titleOf(result), JSON.stringify([result.text, result.turns])];
    for (const { id } of this.summaries.filter((summary) => summary.title === title)) {
      const kept = (await this.historyOf(id))?.result;
      if (!kept || JSON.stringify([kept.text, kept.turns]) !== content) continue;
      if (isFresh && (kept.corrections || this.#summaries.get(id).isFromFile)) return id;
      if (isFresh) return this.#put(this.#summaries.get(id), result);
      if (haveSameMarks(kept, result)) return id;
    }
    const added = Math.max(Date.now(), (this.summaries[0]?.added ?? 0) + 1);
    const id = `${added.toString(36)}${Math.random().toString(36).slice(2, 6)}`;
    return this.#put({ id, title, added, isFromFile: !isFresh }, result);
  }

  async save(id) {
    const { result } = this.#histories.get(id);
    const summary = { ...this.#summaries.get(id), corrections: result.corrections ?? 0 };
    this.#summaries.set(id, summary);
    this.#unsaved.set(id, summary);
    try {
      await storage.write(summary, result);
      if (this.#unsaved.get(id) === summary) this.#unsaved.delete(id);
      this.#tabs.postMessage({ id, summary });
      this.hasFailed &&= this.hasUnsavedWork;
    } catch {
      this.hasFailed = true;
    }
    this.dispatchEvent(new Event("change"));
  }

  async remove(id) {
    this.#hear({ id });
    this.#tabs.postMessage({ id });
    await storage.erase(id).catch(() => {}); // then it was never stored
  }

  #put(summary, result) {
    this.#summaries.set(summary.id, summary);
    this.#histories.set(summary.id, new History(result));
    this.save(summary.id);
    return summary.id;
  }

  #hear({ id, summary }) {
    for (const known of [this.#summaries, this.#histories, this.#unsaved]) known.delete(id);
    if (summary) this.#summaries.set(id, summary);
    this.dispatchEvent(new Event("change"));
    this.dispatchEvent(new CustomEvent("replace", { detail: id }));
  }
}

function haveSameMarks(...results) {
  const [a, b] = results.map(({ zeros, references, entities, relations }) =>
    JSON.stringify([zeros, references, entities, relations]),
  );
  return a === b;
}
