// Citations: the numbers in a text, and the source that each opens.

import { fetchMonograph } from "./api.js";
import { button, fill, h, icon } from "./dom.js";
import { withFigures } from "./figures.js";
import { pageImageOf } from "./images.js";
import { openPanel, panelBody } from "./panel.js";
import { monographAddress, passageOf, sectionOf } from "./passages.js";
import { labelsOf, placeOf, whereIs } from "./text.js";
import { SAY, WORDS } from "./words.js";

/** @param {Cited} cited @param {number[]} indexes */
export function citationsAt({ citations }, indexes) {
  return [...new Set(indexes)].flatMap((index) => citations.filter((citation) => citation.index === index));
}

/** @param {Citation} citation @param {Source} source */
export function citeButton(citation, source) {
  const label = SAY.source(citation.index, whereIs(citation));
  const click = () => openCitation(citation, source);
  return h("button", { type: "button", class: "cite", "aria-label": label, title: label, click }, `${citation.index}`);
}

/**
 * The lines of a text, with each `[n]` of its own citations made a button. Citations that it doesn't mark close it.
 * @param {{text: string, citations: number[]}} part
 * @param {Cited} cited
 * @param {boolean} [stressed] Amounts are in bold.
 */
export function citedLines({ text, citations }, cited, stressed = false) {
  const own = citationsAt(cited, citations);
  const unmarked = own.filter(({ index }) => !text.includes(`[${index}]`));
  /** @param {string} piece */
  const show = (piece) => {
    const citation = own.find(({ index }) => piece.trim() === `[${index}]`);
    // The joiner keeps a number from standing alone on a line.
    return citation ? h("span", "whole", "\u2060", citeButton(citation, cited.source)) : withFigures(piece, stressed);
  };
  const lines = text.split("\n").filter((line) => line.trim());
  const shown = lines.map((line) => h("p", "", line.split(/( ?\[\d+\])/).map(show)));
  shown.at(-1)?.append(...unmarked.map((citation) => citeButton(citation, cited.source)));
  return shown;
}

/** @param {Citation} citation */
export function evidenceOf(citation) {
  const labels = labelsOf(citation);
  return [labels && h("p", "label", labels), passageOf(citation, citation.evidence_text)];
}

/**
 * Shows the cited words at once, and then the section around them.
 * @param {Citation} citation
 * @param {Source} source
 */
export async function openCitation(citation, source) {
  const { drug_id, section } = citation;
  const text = panelBody(evidenceOf(citation));
  const centre = () => text.querySelector(".cited")?.scrollIntoView({ block: "center" });
  const link = drug_id && h("a", { class: "quiet", href: monographAddress(drug_id, section) }, icon("book"), WORDS.openMonograph);
  const subtitle = [h("strong", "", placeOf(citation)), drug_id && ` · ${source.edition}`];
  const tabs = citation.physical_page !== null && printSwitch(citation, text, centre);
  openPanel(citation.title, subtitle, drug_id && h("div", "panel-tools", tabs, link), text);
  if (!drug_id) return;

  const monograph = await fetchMonograph(drug_id).catch(() => undefined);
  const around = monograph?.sections.find(({ key }) => key === section);
  // In another pack the same id may be other words.
  if (around && monograph?.source.pack === source.pack) fill(text, sectionOf(around, citation.chunk_id));
  else text.append(h("p", "notice", monograph ? WORDS.bookChanged : WORDS.sectionUnavailable));
  centre();
}

/** @param {Citation} citation @param {HTMLElement} text @param {() => void} centre */
function printSwitch(citation, text, centre) {
  const image = panelBody();
  const tabs = [WORDS.asText, WORDS.asPrinted].map((label, at) => button("", () => pick(at), label));
  /** @param {number} at */
  function pick(at) {
    tabs.forEach((tab, other) => tab.setAttribute("aria-pressed", String(other === at)));
    if (at) text.replaceWith(fill(image, pageImageOf(citation)));
    else image.replaceWith(text);
    centre();
  }
  pick(0);
  return h("div", "switch", tabs);
}
