// The controls under a card that correct its gap or its relation.
// `change` takes the new fields, or null to delete the item. A correction is certain, so it scores 1.

const { element, glossary } = window.unstated;

const PRONOUNS = ["我", "我们", "你", "你们", "他", "她", "它", "他们", "她们", "它们"];
const PERSONS = { speaker: "我", addressee: "你", text: "他" };

function menu(name, options, current, onChoice) {
  const select = element("select", { name: name.toLowerCase() });
  select.append(...options.map(([value, label]) => new Option(label, value, false, value === current)));
  select.addEventListener("change", () => onChoice(select.value));
  return element("label", {}, name, select);
}

function named(entries) {
  return Object.entries(entries).map(([value, names]) => [value, names.join(" · ")]);
}

// The pronoun keeps its number, and follows the referent's person.
function agreeing(pronoun, refersTo) {
  const person = PERSONS[refersTo];
  const fits = !person || (refersTo === "text" ? /^[他她它]/ : new RegExp(`^${person}`)).test(pronoun);
  return fits || !pronoun ? pronoun : person + pronoun.slice(1);
}

function zeroControls(result, zero, change, pick) {
  const correct = (fields) => change({ ...fields, score: 1 });
  const refer = (refers_to, antecedent) => correct({ refers_to, antecedent, pronoun: agreeing(zero.pronoun, refers_to) });
  const mentions = [zero.antecedent, ...zero.candidates.filter((c) => c.text !== zero.antecedent?.text)].filter(Boolean);
  const referents = [
    ...mentions.map((mention, index) => [`${index}`, mention.text]),
    ...named(glossary.referents),
    ["select", "Select in the text… · 在文中选择…"],
  ];
  function selected(start, end) {
    const text = Array.from(result.text).slice(start, end).join("");
    if (text) refer("text", { start, end, text, score: 1 });
  }
  function chooseReferent(value) {
    if (value === "select") pick(selected, "Select the antecedent in the text. · 请在文中选出先行词。");
    else if (value in glossary.referents) refer(value, null);
    else refer("text", { ...mentions[value], score: 1 });
  }
  const pronouns = [...new Set([...PRONOUNS, zero.pronoun ?? "他"])].map((pronoun) => [pronoun, pronoun]);
  const needs = [["true", "Yes · 是"], ["false", "No · 否"]];
  return [
    menu("Antecedent", referents, zero.antecedent ? "0" : zero.refers_to, chooseReferent),
    menu("Pronoun", pronouns, zero.pronoun, (pronoun) => correct({ pronoun })),
    menu("Role", named(glossary.roles), zero.role, (role) => correct({ role })),
    menu("Needed", needs, `${zero.needed}`, (value) => correct({ needed: value === "true" })),
    element("button", { type: "button", onclick: () => change(null) }, "No gap here · 此处没有省略"),
  ];
}

function relationControls(relation, change) {
  const current = [relation.sense, relation.subsense].filter(Boolean).join(".");
  const known = { ...Object.fromEntries([current, ...Object.keys(relation.senses)].map((n) => [n, []])), ...glossary.senses };
  const senses = Object.entries(known)
    .filter(([name]) => name.split(".")[0] in relation.senses)
    .map(([name, gloss]) => [name, [name.split(".")[0], gloss.join(" · ") || name].join(": ")])
    .sort(([a], [b]) => a.localeCompare(b));
  function chooseSense(name) {
    const [sense, ...finer] = name.split(".");
    const connective = relation.type === "explicit" ? relation.connective : null;
    change({ sense, subsense: finer.join(".") || null, connective, score: 1 });
  }
  // Training learns from an unrelated pair only if it is told of it.
  const unrelate = () => change({ type: "none" });
  return [
    menu("Sense", senses, current, chooseSense),
    element("button", { type: "button", onclick: unrelate }, "No relation · 没有关系"),
  ];
}

export function editorFor(result, item, change, pick) {
  const controls = item.arg1 ? relationControls(item, change) : zeroControls(result, item, change, pick);
  return element("div", { className: "editor" }, ...controls);
}
