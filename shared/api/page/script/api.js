// Calls the API, and words whatever goes wrong on the way.

import { accessToken, needsSignIn } from "./auth.js";
import { BASE } from "./settings.js";
import { FAILURES } from "./words.js";

const LOOKUP_TIMEOUT_MS = 20_000;
/** Well past a turn's budget, so that the server's own account of a slow turn arrives first. */
const TURN_TIMEOUT_MS = 180_000;

/** Fired on the window when the user must sign in again. */
export const SIGNED_OUT = "duocthu-signed-out";

export class Refusal extends Error {
  /** @param {number} status @param {{detail?: string, message?: string, field?: string}} problem */
  constructor(status, problem) {
    super(problem.detail ?? problem.message ?? `HTTP ${status}`);
    this.status = status;
    this.field = problem.field;
  }
}

/** @param {unknown} error */
export function failureOf(error) {
  if (!(error instanceof Refusal)) {
    if (error instanceof SyntaxError) return FAILURES.broken;
    return error instanceof DOMException && error.name === "TimeoutError" ? FAILURES.slow : FAILURES.network;
  }
  if (error.status === 401 || error.status === 403) return FAILURES.denied;
  if (error.status === 429) return FAILURES.busy;
  if (error.status === 504) return FAILURES.slow;
  return error.status < 500 ? `${FAILURES.refused} (${error.message})` : FAILURES.broken;
}

/** @param {unknown} error */
export function isNotFound(error) {
  return error instanceof Refusal && error.status === 404;
}

/**
 * @param {string} path From the API's root, with its opening slash.
 * @param {{method?: string, accept?: string, body?: object}} [options]
 */
async function callApi(path, { method, accept = "application/json", body } = {}) {
  /** @param {boolean} refused */
  const attempt = async (refused) => {
    const token = await accessToken(refused);
    return fetch(BASE + path.slice(1), {
      method: method ?? (body ? "POST" : "GET"),
      headers: {
        accept,
        ...(body && { "content-type": "application/json" }),
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(body ? TURN_TIMEOUT_MS : LOOKUP_TIMEOUT_MS),
    });
  };
  let response = await attempt(false);
  if (response.status === 401) response = await attempt(true);
  if (needsSignIn()) dispatchEvent(new Event(SIGNED_OUT));
  if (!response.ok) throw new Refusal(response.status, (await response.json().catch(() => null)) ?? {});
  return response;
}

/**
 * @param {ChatRequest} request
 * @param {(stage: string) => void} onStage
 * @returns {Promise<Reply>}
 */
export async function fetchReply(request, onStage) {
  const response = await callApi("/v1/chat", { accept: "text/event-stream", body: request });
  if (!response.body || !response.headers.get("content-type")?.includes("event-stream")) return response.json();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) {
      // `.` would stop at a line separator inside the JSON.
      const [, name, data = ""] = /^event: ?(\w+)\ndata: ?([^\n]*)/m.exec(event) ?? [];
      if (name === "reply") return JSON.parse(data);
      if (name === "stage") onStage(JSON.parse(data).stage);
    }
  }
  throw new Error("the stream ended before its reply");
}

/** @param {string} id */
export function forgetConversation(id) {
  return callApi(`/v1/conversations/${encodeURIComponent(id)}`, { method: "DELETE" });
}

/** @param {ReviewRequest} request @returns {Promise<Review>} */
export async function fetchReview({ prescription, patient }) {
  return (await callApi("/v1/review", { body: { prescription, patient: patient.trim() || undefined } })).json();
}

/** @param {string} path */
export async function fetchImage(path) {
  return (await callApi(path, { accept: "image/png" })).blob();
}

/**
 * Asks once for each key, unless that fails.
 * @template T
 * @param {(key: string) => string} pathOf
 * @returns {(key: string) => Promise<T>}
 */
function askedOnce(pathOf) {
  /** @type {Map<string, Promise<T>>} */
  const asked = new Map();
  return (key) => {
    const answer = asked.get(key) ?? callApi(pathOf(encodeURIComponent(key))).then((response) => response.json());
    asked.set(key, answer);
    answer.catch(() => asked.delete(key));
    return answer;
  };
}

/** @type {(id: string) => Promise<Monograph>} */
export const fetchMonograph = askedOnce((id) => `/v1/drugs/${id}`);

/** @type {(typed: string) => Promise<{suggestions: Suggestion[]}>} */
export const fetchSuggestions = askedOnce((typed) => `/v1/autocomplete?q=${typed}`);
