import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { DESKTOP, PHONE, ask, assertShows, assertUsable, clipboard, launch, press, visit } from "./browser.js";
import { serve } from "./servers.js";

const [server, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([server.stop(), browser.close()]));

const PRESCRIPTION = "Simvastatin 20 mg x 1 viên/ngày\nClarithromycin 500 mg x 2 lần/ngày\nMetformin 500 mg x 2 lần/ngày\nZolpidem 10 mg";

async function review(page, prescription, patient = "") {
  await page.getByLabel("Đơn thuốc").fill(prescription);
  await page.getByLabel("Người bệnh (nếu có)").fill(patient);
  await press(page, "Rà soát");
}

for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`a review shows findings and a grid whose cells open their quotes, on a ${name}`, async (t) => {
    const page = await visit(t, browser, `${server.url}/#/don`, device);
    await review(page, PRESCRIPTION, "nam 70 tuổi, suy thận");
    await assertShows(page.locator(".items li").last(), /Zolpidem[^]*Không có chuyên luận/);
    await assertShows(page.locator(".finding", { hasText: /metformin/i }).first(), /thận/);
    await assertShows(page.locator(".finding .label").first(), /Chống chỉ định|Chức năng thận|Thận trọng/);
    const grid = page.getByRole("table");
    assert.equal(await grid.getByRole("button").count(), 6);
    await assertUsable(page);
    await press(grid, /simvastatin \+ clarithromycin/i);
    await assertShows(page.getByRole("dialog"), /clarithromycin[^]*tr\. \d/i);
    await assertUsable(page);
    await press(page, "Đóng");
    await press(grid, /Không nhắc tới/);
    await assertShows(page.getByRole("dialog"), /không có nghĩa là an toàn/);
  });

  test(`a monograph is found, and a link opens it at its section, on a ${name}`, async (t) => {
    const page = await visit(t, browser, `${server.url}/#/thuoc`, device);
    await page.getByRole("combobox").fill("warf");
    await page.getByRole("option").first().waitFor();
    await assertUsable(page);
    await page.getByRole("option").first().click();
    await page.getByRole("navigation", { name: "Các mục" }).getByRole("link", { name: "Tương tác thuốc" }).click();
    await press(page, "Sao chép liên kết tới mục Tương tác thuốc");
    await page.getByText("Đã sao chép").waitFor();
    assert.equal(await clipboard(page), `${server.url}/#/thuoc/warfarin/tuong_tac_thuoc`);

    const shared = await visit(t, browser, await clipboard(page), device);
    await shared.locator("nav [aria-current=location]", { hasText: "Tương tác thuốc" }).waitFor();
    assert.ok((await shared.getByRole("heading", { name: "Tương tác thuốc" }).boundingBox()).y < 250);
    assert.ok(await shared.locator(".demo").isVisible());
    await assertUsable(shared);
  });
}

test("a printed review has every quote, the patient and the banner, and no controls", async (t) => {
  const page = await visit(t, browser, `${server.url}/#/don`);
  await press(page, "Dùng đơn mẫu");
  await page.evaluate(() => (window.print = () => dispatchEvent(new Event("beforeprint"))));
  await press(page, "In");
  await page.emulateMedia({ media: "print" });
  await assertShows(page.locator("body"), /không dùng để điều trị[^]*Nam 72 tuổi/);
  assert.ok((await page.locator("details[open]").count()) > 1);
  assert.equal(await page.locator("details:not([open]), textarea:visible, nav:visible").count(), 0);
});

test("a review survives a reload, and says when its prescription has changed", async (t) => {
  const page = await visit(t, browser, `${server.url}/#/don`);
  await review(page, PRESCRIPTION);
  await page.getByRole("table").waitFor();
  await page.reload();
  await page.getByRole("table").waitFor();
  assert.ok(await page.locator(".stale").isHidden());
  await page.getByLabel("Đơn thuốc").fill("Warfarin 5 mg");
  assert.ok(await page.locator(".stale").isVisible());
});

test("an empty or crowded prescription is refused in plain words", async (t) => {
  const page = await visit(t, browser, `${server.url}/#/don`);
  await review(page, " ");
  await page.getByText("Hãy dán đơn thuốc trước.").waitFor();
  await review(page, "Warfarin 5 mg\n".repeat(41));
  await page.getByText("tối đa 40 thuốc").waitFor();
});

test("a near miss or a dead link opens no other monograph", async (t) => {
  const page = await visit(t, browser, `${server.url}/#/thuoc/khong_co`);
  await page.getByText("Không có chuyên luận này").waitFor();
  await page.getByRole("combobox").fill("metfomin");
  await page.keyboard.press("Enter");
  await page.getByText("Hãy chọn một tên").waitFor();
  assert.ok(page.url().endsWith("/khong_co"));
});

test("a pack has no demo banner, and its damaged text is shown nowhere", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "duocthu-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [source, pack] = [join(folder, "book.md"), join(folder, "book.pack")];
  const doses = "Người lớn: Uống 500 1 000 mg mỗi lần.\n\nNgười lớn: Tối đa 3 g/ngày.";
  writeFileSync(source, `<!-- page 7 -->\n\n# THUMAZOL\n\n## Chỉ định\n\nSốt.\n\n## Liều lượng và cách dùng\n\n${doses}\n`);
  execFileSync(process.env.DUOCTHU_BIN, ["ingest", source, "--out", pack], { stdio: "pipe" });
  const own = await serve(["--pack", pack]);
  t.after(own.stop);

  const page = await visit(t, browser, own.url);
  const card = await ask(page, "Liều thumazol cho người lớn?");
  await assertShows(card, /Cần đối chiếu bản in[^]*tr\. 7[^]*Nguyên văn sách/);
  await press(card.locator(".quarantine"), /^Nguồn/);
  await page.locator(".cited.held").waitFor();
  assert.doesNotMatch(await page.locator("body").innerText(), /1 000|minh họa/);
  await assertUsable(page);
});

test("a chosen theme outranks the system's after a reload", async (t) => {
  const page = await visit(t, browser, server.url);
  await press(page, "Đổi nền sáng hoặc tối");
  await page.reload();
  await page.locator(".welcome").first().waitFor();
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
});
