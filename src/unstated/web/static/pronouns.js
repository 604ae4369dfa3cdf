// The pronoun that suits a referent. It is only a first guess, which the user can change.

import { isSameSpan, spanOf, wordsAt } from "./spans.js";

const PRONOUNS = "我 我们 你 你们 他 她 它 他们 她们 它们";
const THIRD_PERSON = /^[他她它][们們]?$/;
const ANY_PRONOUN =
  /^(?:[我你您咱他她它][们們]?|其|之|自己|[这這那][个個些]?|此|I|me|my|we|us|our|your?|he|him|his|she|hers?|its?|they|them|theirs?|this|that|these|those|\w+sel(?:f|ves))$/i;
const PLURAL = /[们們]$|..[和与與、]..|^(?:[这這那一]些|[两兩三几幾][个個位名]|不少|很多|许多|許多|大家)/;
const FEMALE = /(?:[女妈媽母姐妹奶姨姑婶嬸嫂娘妻婆][儿兒亲親子孩生士人]?|太太|夫人|公主)[们們]?$/;
const PERSON =
  /(?:[人员員者师師生长長民工客友爸父哥弟爷爺叔伯舅兄夫孩]|[儿兒孩]子|父[亲親]|[作画畫专專学學]家|老[板闆公]|[经經]理|同[事学學]|大家|[们們])$/;
const NAME = /^(?:[老小阿].|[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何林罗羅郑鄭梁谢謝宋唐许許韩韓冯馮邓鄧曹].{1,2})$/;

export const isPronoun = (words) => ANY_PRONOUN.test(words);

function spelled({ text }, pronouns) {
  const isTraditional = text.split(/[們這個說來為時會對]/).length > text.split(/[们这个说来为时会对]/).length;
  return isTraditional ? pronouns.replaceAll("们", "們") : pronouns;
}

export const pronounsFor = (result) => spelled(result, PRONOUNS).split(" ");

// What the text, or another gap, already calls the same entity.
function attested(result, zero, span, words) {
  const index = result.entities.findIndex(({ spans }) => spans.some((other) => isSameSpan(other, span)));
  const overt = [words, ...(result.entities[index]?.spans ?? []).map((other) => wordsAt(result, other))];
  const alike = result.zeros.filter((other) => other !== zero && (other.entity === index || other.antecedent?.text === words));
  return [...overt, ...alike.map((other) => other.pronoun)].find((pronoun) => THIRD_PERSON.test(pronoun));
}

function guessed(words) {
  const head = words.split("的").at(-1);
  const singular = FEMALE.test(head) ? "她" : PERSON.test(head) || NAME.test(head) ? "他" : "它";
  return PLURAL.test(head) ? `${singular}们` : singular;
}

export function pronounFor(result, zero, { refers_to, antecedent }) {
  const number = /[们們]$/.test(zero.pronoun) ? "们" : "";
  if (refers_to === "speaker") return spelled(result, `我${number}`);
  if (refers_to === "addressee") return spelled(result, `你${number}`);
  if (!antecedent) return zero.pronoun;
  if (/^[我你][们們]?$/.test(antecedent.text)) return antecedent.text;
  return attested(result, zero, spanOf(antecedent), antecedent.text) ?? spelled(result, guessed(antecedent.text));
}
