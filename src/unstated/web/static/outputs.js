// What the marks are for: the rewritten text, a chat's last question, and a document's chunks.
// They follow the corrections, but are fetched only while they are on screen.

import { button, element } from "./dom.js";
import { tell } from "./messages.js";
import { ask, decisionsOf } from "./server.js";
import { charactersOf, indexAt, spanOf, wordsAt } from "./spans.js";
import { notify, warn } from "./status.js";

const SETTLING_MS = 200; // so that a run of corrections makes one request

const hint = (words) => element("p", { className: "hint" }, words);

// The stretch `[start, end)` of `characters`, with `edits` marked.
function edited(characters, edits, [start, end], speaker) {
  const passage = element("p", { className: "passage" }, speaker && element("b", {}, speaker));
  for (const edit of edits) {
    const [old, fresh] = [element("del", {}, edit.old), element("ins", {}, edit.new)];
    passage.append(characters.slice(start, edit.start).join(""), ...(edit.old ? [old, fresh] : [fresh]));
    start = edit.end;
  }
  passage.append(characters.slice(start, end).join("").trimEnd());
  return passage;
}

// Each gives what to show, and the text to copy.
const VIEWS = {
  rewrite(result, { edits, rewritten, rewritten_turns }) {
    const characters = charactersOf(result);
    const turns = result.turns ?? [{ start: 0, end: characters.length }];
    const byTurn = Map.groupBy(edits, (edit) => indexAt(turns, edit.start));
    const passages = turns.map((turn, at) => edited(characters, byTurn.get(at) ?? [], spanOf(turn), turn.speaker));
    const lines = rewritten_turns?.map((words, at) => [turns[at].speaker, words].filter(Boolean).join(": "));
    return [[...passages, edits.length === 0 && hint(tell("noEdits"))], lines?.join("\n") ?? rewritten];
  },
  question(result, { original, edits, question, query }) {
    const characters = Array.from(original);
    const notes = [tell(edits.length ? "aboutQuestion" : "noEdits"), query !== question && tell("forSearch", { query })];
    const asker = result.turns.findLast((turn) => wordsAt(result, spanOf(turn)) === original)?.speaker;
    return [[edited(characters, edits, [0, characters.length], asker), ...notes.filter(Boolean).map(hint)], question];
  },
  chunks(result, { chunks }) {
    const blocks = chunks.map(({ start, end, edits, headings }, index) => {
      const title = [tell("chunk", { number: index + 1 }), headings.join(" › ")].filter(Boolean).join(" · ");
      return element("div", { className: "chunk" }, hint(title), edited(charactersOf(result), edits, [start, end]));
    });
    return [blocks, chunks.map(({ text }) => text.trim()).join("\n\n")];
  },
};

// The clipboard's own interface is missing where the page is served over plain HTTP.
function copy(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  isCopied ? notify(tell("copied")) : warn(tell("notCopied"));
}

export class Outputs {
  #tabs = element("div", { className: "tabs" });
  #options = element("div", { className: "row options", onchange: () => this.#refresh() });
  #body = element("div", { className: "body" });
  #copy = button(tell("copy"), null, { id: "copy", className: "primary" });
  #inputs = {
    references: element("input", { type: "checkbox", checked: true }),
    connectives: element("input", { type: "checkbox" }),
    all: element("input", { type: "checkbox" }),
    pronouns: element("input", { type: "checkbox" }),
  };
  #size = element("input", { type: "number", name: "size", min: 1, step: 1, value: 400, required: true });
  #request = new AbortController();
  #isOnScreen = false;
  #isStale = false;
  #result;
  #view;
  #timer;

  constructor(panel) {
    this.panel = panel;
    for (const [name, input] of Object.entries(this.#inputs)) input.name = name;
    panel.append(element("div", { className: "row head" }, this.#tabs, this.#copy), this.#options, this.#body);
    new IntersectionObserver((entries) => {
      this.#isOnScreen = entries.at(-1).isIntersecting;
      this.#fetch();
    }, { rootMargin: "300px" }).observe(panel);
  }

  open(result) {
    this.#result = result;
    const views = result.turns?.length ? ["question", "rewrite"] : ["rewrite", "chunks"];
    this.#tabs.replaceChildren(...views.map((name) => button(tell(name), () => this.#choose(name), { name })));
    this.#choose(views[0]);
  }

  update(result) {
    this.#result = result;
    this.#refresh(SETTLING_MS);
  }

  visit() {
    this.panel.scrollIntoView();
    this.#tabs.querySelector("[aria-pressed=true]").focus({ preventScroll: true });
  }

  #choose(view) {
    this.#view = view;
    for (const tab of this.#tabs.children) tab.ariaPressed = `${tab.name === view}`;
    const labels = {
      rewrite: () => Object.entries(this.#inputs).map(([name, box]) => element("label", {}, box, tell(`option.${name}`))),
      chunks: () => [element("label", {}, tell("size"), this.#size)],
      question: () => [],
    };
    this.#options.replaceChildren(...labels[view]());
    this.#body.replaceChildren();
    this.#refresh();
  }

  #refresh(delay = 0) {
    this.#request.abort();
    this.#isStale = this.#copy.disabled = true;
    this.#body.ariaBusy = "true";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetch(), delay);
  }

  #settings() {
    const { references, connectives, all, pronouns } = this.#inputs;
    const marks = [...this.#result.zeros, ...this.#result.references, ...this.#result.entities];
    return {
      references: references.checked,
      connectives: connectives.checked,
      all: all.checked,
      insert: pronouns.checked ? "pronoun" : "antecedent",
      size: this.#size.valueAsNumber,
      is_corrected: this.#result.corrections > 0 || marks.some((mark) => mark.corrected),
    };
  }

  async #fetch() {
    if (!this.#isStale || !this.#isOnScreen || (this.#view === "chunks" && !this.#size.reportValidity())) return;
    this.#isStale = false;
    const [result, { signal }] = [this.#result, (this.#request = new AbortController())];
    try {
      const answer = await ask(this.#view, { result: decisionsOf(result), ...this.#settings() }, signal);
      const [nodes, text] = VIEWS[this.#view](result, answer);
      this.#body.replaceChildren(element("div", { lang: result.lang }, ...nodes));
      Object.assign(this.#copy, { disabled: false, onclick: () => copy(text) });
    } catch (error) {
      if (signal.aborted) return;
      const retry = button(tell("retry"), () => this.#refresh(), { name: "retry" });
      this.#body.replaceChildren(element("p", { className: "row failed" }, error.message, retry));
    }
    this.#body.ariaBusy = "false";
  }
}
