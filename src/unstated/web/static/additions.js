// Adding a mark: what the user is asked to choose, and what is made of it.

import { addGap, addReference, checkNewReference, correctAnaphor } from "./anaphors.js";
import { entityAt } from "./chains.js";
import { separate } from "./entities.js";
import { idOf, idOfMention } from "./marks.js";
import { pick, stopPicking } from "./picker.js";
import { partsAround } from "./places.js";
import { isPronoun } from "./pronouns.js";
import { addRelation } from "./relations.js";
import { askAboutGap } from "./server.js";
import { wordsAt } from "./spans.js";

// The gap is there at once. The model's reading fills it in later, unless the user was quicker.
async function suggest(desk, offset) {
  const zero = desk.result.zeros.find((one) => one.offset === offset);
  const [reading] = await askAboutGap(desk.result, offset).catch(() => []);
  if (!reading || !desk.viewer.root.isConnected || !desk.result.zeros.includes(zero)) return;
  const { role, pronoun, pronouns, refers_to, antecedent, candidates } = reading;
  desk.amend(correctAnaphor(desk.result, zero, { role, pronoun, pronouns, refers_to, antecedent, candidates }));
}

function gap(desk, from) {
  const take = (offset) => {
    desk.viewer.reveal(idOf({ offset })); // so that the user sees what a duplicate would repeat
    desk.apply(addGap(desk.result, offset), idOf({ offset }));
    suggest(desk, offset);
  };
  pick(desk.viewer, { prompt: "pickGap", unit: "edge", from, take });
}

function reference(desk, from) {
  const take = (span) => {
    const id = idOf({ kind: "any", start: span[0], end: span[1] });
    desk.viewer.reveal(id);
    checkNewReference(desk.result, span);
    const add = (referent) => desk.apply(addReference(desk.result, span, referent), id);
    const refersToNobody = () => {
      stopPicking();
      add("none");
    };
    const actions = isPronoun(wordsAt(desk.result, span)) ? { refersToNobody } : {};
    pick(desk.viewer, { prompt: "pickAntecedent", unit: "span", from: span[0], take: add, actions });
  };
  pick(desk.viewer, { prompt: "pickReference", unit: "span", from, take });
}

function entity(desk, from) {
  const take = (span) =>
    entityAt(desk.result, span) ? desk.viewer.pin(idOfMention(span)) : desk.apply(separate(desk.result, span), idOfMention(span));
  pick(desk.viewer, { prompt: "pickEntity", unit: "span", from, take });
}

function relation(desk, from) {
  const take = (offset) => {
    const parts = partsAround(desk.result, offset);
    desk.apply(addRelation(desk.result, parts), idOf({ arg2: parts[1] }));
  };
  pick(desk.viewer, { prompt: "pickRelation", unit: "edge", from, take });
}

export const ADDITIONS = { gap, reference, entity, relation };
