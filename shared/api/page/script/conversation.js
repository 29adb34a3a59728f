// The turns so far, and what the next one must carry.

import { failureOf, fetchReply, forgetConversation } from "./api.js";
import { factsOf } from "./patient.js";
import { keep, recall } from "./storage.js";
import { randomId } from "./text.js";

const KEPT_TURNS = 40;

export class Conversation {
  /** @type {Turn[]} */
  turns = recall("turns") ?? [];
  /** The facts that the user removed. The server drops them with the next turn. */
  forget = recall("forget") ?? [];
  stage = "sending";

  /** @param {(turn?: Turn) => void} onChange Told which turn changed, if one did. */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get lastReply() {
    return this.turns.findLast((turn) => turn.reply)?.reply;
  }

  get waiting() {
    return this.turns.find((turn) => !turn.reply && !turn.failure);
  }

  get facts() {
    const facts = this.lastReply ? factsOf(this.lastReply.context) : [];
    return facts.filter((fact) => !fact.keys.every((key) => this.forget.includes(key)));
  }

  /** @param {string} message @param {string} [style] */
  ask(message, style) {
    const conversation_id = this.lastReply?.conversation_id;
    const turn = { request: { message, style, conversation_id, request_id: randomId(), forget: this.forget } };
    this.turns.push(turn);
    return this.send(turn);
  }

  /**
   * Sending a turn again keeps its `request_id`, so one that did reach the server is not counted twice.
   * @param {Turn} turn
   */
  async send(turn) {
    if (turn.request.forget.length !== this.forget.length) {
      turn.request = { ...turn.request, request_id: randomId(), forget: this.forget };
    }
    turn.failure = undefined;
    this.stage = "sending";
    this.changed(turn);
    try {
      turn.reply = await fetchReply(turn.request, (stage) => {
        this.stage = stage;
        if (this.turns.includes(turn)) this.onChange(turn);
      });
    } catch (error) {
      turn.failure = failureOf(error);
    }
    if (!this.turns.includes(turn)) return;
    if (turn.reply) this.forget = this.forget.filter((key) => !turn.request.forget.includes(key));
    this.changed(turn);
  }

  /** @param {string[]} keys */
  remove(keys) {
    this.forget = [...new Set([...this.forget, ...keys])];
    this.changed();
  }

  restart() {
    const id = this.lastReply?.conversation_id;
    // If this fails the conversation still expires, and its id is never sent again.
    if (id) forgetConversation(id).catch(() => undefined);
    this.turns = [];
    this.forget = [];
    this.changed();
  }

  /** @param {Turn} [turn] */
  changed(turn) {
    keep("forget", this.forget);
    let count = KEPT_TURNS;
    while (count && !keep("turns", this.turns.slice(-count))) count >>= 1;
    this.onChange(turn);
  }
}
