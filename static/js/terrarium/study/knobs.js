/** Every rule as a field, made from the server's own table of them. */

import { LOCKED, locked } from "../../class/locks.js";
import { byId, find, make } from "../../dom.js";
import { whole } from "../../numbers.js";
import { complain } from "../../toasts.js";

/**
 * @typedef {object} Knob
 * @property {string} name
 * @property {string} law
 * @property {string} meaning
 * @property {string} unit
 * @property {number} low
 * @property {number} high
 * @property {number} usual
 * @property {boolean} whole
 * @property {boolean} fixed
 */

export class Knobs {
  /** @type {{knob: Knob, row: HTMLElement, input: HTMLInputElement, reset: HTMLButtonElement}[]} */
  #fields = [];
  #world = "";
  #filter = find("knob-filter", HTMLInputElement);

  /** @param {import("./study.js").Page} page */
  constructor({ model, link }) {
    this.model = model;
    this.link = link;
    this.#filter.addEventListener("input", () => this.#show());
    byId("reset-rules").addEventListener("click", () => {
      const free = this.#fields.filter(({ knob }) => !locked.has(knob.name));
      this.#set(Object.fromEntries(free.map(({ knob }) => [knob.name, knob.usual])));
    });
  }

  /** @param {import("./pages.js").Ask} ask */
  async refresh(ask) {
    const world = this.model.about?.world ?? "";
    if (world !== this.#world) {
      /** @type {[Knob[], {name: string, meaning: string, holds: boolean}[]]} */
      const [knobs, laws] = await Promise.all([ask("knobs"), ask("laws")]);
      this.#fields = knobs.map((knob) => this.#field(knob));
      const groups = laws.map(({ name, meaning }) => {
        const rows = this.#fields.filter(({ knob }) => knob.law === name).map(({ row }) => row);
        return make("section", {}, make("h3", {}, name), make("p", { className: "quiet" }, meaning), ...rows);
      });
      byId("knobs").replaceChildren(...groups);
      this.#world = world;
    }
    this.#show();
  }

  /** @param {Knob} knob */
  #field(knob) {
    const { name, low, high, usual } = knob;
    const input = make("input", { type: "number", id: `knob-${name}`, min: `${low}`, max: `${high}` });
    input.step = knob.whole ? "1" : "any";
    input.addEventListener("change", async () => {
      if (Number.isNaN(input.valueAsNumber)) complain(`${name} must be a number.`);
      else if (await this.#set({ [name]: input.valueAsNumber })) return;
      input.valueAsNumber = this.model.about?.rules[name] ?? usual;
    });
    const reset = make("button", { className: "plain", title: `Reset to ${usual}`, ariaLabel: `Reset ${name}` }, "↺");
    reset.addEventListener("click", () => this.#set({ [name]: usual }));
    const bounds = `${low} to ${Number.isInteger(high) ? whole(high) : high}${knob.unit && ` ${knob.unit}`}${knob.fixed ? "; fixed once a world is made" : ""}.`;
    const label = make("label", { htmlFor: input.id }, name);
    const row = make(
      "div",
      { className: "knob" },
      label,
      input,
      reset,
      make("p", { className: "quiet" }, `${knob.meaning} ${bounds}`),
    );
    return { knob, row, input, reset };
  }

  #show() {
    const sought = this.#filter.value.trim().toLowerCase();
    for (const { knob, row, input, reset } of this.#fields) {
      const value = this.model.about?.rules[knob.name] ?? knob.usual;
      if (input !== document.activeElement) input.valueAsNumber = value;
      input.disabled = knob.fixed || locked.has(knob.name) || !this.model.run.inControl;
      row.classList.toggle("locked", locked.has(knob.name));
      row.title = locked.has(knob.name) ? LOCKED : "";
      reset.disabled = input.disabled || value === knob.usual;
      row.classList.toggle("altered", value !== knob.usual);
      row.hidden = !`${knob.law} ${knob.name} ${knob.meaning}`.toLowerCase().includes(sought);
    }
    for (const group of byId("knobs").querySelectorAll("section")) {
      group.hidden = Boolean(sought) && !group.querySelector(".knob:not([hidden])");
    }
  }

  /** @param {Record<string, number>} rules @returns {Promise<boolean>} whether the server took them */
  async #set(rules) {
    try {
      await this.link.command("set", { rules });
      return true;
    } catch (error) {
      complain(error);
      return false;
    }
  }
}
