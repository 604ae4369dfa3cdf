// The list of the user's texts.

import { button, element } from "./dom.js";
import { tell } from "./messages.js";

export function showShelf(library, currentId) {
  const items = library.summaries.map(({ id, title, corrections }) => {
    const remove = () => (!corrections || confirm(tell("confirmDelete", { title }))) && library.remove(id);
    const count = corrections > 0 && element("small", {}, tell("corrections", { count: corrections }));
    const link = element("a", { href: `#${id}`, ariaCurrent: `${id === currentId}` }, element("span", {}, title), count);
    return element("li", {}, link, button("×", remove, { ariaLabel: tell("deleteText", { title }) }));
  });
  const list = document.getElementById("texts");
  const focused = list.querySelector("a:focus")?.hash;
  list.replaceChildren(...items);
  if (focused) list.querySelector(`[href="${focused}"]`)?.focus();
  document.getElementById("download-all").hidden = items.length === 0;
}
