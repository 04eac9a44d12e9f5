/** Short messages that come and go at the top of the page. */

import { byId, make } from "./dom.js";

const MOST = 3;

/**
 * @param {string} text
 * @param {{tone?: "error" | "dramatic", topic?: string, action?: [string, () => void]}} [options]
 *   A toast replaces any other on its topic.
 */
export function toast(text, { tone, topic = text, action } = {}) {
  const shelf = byId("toasts");
  const pill = make("p", { className: `pill ${tone ?? ""}` }, text);
  pill.dataset.topic = topic;
  if (action) {
    const button = make("button", {}, action[0]);
    button.addEventListener("click", () => pill.remove());
    button.addEventListener("click", action[1]);
    pill.append(button);
  }
  for (const other of shelf.querySelectorAll("p")) if (other.dataset.topic === topic) other.remove();
  shelf.append(pill);
  if (shelf.children.length > MOST) shelf.firstElementChild?.remove();
  setTimeout(() => pill.remove(), action || tone === "error" ? 12000 : 7000);
}

/** @param {unknown} error */
export function complain(error) {
  toast(error instanceof Error ? error.message : String(error), { tone: "error" });
}
