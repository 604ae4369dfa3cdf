// The parts of an editor. Arrow keys only move among a row's buttons; Enter or Space chooses one.

import { button, element } from "./dom.js";
import { percent } from "./language.js";
import { tell } from "./messages.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export function row(title, ...controls) {
  const choices = element("div", { className: "choices", role: "group", ariaLabel: title }, ...controls);
  const buttons = Array.from(choices.querySelectorAll("button"));
  const entry = buttons.find((one) => one.ariaPressed === "true") ?? buttons[0];
  for (const one of buttons) one.tabIndex = one === entry ? 0 : -1;
  choices.onkeydown = (event) => {
    if (!(event.key in STEPS) || !buttons.includes(event.target)) return;
    event.preventDefault();
    buttons.at((buttons.indexOf(event.target) + STEPS[event.key]) % buttons.length).focus();
  };
  return element("div", { className: "field" }, element("span", {}, title), choices);
}

// Its `name` lets the card that replaces this one give it the focus again.
export function choice(name, label, isChosen, choose, score) {
  const node = button(label, choose, { name, ariaPressed: `${isChosen}` });
  if (score >= 0.005) node.append(element("small", {}, percent(score)));
  return node;
}

export const action = (name, act, className = "action") => button(tell(name), act, { name, className });

export const footer = (...buttons) => element("div", { className: "row actions" }, ...buttons);

// Each key is saved. `save` is told whether it goes on from an earlier one.
export function textBox(name, value, save) {
  const box = element("input", { name, value: value ?? "", ariaLabel: tell(name), size: 14, autocomplete: "off" });
  let keys = 0;
  box.oninput = () => save(box.value.trim() || null, keys++ > 0);
  return box;
}
