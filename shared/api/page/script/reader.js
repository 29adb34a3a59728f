// The monograph reader. Its address names the drug and the section, so that a link can be shared.

import { failureOf, fetchMonograph, isNotFound } from "./api.js";
import { button, copyText, fill, h, hasMouse, icon, iconButton, setTitle } from "./dom.js";
import { namesForField } from "./names.js";
import { monographAddress, sectionOf } from "./passages.js";
import { outageCard } from "./reply.js";
import { BASE, SETTINGS } from "./settings.js";
import { keep, recall } from "./storage.js";
import { isComposing, suggestFor } from "./suggest.js";
import { fold } from "./text.js";
import { SAY, WORDS } from "./words.js";

const RECENT_MONOGRAPHS = 8;
/** How far under the top of the view a section may start and still be the one being read. */
const READING_LINE_PX = 120;

/** @returns {View} */
export function createReader() {
  const search = createSearch();
  const scroller = h("div", { class: "scroller", scroll: markCurrent });
  let [wanted, drawn] = ["", ""];

  function markCurrent() {
    const line = scroller.getBoundingClientRect().top + READING_LINE_PX;
    const sections = [...scroller.querySelectorAll("section")];
    const current = Math.max(0, sections.findLastIndex((section) => section.getBoundingClientRect().top < line));
    scroller.querySelectorAll("nav a").forEach((link, at) => {
      if (at !== current) return link.removeAttribute("aria-current");
      if (link.hasAttribute("aria-current")) return;
      link.setAttribute("aria-current", "location");
      if (link instanceof HTMLElement) link.parentElement?.scrollTo({ left: link.offsetLeft - READING_LINE_PX / 2 });
    });
  }

  /** @param {string[]} parts */
  async function show(parts) {
    const [id = "", section] = parts;
    wanted = id;
    if (!id) {
      drawn = "";
      setTitle(WORDS.reader);
      fill(scroller, shelf());
      return hasMouse() ? search.field.focus() : undefined;
    }
    if (drawn !== id) {
      drawn = "";
      fill(scroller, h("p", "column stage", h("span", "spinner"), WORDS.loading));
    }
    try {
      const monograph = await fetchMonograph(id);
      if (wanted !== id) return;
      if (drawn !== id) fill(scroller, monographOf(monograph));
      drawn = id;
      setTitle(monograph.name);
      remember(monograph);
    } catch (error) {
      const why = isNotFound(error) ? h("p", "notice", WORDS.noMonograph) : outageCard(failureOf(error), () => show(parts));
      if (wanted === id) fill(scroller, shelf(why));
      return;
    }
    const heading = document.getElementById(`muc-${section}`);
    if (heading) heading.closest("section")?.scrollIntoView();
    else scroller.scrollTo(0, 0);
    (heading ?? scroller.querySelector("h1"))?.focus({ preventScroll: true });
    markCurrent();
  }

  return { element: h("div", "view reader", search.element, scroller), show };
}

function createSearch() {
  const field = h("input", {
    id: "find",
    type: "search",
    role: "combobox",
    placeholder: WORDS.findHint,
    "aria-label": WORDS.findMonograph,
    autocomplete: "off",
    autocorrect: "off",
    spellcheck: "false",
  });
  const complaint = h("p", { class: "complaint", role: "alert" });
  const names = suggestFor(field, () => namesForField(field.value), open);

  /** @param {Suggestion} suggestion */
  function open({ drug_id }) {
    field.value = "";
    names.close();
    location.hash = monographAddress(drug_id);
  }

  /** Opens only a name that was typed in full, or the one drug that starts with it: never a look-alike. */
  async function submit() {
    const typed = fold(field.value.trim());
    try {
      const offers = await namesForField(field.value);
      const exact = offers.filter(({ label }) => fold(label) === typed);
      const [first, ...others] = exact.length ? exact : offers.filter(({ label }) => fold(label).startsWith(typed));
      if (first && others.every(({ drug_id }) => drug_id === first.drug_id)) return open(first);
      complaint.textContent = offers.length ? WORDS.pickName : typed && WORDS.noName;
      names.refresh();
    } catch (error) {
      complaint.textContent = failureOf(error);
    }
  }

  field.addEventListener("input", () => fill(complaint));
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.defaultPrevented && !isComposing(event)) submit();
  });
  const box = h("div", "column", h("div", "field", icon("search"), field), complaint, names.list);
  return { element: h("div", { class: "find", role: "search" }, box), field };
}

/** @param {Monograph} monograph */
function remember({ drug_id: id, name }) {
  const others = (recall("recent") ?? []).filter((other) => other.id !== id);
  keep("recent", [{ id, name }, ...others].slice(0, RECENT_MONOGRAPHS));
}

/** @param {Child} [problem] */
function shelf(problem) {
  const recent = (recall("recent") ?? []).map(({ id, name }) => h("a", { class: "chip", href: monographAddress(id) }, name));
  return h(
    "div",
    "column welcome",
    problem,
    h("h1", "", WORDS.findMonograph),
    h("p", "lead", WORDS.readerLead),
    recent.length > 0 && [h("h2", "label", WORDS.recent), h("div", "quick", recent)],
    h("p", "muted", `${SETTINGS.source.edition} · ${SAY.monographs(SETTINGS.monographs)}`),
  );
}

/** @param {Monograph} monograph */
function monographOf({ drug_id, name, sections, source }) {
  /** @param {string} [key] */
  const share = (key) => () => copyText(BASE + monographAddress(drug_id, key));
  /** A link to the address already shown changes nothing by itself. @param {string} key */
  const jump = (key) => () => document.getElementById(`muc-${key}`)?.closest("section")?.scrollIntoView();
  const index = sections.map(({ key, title }) => h("a", { href: monographAddress(drug_id, key), click: jump(key) }, title));
  const body = sections.map((section) => {
    const heading = h("h2", { id: `muc-${section.key}`, tabindex: -1 }, section.title);
    return h("section", "", h("div", "titled", heading, iconButton("link", SAY.linkTo(section.title), share(section.key))), sectionOf(section));
  });
  const title = h("div", "", h("h1", { tabindex: -1 }, name), h("p", "muted", source.edition));
  return h(
    "div",
    "monograph",
    h("nav", { "aria-label": WORDS.index }, h("strong", "", name), h("div", "", index)),
    h("article", "", h("div", "titled", title, button("quiet", share(), icon("link"), h("span", "", WORDS.copyLink))), body),
  );
}
