/** Adding, cutting and tuning the wires of a design. */

import { byId, find, make, setText } from "../../dom.js";
import { causeOf, deedOf, inWords, mirrorOf, sideOf } from "../wiring.js";

/** @typedef {import("../wiring.js").Wire} Wire */

const EYES = 24;
const CHANNELS = 4;
const STRONGEST = 3;

export class Surgery {
  /** Null while the design borrows a brain. @type {Wire[] | null} */
  wires = null;
  /** @type {(Wire[] | null)[]} */
  #past = [];
  /** What each choice of a cause stands for. @type {string[][]} */
  #causes = [];
  /** @type {Wire[][]} */
  #deeds = [];
  #cause = find("wire-cause", HTMLSelectElement);
  #deed = find("wire-deed", HTMLSelectElement);

  /** @param {import("../model.js").Model} model @param {() => void} onChange */
  constructor(model, onChange) {
    this.model = model;
    this.onChange = onChange;
    this.#cause.onchange = () => this.#offerDeeds();
    byId("add-wire").onclick = () => {
      const added = this.#deeds[this.#deed.selectedIndex];
      const replaced = (/** @type {Wire} */ old) =>
        added.some(({ source, target }) => old.target === target && [source, mirrorOf(source)].includes(old.source));
      this.take([...added, ...(this.wires ?? []).filter((old) => !replaced(old))]);
    };
    byId("undo-wire").onclick = () => this.#past.length && this.#show(this.#past.pop() ?? null);
  }

  /** @param {Wire[] | null} wires */
  take(wires) {
    this.#past.push(this.wires);
    this.#show(wires);
  }

  /** For a new world, which may lack a sense or muscle that the last one had. @param {import("../model.js").About} about */
  begin({ senses, muscles, rules }) {
    const wired = rules["wires.first"] > 0;
    byId("surgery").hidden = !wired;
    const neurons = this.#neurons();
    const eyes = senses.slice(0, CHANNELS).flatMap((_, channel) => {
      const sectors = [0, 1, 2].map((sector) => senses[CHANNELS * sector + channel]);
      return [sectors, ...sectors.map((name) => [name])];
    });
    const others = [...senses.slice(EYES).filter((name) => sideOf(name) <= 0), ...neurons, ...muscles];
    this.#causes = [...eyes, ...others.map((name) => [name])];
    const labels = this.#causes.map(([source, second]) =>
      second ? `${source.split(", ")[0]}, anywhere` : causeOf({ source, mirrored: true }, senses),
    );
    this.#cause.replaceChildren(...labels.map((label) => new Option(label)));
    this.#offerDeeds();
    const known = [...senses, ...neurons, ...muscles];
    const kept = this.wires?.filter(({ source, target }) => known.includes(source) && known.includes(target));
    this.#past = [];
    this.#show(wired ? (kept ?? null) : null);
  }

  #neurons() {
    return Array.from({ length: this.model.about?.rules["brain.hidden"] ?? 0 }, (_, number) => `neuron ${number}`);
  }

  #offerDeeds() {
    const sources = this.#causes[this.#cause.selectedIndex];
    const { selectedIndex } = this.#deed;
    this.#deeds = [...(this.model.about?.muscles ?? []), ...this.#neurons()].flatMap((target) =>
      [1, -1].map((way) =>
        sources.map((source) => {
          const side = sideOf(source);
          return { source, target, weight: way * ((target === "turn" && side) || 1), mirrored: side !== 0 };
        }),
      ),
    );
    this.#deed.replaceChildren(...this.#deeds.map(([wire]) => new Option(deedOf(wire))));
    this.#deed.selectedIndex = Math.min(Math.max(selectedIndex, 0), this.#deeds.length - 1);
  }

  /** @param {Wire[] | null} wires */
  #show(wires) {
    this.wires = wires;
    byId("own-brain").hidden = !wires;
    byId("borrowing").hidden = Boolean(wires);
    find("undo-wire", HTMLButtonElement).disabled = !this.#past.length;
    byId("design-wires").replaceChildren(...(wires ?? []).map((wire, place) => this.#row(wire, place)));
    this.onChange();
  }

  /** @param {Wire} wire @param {number} place */
  #row(wire, place) {
    const words = inWords(wire, this.model.about?.senses ?? []);
    const weight = make("span", {}, Math.abs(wire.weight).toFixed(2));
    const input = make("input", { type: "range", id: `design-wire-${place}`, step: "0.01" });
    Object.assign(input, { min: 0.01, max: Math.max(STRONGEST, Math.abs(wire.weight)), value: Math.abs(wire.weight) });
    let held = false;
    input.oninput = () => {
      if (!held) this.#past.push(this.wires);
      held = true;
      const tuned = { ...wire, weight: Math.sign(wire.weight) * input.valueAsNumber };
      this.wires = (this.wires ?? []).map((each, other) => (other === place ? tuned : each));
      find("undo-wire", HTMLButtonElement).disabled = false;
      setText(weight, input.valueAsNumber.toFixed(2));
      this.onChange();
    };
    input.onchange = () => (held = false);
    const cut = () => this.take((this.wires ?? []).filter((_, other) => other !== place));
    return make(
      "li",
      { className: "row" },
      make("div", { className: "slider" }, make("label", { htmlFor: input.id }, words), weight, input),
      make("button", { className: "plain", ariaLabel: `Cut ${words}`, onclick: cut }, "✕"),
    );
  }
}
