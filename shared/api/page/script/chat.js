// The chat view: the turns, the patient in force, and the composer.

import { createComposer } from "./composer.js";
import { Conversation } from "./conversation.js";
import { announce, button, fill, h, hasMouse, icon, setTitle, toast } from "./dom.js";
import { closePanel } from "./panel.js";
import { factChips } from "./patient.js";
import { outageCard, outcomeOf, replyCard } from "./reply.js";
import { SETTINGS } from "./settings.js";
import { EXAMPLES, OUTCOMES, SAY, STAGES, WORDS } from "./words.js";

const ANNOUNCED_CHARS = 600;

/** @returns {View} */
export function createChat() {
  const conversation = new Conversation(update);
  const composer = createComposer(ask);
  const thread = h("div", "column thread");
  const patient = h("div", { class: "patient", role: "group", "aria-label": WORDS.patient, tabindex: -1 });
  const restarter = button("quiet restart", restart, icon("plus"), h("span", "", WORDS.newLookup));
  /** @type {Map<Turn, HTMLElement>} */
  const shown = new Map();

  /** @param {string} message @param {string} [style] */
  function ask(message, style) {
    if (conversation.waiting) {
      toast(WORDS.stillWaiting);
      return false;
    }
    conversation.ask(message, style);
    settleFocus();
    return true;
  }

  function settleFocus() {
    const asked = /** @type {HTMLElement | null} */ (thread.querySelector("article:last-child h2"));
    (hasMouse() ? composer.field : (asked ?? patient)).focus({ preventScroll: true });
  }

  function restart() {
    conversation.restart();
    closePanel();
    settleFocus();
  }

  /** @param {import("./patient.js").Fact} fact */
  function removeFact({ keys, text }) {
    conversation.remove(keys);
    toast(SAY.removed(text));
    patient.focus();
  }

  /** @param {Turn} turn */
  function answerTo(turn) {
    const { request, reply, failure } = turn;
    if (failure) return outageCard(failure, () => (conversation.send(turn), settleFocus()));
    if (!reply) return h("p", "stage", h("span", "spinner"), STAGES[conversation.stage] ?? WORDS.loading);
    const offers = reply.quick_replies.map(({ label, message, style }) => button("chip", () => ask(message, style), label));
    return [
      replyCard(reply, request.message, () => ask(request.message, request.style)),
      offers.length > 0 && h("div", { class: "quick", role: "group", "aria-label": WORDS.quickReplies }, offers),
    ];
  }

  /** @param {Turn} turn */
  function draw(turn) {
    const answer = h("div", "");
    shown.set(turn, answer);
    thread.append(h("article", "turn", h("h2", { class: "asked", tabindex: -1 }, turn.request.message), answer));
    return fill(answer, answerTo(turn));
  }

  /** @param {Turn} [turn] */
  function update(turn) {
    const empty = !conversation.turns.length;
    if (empty) shown.clear();
    if (!shown.size) fill(thread, empty ? welcome(ask) : h("h1", "unseen", WORDS.conversation));
    const answer = turn && shown.get(turn);
    if (turn && answer) fill(answer, answerTo(turn));
    conversation.turns.filter((other) => !shown.has(other)).forEach(draw);
    fill(patient, icon("person"), factChips(conversation.facts, removeFact));
    restarter.hidden = empty;
    if (!turn) return;
    announce(spoken(turn) ?? STAGES[conversation.stage] ?? "");
    showLastTurn();
  }

  /** An answer is read from its top, where its warnings are. */
  function showLastTurn() {
    thread.querySelector("article:last-child")?.scrollIntoView({ block: "start" });
  }

  update();
  if (conversation.waiting) conversation.send(conversation.waiting);
  const dock = h("div", "dock", h("div", "column", h("div", "in-force", restarter, patient), composer.element));
  return {
    element: h("div", "view chat", h("div", "scroller", thread), dock),
    show() {
      setTitle();
      composer.fit();
      showLastTurn();
      if (hasMouse()) composer.field.focus();
    },
  };
}

/** @param {Turn} turn */
function spoken({ reply, failure }) {
  if (!reply) return failure;
  const words = (reply.clarification ?? reply.answer ?? "").slice(0, ANNOUNCED_CHARS);
  // Cut at a line's end, so that no dose is read out without its unit.
  const whole = words.length < ANNOUNCED_CHARS ? words : `${words.slice(0, Math.max(0, words.lastIndexOf("\n")))}…`;
  return [OUTCOMES[outcomeOf(reply)], whole].filter(Boolean).join(". ");
}

/** @param {(message: string) => unknown} ask */
function welcome(ask) {
  const examples = EXAMPLES.map(({ topic, message }) =>
    h("li", "", button("card example", () => ask(message), h("small", "", topic), " ", message)),
  );
  return h(
    "div",
    "welcome",
    h("h1", "", WORDS.welcome),
    h("p", "lead", WORDS.welcomeLead),
    h("ul", { class: "examples", "aria-label": WORDS.examples }, examples),
    h("p", "muted", `${SETTINGS.source.edition} · ${SAY.monographs(SETTINGS.monographs)}`),
  );
}
