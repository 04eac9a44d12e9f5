/** Keyboard shortcuts. One table drives both the keys and the overlay that lists them. */

import { byId, find, make } from "./dom.js";
import "./panels.js"; // whose Esc comes before any page's own

/**
 * @typedef {object} Shortcut
 * @property {Record<string, () => void>} keys what each `KeyboardEvent.key`, in lower case, does
 * @property {string} label
 * @property {string} does
 */

/** @param {Shortcut[]} own */
export function listenForKeys(own) {
  const help = find("help-dialog", HTMLDialogElement);
  const toggleHelp = () => (help.open ? help.close() : help.showModal());
  /** @type {Shortcut[]} */
  const shortcuts = [...own, { label: "?", does: "This list", keys: { "?": toggleHelp } }];
  byId("help").addEventListener("click", toggleHelp);
  byId("keys").append(
    ...shortcuts.flatMap(({ label, does }) => [make("dt", {}, make("kbd", {}, label)), make("dd", {}, does)]),
  );
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const act = shortcuts.find(({ keys }) => Object.hasOwn(keys, key))?.keys[key];
    if (!act || event.defaultPrevented || event.metaKey || event.ctrlKey !== event.altKey || isTaken(event, key))
      return;
    if (event.altKey && !event.getModifierState("AltGraph")) return;
    event.preventDefault();
    if (!event.repeat || key !== " ") act();
  });
}

/**
 * Whether the focused element has its own use for this key.
 * @param {KeyboardEvent} event
 * @param {string} key
 */
function isTaken({ target }, key) {
  if (document.querySelector("dialog[open]")) return key !== "?";
  if (!(target instanceof Element)) return false;
  if (target.matches("select, textarea, input:not([type=range], [type=checkbox])")) return true;
  if (target.matches("[type=range]")) return key.startsWith("arrow");
  return key === " " && target.matches("button, summary, [type=checkbox]") && !clicked.has(target);
}

/** Controls that a pointer focused. Space pauses from those, and presses only one that the keyboard reached. */
const clicked = new Set();
addEventListener("pointerdown", ({ target }) => {
  const control =
    target instanceof Element && (target.closest("label")?.control ?? target.closest("button, summary, input"));
  if (control) clicked.add(control);
});
addEventListener("keydown", ({ key }) => key === "Tab" && clicked.clear());
