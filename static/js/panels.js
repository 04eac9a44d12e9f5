/**
 * The panels beside a world. Each stands in a rail of the layout, where the one opened last is unfolded
 * and the others fold or step aside. Esc closes the one opened last of all.
 */

import { byId } from "./dom.js";
import "./focus.js";

export const twoRails = matchMedia("(min-width: 1200px) and (min-height: 560px)");
/** @type {Panel[]} */
const all = [];
/** The open ones, the topmost last. @type {Panel[]} */
let stack = [];

export class Panel {
  /**
   * @param {HTMLElement} element A `details` is folded by closing, and anything else is hidden.
   * @param {{left?: boolean, button?: HTMLElement, onClose?: () => void}} [options]
   *   `left` is its side where there is room for two rails, and `button` shows as pressed while it is unfolded.
   */
  constructor(element, { left = false, button, onClose } = {}) {
    this.element = element;
    this.left = left;
    this.button = button;
    this.onClose = onClose;
    all.push(this);
    element.querySelector(":scope > summary")?.addEventListener("click", (event) => {
      event.preventDefault();
      this.toggle();
    });
    element.querySelector("[data-close]")?.addEventListener("click", () => this.close());
    arrange();
  }

  get rail() {
    return byId(this.left && twoRails.matches ? "left" : "right");
  }

  get isOpen() {
    return stack.includes(this);
  }

  get unfolded() {
    return stack.findLast(({ rail }) => rail === this.rail) === this;
  }

  /** @param {Panel} [unless] one that stays unfolded, if it is so in the same rail */
  open(unless) {
    const yields = unless?.unfolded && unless.rail === this.rail;
    stack = stack.filter((other) => other !== this);
    stack.splice(yields ? stack.indexOf(unless) : stack.length, 0, this);
    arrange();
  }

  close() {
    if (!this.isOpen) return;
    const focused = this.element.contains(document.activeElement);
    stack = stack.filter((other) => other !== this);
    arrange();
    if (focused) this.button?.focus();
    this.onClose?.();
  }

  toggle() {
    if (this.unfolded) this.close();
    else this.open();
  }
}

function arrange() {
  for (const { element, rail, button, isOpen, unfolded } of all) {
    if (element.parentElement !== rail) rail.append(element);
    if (element instanceof HTMLDetailsElement) element.open = unfolded;
    else element.hidden = !isOpen;
    element.classList.toggle("unfolded", unfolded);
    element.classList.toggle("folded", !unfolded);
    if (button) button.ariaPressed = String(unfolded);
  }
}

twoRails.addEventListener("change", arrange);
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.isComposing || event.defaultPrevented) return;
  if (!stack.length || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  stack.at(-1)?.close();
});

// Only a modal dialog ever lies over the layout. A menu is one that a tap outside it closes.
addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement || target instanceof SVGElement)) return;
  const menu = document.getElementById(target.closest("[data-opens]")?.getAttribute("data-opens") ?? "");
  if (menu instanceof HTMLDialogElement) menu.showModal();
  else if (target.matches("dialog.menu, [data-close]")) target.closest("dialog")?.close();
});
