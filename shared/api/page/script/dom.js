// Builds elements. Strings only ever become text nodes, so nothing that a user or the book wrote can be markup.

import { WORDS } from "./words.js";

const TOAST_MS = 2500;

const ICONS = {
  send: "M12 19V5M6 11l6-6 6 6",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  book: "M12 6c-2-1.5-5-2-9-2v14c4 0 7 .5 9 2 2-1.5 5-2 9-2V4c-4 0-7 .5-9 2zM12 6v14",
  sum: "M6 3h12v18H6zM9 7h6M9 12h.01M15 12h.01M9 16h.01M15 16h.01",
  spark: "M12 3l2 7 7 2-7 2-2 7-2-7-7-2 7-2z",
  alert: "M12 4L2.5 20h19zM12 10v4M12 17h.01",
  ask: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 1-1 1.7M12 17h.01",
  none: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM8 12h8",
  outage: "M13 3L5 14h6l-1 7 8-11h-6z",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 20c1-4 4-5 7-5s6 1 7 5",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  print: "M7 9V3h10v6M7 17H4V9h16v8h-3M7 14h10v7H7z",
};

/** @typedef {keyof typeof ICONS} IconName */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string | Attributes} attributes A string is the class. A function listens for the event that its key names.
 * @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  /** @type {(child: Child) => (Node | string)[]} */
  const nodes = (child) => (Array.isArray(child) ? child.flatMap(nodes) : child ? [child] : []);
  element.replaceChildren(...nodes(children));
  return element;
}

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const [svg, path] = [document.createElementNS(namespace, "svg"), document.createElementNS(namespace, "path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  return fill(svg, path);
}

/** @param {string} style @param {() => unknown} click @param {Child[]} children */
export function button(style, click, ...children) {
  return h("button", { type: "button", class: style, click }, children);
}

/** @param {IconName} name @param {string} label @param {() => unknown} click */
export function iconButton(name, label, click) {
  return h("button", { type: "button", class: "icon", "aria-label": label, title: label, click }, icon(name));
}

/** Read out by screen readers, and not shown. */
export const announcer = h("div", { class: "unseen", role: "status" });
export const toaster = h("div", { class: "toast", role: "status" });
let toastTimer = 0;

/** @param {string} text */
export function announce(text) {
  announcer.textContent = text;
}

/** @param {string} text */
export function toast(text) {
  toaster.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(toaster), TOAST_MS);
}

/** @param {string} text */
export async function copyText(text) {
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  toast(copied || copyBySelection(text) ? WORDS.copied : WORDS.notCopied);
}

/**
 * A hospital's own server is often plain HTTP, where browsers hide the clipboard API.
 * @param {string} text
 */
function copyBySelection(text) {
  const focused = document.activeElement;
  const field = document.body.appendChild(h("textarea", "unseen", text));
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

/** @param {string} [part] */
export function setTitle(part) {
  document.title = part ? `${part} · ${WORDS.name}` : WORDS.name;
}

/** A phone's keyboard would cover half of the answer, so focus moves into a field only where there is a mouse. */
export function hasMouse() {
  return matchMedia("(pointer: fine)").matches;
}
