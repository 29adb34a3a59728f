// Opens the page as a user would, and holds what every test asks of it.

import assert from "node:assert/strict";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const DESKTOP = { viewport: { width: 1280, height: 800 }, colorScheme: "light" };
export const PHONE = { viewport: { width: 360, height: 720 }, colorScheme: "dark", hasTouch: true, isMobile: true };

export function launch() {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

/** A new tab. The test fails if the page throws, breaks its own policy, or reaches past loopback. */
export async function visit(test, browser, url, device = DESKTOP) {
  const context = await browser.newContext({ ...device, permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content Security Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

export const questionField = (page) => page.getByRole("textbox", { name: "Câu hỏi" });
export const press = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" }).first().click();
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Does something that starts a turn, and gives that turn's card. */
export async function replyTo(page, act) {
  const before = await page.locator(".turn").count();
  await act();
  const card = page.locator(".turn").nth(before).locator(".reply");
  await card.waitFor();
  return card;
}

export function ask(page, message) {
  return replyTo(page, async () => {
    await questionField(page).fill(message);
    await questionField(page).press("Enter");
  });
}

/** Has the real server answer each call to `path`, and changes its JSON on the way back. */
export function amend(page, path, change) {
  return page.route(`**${path}`, async (route) => {
    const json = await (await route.fetch({ headers: { ...route.request().headers(), accept: "application/json" } })).json();
    change(json);
    await route.fulfill({ json });
  });
}

export async function assertShows(locator, pattern) {
  assert.match(await locator.innerText(), pattern);
}

/** axe finds nothing serious, and nothing sticks out sideways. */
export async function assertUsable(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
  const wide = await page.$$eval("html, .bar, .scroller", (all) => all.filter((one) => one.scrollWidth > one.clientWidth).length);
  assert.equal(wide, 0);
}
