// The review view: a pasted prescription, and what the book says of it.

import { Refusal, failureOf, fetchReview } from "./api.js";
import { announce, button, fill, h, setTitle } from "./dom.js";
import { closePanel } from "./panel.js";
import { outageCard } from "./reply.js";
import { reportOf, summaryOf } from "./report.js";
import { SETTINGS } from "./settings.js";
import { keep, recall } from "./storage.js";
import { lengthProblem } from "./text.js";
import { SAMPLE_PRESCRIPTION, SAY, WORDS } from "./words.js";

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
