// Numbers, pages and lengths, as a Vietnamese reader writes them.

import { SAY } from "./words.js";

/** @param {number} value */
export function showNumber(value) {
  return value.toLocaleString("vi-VN", { maximumFractionDigits: 3 });
}

/** @param {Printed & {row?: number}} printed */
export function placeOf({ printed_page_start: first, printed_page_end: last, row }) {
  if (first === null) return row === undefined ? "" : SAY.row(row);
  return SAY.pages(last === null || last === first ? `${first}` : `${first}–${last}`);
}

/** @param {Citation} citation */
export function whereIs(citation) {
  return [citation.title, placeOf(citation)].filter(Boolean).join(", ");
}

/** @param {Printed} printed */
export function labelsOf({ member, labels }) {
  return [member, ...labels].filter(Boolean).join(" › ");
}

/**
 * Lower case, without accents.
 * @param {string} text
 */
export function fold(text) {
  return text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("đ", "d");
}

/**
 * The complaint about a text that is past the server's limit, which counts composed characters.
 * @param {string} text
 * @param {number} most
 */
export function lengthProblem(text, most) {
  return [...text.normalize("NFC")].length > most ? SAY.tooLong(showNumber(most)) : "";
}

/** @param {ArrayBuffer | Uint8Array<ArrayBuffer>} bytes */
export function base64Url(bytes) {
  return btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function randomId() {
  return base64Url(crypto.getRandomValues(new Uint8Array(32)));
}
