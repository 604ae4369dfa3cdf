// The service's page: analyse a text, correct the result, and download it as training data.

import { editorFor } from "./editor.js";

const { mount, element, offsetOf } = window.unstated;
const byId = (id) => document.getElementById(id);

let result = null;
let onPick = null; // what to do with the next selection in the text
let latest = 0; // an answer that a newer request has overtaken is dropped

function say(message, failed = false) {
  Object.assign(byId("status"), { textContent: message, className: failed ? "failed" : "" });
}

async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response;
}

async function attempt(work) {
  try {
    await work();
  } catch (error) {
    say(error.message, true);
  }
}

const slider = () => byId("result").querySelector("input[type=range]");

async function show(changed, request = ++latest) {
  const html = await (await post("view", changed)).text();
  if (request !== latest) return;
  const threshold = slider()?.value ?? 0;
  result = changed;
  byId("result").innerHTML = html; // the renderer has escaped the text
  mount();
  slider().value = threshold;
  slider().dispatchEvent(new Event("input"));
  byId("tools").hidden = false;
  byId("add").hidden = result.lang !== "zh";
  pick(null, result.zeros.length + result.relations.length ? "" : "Nothing was found. · 没有发现。");
}

function pick(act, message) {
  onPick = act;
  document.body.classList.toggle("picking", act !== null);
  say(message);
}

function recordOf({ text, turns }) {
  const characters = Array.from(text);
  const spoken = ({ speaker, start, end }) => ({ speaker, text: characters.slice(start, end).join("") });
  return turns ? { turns: turns.map(spoken) } : { text };
}

async function addGap(offset) {
  const answer = await (await post("v1/analyze?explain=true", { ...recordOf(result), gaps: [offset] })).json();
  const zeros = [...result.zeros, ...answer.zeros].sort((a, b) => a.offset - b.offset);
  await show({ ...result, zeros });
}

function labels() {
  const isShown = (item) => item.score >= slider().valueAsNumber;
  const bare = ({ attention, ...item }) => item;
  const relations = result.relations.map((item) => (isShown(item) ? item : { ...item, type: "none" }));
  return { ...result, zeros: result.zeros.filter(isShown).map(bare), relations: relations.map(bare) };
}

document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const [text, request] = [byId("text").value, ++latest];
  const record = byId("dialogue").checked ? { turns: text.split("\n").filter((line) => line.trim()) } : { text };
  say("Analysing… · 正在分析…");
  attempt(async () => show(await (await post("v1/analyze?explain=true", record)).json(), request));
});

for (const button of document.querySelectorAll("[data-example]")) {
  button.addEventListener("click", () => {
    byId("text").value = button.dataset.example;
    byId("dialogue").checked = "dialogue" in button.dataset;
    button.form.requestSubmit();
  });
}

document.addEventListener("unstated:card", ({ detail: { view, item, card } }) => {
  const list = item.arg1 ? "relations" : "zeros";
  const index = view.result[list].indexOf(item);
  const change = (fields) => {
    const items = result[list].flatMap((old, at) => (at !== index ? old : fields ? { ...old, ...fields } : []));
    attempt(() => show({ ...result, [list]: items }));
  };
  card.querySelector("details").before(editorFor(result, item, change, pick));
});

byId("result").addEventListener("pointerup", (event) => {
  if (!onPick || !event.target.closest(".u-text") || !getSelection().rangeCount) return;
  const range = getSelection().getRangeAt(0);
  const span = [offsetOf(range.startContainer, range.startOffset), offsetOf(range.endContainer, range.endOffset)];
  if (!span.includes(null)) attempt(() => onPick(...span));
});

byId("add").addEventListener("click", () => pick(addGap, "Click where the gap is. · 请点击空位所在的位置。"));
document.addEventListener("keydown", (event) => event.key === "Escape" && onPick && pick(null, ""));

byId("download").addEventListener("click", () => {
  const file = new Blob([`${JSON.stringify(labels())}\n`], { type: "application/x-ndjson" });
  element("a", { href: URL.createObjectURL(file), download: "labelled.jsonl" }).click();
});
