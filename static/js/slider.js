/** A slider whose true value lives on the server. */

import { byId, find, setText } from "./dom.js";
import { complain } from "./toasts.js";

/** Milliseconds for which a slider stays where the hand left it, while the server catches up. */
const GRACE = 400;

export class Slider {
  #touched = -Infinity;
  #sending = false;
  #again = false;

  /** @param {string} id @param {(position: number) => Promise<unknown>} send */
  constructor(id, send) {
    this.input = find(id, HTMLInputElement);
    this.text = byId(`${id}-value`);
    this.send = send;
    this.input.addEventListener("input", () => this.moved());
  }

  /** One command is in flight at a time, and the last position always goes. */
  async moved() {
    this.#touched = performance.now();
    this.#again = true;
    if (this.#sending) return;
    this.#sending = true;
    while (this.#again) {
      this.#again = false;
      await this.send(this.input.valueAsNumber).catch(complain);
    }
    this.#sending = false;
  }

  /** @param {number} position @param {string} text @param {string} [spoken] */
  show(position, text, spoken = text) {
    if (!this.#sending && performance.now() - this.#touched > GRACE) this.input.valueAsNumber = position;
    setText(this.text, text);
    if (this.input.ariaValueText !== spoken) this.input.ariaValueText = spoken;
  }
}
