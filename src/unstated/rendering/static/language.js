// The reader's language: Chinese if the browser prefers it to English.

export const LANGUAGE = navigator.languages.find((tag) => /^(zh|en)\b/.test(tag))?.slice(0, 2) ?? "en";

export const inLanguage = ([english, chinese]) => (LANGUAGE === "zh" ? chinese : english);

// Gives a function that looks up a phrase and fills its {blanks}. An unknown key gives null.
export function phrasebook(phrases) {
  return (key, values = {}) =>
    Object.hasOwn(phrases, key) ? inLanguage(phrases[key]).replace(/\{(\w+)\}/g, (_, name) => values[name]) : null;
}

export const percent = (share) => `${Math.round(share * 100)}%`;

export const listed = (items) => new Intl.ListFormat(LANGUAGE).format(items);
