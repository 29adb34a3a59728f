// What the server wrote into the page, and where the server is.

/** @type {Settings} */
export const SETTINGS = JSON.parse(document.getElementById("settings")?.textContent ?? "");

/** The page's own address with a closing slash, so that a stage prefix stays in every call. */
export const BASE = location.origin + location.pathname.replace(/\/*$/, "/");
