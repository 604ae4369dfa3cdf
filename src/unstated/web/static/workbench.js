// The service's page: analyse texts, correct the results, and download them as training data.
// The address names the open text, so that Back and a reload return to it.

import { ADDITIONS } from "./additions.js";
import { Desk } from "./desk.js";
import { download } from "./files.js";
import { startIntake } from "./intake.js";
import { LANGUAGE } from "./language.js";
import { Library } from "./library.js";
import { tell } from "./messages.js";
import { Outputs } from "./outputs.js";
import { stopPicking } from "./picker.js";
import { showShelf } from "./shelf.js";
import { notify } from "./status.js";

const byId = (id) => document.getElementById(id);
const openId = () => location.hash.slice(1);

const library = new Library();
const outputs = new Outputs(byId("output"));
let desk = null;

function showTools() {
  byId("tools").hidden = outputs.panel.hidden = !desk;
  if (!desk) return;
  const { turns, sentences } = desk.result;
  // Unlike a disabled button, these keep the focus when the last step has been undone.
  byId("undo").ariaDisabled = `${!desk.canStep(-1)}`;
  byId("redo").ariaDisabled = `${!desk.canStep(1)}`;
  byId("add-gap").hidden = !turns && !sentences.some(({ lang }) => lang === "zh");
}

async function showOpenText() {
  const id = openId();
  const history = await library.historyOf(id);
  if (id !== openId()) return;
  stopPicking();
  byId("result").replaceChildren();
  desk = history && new Desk(byId("result"), history, () => {
    library.save(id);
    outputs.update(history.result);
    showTools();
  });
  if (desk) outputs.open(desk.result);
  showTools();
  showShelf(library, id);
}

async function show(id) {
  if (id !== openId()) history.pushState(null, "", `#${id}`);
  await showOpenText();
  return (await library.historyOf(id)).result;
}

function onKey(event) {
  const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (!desk || altKey || target.matches("textarea, input:not([type=checkbox], [type=range])")) return;
  const letter = key.toLowerCase();
  if ((ctrlKey || metaKey) && ["z", "y"].includes(letter)) {
    event.preventDefault();
    return desk.step(letter === "y" || shiftKey ? 1 : -1);
  }
  const name = Object.keys(ADDITIONS).find((one) => byId(`add-${one}`).ariaKeyShortcuts === key.toUpperCase());
  if (!name || ctrlKey || metaKey || !target.closest("#result, #dock") || byId(`add-${name}`).hidden) return;
  const mark = desk.viewer.marks.get(target.dataset.mark) ?? desk.viewer.active;
  ADDITIONS[name](desk, mark?.span?.[0] ?? mark?.at);
}

document.documentElement.lang = LANGUAGE;
for (const node of document.querySelectorAll("[data-say]")) node.append(tell(node.dataset.say));
for (const [name, add] of Object.entries(ADDITIONS)) {
  const button = byId(`add-${name}`);
  Object.assign(button, { onclick: () => add(desk), title: button.ariaKeyShortcuts });
}
byId("undo").onclick = () => desk.step(-1);
byId("redo").onclick = () => desk.step(1);
byId("to-output").onclick = () => outputs.visit();
byId("download").onclick = () => download([desk.result]);
byId("download-all").onclick = async () => {
  const histories = await Promise.all(library.summaries.toReversed().map(({ id }) => library.historyOf(id)));
  download(histories.filter(Boolean).map(({ result }) => result));
};

// What is scrolled to must not end up under the tools.
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty("--dock", `${target.offsetHeight}px`);
}).observe(byId("dock"));

document.addEventListener("keydown", onKey);
addEventListener("hashchange", async () => {
  notify("");
  await showOpenText();
  byId("result").scrollIntoView({ block: "nearest" });
});
addEventListener("beforeunload", (event) => library.hasUnsavedWork && event.preventDefault());
library.addEventListener("change", () => {
  showShelf(library, openId());
  byId("unsaved").hidden = !library.hasFailed;
});
library.addEventListener("replace", ({ detail: id }) => id === openId() && showOpenText());

await library.load();
startIntake(library, show);
await showOpenText();
