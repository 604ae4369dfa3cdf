// Getting texts into the library: from the box, from an example, or from files.

import { button } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { base64Of, onFiles } from "./files.js";
import { inLanguage } from "./language.js";
import { tell } from "./messages.js";
import { ask } from "./server.js";
import { notify, warn } from "./status.js";

const LARGEST_FILE = 24_000_000; // bytes; in base 64, that is the server's limit on any request

const [box, isChat] = ["text", "dialogue"].map((id) => document.getElementById(id));

function remedies(error, again) {
  if (error.code === "unsupported_language") return { asChinese: () => again("zh"), asEnglish: () => again("en") };
  return ["unreachable", "overloaded", "failure"].includes(error.code) ? { retry: () => again() } : {};
}

function greeting({ corrections, zeros, references, relations }) {
  if (corrections) return tell("alreadyCorrected");
  return tell(zeros.length + references.length + relations.length ? "howToCorrect" : "nothingFound");
}

// What has been typed outlives a reload, where the browser lets it.
function keepDraft() {
  try {
    box.value ||= sessionStorage.getItem("draft") ?? "";
    addEventListener("pagehide", () => sessionStorage.setItem("draft", box.value));
  } catch {
    // The library has already said that nothing can be saved.
  }
}

// `show` opens a text by its id, and gives its result.
export function startIntake(library, show) {
  let request = new AbortController();

  async function analyze(text, is_chat, lang = "auto") {
    if (!text.trim()) return warn(tell("empty"));
    request.abort();
    const { signal } = (request = new AbortController());
    const cancel = () => {
      request.abort();
      notify("");
    };
    notify(tell("analysing"), { tone: "busy", actions: { cancel } });
    try {
      const { results } = await ask("analyze", { text, is_chat, lang }, signal);
      notify(greeting(await show(await library.add(results[0], { isFresh: true }))));
    } catch (error) {
      if (!signal.aborted) warn(error.message, remedies(error, (other = lang) => analyze(text, is_chat, other)));
    }
  }

  async function openFile(file, lang) {
    if (file.size > LARGEST_FILE) throw new Error(tell("error.too_large"));
    const { results, is_fresh } = await ask("open", { name: file.name, content: await base64Of(file), lang });
    if (!results.some(({ text }) => text.trim())) throw new Error(tell("emptyFile"));
    const ids = [];
    for (const result of results) ids.push(await library.add(result, { isFresh: is_fresh }));
    return ids;
  }

  async function open(files, lang = "auto") {
    notify(tell("analysing"), { tone: "busy" });
    const [ids, failures] = [[], []];
    for (const file of files) {
      await openFile(file, lang).then((more) => ids.push(...more), (error) => failures.push({ file, error }));
    }
    if (ids.length) await show(ids[0]);
    if (failures.length === 0) return notify(tell("opened", { count: ids.length }));
    const messages = failures.map(({ file, error }) => `${tell("inFile", file)} ${error.message}`);
    warn(messages.join(" "), remedies(failures[0].error, (other = lang) => open(failures.map(({ file }) => file), other)));
  }

  box.placeholder = box.ariaLabel = tell("placeholder");
  keepDraft();
  box.form.onsubmit = (event) => {
    event.preventDefault();
    analyze(box.value, isChat.checked);
  };
  box.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) box.form.requestSubmit();
  };
  for (const { name, text } of EXAMPLES) {
    const isOwnText = () => box.value.trim() && !EXAMPLES.some((example) => example.text === box.value);
    const tryIt = () => {
      if (!isOwnText()) box.value = text;
      analyze(text, false);
    };
    document.getElementById("examples").append(button(inLanguage(name), tryIt));
  }
  onFiles(open);
}
