// What stays around every view: the demo's banner, the top bar and the theme.

import { signOut } from "./auth.js";
import { h, icon, iconButton } from "./dom.js";
import { SETTINGS } from "./settings.js";
import { WORDS } from "./words.js";

const THEME_KEY = "duocthu.theme";

/** The system's theme, until the user picks one. */
export function applyTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => (document.documentElement.dataset.theme = chosenTheme() ?? (dark.matches ? "dark" : "light"));
  dark.addEventListener("change", apply);
  apply();
}

function chosenTheme() {
  try {
    return localStorage.getItem(THEME_KEY);
  } catch {
    return null;
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  try {
    localStorage.setItem(THEME_KEY, dataset.theme);
  } catch {
    // Without storage the choice lasts until a reload.
  }
}

/** @param {HTMLAnchorElement[]} tabs None before signing in. */
export function topBar(tabs) {
  const { source, sign_in } = SETTINGS;
  const banner = source.demo && h("p", "demo", h("strong", "", WORDS.demo), h("span", "", WORDS.demoMore));
  const bar = h(
    "div",
    "bar",
    h("span", "brand", icon("plus"), h("span", "", WORDS.name)),
    tabs.length > 0 && h("nav", { "aria-label": WORDS.views }, tabs),
    h("span", "edition", source.edition),
    iconButton("theme", WORDS.theme, switchTheme),
    sign_in && tabs.length > 0 && iconButton("leave", WORDS.signOut, () => signOut(sign_in)),
  );
  return h("header", "", bar, banner);
}
