/** What the selected brain is doing: what its eyes see, which senses move it, and how it would turn for a thing. */

import { byId, make, Surface, setText } from "../../dom.js";
import { TAU } from "../../numbers.js";
import { EXCITING, INHIBITING, muscles } from "../net.js";

const SECTORS = 6;
const CHANNELS = 4;
const DRIVERS = 3;
const STIMULI = ["plant", "prey", "predator"];
/** What raising and lowering each muscle's output means. */
const PUSHES = [
  ["right", "left"],
  ["faster", "slower"],
  ["open", "shut"],
];

/** @param {number} value @param {number} strength from 0 to 1 */
const signed = (value, strength) =>
  `${value < 0 ? INHIBITING : EXCITING}${Math.round(255 * strength)
    .toString(16)
    .padStart(2, "0")}`;

/**
 * Each muscle's raw output in parts that add up to it: one for each sense, one for memory and one for the bias.
 * A neuron's activity is shared among its inputs as they make up its sum, which is what integrated gradients give.
 * @param {import("../selection.js").Thought} thought
 * @param {Float32Array} weights
 * @param {string[]} names of the senses
 * @returns {{name: string, push: number}[][]}
 */
export function attribute({ senses, memory, hidden, outputs }, weights, names) {
  const size = memory.length;
  const inputs = [...senses, ...memory, 1];
  const sources = [
    ...names.map((name) => (name === "constant" ? "bias" : name)),
    ...Array(size).fill("memory"),
    "bias",
  ];
  const slopes = Array.from(hidden, (activity, to) => {
    const sum = inputs.reduce((total, value, from) => total + value * weights[from * size + to], 0);
    return Math.abs(sum) < 1e-4 ? 1 : activity / sum;
  });
  return Array.from(outputs, (_, muscle) => {
    const toMuscle = (/** @type {number} */ neuron) => weights[inputs.length * size + neuron * outputs.length + muscle];
    const parts = new Map([["bias", toMuscle(size)]]);
    inputs.forEach((value, from) => {
      const gain = slopes.reduce((total, slope, to) => total + weights[from * size + to] * slope * toMuscle(to), 0);
      parts.set(sources[from], (parts.get(sources[from]) ?? 0) + value * gain);
    });
    return Array.from(parts, ([name, push]) => ({ name, push }));
  });
}

/**
 * The strongest that push the way it goes, the strongest against, and all the rest as one.
 * @param {{name: string, push: number}[]} parts
 * @param {number} output
 */
function ranked(parts, output) {
  const way = output < 0 ? -1 : 1;
  const order = parts.filter(({ push }) => Math.abs(push) >= 0.005).sort((a, b) => way * (b.push - a.push));
  const named = [
    ...order.filter(({ push }) => way * push > 0).slice(0, DRIVERS),
    ...order.filter(({ push }) => way * push < 0).slice(-1),
  ];
  const rest = parts.filter((part) => !named.includes(part)).reduce((sum, { push }) => sum + push, 0);
  return [...named, { name: "everything else", push: rest }];
}

export class Explanation {
  /** @type {Record<string, any> | null} */
  reflexes = null;
  #heads = Array.from({ length: SECTORS }, () => make("th", { scope: "col" }));
  #rows = Array.from({ length: CHANNELS }, () =>
    make("tr", {}, make("th", { scope: "row" }), ...this.#heads.map(() => make("td"))),
  );
  /** @type {HTMLElement[][]} */
  #muscles = [];

