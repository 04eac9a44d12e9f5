/** Lines over time, with axes, labelled marks and the values under the pointer. A drag zooms in on a span. */

import { make, QUIET, Surface, setText, showText } from "./dom.js";
import { clamp, roundUp, short, whole } from "./numbers.js";

/**
 * @typedef {object} Series
 * @property {string} key its column
 * @property {string} label
 * @property {string} colour
 * @property {(value: number) => string} format
 * @property {boolean} [right] whether it is read against the right-hand axis
 * @property {boolean} [signed] whether it can be below 0; NaN then stands for unknown
 * @property {[string, string]} [band] the columns of its least and its greatest
 *
 * @typedef {Record<string, number[]>} Columns one of which is `tick`; a value below 0 is unknown
 * @typedef {{tick: number, text: string, colour: string, label?: string}} Mark
 * @typedef {[number, number]} Span from one tick to another
 */

const TOP = 16;
const BOTTOM = 15;
const SIDE = 30;
const GRID = "rgb(150 215 210 / 12%)";
const AXIS_TOPS = [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8];
/** Pixels. Samples that fall closer than this are drawn as their mean, in a faint band of their range. */
const STEP = 3;

/** @param {number} value @param {boolean | undefined} signed */
const isKnown = (value, signed) => value >= 0 || Boolean(signed && value < 0);

export class Chart {
  /** @type {Columns} */
  columns = { tick: [] };
  /** @type {Mark[]} */
  marks = [];
  /** Other futures, each drawn faintly from a tick on. @type {{from: number, columns: Columns}[]} */
  ghosts = [];
  /** What it is zoomed to; it may end at Infinity. @type {Span | null} */
  zoom = null;
  /** A span to shade. @type {Span | null} */
  picked = null;
  /** What a drag does. @type {(span: Span) => void} */
  onDrag = (span) => {
    this.zoom = span;
  };
  /** @type {number | null} */
  #pointer = null;
  /** @type {number | null} */
  #pressed = null;
  #focus = "";
  /** The ticks at its two ends. */
  #ends = [0, 1];
  #tip = make("p", { className: "tip", hidden: true });
  #unzoom = make("button", { className: "link", hidden: true }, "Show all");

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
    figure.append(make("figcaption", {}, ...entries, this.#unzoom), canvas, this.#tip);
    this.surface = new Surface(canvas, () => this.draw());
    canvas.addEventListener("pointermove", (event) => this.#point(event.offsetX));
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pressed = event.offsetX;
      this.#point(event.offsetX);
    });
    canvas.addEventListener("pointerup", () => {
      const span = this.#dragged();
      this.#pressed = null;
      if (span) this.onDrag(span);
      this.draw();
    });
    canvas.addEventListener("pointerleave", () => {
      this.#pressed = null;
      this.#point(null);
    });
    this.#unzoom.onclick = () => Object.assign(this, { zoom: null }).draw();
  }

