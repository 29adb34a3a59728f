// The binary under test, and loopback stand-ins for what surrounds it in a deployment.

import { spawn } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";

/** Runs `duocthu serve` on a free port, with none of the caller's own settings. */
export async function serve(args = [], env = {}) {
  const child = spawn(process.env.DUOCTHU_BIN, ["serve", "--port", "0", ...args], {
    env: { AWS_EC2_METADATA_DISABLED: "true", ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  process.once("exit", () => child.kill());
  const url = await new Promise((resolve, reject) => {
    let said = "";
    child.stderr.on("data", (chunk) => {
      const found = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec((said += chunk));
      if (found) resolve(found[1]);
    });
    child.on("error", reject).on("exit", () => reject(new Error(`duocthu serve ended: ${said}`)));
  });
  return { url, stop: () => child.kill() };
}

export async function listen(handle) {
  const server = http.createServer(handle).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close().closeAllConnections() };
}

function answer(response, status, body) {
  response.writeHead(status, { "content-type": "application/json", "access-control-allow-origin": "*" });
  response.end(JSON.stringify(body));
}

/** Like API Gateway: serves `target` under a stage, and lets only the page through without a token. */
export function gateway(target, stage, accepts = () => true) {
  return listen((request, response) => {
    const [, first, ...rest] = new URL(request.url, target).pathname.split("/");
    if (first !== stage) return answer(response, 403, { message: "Forbidden" });
    if (rest.join("") && !accepts(request.headers.authorization)) return answer(response, 401, { message: "Unauthorized" });
    const { method, headers } = request;
    const onward = http.request(`${target}/${rest.join("/")}${new URL(request.url, target).search}`, { method, headers });
    onward.on("response", (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
    request.pipe(onward.on("error", () => response.destroy()));
  });
}

/** Like Cognito's hosted sign-in, for a user who gives the right password at once. It checks PKCE and the callback. */
export async function cognito(clientId) {
  const codes = new Map();
  const state = { user: "first", callback: "", access: new Set(), refresh: new Set() };

  function issue(response, withRefresh) {
    const claims = Buffer.from(JSON.stringify({ sub: state.user })).toString("base64url");
    const tokens = { access_token: `e30.${claims}.${randomUUID()}`, expires_in: 3600 };
    state.access.add(`Bearer ${tokens.access_token}`);
    if (withRefresh) state.refresh.add((tokens.refresh_token = randomUUID()));
    answer(response, 200, tokens);
  }

  function grants({ grant_type, code, code_verifier = "", redirect_uri, refresh_token }) {
    if (grant_type === "refresh_token") return state.refresh.has(refresh_token);
    const challenge = createHash("sha256").update(code_verifier).digest("base64url");
    return code_verifier.length >= 43 && redirect_uri === state.callback && codes.get(code) === challenge && codes.delete(code);
  }

  const server = await listen(async (request, response) => {
    const { pathname, search } = new URL(request.url, server.url);
    const fields = Object.fromEntries(new URLSearchParams(request.method === "POST" ? await text(request) : search));
    const redirect = (location) => response.writeHead(302, { location }).end();
    if (fields.client_id !== clientId) return answer(response, 400, { error: "invalid_client" });
    if (pathname === "/oauth2/token" && grants(fields)) return issue(response, "code" in fields);
    if (pathname === "/oauth2/revoke" && state.refresh.delete(fields.token)) return answer(response, 200, {});
    if (pathname === "/logout" && fields.logout_uri === state.callback) return redirect(state.callback);
    const asksForCode = fields.response_type === "code" && fields.code_challenge_method === "S256";
    if (pathname === "/oauth2/authorize" && asksForCode && fields.redirect_uri === state.callback) {
      const code = randomUUID();
      codes.set(code, fields.code_challenge);
      return redirect(`${state.callback}?${new URLSearchParams({ code, state: fields.state })}`);
    }
    answer(response, 400, { error: "invalid_grant" });
  });
  return Object.assign(state, server);
}
