// What a pinned card offers for each kind of mark.

import { correctAnaphor, removeAnaphor, setReferent } from "./anaphors.js";
import { action, choice, footer, row, textBox } from "./controls.js";
import { addMention, merge, removeEntity, removeMention, rename, separate } from "./entities.js";
import { idOf, idOfMention } from "./marks.js";
import { tell } from "./messages.js";
import { languageAt } from "./places.js";
import { isPronoun, pronounsFor } from "./pronouns.js";
import { removeRelation, setParts, setSense, setStated, setUnstated } from "./relations.js";
import { SENSE_CLASSES, glossOf, nameOfClass, senseOf, sensesWithin } from "./senses.js";
import { isSameSpan, overlap, spanOf, wordsAt } from "./spans.js";
import { say } from "./words.js";

const ROLES = ["subject", "object", "possessive", "topic", "other"];
const KINDS = ["pronoun", "nominal", "contrast"];
const MOST_CANDIDATES = 5;
const MOST_MENTIONS = 12;

// The antecedent, the model's likely candidates, and the entities that were last mentioned.
function candidatesOf(result, anaphor) {
  const [place] = spanOf(anaphor);
  const latest = ({ spans }) => spans.findLast(([, end]) => end <= place)?.[0] ?? -1;
  const recent = result.entities.filter((entity) => latest(entity) >= 0).sort((a, b) => latest(b) - latest(a));
  const likely = anaphor.candidates.filter(({ score }, rank) => rank < 2 || score >= 0.005);
  const offered = [...likely, ...recent.slice(0, MOST_CANDIDATES).map(({ name }) => name)];
  const distinct = offered.filter(({ text }, index) => offered.findIndex((other) => other.text === text) === index);
  const shown = distinct.filter((mention) => !overlap(spanOf(mention), spanOf(anaphor))).slice(0, MOST_CANDIDATES);
  const { antecedent } = anaphor;
  const isShown = !antecedent || shown.some(({ text }) => text === antecedent.text);
  return isShown ? shown : [{ ...antecedent, score: 0 }, ...shown];
}

function referentRow(desk, { id, item }) {
  const refer = (referent) => desk.correct(id, setReferent, referent);
  const outside = item.kind && item.kind !== "pronoun" ? [] : ["speaker", "addressee", "none"];
  return row(
    say("antecedent"),
    ...candidatesOf(desk.result, item).map((mention) => {
      const isChosen = mention.text === item.antecedent?.text;
      const span = spanOf(isChosen ? item.antecedent : mention);
      return choice(`referent ${mention.text}`, mention.text, isChosen, () => refer(span), mention.score);
    }),
    ...outside.map((name) => choice(name, say(`referent.${name}`), item.refers_to === name, () => refer(name))),
    action("inText", () => desk.pickFor(id, "pickAntecedent", "span", refer)),
  );
}

function zeroEditor(desk, mark) {
  const { id, item } = mark;
  const set = (fields) => desk.correct(id, correctAnaphor, fields);
  const options = (field, values, labelOf, scores = {}) =>
    values.map((value) => choice(`${field} ${value}`, labelOf(value), item[field] === value, () => set({ [field]: value }), scores[value]));
  const typePreposition = (preposition, isContinued) => desk.type(id, correctAnaphor, { preposition }, isContinued);
  const filler = languageAt(desk.result, item.offset) === "zh"
    ? row(say("pronoun"), ...options("pronoun", pronounsFor(desk.result), String, item.pronouns))
    : row(tell("preposition"), textBox("preposition", item.preposition, typePreposition));
  return [
    referentRow(desk, mark),
    filler,
    row(tell("role"), ...options("role", ROLES, (role) => tell(`role.${role}`))),
    row(tell("need"), ...options("needed", [true, false], (needed) => tell(`need.${needed}`))),
    footer(action("deleteGap", () => desk.remove(id, removeAnaphor), "danger")),
  ];
}

