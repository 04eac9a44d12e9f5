/** A measure over time for each group: a line for its mean, in a band from its lowest world to its highest. */

import { make, QUIET, Surface } from "../dom.js";
import { clamp, roundUp, short, whole } from "../numbers.js";

/**
 * @typedef {{name: string, tick: number[], worlds: number[], mean: number[], low: number[], high: number[], edits?: number}} Pooled
 * @typedef {{label: string, groups: Pooled[]}} Results
 */

export const COLOURS = ["#5db4ff", "#ffc766", "#6fe8bd", "#ff8672", "#c9a2ff", "#e2f1ee"];
const DASHES = [[], [7, 3], [2, 3], [10, 3, 2, 3], [4, 4], [1, 5]]; // for those who cannot tell the colours apart
const LEFT = 42;
const RIGHT = 24;
const TOP = 10;
const BOTTOM = 20;

export class PooledChart {
  /** @type {Results} */
  #results = { label: "", groups: [] };
  #until = 0;
  /** @type {number | null} */
  #pointer = null;
  #caption = make("figcaption");

  constructor() {
    const canvas = make("canvas", { role: "img", ariaLabel: "Results by group" });
    this.figure = make("figure", { className: "pooled" }, this.#caption, canvas);
    this.surface = new Surface(canvas, () => this.#draw());
    canvas.onpointermove = canvas.onpointerleave = ({ type, offsetX }) => {
      this.#pointer = type === "pointermove" ? offsetX : null;
      this.#draw();
    };
  }

  /** @param {Results} results @param {number} [until] the tick at which the run will end */
  show(results, until = 0) {
    this.#results = results;
    this.#until = until;
    this.#draw();
  }

  #draw() {
    const { width, height } = this.surface;
    if (!width) return;
    const { groups } = this.#results;
    const starts = groups.flatMap(({ tick }) => tick.slice(0, 1));
    const first = this.#until || !starts.length ? 0 : Math.min(...starts);
    const last = Math.max(this.#until, first + 100, ...groups.map(({ tick }) => tick.at(-1) ?? 0));
    const step = roundUp(Math.max(1e-3, ...groups.flatMap(({ high }) => high)) / 5);
    const top = step * Math.max(1, ...groups.flatMap(({ high }) => high.map((value) => Math.ceil(value / step))));
    /** @param {number} tick */
    const across = (tick) => LEFT + ((tick - first) / (last - first)) * (width - LEFT - RIGHT);
    /** @param {number} value */
    const up = (value) => TOP + (1 - value / top) * (height - TOP - BOTTOM);

    const context = this.surface.begin();
    Object.assign(context, { font: "12px Inter, system-ui, sans-serif", textBaseline: "middle", textAlign: "right" });
    for (let value = 0; value <= top * 1.001; value += step) {
      context.fillStyle = "rgb(150 215 210 / 12%)";
      context.fillRect(LEFT, Math.round(up(value)), width - LEFT - RIGHT, 1);
      context.fillStyle = QUIET;
      context.fillText(short(value), LEFT - 6, up(value));
    }
    context.textAlign = "center";
    const stride = roundUp((last - first) / 5);
    for (let tick = Math.ceil(first / stride) * stride; tick <= last; tick += stride) {
      const label = first ? whole(tick) : short(tick); // 40,100 and 40,200 are both 40k
      context.fillText(tick < first + stride ? `tick ${label}` : label, across(tick), height - 8);
    }

    for (const [index, { tick, mean, low, high }] of groups.entries()) {
      context.fillStyle = `${COLOURS[index]}30`;
      context.beginPath();
      for (const [row, at] of tick.entries()) context.lineTo(across(at), up(high[row]));
      for (const [row, at] of [...tick.entries()].reverse()) context.lineTo(across(at), up(low[row]));
      context.fill();
      Object.assign(context, { strokeStyle: COLOURS[index], lineWidth: 2 }).setLineDash(DASHES[index]);
      context.beginPath();
      for (const [row, at] of tick.entries()) context.lineTo(across(at), up(mean[row]));
      context.stroke();
    }
    const share = this.#pointer === null ? 1 : clamp((this.#pointer - LEFT) / (width - LEFT - RIGHT), 0, 1);
    const pointed = first + share * (last - first);
    context.fillStyle = "#fff8";
    if (this.#pointer !== null) context.fillRect(across(pointed), TOP, 1, height - TOP - BOTTOM);
    this.#read(pointed);
  }

  /** @param {number} pointed a tick */
  #read(pointed) {
    const lines = this.#results.groups.map(({ name, tick, worlds, mean, low, high, edits }, index) => {
      const row = tick.findLastIndex((at) => at <= pointed);
      const dot = make("i");
      dot.style.background = COLOURS[index];
      if (row < 0) return make("span", {}, dot, `${name}: nothing yet`);
      const spread = worlds[row] > 1 ? ` (${short(low[row])} to ${short(high[row])} in ${worlds[row]} worlds)` : "";
      return make(
        "span",
        {},
        dot,
        `${name}: `,
        make("b", {}, short(mean[row])),
        `${spread} at tick ${whole(tick[row])}${edits ? ", changed by hand" : ""}`,
      );
    });
    this.#caption.replaceChildren(make("b", {}, this.#results.label), ...lines);
  }
}
