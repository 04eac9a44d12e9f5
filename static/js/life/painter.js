/** The board on the canvas: newborn cells are bright, and the dead leave a fading glow. */

import { contextOf, make, Surface, stillness } from "../dom.js";
import { mix } from "../numbers.js";

/** @typedef {{left: number, top: number, rows: number, bytes: number, block: number}} Window */

const WATER = "#06131a";
const BEYOND = "#03080c";
/** A cell's state is one of these, or the glow that it has left, down to 0. */
const [NEWBORN, ALIVE, GLOW] = [9, 8, 7];

/** @type {(red: number, green: number, blue: number, alpha: number) => number} */
const pixel = (red, green, blue, alpha) => (Math.round(255 * alpha) << 24) | (blue << 16) | (green << 8) | red;
const COLOURS = Uint32Array.from({ length: NEWBORN + 1 }, (_, state) =>
  pixel(44, 120, 170, 0.42 * (state / GLOW) ** 2),
);
COLOURS.set([pixel(79, 214, 166, 1), pixel(200, 255, 232, 1)], ALIVE);
const DENSITIES = Uint32Array.from({ length: 65 }, (_, count) =>
  pixel(111, 232, 189, mix(0, 1, Math.sqrt(count / 64))),
);

export class Painter {
  dirty = true;
  #sheet = make("canvas");
  #image = new ImageData(1, 1);
  #states = new Uint8Array(0);
  /** @type {Window} */
  #window = { left: 0, top: 0, rows: 0, bytes: 0, block: 1 };
  #generation = 0;

  /** @param {HTMLCanvasElement} canvas @param {import("./viewport.js").Viewport} viewport */
  constructor(canvas, viewport) {
    this.viewport = viewport;
    this.surface = new Surface(canvas, () => {
      this.dirty = true;
    });
  }

  /** @param {Window} window @param {Uint8Array} cells @param {number} generation */
  absorb(window, cells, generation) {
    const moved = JSON.stringify(window) !== JSON.stringify(this.#window);
    const [width, height] = [(8 * window.bytes) / window.block, window.rows];
    const passed = moved || generation < this.#generation ? -1 : generation - this.#generation;
    [this.#window, this.#generation, this.dirty] = [window, generation, true];
    if (!width || !height) return;
    if (moved) {
      this.#image = new ImageData(width, height);
      this.#states = new Uint8Array(width * height);
      Object.assign(this.#sheet, { width, height });
    }
    const pixels = new Uint32Array(this.#image.data.buffer);
    if (window.block > 1) for (let at = 0; at < cells.length; at++) pixels[at] = DENSITIES[cells[at]];
    else this.#age(cells, pixels, stillness.matches ? -1 : passed);
    contextOf(this.#sheet).putImageData(this.#image, 0, 0);
  }

  /** @param {Uint8Array} cells @param {Uint32Array} pixels @param {number} passed generations; -1 forgets the past */
  #age(cells, pixels, passed) {
    const states = this.#states;
    for (let at = 0; at < states.length; at++) {
      const was = passed < 0 ? 0 : states[at];
      let state;
      if ((cells[at >> 3] >> (at & 7)) & 1)
        state = passed > 0 && was < ALIVE ? NEWBORN : passed ? ALIVE : Math.max(was, ALIVE);
      else if (passed > 0) state = was && Math.min(was - 1, GLOW);
      else state = was < ALIVE ? was : 0;
      states[at] = state;
      pixels[at] = COLOURS[state];
    }
  }

  /** @param {boolean} wraps */
  paint(wraps) {
    const { left, top, zoom, columns, rows } = this.viewport;
    const { surface } = this;
    const context = surface.begin();
    const window = this.#window;
    context.fillStyle = BEYOND;
    context.fillRect(0, 0, surface.width, surface.height);
    context.fillStyle = WATER;
    context.fillRect(left, top, columns * zoom, rows * zoom);
    if (window.rows && window.bytes) {
      context.imageSmoothingEnabled = zoom * surface.density < 2;
      const [x, y] = [left + window.left * zoom, top + window.top * zoom];
      context.drawImage(this.#sheet, x, y, 8 * window.bytes * zoom, window.rows * window.block * zoom);
    }
    if (zoom >= 5) this.#paintLattice(context);
    context.strokeStyle = "rgb(150 215 210 / 30%)";
    context.setLineDash(wraps ? [3, 4] : []);
    const [x, y] = [Math.max(left - 0.5, -9), Math.max(top - 0.5, -9)];
    const [right, bottom] = [left + columns * zoom + 0.5, top + rows * zoom + 0.5];
    context.strokeRect(x, y, Math.min(right, surface.width + 9) - x, Math.min(bottom, surface.height + 9) - y);
    this.dirty = false;
  }

  /** Dark seams between the cells, on whole pixels. @param {CanvasRenderingContext2D} context */
  #paintLattice(context) {
    const { left, top, zoom, columns, rows } = this.viewport;
    const { width, height, density } = this.surface;
    const [[firstX, firstY], [lastX, lastY]] = [this.viewport.cellAt(0, 0), this.viewport.cellAt(width, height)];
    /** @param {number} place */
    const sharp = (place) => Math.round(place * density) / density;
    context.fillStyle = "#0a1b23";
    for (let x = Math.max(firstX, 1); x <= Math.min(lastX, columns - 1); x++) {
      context.fillRect(sharp(left + x * zoom), top, 1, rows * zoom);
    }
    for (let y = Math.max(firstY, 1); y <= Math.min(lastY, rows - 1); y++) {
      context.fillRect(left, sharp(top + y * zoom), columns * zoom, 1);
    }
  }
}
