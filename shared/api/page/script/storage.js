// What survives a reload. It goes with the tab, since ward computers are shared and questions hold patients' facts.

import { BASE } from "./settings.js";

/** Raise the number when a kept shape changes: older values are then left unread. */
const KEPT_PREFIX = `duocthu.1:${BASE}:`;

/**
 * @template {keyof Kept} K
 * @param {K} key
 * @returns {Kept[K] | undefined}
 */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(KEPT_PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @template {keyof Kept} K
 * @param {K} key
 * @param {Kept[K] | undefined} value
 * @returns {boolean} False when storage is full or turned off.
 */
export function keep(key, value) {
  try {
    // Removed first, so that a failed write can't leave an older patient in its place.
    sessionStorage.removeItem(KEPT_PREFIX + key);
    if (value !== undefined) sessionStorage.setItem(KEPT_PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function dropKept() {
  for (const key of Object.keys(sessionStorage)) {
    if (key.startsWith(KEPT_PREFIX)) sessionStorage.removeItem(key);
  }
}
