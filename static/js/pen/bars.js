/** A labelled bar, and a time in words. */

import { make, setText } from "../dom.js";

export class Bar {
  #fill = make("i");
  #value = make("span");

  /** @param {string} label @param {string} [hint] */
  constructor(label, hint = "") {
    const track = make("span", { className: "track" }, this.#fill);
    this.element = make("div", { className: "bar", title: hint }, make("span", {}, label), track, this.#value);
    this.show(0, "–");
  }

  /** @param {number} share @param {string} text @param {string} [tone] a class */
  show(share, text, tone = "") {
    this.#fill.style.scale = `${share} 1`;
    setText(this.#value, text);
    this.element.className = `bar ${tone}`;
  }
}

/** @param {number} milliseconds */
export const duration = (milliseconds) => `${milliseconds.toFixed(milliseconds < 10 ? 2 : 0)} ms`;
