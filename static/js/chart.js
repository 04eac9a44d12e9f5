/** Lines over time, with axes, marks, and the values under the pointer. */

import { make, QUIET, Surface, setText, showText } from "./dom.js";
import { clamp, roundUp, short, whole } from "./numbers.js";

/**
 * @typedef {object} Series
 * @property {string} key its column
 * @property {string} label
 * @property {string} colour
 * @property {(value: number) => string} format
 * @property {boolean} [right] whether it is read against the right-hand axis
 *
 * @typedef {Record<string, number[]>} Columns one of which is `tick`
 * @typedef {{tick: number, text: string, colour: string}} Mark
 */

const TOP = 9;
const BOTTOM = 15;
const SIDE = 28;
const GRID = "rgb(150 215 210 / 12%)";
const AXIS_TOPS = [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8];

export class Chart {
  /** @type {Columns} */
  columns = { tick: [] };
  /** @type {Mark[]} */
  marks = [];
  /** Other futures, each drawn faintly from a tick on. @type {{from: number, columns: Columns}[]} */
  ghosts = [];
  /** @type {number | null} */
  #pointer = null;
  #tip = make("p", { className: "tip", hidden: true });

  /**
   * @param {HTMLElement} figure
   * @param {string} title
   * @param {Series[]} series
   */
  constructor(figure, title, series) {
    this.series = series;
    this.values = series.map(() => make("b"));
    const canvas = make("canvas", { role: "img", ariaLabel: title });
    const entries = series.map(({ label, colour }, index) => {
      const dot = make("i");
      dot.style.background = colour;
      return make("span", {}, dot, `${label} `, this.values[index]);
    });
    figure.append(make("figcaption", {}, ...entries), canvas, this.#tip);
    this.surface = new Surface(canvas, () => this.draw());
    canvas.addEventListener("pointermove", (event) => this.#point(event.offsetX));
    canvas.addEventListener("pointerleave", () => this.#point(null));
  }

  draw() {
    const ticks = this.columns.tick;
    if (!this.surface.width) return;
    const context = this.surface.begin();
    if (!ticks.length) return;
    const last = Math.max(
      ticks[ticks.length - 1],
      this.marks.at(-1)?.tick ?? 0,
      100,
      ...this.ghosts.map(({ columns }) => columns.tick.at(-1) ?? 0),
    );
    /** @param {number} tick */
    const across = (tick) => SIDE + (tick / last) * (this.surface.width - 2 * SIDE);
    const tops = [this.#top(false), this.#top(true)];
    this.#drawAxes(context, across, last, tops);
    this.#drawMarks(context, across);

    for (const { from, columns } of [...this.ghosts, { from: 0, columns: this.columns }]) {
      const ghostly = columns !== this.columns;
      context.globalAlpha = ghostly ? 0.4 : 1;
      context.setLineDash(ghostly ? [3, 2] : []);
      for (const { key, colour, right } of this.series) {
        context.beginPath();
        for (let row = 0; row < columns.tick.length; row++) {
          if (columns.tick[row] >= from)
            context.lineTo(across(columns.tick[row]), this.#up(columns[key][row] / tops[right ? 1 : 0]));
        }
        context.strokeStyle = colour;
        context.stroke();
      }
    }
    this.#showValues(context, across);
  }

  /** @param {number | null} x */
  #point(x) {
    this.#pointer = x;
    this.draw();
  }

  /** @param {number} share */
  #up(share) {
    return TOP + (1 - share) * (this.surface.height - TOP - BOTTOM);
  }

  /** @param {boolean} right @returns {number} the top of that axis, or 0 if nothing uses it */
  #top(right) {
    const used = this.series.filter((series) => Boolean(series.right) === right);
    return (
      used.length &&
      roundUp(
        Math.max(
          0.1,
          ...used.map(({ key }) => Math.max(...[this, ...this.ghosts].map(({ columns }) => Math.max(...columns[key])))),
        ),
        AXIS_TOPS,
      )
    );
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {(tick: number) => number} across
   * @param {number} last
   * @param {number[]} tops
   */
  #drawAxes(context, across, last, [left, right]) {
    const { width, height } = this.surface;
    context.textBaseline = "middle";
    for (const share of [0, 0.5, 1]) {
      const y = Math.round(this.#up(share));
      context.fillStyle = GRID;
      context.fillRect(SIDE, y, width - 2 * SIDE, 1);
      context.fillStyle = QUIET;
      context.textAlign = "right";
      context.fillText(short(left * share), SIDE - 4, y);
      context.fillStyle = this.series.find((series) => series.right)?.colour ?? QUIET;
      context.textAlign = "left";
      if (right) context.fillText(short(right * share), width - SIDE + 4, y);
    }
    context.fillStyle = QUIET;
    context.textAlign = "center";
    for (let tick = 0, step = roundUp(last / 4.5); tick <= last; tick += step) {
      context.fillText(tick ? short(tick) : "tick 0", across(tick), height - 5);
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {(tick: number) => number} across */
  #drawMarks(context, across) {
    for (const { tick, colour } of this.marks) {
      context.fillStyle = colour;
      context.globalAlpha = 0.35;
      context.fillRect(across(tick) - 0.5, TOP - 3, 1, this.#up(0) - TOP + 3);
      context.globalAlpha = 1;
      context.fillRect(across(tick) - 2, TOP - 7, 4, 4);
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {(tick: number) => number} across */
  #showValues(context, across) {
    const ticks = this.columns.tick;
    let row = ticks.length - 1;
    let tip = "";
    const pointer = this.#pointer;
    if (pointer !== null) {
      const x = clamp(pointer, SIDE, across(ticks[row]));
      while (row > 0 && across((ticks[row] + ticks[row - 1]) / 2) > x) row--;
      context.fillStyle = "#fff8";
      context.fillRect(across(ticks[row]) - 0.5, TOP, 1, this.#up(0) - TOP);
      const near = this.marks.filter((mark) => Math.abs(across(mark.tick) - pointer) < 5).slice(-3);
      tip = [`Tick ${whole(ticks[row])}.`, ...near.map((mark) => mark.text)].join(" ");
    }
    showText(this.#tip, tip);
    for (const [index, { key, format }] of this.series.entries()) {
      setText(this.values[index], format(this.columns[key][row]));
    }
  }
}
