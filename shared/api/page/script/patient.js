// The patient in force, one removable chip for each fact.

import { h, iconButton } from "./dom.js";
import { SETTINGS } from "./settings.js";
import { showNumber } from "./text.js";
import { SAY, WORDS } from "./words.js";

const AGE_GROUPS = ["tre_so_sinh", "tre_em", "nguoi_cao_tuoi", "nguoi_lon"];
const DAYS_IN_MONTH = 30;

/** @typedef {{text: string, keys: string[]}} Fact Its words, and the names that `forget` drops it by. */

/** @param {number} months */
function showAge(months) {
  if (months < 1) return SAY.days(showNumber(Math.round(months * DAYS_IN_MONTH)));
  if (months < 24) return SAY.months(showNumber(Math.round(months * 10) / 10));
  return SAY.years(Math.floor(months / 12), Math.floor(months % 12));
}

/**
 * @param {Context} context
 * @returns {Fact[]}
 */
export function factsOf(context) {
  /** @param {string} key */
  const title = (key) => SETTINGS.titles[key] ?? key;
  /** @type {<T>(value: T | null | false, show: (value: T) => string, ...keys: string[]) => Fact[]} */
  const fact = (value, show, ...keys) => (value === null || value === false || value === "" ? [] : [{ text: show(value), keys }]);
  // One chip stands for the age and the groups that it implies.
  const groups = AGE_GROUPS.filter((group) => context.populations.includes(group));
  const states = context.populations.filter((population) => !AGE_GROUPS.includes(population));
  return [
    fact(context.age_months, showAge, "age_months", ...groups),
    fact(context.age_months === null && (groups[0] ?? null), title, ...groups),
    fact(context.sex, title, "sex"),
    fact(context.weight_kg, (kg) => `${showNumber(kg)} kg`, "weight_kg"),
    fact(context.height_cm, (cm) => `${showNumber(cm)} cm`, "height_cm"),
    ...states.map((state) => fact(state, title, state)),
    fact(context.pregnancy_weeks, (weeks) => SAY.pregnancy(showNumber(weeks)), "pregnancy_weeks"),
    fact(context.creatinine, SAY.creatinine, "creatinine"),
    fact(context.clcr_ml_min, (value) => SAY.clearance(showNumber(value)), "clcr_ml_min"),
    fact(context.dialysis, () => WORDS.dialysis, "dialysis"),
    fact(context.allergies.join(", "), SAY.allergies, "allergies"),
    fact(context.conditions.join(", "), String, "conditions"),
    fact(context.route, title, "route"),
  ].flat();
}

/** @param {Fact[]} facts @param {(fact: Fact) => void} remove */
export function factChips(facts, remove) {
  if (!facts.length) return h("span", "muted", WORDS.noPatient);
  /** @param {Fact} fact */
  const chip = (fact) => h("li", "", h("span", "", fact.text), iconButton("close", SAY.remove(fact.text), () => remove(fact)));
  return h("ul", "facts", facts.map(chip));
}
