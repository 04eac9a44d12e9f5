/** A panel that shows one of several pages. Only the open page asks the server anything, and only after a change. */

import { byId } from "../../dom.js";

/**
 * @typedef {object} Topic
 * @property {() => unknown} refresh
 * @property {() => void} [enter]
 * @property {() => void} [leave]
 */

const PAUSE = 700;

export class Pages {
  current = "";
  /** Whatever else the open page depends on. */
  subject = "";
  #shown = "";
  #due = 0;

  /**
   * @param {string} id of the panel; its buttons are in `#ID-tabs`, and each page is the element with its name
   * @param {Record<string, Topic>} topics
   * @param {import("../model.js").Model} model
   */
  constructor(id, topics, model) {
    this.id = id;
    this.topics = topics;
    this.model = model;
  }

  /** @param {string} name or "" to close the panel */
  open(name) {
    if (name === this.current) return;
    this.topics[this.current]?.leave?.();
    this.current = name;
    byId(this.id).hidden = !name;
    for (const button of byId(`${this.id}-tabs`).querySelectorAll("button")) {
      const page = button.dataset.page ?? "";
      button.ariaPressed = String(page === name);
      byId(page).hidden = page !== name;
    }
    this.topics[name]?.enter?.();
    this.#due = 0;
    this.#shown = "";
    this.tend();
  }

  async tend() {
    const { about, counts, events } = this.model;
    const state = JSON.stringify([this.subject, about?.epoch, about?.rules, counts, events.at(-1)]);
    if (!this.current || state === this.#shown || performance.now() < this.#due) return;
    this.#due = Infinity;
    this.#shown = state;
    try {
      await this.topics[this.current].refresh();
    } catch (error) {
      // The creature has just died, or the line is down; the next change asks again.
      if (!(error instanceof Error) || error.constructor !== Error) throw error;
    } finally {
      this.#due = performance.now() + PAUSE;
    }
  }
}
