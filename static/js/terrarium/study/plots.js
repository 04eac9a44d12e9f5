/** Two small plots: a distribution over time, and hunters against grazers. */

import { contextOf, make, QUIET, Surface } from "../../dom.js";
import { roundUp, short, TAU } from "../../numbers.js";

const AXIS = 14;

/** @param {HTMLElement} figure @param {string} title @param {() => void} draw */
function surfaceIn(figure, title, draw) {
  const canvas = make("canvas", { role: "img", ariaLabel: title });
  figure.append(make("figcaption", {}, title), canvas);
  return new Surface(canvas, draw);
}

/** A histogram for each moment, side by side: the brighter, the more creatures. */
export class Spread {
  #image = make("canvas");
  #labels = ["", "", ""];

  /** @param {HTMLElement} figure @param {string} title @param {number[]} colour red, green and blue */
  constructor(figure, title, colour) {
    this.colour = colour;
    this.surface = surfaceIn(figure, title, () => this.#draw());
  }

  /** @param {Uint8Array} bins row by row @param {number[]} ticks @param {string[]} ends of the scale, low and high */
  show(bins, ticks, ends) {
    if (!ticks.length) return;
    const [width, height] = [ticks.length, bins.length / ticks.length];
    const image = new ImageData(width, height);
    const [red, green, blue] = this.colour;
    const pixels = new Uint32Array(image.data.buffer);
    bins.forEach((share, index) => {
      const at = (height - 1 - (index % height)) * width + Math.floor(index / height);
      pixels[at] = (Math.min(share * 1.3, 255) << 24) | (blue << 16) | (green << 8) | red;
    });
    Object.assign(this.#image, { width, height });
    contextOf(this.#image).putImageData(image, 0, 0);
    this.#labels = [...ends, `tick ${short(ticks[width - 1])}`];
    this.#draw();
  }

  #draw() {
    const context = this.surface.begin();
    const { width, height } = this.surface;
    const [low, high, end] = this.#labels;
    const left = context.measureText(low).width + 5;
    context.fillStyle = "#ffffff08";
    context.fillRect(left, 2, width - left, height - AXIS - 2);
    context.drawImage(this.#image, left, 2, width - left, height - AXIS - 2);
    context.fillStyle = QUIET;
    context.fillText(high, 0, 11);
    context.fillText(low, 0, height - AXIS - 1);
    context.textAlign = "right";
    context.fillText(end, width, height - 2);
  }
}

/** Where hunters chase grazers in cycles, this draws loops. The latest stretch is brightest. */
export class PhasePlot {
  /** @type {number[][]} */
  #counts = [[], []];

  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.surface = surfaceIn(figure, "Hunters against grazers", () => this.#draw());
  }

  /** @param {number[]} grazers @param {number[]} hunters */
  show(grazers, hunters) {
    this.#counts = [grazers, hunters];
    this.#draw();
  }

  #draw() {
    const context = this.surface.begin();
    const { width, height } = this.surface;
    const [grazers, hunters] = this.#counts;
    const [right, top] = this.#counts.map((counts) => roundUp(Math.max(10, ...counts), [1, 1.5, 2, 3, 4, 5, 6, 8]));
    const [left, foot] = [24, height - AXIS];
    context.fillStyle = "#ffffff08";
    context.fillRect(left, 2, width - left, foot - 2);
    /** @param {number} row @returns {[number, number]} */
    const place = (row) => [left + ((width - left) * grazers[row]) / right, foot - ((foot - 2) * hunters[row]) / top];
    for (const [first, colour] of /** @type {const} */ ([
      [0, "#ff6a5560"],
      [Math.max(grazers.length - 60, 0), "#ffd9cf"],
    ])) {
      context.beginPath();
      for (let row = first; row < grazers.length; row++) context.lineTo(...place(row));
      context.strokeStyle = colour;
      context.stroke();
    }
    context.beginPath();
    context.arc(...place(grazers.length - 1), 2.5, 0, TAU);
    context.fillStyle = "#fff";
    context.fill();
    context.fillStyle = QUIET;
    context.textAlign = "right";
    context.fillText(short(top), left - 3, 11);
    context.fillText("0", left - 3, foot);
    context.fillText(`${short(right)} grazers`, width, height - 2);
  }
}