  /** Whenever `subject` is new, it shows the time from a tick on, or else all of it. @param {string} subject @param {number | null} tick */
  focusOn(subject, tick) {
    if (subject !== this.#focus) this.zoom = tick === null ? null : [tick, Infinity];
    this.#focus = subject;
    return this;
  }

  draw() {
    const ticks = this.columns.tick;
    if (!this.surface.width) return;
    const context = this.surface.begin();
    if (!ticks?.length) return;
    const ends = [ticks, ...this.ghosts.map(({ columns }) => columns.tick)].map((each) => each.at(-1) ?? 0);
    const last = Math.max(...ends, this.marks.at(-1)?.tick ?? 0, ticks[0] + 100);
    if (this.zoom && this.zoom[0] >= last) this.zoom = null;
    this.#ends = this.zoom ? [this.zoom[0], Math.min(this.zoom[1], last)] : [ticks[0], last];
    this.#unzoom.hidden = !this.zoom;

    const axes = [this.#axis(false), this.#axis(true)];
    this.#drawAxes(context, axes);
    this.#drawMarks(context);
    context.save();
    context.beginPath();
    context.rect(SIDE - 1, 0, this.surface.width - 2 * SIDE + 2, this.surface.height);
    context.clip();
    for (const { from, columns } of [...this.ghosts, { from: 0, columns: this.columns }]) {
      for (const series of this.series) this.#drawSeries(context, series, columns, from, axes[series.right ? 1 : 0]);
    }
    const [from, to] = (this.#dragged() ?? this.picked ?? [0, 0]).map((tick) => this.#across(tick));
    context.fillStyle = "#ffffff20";
    if (this.picked || to > from) context.fillRect(from - 0.5, TOP, to - from + 1, this.#up(0) - TOP);
    context.restore();
    this.#showValues(context);
  }

  /** @param {number | null} x */
  #point(x) {
    this.#pointer = x;
    this.draw();
  }

  /** @returns {Span | null} */
  #dragged() {
    const [a, b] = [this.#pressed, this.#pointer];
    if (a === null || b === null || Math.abs(a - b) < 6) return null;
    const [from, to] = [this.#tickAt(Math.min(a, b)), this.#tickAt(Math.max(a, b))];
    return to > from ? [from, to] : null;
  }

  /** @param {number} tick */
  #across(tick) {
    const [first, last] = this.#ends;
    return SIDE + ((tick - first) / (last - first)) * (this.surface.width - 2 * SIDE);
  }

  /** @param {number} x */
  #tickAt(x) {
    const [first, last] = this.#ends;
    return Math.round(first + clamp((x - SIDE) / (this.surface.width - 2 * SIDE), 0, 1) * (last - first));
  }

  /** @param {number} share */
  #up(share) {
    return TOP + (1 - share) * (this.surface.height - TOP - BOTTOM);
  }

  /** @param {boolean} right @returns {Span} the bottom and top of that axis; the top is 0 if nothing uses it */
  #axis(right) {
    const users = this.series.filter((series) => Boolean(series.right) === right);
    const signed = users.some((series) => series.signed);
    let [least, most] = [0, signed ? 0 : 0.1];
    for (const { columns } of [this, ...this.ghosts]) {
      columns.tick.forEach((tick, row) => {
        if (tick < this.#ends[0] || tick > this.#ends[1]) return;
        for (const { key, band } of users) {
          const value = columns[band?.[1] ?? key]?.[row] || 0;
          most = Math.max(most, value);
          least = signed ? Math.min(least, value) : 0;
        }
      });
    }
    return [least && -roundUp(-least, AXIS_TOPS), users.length && roundUp(most || -least || 1, AXIS_TOPS)];
  }

  /** @param {CanvasRenderingContext2D} context @param {Series} series @param {Columns} columns @param {number} from @param {Span} axis */
  #drawSeries(context, { key, colour, band, signed }, columns, from, [bottom, top]) {
    const up = (/** @type {number} */ value) => this.#up((value - bottom) / (top - bottom));
    const [lows, highs] = band?.map((name) => columns[name]) ?? [columns[key], columns[key]];
    /** @type {{x: number, sum: number, count: number, low: number, high: number}[]} */
    const points = [];
    columns[key]?.forEach((value, row) => {
      const x = this.#across(columns.tick[row]);
      const beside =
        this.#across(columns.tick[row + 1] ?? Infinity) >= SIDE &&
        this.#across(columns.tick[row - 1] ?? 0) <= this.surface.width;
      if (!isKnown(value, signed) || columns.tick[row] < from || !beside) return;
      const point = points.at(-1);
      if (!point || x - point.x >= STEP || row === columns.tick.length - 1) {
        points.push({ x, sum: value, count: 1, low: lows[row], high: highs[row] });
        return;
      }
      point.sum += value;
      point.count++;
      point.low = Math.min(point.low, lows[row]);
      point.high = Math.max(point.high, highs[row]);
    });

    const ghostly = columns !== this.columns;
    Object.assign(context, { fillStyle: colour, strokeStyle: colour, globalAlpha: 0.2, lineWidth: ghostly ? 1 : 1.4 });
    context.beginPath();
    for (const { x, low } of ghostly ? [] : points) context.lineTo(x, up(low));
    for (const { x, high } of ghostly ? [] : points.toReversed()) context.lineTo(x, up(high));
    context.fill();
    context.globalAlpha = ghostly ? 0.55 : 1;
    context.setLineDash(ghostly ? [3, 2] : []);
    context.beginPath();
    for (const { x, sum, count } of points) context.lineTo(x, up(sum / count));
    context.stroke();
  }

