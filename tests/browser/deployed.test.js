import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, ask, assertShows, assertUsable, launch, press, questionField, visit } from "./browser.js";
import { cognito, gateway, serve } from "./servers.js";

const QUESTION = "Chống chỉ định của metformin?";

const [browser, pool] = await Promise.all([launch(), cognito("page-client")]);
const server = await serve(["--sign-in-domain", pool.url, "--sign-in-client", "page-client"]);
const front = await gateway(server.url, "live", (token) => pool.access.has(token));
pool.callback = `${front.url}/live/`;
after(() => Promise.all([front.stop(), server.stop(), pool.stop(), browser.close()]));

async function signedIn(t) {
  const page = await visit(t, browser, pool.callback);
  await press(page, "Đăng nhập");
  await questionField(page).waitFor();
  return page;
}

async function expireWhileAsking(page) {
  pool.access.clear();
  pool.refresh.clear();
  await questionField(page).fill("còn thận trọng?");
  await questionField(page).press("Enter");
  await page.getByText("Phiên đăng nhập đã hết hạn").waitFor();
}

test("the page works under a stage prefix, with or without the closing slash", async (t) => {
  const open = await serve();
  const staged = await gateway(open.url, "prod");
  t.after(() => [staged.stop(), open.stop()]);
  for (const path of ["/prod", "/prod/"]) {
    const page = await visit(t, browser, staged.url + path);
    await press(await ask(page, QUESTION), /^Nguồn 1:/);
    await page.getByRole("link", { name: "Mở chuyên luận" }).click();
    await page.getByRole("heading", { name: "Metformin", level: 1 }).waitFor();
  }
});

test("signing in returns to the link that was opened, and leaves no code in the address", async (t) => {
  const page = await visit(t, browser, `${front.url}/live#/thuoc/warfarin`, PHONE);
  await page.locator(".demo").waitFor();
  await assertUsable(page);
  await press(page, "Đăng nhập");
  await page.getByRole("heading", { name: "Warfarin", level: 1 }).waitFor();
  assert.equal(page.url(), `${pool.callback}#/thuoc/warfarin`);
  await assertUsable(page);
});

test("a code that this tab did not ask for signs nobody in", async (t) => {
  const page = await visit(t, browser, pool.callback);
  await page.route("**/oauth2/authorize?*", (route) => route.continue({ url: route.request().url().replace("state=", "state=x") }));
  await press(page, "Đăng nhập");
  await page.getByText("Chưa đăng nhập được").waitFor();
});

test("an expired token is renewed without a word", async (t) => {
  const page = await signedIn(t);
  pool.access.clear();
  await assertShows(await ask(page, QUESTION), /Metformin, Chống chỉ định/);
});

test("signing in again keeps a user's own conversation, and never another's", async (t) => {
  const page = await signedIn(t);
  await ask(page, QUESTION);
  await expireWhileAsking(page);
  await press(page, "Đăng nhập");
  await page.getByRole("heading", { name: QUESTION }).waitFor();

  await expireWhileAsking(page);
  pool.user = "second";
  await press(page, "Đăng nhập");
  await questionField(page).waitFor();
  assert.equal(await page.locator(".turn").count(), 0);
});

test("signing out revokes the token and leaves nothing in the tab", async (t) => {
  pool.refresh.clear();
  const page = await signedIn(t);
  await ask(page, QUESTION);
  await press(page, "Đăng xuất");
  await page.getByRole("button", { name: "Đăng nhập" }).waitFor();
  assert.equal(pool.refresh.size, 0);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /metformin|access/i);
});
