// Signs in with Cognito: authorization code with PKCE, as a client that has no secret.

import { BASE, SETTINGS } from "./settings.js";
import { dropKept, keep, recall } from "./storage.js";
import { base64Url, randomId } from "./text.js";

const RENEW_EARLY_MS = 60_000;
const SIGN_IN_TIMEOUT_MS = 15_000;

/** @type {Promise<void> | undefined} */
let renewal;

export function needsSignIn() {
  return SETTINGS.sign_in !== null && !recall("tokens");
}

/** @param {SignIn} client */
export async function beginSignIn({ origin, client_id, scope }) {
  const attempt = { state: randomId(), verifier: randomId(), hash: location.hash };
  const challenge = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(attempt.verifier));
  keep("attempt", attempt);
  const query = new URLSearchParams({
    response_type: "code",
    client_id,
    redirect_uri: BASE,
    scope,
    state: attempt.state,
    code_challenge: base64Url(challenge),
    code_challenge_method: "S256",
  });
  location.assign(`${origin}/oauth2/authorize?${query}`);
}

/**
 * Takes the code, if the browser has just come back with one, and returns to the address that the user had opened.
 * @returns {Promise<boolean>} False when it came back and signing in failed.
 */
export async function finishSignIn() {
  const query = new URLSearchParams(location.search);
  if (!SETTINGS.sign_in || !(query.has("code") || query.has("error"))) return true;
  const [attempt, code] = [recall("attempt"), query.get("code")];
  keep("attempt", undefined);
  history.replaceState(null, "", BASE + (attempt?.hash ?? ""));
  if (!attempt || !code || attempt.state !== query.get("state")) return false;
  const grant = { grant_type: "authorization_code", code, redirect_uri: BASE, code_verifier: attempt.verifier };
  const tokens = await fetchTokens(grant).catch(() => undefined);
  if (!tokens) return false;
  // Whoever signs in after another's time ran out must not see that user's patients.
  const user = subjectOf(tokens.access);
  if (user !== recall("user")) dropKept();
  keep("user", user);
  return keep("tokens", tokens);
}

/** @param {boolean} refused The server has just refused the token in hand. */
export async function accessToken(refused) {
  const tokens = recall("tokens");
  if (tokens && (refused || tokens.expires - RENEW_EARLY_MS < Date.now())) {
    renewal ??= renew(tokens.refresh).finally(() => (renewal = undefined));
    await renewal;
  }
  return recall("tokens")?.access;
}

/** @param {SignIn} client */
export async function signOut({ origin, client_id }) {
  const token = recall("tokens")?.refresh;
  keep("tokens", undefined);
  if (token) await postForm("revoke", { token }).catch(() => undefined);
  dropKept();
  location.assign(`${origin}/logout?${new URLSearchParams({ client_id, logout_uri: BASE })}`);
}

/** @param {string | undefined} refresh */
async function renew(refresh) {
  const tokens = refresh ? await fetchTokens({ grant_type: "refresh_token", refresh_token: refresh }) : undefined;
  keep("tokens", tokens && { ...tokens, refresh: tokens.refresh ?? refresh });
}

/**
 * Gives nothing when the grant is refused, and throws on an outage, which is no reason to sign out.
 * @param {Record<string, string>} grant
 * @returns {Promise<Tokens | undefined>}
 */
async function fetchTokens(grant) {
  const response = await postForm("token", grant);
  if (response.status === 400 || response.status === 401) return undefined;
  if (!response.ok) throw new Error(`sign-in answered ${response.status}`);
  const body = await response.json();
  return { access: body.access_token, refresh: body.refresh_token, expires: Date.now() + body.expires_in * 1000 };
}

/** @param {string} endpoint @param {Record<string, string>} fields */
function postForm(endpoint, fields) {
  return fetch(`${SETTINGS.sign_in?.origin}/oauth2/${endpoint}`, {
    method: "POST",
    body: new URLSearchParams({ client_id: SETTINGS.sign_in?.client_id ?? "", ...fields }),
    signal: AbortSignal.timeout(SIGN_IN_TIMEOUT_MS),
  });
}

/**
 * Only tells users apart within a tab. The gateway is what checks a token.
 * @param {string} token
 * @returns {string}
 */
function subjectOf(token) {
  try {
    return JSON.parse(atob((token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/"))).sub ?? randomId();
  } catch {
    return randomId();
  }
}
