// Finds the drug names that someone may be typing.

import { fetchSuggestions } from "./api.js";
import { fold } from "./text.js";

const SHORTEST_PREFIX = 3;
const LONGEST_PREFIX = 60;
const MOST_OFFERS = 8;
const SYLLABLE = /^(ngh?|nh|ch|gh|gi|kh|ph|qu|th|tr|[bcdghklmnprstvx])?[aeiouy]{1,3}(ng|nh|ch|[cmnpt])?$/;

/** @type {Record<string, string>} */
const TELEX_KEYS = { "\u0301": "s", "\u0300": "f", "\u0309": "r", "\u0303": "x", "\u0323": "j" };

/** @typedef {Suggestion & {start: number, end: number}} Offer A name, and the stretch of the field that it replaces. */

/**
 * Telex turns the letters s, f, r, x and j of a foreign name into tones: "amox" comes out as "amõ".
 * @param {string} word
 */
function withoutTelex(word) {
  return fold(word.normalize("NFD").replace(/\p{M}/gu, (mark) => TELEX_KEYS[mark] ?? ""));
}

/** @param {string} typed @param {number} start @param {number} end @returns {Promise<Offer[]>} */
async function offersFor(typed, start, end) {
  if (typed.length > LONGEST_PREFIX) return [];
  const spellings = [...new Set([withoutTelex(typed), fold(typed)])];
  const answers = await Promise.all(spellings.map(fetchSuggestions));
  return answers.flatMap((answer) => answer.suggestions).map((suggestion) => ({ ...suggestion, start, end }));
}

/** @param {Offer[]} offers */
function distinct(offers) {
  return offers.filter((offer, at) => offers.findIndex((other) => other.label === offer.label) === at).slice(0, MOST_OFFERS);
}

/**
 * For a field that holds only a name.
 * @param {string} text
 */
export async function namesForField(text) {
  return text.trim() ? distinct(await offersFor(text.trim(), 0, text.length)) : [];
}

/**
 * For the word at the caret, alone or as the second word of a name such as "acid folic".
 * @param {string} text
 * @param {number} caret
 */
export async function namesAtCaret(text, caret) {
  const before = text.slice(Math.max(0, caret - LONGEST_PREFIX), caret);
  const [both = "", previous, word] = /(?:([\p{L}\p{M}]+) )?(\p{L}[\p{L}\p{M}\d-]*)$/u.exec(before) ?? [];
  if (!word) return [];
  const end = caret + (/^[\p{L}\p{M}]*/u.exec(text.slice(caret))?.[0].length ?? 0);
  const folded = fold(word);
  const syllable = SYLLABLE.test(folded);
  const vietnamese = syllable && folded !== word.toLowerCase();
  const [long, short] = await Promise.all([
    previous && !SYLLABLE.test(fold(previous)) && !vietnamese ? offersFor(both, caret - both.length, end) : [],
    folded.length >= SHORTEST_PREFIX && !vietnamese ? offersFor(word, caret - word.length, end) : [],
  ]);
  // "cho" and "lieu" are probably Vietnamese, so they bring up neither brands nor near misses.
  const offers = [
    ...long.filter((offer) => fold(offer.label).startsWith(fold(both))),
    ...short.filter((offer) => !syllable || (offer.kind === "generic" && fold(offer.label).startsWith(folded))),
  ];
  const finished = offers.some((offer) => fold(offer.label) === fold(text.slice(offer.start, offer.end)));
  return finished ? [] : distinct(offers);
}
