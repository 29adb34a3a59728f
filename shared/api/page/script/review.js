// The review view: a pasted prescription, and what the book says of it.

import { Refusal, failureOf, fetchReview } from "./api.js";
import { citationsAt, citedLines } from "./citation.js";
import { announce, button, fill, h, icon, setTitle } from "./dom.js";
import { pairGrid, pairQuotes } from "./pairs.js";
import { closePanel } from "./panel.js";
import { outageCard } from "./reply.js";
import { SETTINGS } from "./settings.js";
import { keep, recall } from "./storage.js";
import { lengthProblem, whereIs } from "./text.js";
import { FINDINGS, SAMPLE_PRESCRIPTION, SAY, WORDS } from "./words.js";

const GRAVE_FINDINGS = ["allergy", "contraindication", "above_maximum", "wrong_frequency", "duplicate_ingredient"];
const BLANK_PRESCRIPTION = { prescription: "", patient: "" };

/** @returns {View} */
export function createReview() {
  const typing = { input: edited, spellcheck: "false", autocomplete: "off" };
  const prescription = h("textarea", { id: "prescription", rows: 7, placeholder: WORDS.prescriptionHint, ...typing });
  const patient = h("textarea", { id: "review-patient", rows: 2, placeholder: WORDS.patientHint, ...typing });
  const complaint = h("p", { class: "complaint", role: "alert" });
  const stale = h("p", "notice stale", WORDS.stale);
  const result = h("div", "result");
  let reviewed = recall("reviewed");
  let asking = 0;

  const typed = () => ({ prescription: prescription.value, patient: patient.value });

  function edited() {
    keep("prescription", typed());
    fill(complaint);
    stale.hidden = !reviewed || JSON.stringify(reviewed.request) === JSON.stringify(typed());
  }

  /** @param {ReviewRequest} request */
  function write(request) {
    prescription.value = request.prescription;
    patient.value = request.patient;
    edited();
  }

  /** @param {Reviewed | undefined} next @param {Child} [instead] */
  function present(next, instead) {
    reviewed = next;
    keep("reviewed", next);
    closePanel();
    fill(result, next ? reportOf(next) : instead);
    edited();
  }

  function clear() {
    asking += 1;
    write(BLANK_PRESCRIPTION);
    present(undefined);
    prescription.focus();
  }

  async function run() {
    const request = typed();
    complaint.textContent = requestProblem(request);
    if (complaint.textContent) return;
    const mine = (asking += 1);
    present(undefined, h("p", "stage", h("span", "spinner"), WORDS.reviewing));
    announce(WORDS.reviewing);
    try {
      const review = await fetchReview(request);
      if (mine !== asking) return;
      present({ request, review, at: Date.now() });
      announce(summaryOf(review));
      result.querySelector("h2")?.focus({ preventScroll: true });
    } catch (error) {
      if (mine !== asking) return;
      // The page has checked the length, so what is left to refuse is the number of drugs.
      const crowded = error instanceof Refusal && error.field === "prescription";
      present(undefined, !crowded && outageCard(failureOf(error), run));
      if (crowded) complaint.textContent = SAY.tooManyDrugs(SETTINGS.limits.drugs);
      else announce(failureOf(error));
    }
    result.scrollIntoView({ block: "start" });
  }

  const form = h(
    "form",
    { submit: (event) => (event.preventDefault(), run()) },
    h("h1", "", WORDS.reviewTitle),
    h("label", { for: prescription.id }, WORDS.prescription),
    prescription,
    h("label", { for: patient.id }, WORDS.patientOptional),
    patient,
    complaint,
    h(
      "div",
      "actions",
      h("button", "plain primary", WORDS.runReview),
      button("quiet sample", () => (write(SAMPLE_PRESCRIPTION), run()), WORDS.sample),
      button("quiet", clear, WORDS.clear),
    ),
  );
  write(recall("prescription") ?? BLANK_PRESCRIPTION);
  present(reviewed);
  // Paper can't be clicked, so every quote is opened for it.
  addEventListener("beforeprint", () => result.querySelectorAll("details").forEach((quotes) => (quotes.open = true)));
  return {
    element: h("div", "view review", h("div", "scroller", h("div", "desk", form, h("div", "", stale, result)))),
    show: () => setTitle(WORDS.reviewTitle),
  };
}

/** @param {ReviewRequest} request */
function requestProblem({ prescription, patient }) {
  if (!prescription.trim()) return WORDS.emptyPrescription;
  return lengthProblem(prescription, SETTINGS.limits.prescription) || lengthProblem(patient, SETTINGS.limits.message);
}

/** @param {Review} review */
function summaryOf({ findings, pairs }) {
  /** @param {string} status */
  const count = (status) => pairs.filter((pair) => pair.status === status).length;
  return SAY.reviewSummary(findings.length, count("mentioned"), count("not_checked"));
}

/** @param {Reviewed} reviewed */
function reportOf({ request, review, at }) {
  const notices = review.notices.filter(({ code }) => !["demo_formulary", "silence_is_not_safety"].includes(code));
  const unknown = review.items.filter(({ status }) => status === "unknown");
  const quotes = pairQuotes(review);
  const when = new Date(at).toLocaleString("vi-VN", { dateStyle: "short", timeStyle: "short" });
  const title = h("div", "", h("h2", { tabindex: -1 }, WORDS.result), h("p", "muted", summaryOf(review)));
  return [
    h("div", "titled", title, button("plain", () => print(), icon("print"), WORDS.print)),
    h("p", "", h("b", "", `${WORDS.patient}: `), request.patient.trim() || WORDS.noPatientGiven),
    notices.map(({ text }) => h("p", "notice", text)),
    unknown.length > 0 && h("p", "notice gap", SAY.unreviewed(unknown.map(({ text }) => text).join("; "))),
    h("h3", "", WORDS.findings),
    review.findings.length ? review.findings.map((finding) => findingOf(finding, review)) : h("p", "notice", WORDS.noFindings),
    review.pairs.length > 0 && [h("h3", "", WORDS.pairs), pairGrid(review)],
    h("h3", "", WORDS.items),
    h("ul", "card items", review.items.map(itemOf)),
    quotes.length > 0 && [h("h3", "", WORDS.pairQuotes), quotes],
    h("p", "muted signed", `${review.source.edition} · ${when}`),
  ];
}

/** @param {ReviewItem} item */
function itemOf({ text, names, status }) {
  const read = status === "unknown" ? h("span", "mark alert", icon("alert"), WORDS.unknownItem) : h("span", "read", names.join(" + "));
  return h("li", "", h("span", "", text), " ", read);
}

/** @param {Finding} finding @param {Review} review */
function findingOf(finding, review) {
  const weight = GRAVE_FINDINGS.includes(finding.kind) ? "warning" : finding.kind === "dose_not_checked" ? "unchecked" : "caution";
  const places = citationsAt(review, finding.citations).map((citation) => `[${citation.index}] ${whereIs(citation)}`);
  return h(
    "div",
    `block finding ${weight}`,
    h("p", "label", FINDINGS[finding.kind] ?? finding.kind),
    citedLines(finding, review),
    places.length > 0 && h("p", "muted on-paper", places.join("; ")),
  );
}
