// The result of a review, gravest first.

import { citationsAt, citedLines } from "./citation.js";
import { button, h, icon } from "./dom.js";
import { withFigures } from "./figures.js";
import { pairGrid, pairQuotes } from "./pairs.js";
import { whereIs } from "./text.js";
import { SAY, WORDS } from "./words.js";

const GRAVE_FINDINGS = ["allergy", "contraindication", "above_maximum", "wrong_frequency", "duplicate_ingredient", "duplicate_class"];
/** The banner and the grid say these. */
const NOTICES_SHOWN_ELSEWHERE = ["demo_formulary", "silence_is_not_safety"];

/** @param {Review} review */
export function summaryOf({ findings, pairs }) {
  /** @param {string} status */
  const count = (status) => pairs.filter((pair) => pair.status === status).length;
  const against = pairs.filter((pair) => pair.advised_against).length;
  return SAY.reviewSummary(findings.length, count("mentioned"), against, count("not_checked"));
}

/** @param {Reviewed} reviewed */
export function reportOf({ request, review, at }) {
  const notices = review.notices.filter(({ code }) => !NOTICES_SHOWN_ELSEWHERE.includes(code)).map(({ text }) => text);
  // A notice of many lines, such as each drug's daily total, would push the findings off a phone's screen.
  const [brief, long] = [notices.filter((text) => !text.includes("\n")), notices.filter((text) => text.includes("\n"))];
  const unknown = review.items.filter(({ status }) => status === "unknown").map(({ text }) => text);
  /** @param {boolean} grave */
  const findings = (grave) =>
    review.findings.filter(({ kind }) => GRAVE_FINDINGS.includes(kind) === grave).map((finding) => findingOf(finding, review));
  const when = new Date(at).toLocaleString("vi-VN", { dateStyle: "short", timeStyle: "short" });
  const title = h("div", "", h("h2", { tabindex: -1 }, WORDS.result), h("p", "muted", summaryOf(review)));
  return [
    h("div", "titled", title, button("plain", () => print(), icon("print"), WORDS.print)),
    request.patient.trim() && h("p", "on-paper", h("b", "", `${WORDS.patientAsTyped}: `), request.patient),
    noticeOf(brief),
    unknown.length > 0 && h("p", "notice gap", SAY.unreviewed(unknown.join("; "))),
    partOf(WORDS.graveFindings, findings(true)),
    partOf(WORDS.pairs, review.pairs.length ? pairGrid(review) : []),
    partOf(WORDS.findings, review.findings.length ? findings(false) : [h("p", "notice", WORDS.noFindings)]),
    partOf(WORDS.items, review.items.length ? [h("ul", "card items", review.items.map(itemOf))] : []),
    noticeOf(long),
    partOf(WORDS.pairQuotes, pairQuotes(review)),
    h("p", "muted signed", `${WORDS.reviewLimits} ${review.source.edition} · ${when}`),
  ];
}

/** @param {string} title @param {Child[]} content */
function partOf(title, content) {
  return content.length > 0 && [h("h3", "", title), content];
}

/** @param {string[]} texts */
function noticeOf(texts) {
  return texts.length > 0 && h("p", "notice lines", withFigures(texts.join("\n")));
}

/** @param {ReviewItem} item */
function itemOf({ text, names, status }) {
  const read = status === "unknown" ? h("span", "mark", icon("alert"), WORDS.unknownItem) : h("span", "read", names.join(" + "));
  return h("li", "", h("span", "", text), " ", read);
}

/** @param {Finding} finding @param {Review} review */
function findingOf({ kind, title, text, citations }, review) {
  const weight = GRAVE_FINDINGS.includes(kind) ? "warning" : kind === "dose_not_checked" ? "unchecked" : "caution";
  const drug = review.items.flatMap((item) => item.names).find((name) => text.startsWith(`${name}: `));
  const rest = drug ? text.slice(`${drug}: `.length) : text;
  const places = citationsAt(review, citations).map((citation) => `[${citation.index}] ${whereIs(citation)}`);
  return h(
    "div",
    `block finding ${weight}`,
    h("p", "label", [drug, title].filter(Boolean).join(" · ")),
    citedLines({ text: rest.charAt(0).toUpperCase() + rest.slice(1), citations }, review),
    places.length > 0 && h("p", "muted on-paper", places.join("; ")),
  );
}
