/**
 * A panel that shows one of several pages. Only the open page asks the server anything, and only after a change.
 * What a page shows is tagged with its world, its epoch and its subject, and is blank while that tag is not the present's.
 */

import { isAimedAt, unaimed } from "../../aim.js";
import { byId } from "../../dom.js";

/**
 * @typedef {(type: string, details?: object) => Promise<any>} Ask a query, which is refused if its answer comes too late
 *
 * @typedef {object} Topic
 * @property {(ask: Ask) => unknown} [refresh] missing for a page that shows nothing of the world
 * @property {() => string} [subject] whatever else it is about
 * @property {() => void} [enter]
 * @property {() => void} [leave]
 */

const PAUSE = 700;

export class Pages {
  current = "";
  #shown = "";
  #due = 0;
  #asking = false;

  /**
   * @param {string} id of the panel; its buttons are in `#ID-tabs`, and each page is the element with its name
   * @param {Record<string, Topic>} topics
   * @param {import("./study.js").Page} page
   */
  constructor(id, topics, { model, link }) {
    this.id = id;
    this.topics = topics;
    this.model = model;
    this.link = link;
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
    this.renew();
  }

  /** Asks again without waiting for the world to change. */
  renew() {
    this.#due = 0;
    this.#shown = "";
    this.tend();
  }

  #tag() {
    return `${this.current} ${this.model.about?.epoch} ${this.topics[this.current]?.subject?.() ?? ""}`;
  }

  async tend() {
    const topic = this.topics[this.current];
    if (!topic?.refresh) return;
    const section = byId(this.current);
    const tag = this.#tag();
    const stale = section.dataset.tag !== tag;
    section.classList.toggle("stale", stale);
    const { about, counts, events, names } = this.model;
    const state = JSON.stringify([tag, about?.rules, counts, events.at(-1), names]);
    if (this.#asking || state === this.#shown || (!stale && (performance.now() < this.#due || isAimedAt(section))))
      return;
    this.#asking = true;
    try {
      await topic.refresh(async (type, details) => {
        const answer = await this.link.command(type, details);
        if (!stale) await unaimed(section);
        if (this.#tag() !== tag) throw new Error("That is no longer what is on show.");
        return answer;
      });
      this.#shown = state;
      section.dataset.tag = tag;
      section.classList.toggle("stale", this.#tag() !== tag);
    } catch (error) {
      // The answer came too late, or the line is down. It asks again.
      if (!(error instanceof Error) || error.constructor !== Error) throw error;
    } finally {
      this.#asking = false;
      this.#due = performance.now() + PAUSE;
    }
  }
}
