/** A Muller plot: each species' share of the world over time, drawn inside the band of the one that it came from. */

import { make, QUIET, Surface, showText } from "../../dom.js";
import { clamp, percent, roundUp, short, whole } from "../../numbers.js";

/** @typedef {{id: number, name: string, hue: number, top: number[], bottom: number[], own: number[]}} Band */

const AXIS = 15;

/**
 * Parents come before their daughters, which are painted over them.
 * @param {import("./spotlight.js").Taxonomy} taxonomy
 * @returns {Band[]}
 */
function bandsOf({ species, surveys }) {
  const all = [{ id: 0, parent: -1, name: "Founder stock", hue: NaN }, ...species];
  const place = new Map(all.map(({ id }, index) => [id, index]));
  const parents = all.map(({ parent }) => place.get(parent) ?? -1);
  const daughters = all.map((_, index) => parents.filter((parent) => parent === index).length);
  /** @type {Band[]} */
  const bands = all.map(({ id, name, hue }) => ({ id, name, hue, top: [], bottom: [], own: [] }));
  for (const { counts } of surveys) {
    const everyone = counts.reduce((sum, [, count]) => sum + count, 0) || 1;
    const own = all.map(() => 0);
    for (const [id, count] of counts) own[place.get(id) ?? 0] += count / everyone;
    const clade = [...own];
    for (let index = all.length - 1; index > 0; index--) clade[parents[index]] += clade[index];
    // A species' own members fill the gaps around its daughters, so that each opens out of it.
    const gaps = own.map((share, index) => share / (daughters[index] + 1));
    const next = [...gaps];
    bands.forEach((band, index) => {
      const top = index ? next[parents[index]] : 0;
      if (index) next[parents[index]] += clade[index] + gaps[parents[index]];
      next[index] += top;
      band.top.push(top);
      band.bottom.push(top + clade[index]);
      band.own.push(own[index]);
    });
  }
  return bands;
}

export class Muller {
  /** @type {Band[]} */
  bands = [];
  /** @type {number[]} */
  #ticks = [];
  /** @type {number[]} */
  #highlight = [];

  /** @param {HTMLElement} figure @param {(species: number) => void} onChoose */
  constructor(figure, onChoose) {
    const canvas = make("canvas", {
      role: "img",
      ariaLabel: "Species over time. The tree below lists the same species.",
    });
    const tip = make("p", { className: "tip", hidden: true });
    figure.append(canvas, tip);
    this.surface = new Surface(canvas, () => this.#draw());
    canvas.addEventListener("click", (event) => onChoose(this.#under(event).band?.id ?? 0));
    canvas.addEventListener("pointerleave", () => showText(tip, ""));
    canvas.addEventListener("pointermove", (event) => {
      const { band, row } = this.#under(event);
      showText(tip, band ? `${band.name}: ${percent(band.own[row])} at tick ${whole(this.#ticks[row])}` : "");
    });
  }

  /** @param {import("./spotlight.js").Taxonomy} taxonomy @param {number[]} highlight */
  show(taxonomy, highlight) {
    this.bands = bandsOf(taxonomy);
    this.#ticks = taxonomy.surveys.map(({ tick }) => tick);
    this.#highlight = highlight;
    this.#draw();
  }

  /** @param {number} tick */
  #across(tick) {
    const [first, last] = [this.#ticks[0], this.#ticks[this.#ticks.length - 1]];
    return (this.surface.width * (tick - first)) / (last - first || 1);
  }

  /** @param {MouseEvent} event */
  #under({ offsetX, offsetY }) {
    const gaps = this.#ticks.map((tick) => Math.abs(this.#across(tick) - offsetX));
    const row = gaps.indexOf(Math.min(...gaps));
    const share = offsetY / (this.surface.height - AXIS);
    return { row, band: this.bands.findLast(({ top, bottom }) => top[row] <= share && share < bottom[row]) };
  }

  #draw() {
    const context = this.surface.begin();
    const { width, height } = this.surface;
    const xs = this.#ticks.map((tick) => this.#across(tick));
    for (const { id, hue, top, bottom } of this.bands) {
      const first = Math.max(top.findIndex((value, row) => value < bottom[row]) - 1, 0);
      const last = Math.min(top.findLastIndex((value, row) => value < bottom[row]) + 1, xs.length - 1);
      context.beginPath();
      for (let row = first; row <= last; row++) context.lineTo(xs[row], top[row] * (height - AXIS));
      for (let row = last; row >= first; row--) context.lineTo(xs[row], bottom[row] * (height - AXIS));
      const faded = this.#highlight.length > 0 && !this.#highlight.includes(id);
      context.fillStyle = id ? `hsl(${hue} ${faded ? "22% 20%" : "58% 52%"})` : "#22343a";
      context.fill();
    }
    const last = this.#ticks.at(-1) ?? 0;
    const step = roundUp(Math.max(last - this.#ticks[0], 6) / 6);
    context.fillStyle = QUIET;
    context.textAlign = "center";
    for (let tick = Math.ceil(this.#ticks[0] / step) * step; tick <= last; tick += step) {
      context.fillText(tick ? short(tick) : "tick 0", clamp(this.#across(tick), 14, width - 14), height - 2);
    }
  }
}
