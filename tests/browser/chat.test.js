import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { DESKTOP, PHONE, amend, ask, assertShows, assertUsable, clipboard, launch, press, questionField, replyTo, visit } from "./browser.js";
import { listen, serve } from "./servers.js";

const [server, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([server.stop(), browser.close()]));

const CONTRAINDICATIONS = "Chống chỉ định của metformin?";
const patientOf = (page) => page.getByRole("group", { name: "Người bệnh" });

test("the first load is one request, under 100 KB compressed", async (t) => {
  const page = await visit(t, browser, server.url);
  await page.getByText("Bản minh họa, không dùng để điều trị.").waitFor();
  assert.deepEqual(await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name)), []);
  const size = gzipSync(await (await fetch(server.url)).text()).length;
  t.diagnostic(`${size} bytes with gzip`);
  assert.ok(size < 100_000);
});

test("every example question is answered with a source", async (t) => {
  const page = await visit(t, browser, server.url);
  for (let at = 0; at < 4; at += 1) {
    const card = await replyTo(page, () => page.locator(".example").nth(at).click());
    await assertShows(card.getByRole("list", { name: "Nguồn" }), /tr\. \d/);
    await press(page, "Tra cứu mới");
  }
});

for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`a dose conversation with quick replies, on a ${name}`, async (t) => {
    const page = await visit(t, browser, server.url, device);
    await assertUsable(page);
    await assertShows(await ask(page, "Liều ibuprofen hạ sốt?"), /Cần thêm thông tin/);
    await assertUsable(page);
    await replyTo(page, () => press(page.getByRole("group", { name: "Trả lời nhanh" }), /trẻ em/i));
    const card = await ask(page, "4 tuổi, 16 kg");
    await assertShows(card.locator(".calculation").first(), /16 kg ×/);
    await assertShows(card, /Trích bản minh họa/);
    await assertShows(patientOf(page), /4 tuổi\s+16 kg/);
    await assertUsable(page);
  });

  test(`a citation opens its passage within the section, on a ${name}`, async (t) => {
    const page = await visit(t, browser, server.url, device);
    const line = (await ask(page, CONTRAINDICATIONS)).locator(".book p").nth(1);
    const words = await line.evaluate((element) => element.firstChild.textContent);
    await line.getByRole("button").click();
    const panel = page.getByRole("dialog", { name: "Metformin, Chống chỉ định" });
    assert.ok((await panel.locator(".cited").innerText()).includes(words));
    assert.ok((await panel.locator(".passage").count()) > 1);
    await assertShows(panel, /tr\. \d+.* · Dược thư minh họa/);
    await assertUsable(page);
    await page.keyboard.press("Escape");
    await panel.waitFor({ state: "hidden" });
    assert.ok(await line.getByRole("button").evaluate((button) => button === document.activeElement));
  });

  test(`an emergency, an abstention and an outage differ, on a ${name}`, async (t) => {
    const page = await visit(t, browser, server.url, device);
    const urgent = await ask(page, "Bé vừa uống nhầm 20 viên paracetamol");
    assert.equal(await urgent.getByRole("link", { name: "Gọi 115" }).getAttribute("href"), "tel:115");
    const abstention = await ask(page, "Giá một hộp metformin là bao nhiêu?");
    await assertShows(abstention, /Không có câu trả lời từ sách/);
    await page.route("**/v1/chat", (route) => route.fulfill({ status: 504, json: { message: "Endpoint request timed out" } }));
    const outage = await ask(page, CONTRAINDICATIONS);
    await assertShows(outage, /Sự cố hệ thống[^]*quá chậm/);
    const looks = [urgent, abstention, outage].map((card) => card.evaluate((element) => getComputedStyle(element).border));
    assert.equal(new Set(await Promise.all(looks)).size, 3);
    await assertUsable(page);
  });
}

test("a removed fact stays removed after a reload, and the others stay", async (t) => {
  const page = await visit(t, browser, server.url);
  await ask(page, "Liều paracetamol cho người lớn 50 kg, suy thận, suy gan");
  await press(page, "Bỏ 50 kg");
  await press(page, "Bỏ suy gan");
  await page.reload();
  await assertShows(patientOf(page), /^người lớn\s+suy thận\s*$/);
  await assertShows(await ask(page, "còn chống chỉ định?"), /paracetamol/i);
  await assertShows(patientOf(page), /^người lớn\s+suy thận\s*$/);
});

test("a new lookup forgets the conversation here and on the server", async (t) => {
  const page = await visit(t, browser, server.url);
  await ask(page, "Liều ibuprofen cho bé 4 tuổi 16 kg");
  const deleted = page.waitForResponse((response) => response.request().method() === "DELETE");
  await press(page, "Tra cứu mới");
  assert.equal((await deleted).status(), 200);
  await page.reload();
  await assertShows(patientOf(page), /Chưa có/);
  assert.equal(await page.locator(".turn").count(), 0);
});

test("a copied answer has its citations and its edition", async (t) => {
  const page = await visit(t, browser, server.url);
  await press(await ask(page, CONTRAINDICATIONS), "Sao chép");
  await page.getByText("Đã sao chép").waitFor();
  assert.match(await clipboard(page), /\[1\] Metformin, Chống chỉ định, tr\. \d+/);
  assert.match(await clipboard(page), /không dùng để điều trị/);
});

