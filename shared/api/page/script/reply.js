// A reply, laid out by its outcome and by the kind of each block.

import { citationsAt, citeButton, citedLines, openCitation } from "./citation.js";
import { button, copyText, h, icon } from "./dom.js";
import { cropOf } from "./images.js";
import { placeOf, whereIs } from "./text.js";
import { FAILURES, OUTCOMES, WORDS } from "./words.js";

/** @typedef {import("./dom.js").IconName} IconName */

const FAULTS = ["provider_unavailable", "malformed_output", "request_budget_exhausted", "pack_unreadable"];
const FAILED_CHECKS = ["uncited_claim", "invalid_citation", "ungrounded_number", "unsupported_claim", "incomplete_answer"];
const BOOK_BLOCKS = ["quote", "dose", "warning"];

/** @type {Record<string, IconName>} */
const OUTCOME_ICONS = { urgent: "alert", clarify: "ask", verify: "book", abstain: "none", rejected: "none", outage: "outage" };

/** @type {Record<string, [IconName, string]>} */
const BLOCK_MARKS = {
  warning: ["alert", WORDS.warning],
  calculation: ["sum", WORDS.codeWords],
  claim: ["spark", WORDS.modelWords],
  hospital_notice: ["alert", WORDS.hospitalNotice],
};

/** @param {Reply} reply */
export function outcomeOf({ decision, reason, turn_type }) {
  if (turn_type === "urgent") return "urgent";
  if (FAULTS.includes(reason)) return "outage";
  if (FAILED_CHECKS.includes(reason)) return "rejected";
  return { answerable: "answer", clarify: "clarify", verify_pdf: "verify", abstain: "abstain" }[decision];
}

/** @param {string} outcome @param {Child[]} content */
function cardOf(outcome, ...content) {
  const name = OUTCOME_ICONS[outcome];
  const call = outcome === "urgent" && h("a", { href: "tel:115" }, WORDS.callEmergency);
  const status = name && h("p", "outcome", icon(name), h("strong", "", OUTCOMES[outcome]), call);
  return h("div", `card reply ${outcome}`, status, content);
}

/** @param {string} failure @param {(() => unknown) | false} retry */
export function outageCard(failure, retry) {
  return cardOf("outage", h("p", "", failure), outageEnd(retry));
}

/** @param {(() => unknown) | false} retry */
function outageEnd(retry) {
  return [h("p", "muted", FAILURES.notTheBook), retry && button("plain retry", retry, WORDS.retry)];
}

/** @param {Reply} reply @param {string} question @param {(() => unknown) | false} retry */
export function replyCard(reply, question, retry) {
  const outcome = outcomeOf(reply);
  const blocks = reply.blocks.filter((block) => block.kind !== "source");
  const said = (/** @type {string} */ text) => blocks.some((block) => block.text.includes(text));
  const plain = blocks.length ? null : (reply.clarification ?? reply.answer);
  const notices = reply.notices.filter(({ code, text }) => code !== "demo_formulary" && !said(text) && !plain?.includes(text));
  return cardOf(
    outcome,
    notices.map(({ text }) => h("p", "notice lines", text)),
    blocks.map((block) => blockOf(block, reply)),
    plain && h("p", "lines", plain),
    outcome === "outage" ? outageEnd(retry) : reply.answer !== null && footerOf(reply, question),
  );
}

/** @param {IconName} name @param {string} words */
function markOf(name, words) {
  return h("span", `mark ${name}`, icon(name), words);
}

/** @param {Block} block @param {Reply} reply */
function blockOf(block, reply) {
  const { kind, title } = block;
  if (kind === "heading") {
    // Under a pair's own heading, the others only say whose monograph is quoted.
    const minor = reply.pairs.length > 0 && title.startsWith(WORDS.reader);
    return [h("h3", minor ? "label" : "", title), citedLines(block, reply)];
  }
  const marked = BLOCK_MARKS[kind];
  const mark = marked && markOf(...marked);
  const lines = citedLines(block, reply, kind === "dose" || kind === "calculation");
  return h(
    "div",
    `block ${kind}`,
    (title || mark) && h("p", "label", title && h("span", "", title), mark),
    h("div", BOOK_BLOCKS.includes(kind) && block.citations.length ? "book" : "", lines),
    kind === "quarantine" && citationsAt(reply, block.citations).map(cropOf),
  );
}

/** @param {Reply} reply @param {string} question */
function footerOf(reply, question) {
  const { citations, source } = reply;
  /** @type {Map<string, Citation[]>} */
  const places = new Map();
  for (const citation of citations) places.set(whereIs(citation), [...(places.get(whereIs(citation)) ?? []), citation]);
  const listed = [...places.values()].map(([first, ...others]) => {
    if (!first) return null;
    const open = button("source", () => openCitation(first, source), `${first.title}, `, h("b", "", placeOf(first)));
    return h("li", "", open, [first, ...others].map((citation) => citeButton(citation, source)));
  });
  return h(
    "div",
    "reply-end",
    listed.length > 0 && h("ul", { class: "sources", "aria-label": WORDS.sources }, listed),
    h(
      "div",
      "colophon",
      authorOf(reply),
      h("span", "edition", source.edition),
      button("quiet", () => copyText(asPlainText(reply, question)), icon("copy"), WORDS.copyAnswer),
    ),
  );
}

/** @param {Reply} reply */
function authorOf({ generated, citations, source }) {
  if (generated) return markOf("spark", WORDS.modelWords);
  if (!citations.some((citation) => citation.evidence_text)) return null;
  if (!citations.some((citation) => citation.drug_id)) return markOf("book", WORDS.listWords);
  return markOf("book", source.demo ? WORDS.demoWords : WORDS.bookWords);
}

/** @param {Reply} reply @param {string} question */
function asPlainText({ answer, citations, source, generated }, question) {
  const sources = citations.map((citation) => `[${citation.index}] ${whereIs(citation)}`).join("\n");
  const edition = !answer?.includes(source.edition) && source.edition;
  return [`${WORDS.question}: ${question}`, answer, sources, edition, generated && WORDS.modelWords].filter(Boolean).join("\n\n");
}