  /** @param {CanvasRenderingContext2D} context @param {Span[]} axes */
  #drawAxes(context, [[bottom, left], [, right]]) {
    const { width, height } = this.surface;
    context.textBaseline = "middle";
    for (const share of height > 130 ? [0, 0.25, 0.5, 0.75, 1] : [0, 0.5, 1]) {
      const y = Math.round(this.#up(share));
      context.fillStyle = GRID;
      context.fillRect(SIDE, y, width - 2 * SIDE, 1);
      context.fillStyle = QUIET;
      context.textAlign = "right";
      context.fillText(short(bottom + (left - bottom) * share), SIDE - 4, y);
      context.fillStyle = this.series.find((series) => series.right)?.colour ?? QUIET;
      context.textAlign = "left";
      if (right) context.fillText(short(right * share), width - SIDE + 4, y);
    }
    context.fillStyle = QUIET;
    context.textAlign = "center";
    const [first, last] = this.#ends;
    const step = Math.max(roundUp((last - first) / 4.5), 1);
    for (let tick = Math.ceil(first / step) * step; tick <= last; tick += step) {
      context.fillText(tick ? (first ? whole : short)(tick) : "tick 0", this.#across(tick), height - 5);
    }
  }

  /** The latest get their labels first, where there is room. @param {CanvasRenderingContext2D} context */
  #drawMarks(context) {
    let free = this.surface.width;
    context.textAlign = "right";
    for (const { tick, colour, label } of this.marks.toReversed()) {
      if (tick < this.#ends[0] || tick > this.#ends[1]) continue;
      const x = this.#across(tick);
      context.fillStyle = colour;
      context.globalAlpha = 0.35;
      context.fillRect(x - 0.5, TOP - 3, 1, this.#up(0) - TOP + 3);
      context.globalAlpha = 1;
      context.fillRect(x - 2, TOP - 4, 4, 4);
      const width = label ? context.measureText(label).width : Infinity;
      const right = clamp(x + width / 2, width, this.surface.width);
      if (right > free) continue;
      context.fillText(label ?? "", right, 6);
      free = right - width - 6;
    }
  }

  /** @param {CanvasRenderingContext2D} context */
  #showValues(context) {
    const ticks = this.columns.tick;
    let row = ticks.length - 1;
    let tip = "";
    const pointer = this.#pointer;
    if (pointer !== null) {
      const tick = this.#tickAt(pointer);
      while (row > 0 && (ticks[row] + ticks[row - 1]) / 2 > tick) row--;
      context.fillStyle = "#fff8";
      context.fillRect(this.#across(ticks[row]) - 0.5, TOP, 1, this.#up(0) - TOP);
      const near = this.marks.filter((mark) => Math.abs(this.#across(mark.tick) - pointer) < 5).slice(-3);
      tip = [`Tick ${whole(ticks[row])}.`, ...near.map((mark) => mark.text)].join(" ");
    }
    showText(this.#tip, tip);
    for (const [index, { key, format, signed }] of this.series.entries()) {
      const value = this.columns[key]?.[row] ?? Number.NaN;
      setText(this.values[index], isKnown(value, signed) ? format(value) : "–");
    }
  }
}
