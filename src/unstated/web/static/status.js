// The one line of messages, which stays in view with the tools.

import { button, element } from "./dom.js";
import { tell } from "./messages.js";

const line = document.getElementById("status");

// `actions` maps the keys of buttons' labels to what they do.
export function notify(message, { tone = "", actions = {} } = {}) {
  const buttons = Object.entries(actions).map(([name, act]) => button(tell(name), act, { name }));
  line.className = tone;
  line.replaceChildren(...(message ? [element("span", {}, message), ...buttons] : []));
}

export const warn = (message, actions) => notify(message, { tone: "failed", actions });
