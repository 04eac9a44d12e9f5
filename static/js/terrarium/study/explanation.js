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
 * For each muscle, how much each sense adds to its raw output: the net is run again with that one sense at zero.
 * @param {import("../selection.js").Thought} thought
 * @param {Float32Array} weights
 */
export function influences({ senses, memory }, weights) {
  const size = memory.length;
  const inputs = [...senses, ...memory, 1];
  const sums = Array.from(memory, (_, to) =>
    inputs.reduce((sum, value, from) => sum + value * weights[from * size + to], 0),
  );
  return PUSHES.map((pair, muscle) =>
    Array.from(senses, (value, sense) => {
      const push = sums.reduce((total, sum, to) => {
        const lost = Math.tanh(sum) - Math.tanh(sum - value * weights[sense * size + to]);
        return total + lost * weights[inputs.length * size + to * PUSHES.length + muscle];
      }, 0);
      return { sense, push, way: pair[push < 0 ? 1 : 0] };
    }).sort((a, b) => Math.abs(b.push) - Math.abs(a.push)),
  );
}

export class Explanation {
  /** @type {Record<string, any> | null} */
  reflexes = null;
  #heads = Array.from({ length: SECTORS }, () => make("th", { scope: "col" }));
  #rows = Array.from({ length: CHANNELS }, () =>
    make("tr", {}, make("th", { scope: "row" }), ...this.#heads.map(() => make("td"))),
  );
  #muscles = PUSHES.map(() => [
    make("dt"),
    ...Array.from({ length: DRIVERS }, () => make("dd", {}, make("span"), make("span"))),
  ]);

  /** @param {import("./study.js").Page} page */
  constructor(page) {
    this.page = page;
    byId("eyes").append(make("tr", {}, make("td"), ...this.#heads), ...this.#rows);
    byId("drivers").append(...this.#muscles.flat());
    this.maps = STIMULI.map((stimulus) => {
      const canvas = make("canvas", { role: "img", ariaLabel: `How it would turn for a ${stimulus} at each place` });
      byId("reflexes").append(make("figure", {}, canvas, make("figcaption", {}, stimulus)));
      return new Surface(canvas, () => this.#drawMaps());
    });
  }

  async refresh() {
    const { facts } = this.page.selection;
    if (!facts || facts.death) return;
    this.reflexes = { ...(await this.page.link.command("reflexes", { id: facts.id })), fov: facts.fov };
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
    const doings = muscles(thought.outputs);
    influences(thought, weights).forEach((ranked, muscle) => {
      const [title, ...lines] = this.#muscles[muscle];
      setText(title, `${doings[muscle][0]}: ${doings[muscle][2]}`);
      lines.forEach((line, rank) => {
        const { sense, push, way } = ranked[rank];
        setText(line.children[0], names[sense]);
        setText(line.children[1], `${way} ${Math.abs(push).toFixed(2)}`);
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
