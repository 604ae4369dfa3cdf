// The bar above a text: its entities, and the controls that hide marks without changing them.

import { button, element } from "./dom.js";
import { percent } from "./language.js";
import { idOfMention } from "./marks.js";
import { spanOf } from "./spans.js";
import { say } from "./words.js";

const MOST_ENTITIES = 8;

export function entityButtons(chains, open) {
  const size = (chain) => chain.spans.length + chain.anaphors.length;
  const largest = chains.toSorted((a, b) => size(b) - size(a)).slice(0, MOST_ENTITIES);
  const buttons = largest.map(({ name, colour }) =>
    button(name.text, () => open(idOfMention(spanOf(name))), { data: { colour } }),
  );
  const count = chains.length - largest.length;
  return count ? [...buttons, say("moreEntities", { count })] : buttons;
}

export class Filter {
  #slider = element("input", { type: "range", min: 0, max: 1, step: 0.01, value: 0 });
  #reading = element("output", {}, percent(0));
  #everyRelation = element("input", { type: "checkbox" });

  constructor(onChange) {
    const labels = [
      element("label", {}, this.#everyRelation, say("everyRelation")),
      element("label", {}, say("threshold"), this.#slider, this.#reading),
    ];
    const oninput = () => {
      this.#reading.value = percent(this.#slider.value);
      onChange();
    };
    this.node = element("div", { className: "u-filter", oninput }, ...labels);
  }

  select(marks) {
    const [least, showsMinor] = [this.#slider.valueAsNumber, this.#everyRelation.checked];
    return marks.filter(({ item, isMinor }) => (item.score ?? 1) >= least && (showsMinor || !isMinor));
  }

  admit({ item, isMinor }) {
    if (isMinor) this.#everyRelation.checked = true;
    if (item.score < this.#slider.valueAsNumber) this.#slider.value = 0;
    this.#reading.value = percent(this.#slider.value);
  }
}
