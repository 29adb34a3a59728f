// Images of the printed book. They are fetched by script, because an `<img>` can't send a token.

import { failureOf, fetchImage, isNotFound } from "./api.js";
import { fill, h } from "./dom.js";
import { placeOf } from "./text.js";
import { SAY, WORDS } from "./words.js";

/** The scale that ingest renders pages at. */
const PIXELS_PER_POINT = 2;

/** @param {string} path @param {string} alt */
async function loadImage(path, alt) {
  const image = h("img", { alt, src: URL.createObjectURL(await fetchImage(path)) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

/** @param {Promise<Child>} loading */
function figureOf(loading) {
  const figure = h("div", "figure", h("p", "muted", WORDS.loading));
  /** @param {unknown} error */
  const excuse = (error) => h("p", "muted", isNotFound(error) ? WORDS.noImage : failureOf(error));
  const shown = loading.catch(excuse).then((content) => fill(figure, content));
  return { figure, shown };
}

/** @param {Printed} printed */
export function cropOf({ source_crop }) {
  return source_crop && figureOf(loadImage(source_crop, WORDS.cropAlt)).figure;
}

/**
 * The whole page, with a frame around the passage. A click zooms in on it.
 * @param {Printed} printed
 */
export function pageImageOf(printed) {
  const frame = h("span", "frame");
  const centre = () => frame.scrollIntoView({ block: "center", inline: "center" });
  const loading = loadImage(`/v1/pages/${printed.physical_page}`, SAY.pageAlt(placeOf(printed))).then((image) => {
    const [left, top, right, bottom] = printed.bbox ?? [0, 0, 0, 0];
    /** @type {(points: number, pixels: number) => string} */
    const share = (points, pixels) => `${(100 * points * PIXELS_PER_POINT) / pixels}%`;
    frame.style.left = share(left, image.naturalWidth);
    frame.style.top = share(top, image.naturalHeight);
    frame.style.width = share(right - left, image.naturalWidth);
    frame.style.height = share(bottom - top, image.naturalHeight);
    const sheet = h("button", { type: "button", class: "sheet", title: WORDS.zoom }, image, printed.bbox && frame);
    sheet.addEventListener("click", () => {
      sheet.classList.toggle("zoomed");
      centre();
    });
    return sheet;
  });
  const { figure, shown } = figureOf(loading);
  shown.then(centre);
  return figure;
}
