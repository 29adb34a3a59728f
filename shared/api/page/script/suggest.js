// A list of drug names under or over a field, chosen by keyboard or touch.

import { announce, fill, h } from "./dom.js";
import { SAY, WORDS } from "./words.js";

/** @typedef {import("./names.js").Offer} Offer */

const TYPING_PAUSE_MS = 90;

/**
 * A key that an input method is using. Safari ends the composition first, and gives only the code.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/**
 * Nothing is chosen until the user chooses it, so Enter never swaps a typed name for a similar one.
 * Attach it before the field's own key listener, which should leave alone an event whose default is prevented.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {() => Promise<Offer[]>} find
 * @param {(offer: Offer) => void} choose
 */
export function suggestFor(field, find, choose) {
  const list = h("ul", { id: `${field.id}-names`, class: "names", role: "listbox", "aria-label": WORDS.suggestions });
  /** @type {Offer[]} */
  let offers = [];
  let [active, timer, asking] = [-1, 0, 0];

  /** @param {Offer[]} found */
  function show(found) {
    offers = found;
    fill(list, offers.map(option));
    list.hidden = !offers.length;
    if (field.hasAttribute("role")) field.setAttribute("aria-expanded", String(!list.hidden));
    if (offers.length) announce(SAY.suggested(offers.length));
    activate(-1);
  }

  /** @param {Offer} offer @param {number} at */
  function option(offer, at) {
    const attributes = { id: `${list.id}-${at}`, role: "option", click: () => take(offer) };
    return h("li", attributes, h("span", "", offer.label), " ", h("small", "", WORDS[offer.kind]));
  }

  /** @param {number} at */
  function activate(at) {
    active = at;
    [...list.children].forEach((item, other) => item.setAttribute("aria-selected", String(other === at)));
    const item = list.children[at];
    item?.scrollIntoView({ block: "nearest" });
    if (item) field.setAttribute("aria-activedescendant", item.id);
    else field.removeAttribute("aria-activedescendant");
  }

  function close() {
    clearTimeout(timer);
    asking += 1;
    show([]);
  }

  /** @param {Offer} offer */
  function take(offer) {
    // Leaving the field ends a composition, which would otherwise write its word back over the name.
    field.blur();
    field.focus();
    close();
    choose(offer);
  }

  function refresh() {
    const mine = (asking += 1);
    clearTimeout(timer);
    activate(-1);
    timer = setTimeout(async () => {
      const found = await find().catch(() => []);
      if (mine === asking) show(found);
    }, TYPING_PAUSE_MS);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (isComposing(event) || list.hidden) return;
    const chosen = offers[active];
    if (event.key === "ArrowDown") activate((active + 1) % offers.length);
    else if (event.key === "ArrowUp") activate((active < 1 ? offers.length : active) - 1);
    else if (event.key === "Escape") close();
    else if (chosen && (event.key === "Enter" || event.key === "Tab")) take(chosen);
    else return ["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key) ? close() : undefined;
    event.preventDefault();
  }

  field.setAttribute("aria-autocomplete", "list");
  field.setAttribute("aria-controls", list.id);
  field.addEventListener("input", refresh);
  field.addEventListener("keydown", (event) => onKey(/** @type {KeyboardEvent} */ (event)));
  field.addEventListener("blur", close);
  field.addEventListener("click", close);
  // Keeps the focus, and a phone's keyboard, in the field.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  show([]);
  return { list, close, refresh };
}
