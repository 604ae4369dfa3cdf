// Files in and out: dropped or chosen ones, and results as a labelled file.

import { element } from "./dom.js";

export function onFiles(open) {
  const input = document.getElementById("file");
  document.getElementById("choose").onclick = () => input.click();
  input.onchange = () => {
    open([...input.files]);
    input.value = ""; // or the same file could not be chosen again
  };
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") open([...event.dataTransfer.files]);
    });
  }
}

export function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

function labelled(result) {
  const bare = (items) => items.map(({ attention, shown, ...item }) => item);
  const [zeros, references, relations] = [result.zeros, result.references, result.relations].map(bare);
  return { ...result, ...(result.markup && { markdown: true }), zeros, references, relations };
}

export function download(results) {
  const file = new Blob(results.map((result) => `${JSON.stringify(labelled(result))}\n`), { type: "application/x-ndjson" });
  element("a", { href: URL.createObjectURL(file), download: "labelled.jsonl" }).click();
}
