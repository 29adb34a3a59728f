// A review's pairs: the grid, and the quotes behind each cell.

import { citationsAt, evidenceOf, openCitation } from "./citation.js";
import { button, h } from "./dom.js";
import { openPanel, panelBody } from "./panel.js";
import { placeOf } from "./text.js";
import { PAIR_STATES, WORDS } from "./words.js";

/** Past this, names no longer fit over the columns, and the rows' numbers stand for them. */
const MOST_NAMED_COLUMNS = 6;

/** @param {Pair} pair */
function stateOf(pair) {
  return pair.advised_against ? "against" : pair.status;
}

/** @param {Pair} pair */
function verdictOf(pair) {
  return PAIR_STATES[stateOf(pair)].words + (pair.by_class ? ` (${WORDS.byClass})` : "");
}

/** @param {keyof typeof PAIR_STATES} state */
function signOf(state) {
  return h("span", { class: `sign ${state}`, "aria-hidden": "true" }, PAIR_STATES[state].sign);
}

/** @param {Citation} citation @param {Source} source */
function quoteOf(citation, source) {
  const where = button("source", () => openCitation(citation, source), `${citation.title}, `, h("b", "", placeOf(citation)));
  return h("div", "block quote", evidenceOf(citation), where);
}

/** @param {Pair} pair @param {Review} review */
function quotesOf(pair, review) {
  return [
    pair.why && h("p", "notice", pair.why),
    pair.status === "not_mentioned" && h("p", "notice", WORDS.silence),
    citationsAt(review, pair.citations).map((citation) => quoteOf(citation, review.source)),
  ];
}

/** @param {Pair} pair @param {Review} review */
function cellOf(pair, review) {
  const title = pair.names.join(" + ");
  const label = `${title}: ${verdictOf(pair)}`;
  const click = () => openPanel(title, [signOf(stateOf(pair)), " ", verdictOf(pair)], panelBody(quotesOf(pair, review)));
  return h("button", { type: "button", "aria-label": label, title: label, click }, signOf(stateOf(pair)));
}

/**
 * Each pair once, under the diagonal.
 * @param {Review} review
 */
export function pairGrid(review) {
  const paired = new Set(review.pairs.flatMap((pair) => pair.names));
  const names = [...new Set([...review.items.flatMap((item) => item.names), ...paired])].filter((name) => paired.has(name));
  const pairs = new Map(review.pairs.map((pair) => [pair.names.toSorted().join("\n"), pair]));
  const columns = names.slice(0, -1);
  const heads = columns.map((name, at) => h("th", { scope: "col", title: name }, h("b", "", `${at + 1}`), h("span", "", ` ${name}`)));
  const rows = names.map((name, row) => {
    const cells = columns.map((other, column) => {
      const pair = column < row && pairs.get([name, other].sort().join("\n"));
      return h("td", "", pair && cellOf(pair, review));
    });
    return h("tr", "", h("th", { scope: "row" }, h("b", "", `${row + 1}`), `\u00a0${name}`), cells);
  });
  const head = h("thead", "", h("tr", "", h("th", { scope: "col" }, WORDS.drug), heads));
  const table = h("table", columns.length > MOST_NAMED_COLUMNS ? "numbered" : "", head, h("tbody", "", rows));
  const states = /** @type {(keyof typeof PAIR_STATES)[]} */ (Object.keys(PAIR_STATES));
  return [
    h("div", { class: "grid card", role: "group", "aria-label": WORDS.pairs, tabindex: 0 }, table),
    h("ul", "legend", states.map((state) => h("li", "", signOf(state), PAIR_STATES[state].words))),
    h("p", "muted", WORDS.silence),
  ];
}

/**
 * What the book forbids comes first.
 * @param {Review} review
 */
export function pairQuotes(review) {
  const quoted = review.pairs.filter((pair) => pair.citations.length);
  return quoted
    .toSorted((a, b) => Number(b.advised_against) - Number(a.advised_against))
    .map((pair) => {
      const title = [signOf(stateOf(pair)), h("span", "", h("b", "", pair.names.join(" + ")), " ", h("span", "muted", verdictOf(pair)))];
      return h("details", { class: "card pair", open: pair.advised_against }, h("summary", "", title), quotesOf(pair, review));
    });
}