test("a name is suggested in mid-sentence and chosen by keyboard", async (t) => {
  const page = await visit(t, browser, server.url);
  const field = questionField(page);
  await field.fill("Liều  cho người lớn");
  await field.evaluate((element) => element.setSelectionRange(5, 5));
  await page.keyboard.type("metf");
  await page.getByRole("option").first().waitFor();
  await field.press("ArrowDown");
  await assertUsable(page);
  await field.press("Enter");
  assert.equal(await field.inputValue(), "Liều Metformin cho người lớn");
  assert.equal(await page.locator(".turn").count(), 0);
});

test("Enter during composition doesn't send, and a name that Telex bent is chosen by touch", async (t) => {
  const page = await visit(t, browser, server.url, PHONE);
  const input = await page.context().newCDPSession(page);
  await questionField(page).fill("Liều ");
  await input.send("Input.imeSetComposition", { text: "amõ", selectionStart: 3, selectionEnd: 3 });
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await page.getByRole("option", { name: "Amoxicilin hoạt chất" }).tap();
  assert.equal(await questionField(page).inputValue(), "Liều Amoxicilin ");
  assert.equal(await page.locator(".turn").count(), 0);
});

test("a message past the limit is kept and not sent", async (t) => {
  const page = await visit(t, browser, server.url);
  await questionField(page).fill("ệ ".repeat(1001));
  await questionField(page).press("Enter");
  await assertShows(page.getByRole("alert").first(), /2\.000 ký tự/);
  assert.equal((await questionField(page).inputValue()).length, 2002);
  assert.equal(await page.locator(".turn").count(), 0);
});

test("markup in a question or an answer stays text, and a model's words are marked", async (t) => {
  const page = await visit(t, browser, server.url);
  const markup = "<img src=x><i>nghiêng</i> [99]";
  await amend(page, "/v1/chat", (reply) => {
    reply.generated = true;
    reply.blocks.push({ kind: "claim", title: markup, text: `${markup} [1]`, citations: [1] });
  });
  const card = await ask(page, `${CONTRAINDICATIONS} ${markup}`);
  assert.ok((await card.locator(".claim").innerText()).includes(markup));
  await assertShows(card.locator(".claim"), /AI diễn đạt/);
  assert.equal(await page.locator("main img, main i").count(), 0);
  await assertUsable(page);
});

test("an amount is stressed with its whole range and basis", async (t) => {
  const page = await visit(t, browser, server.url);
  const amounts = ["5 đến 10 mg mỗi tuần", "1 000 - 1 500 mg/m²/24 giờ", "0,5 ml/kg"];
  const text = `Thử ${amounts.join(", rồi ")}; bé 16 kg.`;
  await amend(page, "/v1/chat", (reply) => reply.blocks.push({ kind: "dose", title: "", text, citations: [] }));
  const dose = (await ask(page, CONTRAINDICATIONS)).locator(".dose");
  assert.deepEqual(await dose.locator("b").allInnerTexts(), amounts);
  assert.equal(await dose.innerText(), text);
});

test("a page image frames the cited passage", async (t) => {
  const page = await visit(t, browser, server.url);
  const body = await page.screenshot({ clip: { x: 0, y: 0, width: 400, height: 600 } });
  await page.route("**/v1/pages/5", (route) => route.fulfill({ body, contentType: "image/png" }));
  await amend(page, "/v1/chat", (reply) => Object.assign(reply.citations[0], { physical_page: 5, bbox: [50, 100, 150, 130] }));
  await press(await ask(page, CONTRAINDICATIONS), /^Nguồn 1:/);
  await press(page, "Trang in");
  const image = await page.getByRole("img", { name: /Ảnh bản in/ }).boundingBox();
  const frame = await page.locator(".frame").boundingBox();
  assert.deepEqual([frame.x - image.x, frame.y - image.y, frame.width, frame.height].map(Math.round), [100, 200, 200, 60]);
  await assertUsable(page);
});

test("a lost connection is retried as the same request", async (t) => {
  const page = await visit(t, browser, server.url);
  const ids = [];
  await page.route("**/v1/chat", (route) => (ids.push(route.request().postDataJSON().request_id) > 1 ? route.continue() : route.abort()));
  await assertShows(await ask(page, CONTRAINDICATIONS), /Không kết nối được/);
  await press(page, "Thử lại");
  await page.locator(".reply.answer").waitFor();
  assert.deepEqual(ids, [ids[0], ids[0]]);
});

test("the stage shows while the model works, and its outage offers the book's words", async (t) => {
  let fail;
  const failing = new Promise((resolve) => (fail = resolve));
  const model = await listen((_, response) => failing.then(() => response.writeHead(503).end()));
  const withModel = await serve([], { DUOCTHU_MODEL: "openai:stand-in", DUOCTHU_MODEL_URL: model.url });
  t.after(() => [model.stop(), withModel.stop()]);
  const page = await visit(t, browser, withModel.url);
  const asked = ask(page, CONTRAINDICATIONS);
  await page.locator(".stage", { hasText: "Đang soạn câu trả lời" }).waitFor();
  fail();
  await assertShows(await asked, /Sự cố hệ thống/);
  const quoted = await replyTo(page, () => press(page.getByRole("group", { name: "Trả lời nhanh" }), /nguyên văn/i));
  await assertShows(quoted, /Trích bản minh họa/);
});
