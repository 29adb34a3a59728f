// The panel that shows sources: beside the answer on a wide screen, and a sheet over it on a narrow one.

import { fill, h, iconButton } from "./dom.js";
import { WORDS } from "./words.js";

const WIDE_SCREEN = matchMedia("(min-width: 64rem)");

export const panel = h("dialog", { class: "panel", "aria-labelledby": "panel-title" });

/** @type {Element | null} */
let panelOpener = null;

/** @param {string} title @param {Child} subtitle @param {Child[]} content */
export function openPanel(title, subtitle, ...content) {
  if (!panel.contains(document.activeElement)) panelOpener = document.activeElement;
  const heading = h("h2", { id: "panel-title", tabindex: -1 }, title);
  const top = h("div", "panel-top", h("div", "", heading, h("p", "muted", subtitle)), iconButton("close", WORDS.close, closePanel));
  fill(panel, top, content);
  if (!panel.open) panel[WIDE_SCREEN.matches ? "show" : "showModal"]();
  // Opening beside the answer narrows it, which can move what was clicked out of view.
  if (WIDE_SCREEN.matches) panelOpener?.scrollIntoView({ block: "nearest" });
  heading.focus();
}

/** @param {Child[]} content */
export function panelBody(...content) {
  return h("div", { class: "panel-body", tabindex: 0, role: "group", "aria-labelledby": "panel-title" }, content);
}

export function closePanel() {
  if (!panel.open) return;
  panel.close();
  if (panelOpener instanceof HTMLElement) panelOpener.focus({ preventScroll: true });
}

panel.addEventListener("click", (event) => event.target === panel && closePanel());
addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && closePanel());
WIDE_SCREEN.addEventListener("change", closePanel);
