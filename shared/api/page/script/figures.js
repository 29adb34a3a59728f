// Sets the figures in a line of text, so that none is misread. It changes no character.

import { h } from "./dom.js";

const DIGITS = String.raw`\d(?:[,.]?\d| (?=\d{3}(?!\d))\d){0,12}`;
const BASIS = String.raw`(?: ?/ ?(?:${DIGITS} ?)?\p{L}{1,9}[²2]?){0,3}(?: mỗi (?:kg|tuần|ngày|lần))?`;
const AMOUNT_UNITS = "mg|g|gam|microgam|mcg|µg|ml|viên|gói|ống|IU|đvqt|đơn vị|mmol|mEq";
const OTHER_UNITS = "kg|tuổi|tháng|tuần|ngày|giờ|phút|lần|lít|µmol|micromol|%";

/** A number or a range, its unit, and its whole basis: stressing "15 mg" of "15 mg/kg" would mislead. */
const FIGURE = new RegExp(
  String.raw`(?<![\p{L}\d,./])${DIGITS}(?: ?(?:[-–]|đến|tới|hoặc) ?${DIGITS})? ?(?:(${AMOUNT_UNITS})|${OTHER_UNITS})${BASIS}(?![\p{L}\d])`,
  "gu",
);

/**
 * Keeps each figure on one line with its unit.
 * @param {string} text
 * @param {boolean} [stressed] Amounts of a drug are in bold, but for those that go into a sum.
 * @returns {Child[]}
 */
export function withFigures(text, stressed = false) {
  let from = 0;
  const pieces = [...text.matchAll(FIGURE)].map(({ 0: figure, 1: amount, index }) => {
    const before = text.slice(from, index);
    from = index + figure.length;
    const operand = /[×÷] $/.test(before) || /^ [×÷]/.test(text.slice(from, from + 2));
    return [before, h(stressed && amount && !operand ? "b" : "span", "whole", figure)];
  });
  return [pieces, text.slice(from)];
}
