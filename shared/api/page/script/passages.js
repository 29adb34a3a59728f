// A section of a monograph, as the reader and the source panel both show it.

import { h } from "./dom.js";
import { withFigures } from "./figures.js";
import { cropOf } from "./images.js";
import { labelsOf, placeOf } from "./text.js";
import { WORDS } from "./words.js";

/** @param {string} id @param {string} [section] */
export function monographAddress(id, section) {
  return ["#/thuoc", id, section].filter(Boolean).join("/");
}

/**
 * @param {Printed} printed
 * @param {string | null} text
 * @param {{cited?: boolean, page?: boolean}} [show]
 */
export function passageOf(printed, text, { cited = false, page = false } = {}) {
  const words = text ?? WORDS.heldBack;
  return h(
    "div",
    { class: `passage${printed.quarantined ? " held" : ""}${cited ? " cited" : ""}` },
    page && h("span", "page", placeOf(printed)),
    cited && h("span", "unseen", `${WORDS.citedPassage}: `),
    h("p", printed.quarantined ? "" : "book", withFigures(words)),
    printed.mended && h("p", "muted", WORDS.mended),
    cropOf(printed),
  );
}

/**
 * Labels and pages are shown where they change.
 * @param {Section} section
 * @param {string} [citedId]
 */
export function sectionOf({ notices, passages }, citedId) {
  const noticed = notices.map(({ date, text }) =>
    h("div", "block hospital_notice", h("p", "label", `${WORDS.hospitalNotice}, ${date}`), h("p", "", text)),
  );
  const shown = passages.map((passage, at) => {
    const [previous, labels] = [passages[at - 1], labelsOf(passage)];
    const relabelled = labels !== (previous ? labelsOf(previous) : "");
    const page = !previous || placeOf(previous) !== placeOf(passage);
    return [
      // A rule ends the reach of a label, so that general text is not read as the last label's.
      relabelled && (labels ? h("p", "label", labels) : h("hr", "")),
      passageOf(passage, passage.text, { cited: passage.chunk_id === citedId, page }),
    ];
  });
  return [noticed, shown];
}
