// The field that a question is typed in.

import { h, icon } from "./dom.js";
import { namesAtCaret } from "./names.js";
import { SETTINGS } from "./settings.js";
import { keep, recall } from "./storage.js";
import { isComposing, suggestFor } from "./suggest.js";
import { lengthProblem } from "./text.js";
import { WORDS } from "./words.js";

/** @param {(message: string) => boolean} send Says whether the message was taken. */
export function createComposer(send) {
  const field = h("textarea", {
    id: "question",
    rows: 1,
    placeholder: WORDS.questionHint,
    "aria-label": WORDS.question,
    enterkeyhint: "send",
    autocomplete: "off",
    autocorrect: "off",
    spellcheck: "false",
  });
  const complaint = h("p", { class: "complaint", role: "alert" });
  const names = suggestFor(field, () => namesAtCaret(field.value, field.selectionStart), insert);

  /** @param {import("./names.js").Offer} offer */
  function insert({ label, start }) {
    // The word may have grown since the offer was made.
    const caret = Math.max(start, field.selectionStart);
    const rest = /^[\p{L}\p{M}]* ?/u.exec(field.value.slice(caret))?.[0] ?? "";
    field.setRangeText(`${label} `, start, caret + rest.length, "end");
    changed();
  }

  function changed() {
    complaint.textContent = lengthProblem(field.value, SETTINGS.limits.message);
    keep("draft", field.value);
    fit();
  }

  function fit() {
    field.style.height = "auto";
    if (field.value) field.style.height = `${field.scrollHeight}px`;
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    names.close();
    if (!field.value.trim() || complaint.textContent || !send(field.value.trim())) return;
    field.value = "";
    changed();
  }

  field.addEventListener("input", changed);
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.defaultPrevented && !isComposing(event)) submit(event);
  });
  field.value = recall("draft") ?? "";
  changed();

  const sender = h("button", { class: "icon primary", "aria-label": WORDS.send, title: WORDS.send }, icon("send"));
  const element = h("form", { class: "composer", submit }, names.list, complaint, h("div", "field", field, sender));
  return { element, field, fit };
}