  /** @param {import("./study.js").Page} page */
  constructor(page) {
    this.page = page;
    byId("eyes").append(make("tr", {}, make("td"), ...this.#heads), ...this.#rows);
    this.maps = STIMULI.map((stimulus) => {
      const canvas = make("canvas", { role: "img", ariaLabel: `How it would turn for a ${stimulus} at each place` });
      byId("reflexes").append(make("figure", {}, canvas, make("figcaption", {}, stimulus)));
      return new Surface(canvas, () => this.#drawMaps());
    });
  }

  subject() {
    const { id, facts } = this.page.selection;
    return `${id} ${Boolean(facts)} ${Boolean(facts?.death)}`;
  }

  /** @param {import("./pages.js").Ask} ask */
  async refresh(ask) {
    const { facts } = this.page.selection;
    const alive = facts && !facts.death;
    const seated = Boolean(facts?.seated);
    this.reflexes = alive && !seated ? { ...(await ask("reflexes", { id: facts.id })), fov: facts.fov } : null;
    byId("why-alive").hidden = !alive;
    byId("why-brain").hidden = seated;
    byId("other-senses").hidden = !seated;
    byId("why-gone").hidden = Boolean(alive);
    this.showThought();
    this.#drawMaps();
  }

  showThought() {
    const { thought, weights } = this.page.selection;
    const names = this.page.model.about?.senses;
    if (!thought || !names || !weights.length) return;
    for (let index = 0; index < SECTORS * CHANNELS; index++) {
      const [sector, row] = [Math.floor(index / CHANNELS), this.#rows[index % CHANNELS]];
      const [[channel, side], value] = [names[index].split(", "), thought.senses[index]];
      setText(this.#heads[sector], side);
      setText(row.cells[0], channel);
      setText(row.cells[sector + 1], value ? value.toFixed(Math.abs(value) < 10 ? 2 : 1) : "·");
      row.cells[sector + 1].style.background = signed(value, 0.4 * Math.tanh(Math.abs(value)));
    }
    if (this.page.selection.facts?.seated) {
      const readings = names.map((name, index) => `${name}: ${thought.senses[index].toFixed(2)}`);
      return setText(byId("other-senses"), readings.slice(SECTORS * CHANNELS).join(" · "));
    }
    const doings = muscles(thought.outputs, this.page.model.about?.muscles ?? []);
    if (doings.length !== this.#muscles.length) {
      const line = () => make("dd", {}, make("span"), make("span"));
      this.#muscles = doings.map(() => [make("dt"), ...Array.from({ length: DRIVERS + 2 }, line)]);
      byId("drivers").replaceChildren(...this.#muscles.flat());
    }
    attribute(thought, weights, names).forEach((parts, muscle) => {
      const [title, ...lines] = this.#muscles[muscle];
      const output = thought.outputs[muscle];
      const told = (/** @type {number} */ push) =>
        `${(PUSHES[muscle] ?? ["more", "less"])[push < 0 ? 1 : 0]} ${Math.abs(push).toFixed(2)}`;
      setText(title, `${doings[muscle][0]}: ${doings[muscle][2]}, from ${told(output)} in all`);
      const shown = ranked(parts, output);
      lines.forEach((line, rank) => {
        const { name, push } = shown[rank] ?? { name: "", push: 0 };
        setText(line.children[0], name);
        setText(line.children[1], name && told(push));
        line.style.background = `linear-gradient(90deg, ${signed(push, 0.16)} ${100 * Math.tanh(Math.abs(push) / 4)}%, #0000 0)`;
      });
    });
  }

  #drawMaps() {
    const { reflexes } = this;
    if (!reflexes) return;
    this.maps.forEach((surface, index) => {
      const context = surface.begin();
      const radius = Math.min(surface.width / 2 / Math.sin(reflexes.fov / 2), surface.height - 18);
      if (radius <= 0) return; // it is out of view, and has no size
      context.translate(surface.width / 2, radius + 2);
      context.rotate(-TAU / 4);
      /** @type {number[][]} */
      const turns = reflexes[STIMULI[index]];
      turns.forEach((rings, sector) => {
        const [from, to] = [sector, sector + 1].map((edge) => reflexes.fov * (edge / SECTORS - 0.5));
        rings.forEach((turn, ring) => {
          context.beginPath();
          context.arc(0, 0, (radius * (ring + 1)) / rings.length, from, to);
          context.arc(0, 0, (radius * ring) / rings.length, to, from, true);
          context.fillStyle = signed(turn, 0.06 + 0.94 * Math.abs(turn));
          context.fill();
        });
      });
      // The creature itself is coloured by how it turns when it sees nothing.
      context.beginPath();
      context.arc(-7, 0, 5, 0, TAU);
      context.fillStyle = signed(reflexes.nothing, Math.abs(reflexes.nothing));
      context.fill();
      context.strokeStyle = "#e2f1ee";
      context.stroke();
    });
  }
}