function referenceEditor(desk, mark) {
  const { id, item, chain } = mark;
  const setKind = (kind) => () => desk.correct(id, correctAnaphor, { kind });
  const kinds = item.antecedent ? KINDS : [item.kind]; // only a pronoun may refer to nothing
  return [
    referentRow(desk, mark),
    row(tell("kind"), ...kinds.map((kind) => choice(`kind ${kind}`, tell(`kind.${kind}`), item.kind === kind, setKind(kind)))),
    footer(
      action("deleteReference", () => desk.remove(id, removeAnaphor), "danger"),
      chain && action("showEntity", () => desk.viewer.pin(idOfMention(chain.isImplied ? chain.spans[0] : mark.span))),
    ),
  ];
}

function mentionEditor(desk, { id, span, chain }) {
  const first = Math.max(chain.spans.findIndex((other) => isSameSpan(other, span)) - MOST_MENTIONS / 2, 0);
  const mentions = chain.spans.slice(first, first + MOST_MENTIONS).map((other) => {
    const name = idOfMention(other);
    return choice(name, wordsAt(desk.result, other), isSameSpan(other, span), () => desk.viewer.pin(name, name));
  });
  const mayBeName = !isSameSpan(spanOf(chain.name), span) && !isPronoun(wordsAt(desk.result, span));
  const picking = (prompt, unit, correction) => () =>
    desk.pickFor(id, prompt, unit, (chosen) => desk.correct(id, correction, chosen));
  return [
    row(tell("mentions"), ...mentions, action("addMention", picking("pickMention", "span", addMention))),
    row(
      tell("thisMention"),
      mayBeName && action("makeName", () => desk.correct(id, rename)),
      chain.spans.length > 1 && action("separate", () => desk.correct(id, separate)),
      action("removeMention", () => desk.remove(id, removeMention)),
    ),
    footer(
      action("deleteEntity", () => desk.remove(id, removeEntity), "danger"),
      action("merge", picking("pickMerge", "character", merge)),
    ),
  ];
}

function relationEditor(desk, { id, item }) {
  const isRelated = item.type !== "none";
  const sense = (name, label, isChosen, score) =>
    choice(`sense ${name}`, label, isRelated && isChosen, () => desk.correct(id, setSense, name), score);
  const classes = SENSE_CLASSES.includes(item.sense) ? SENSE_CLASSES : []; // a model may have its own
  const kinds = [...new Set([...classes, ...Object.keys(item.senses)])].map((name) =>
    sense(name, nameOfClass(name), name === item.sense, item.senses[name]),
  );
  if (!isRelated) return [row(tell("relation"), ...kinds)];
  const meanings = sensesWithin(item.sense).map((name) => sense(name, glossOf(name), name === senseOf(item)));
  const meaningRow = row(tell("meaning"), ...meanings);
  meaningRow.classList.add("list");
  const picking = (prompt, take) => () => desk.pickFor(id, prompt, "span", take);
  const setSecond = (arg2) => desk.apply(setParts(desk.result, desk.viewer.marks.get(id).item, { arg2 }), idOf({ arg2 }));
  const isStated = item.type === "explicit";
  return [
    row(tell("relation"), ...kinds),
    meanings.length > 0 && meaningRow,
    row(
      tell("connective"),
      !isStated && textBox("connective", item.connective, (...typed) => desk.type(id, setUnstated, ...typed)),
      action("stated", picking("pickConnective", (span) => desk.correct(id, setStated, span))),
      isStated && action("unstated", () => desk.correct(id, setUnstated)),
    ),
    row(
      tell("parts"),
      action("firstPart", picking("pickFirst", (arg1) => desk.correct(id, setParts, { arg1 }))),
      action("secondPart", picking("pickSecond", setSecond)),
    ),
    footer(action("deleteRelation", () => desk.remove(id, removeRelation), "danger")),
  ];
}

const EDITORS = { zero: zeroEditor, reference: referenceEditor, mention: mentionEditor, relation: relationEditor };

export const editorOf = (desk, mark) => EDITORS[mark.type](desk, mark);
