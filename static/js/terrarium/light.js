/**
 * The water and every glow in it. Light is added up on a coarse grid and stretched over the window,
 * which costs a fraction of what a soft sprite for each plant and creature would.
 */

import { contextOf, make } from "../dom.js";

/** CSS pixels to a cell, at least. */
const CELL = 8;
const MOST_CELLS = 24000;

/** The three lights. */
export const [MEADOW, COOL, WARM] = [0, 1, 2];

export class Light {
  #canvas = make("canvas");
  #context = contextOf(this.#canvas, { alpha: false });
  #image = new ImageData(1, 1);
  #sums = new Float32Array(3);
  #cell = CELL;

  /** @param {number} width @param {number} height of the window */
  clear(width, height) {
    this.#cell = Math.max(CELL, Math.sqrt((width * height) / MOST_CELLS));
    const [columns, rows] = [Math.ceil(width / this.#cell), Math.ceil(height / this.#cell)];
    if (columns !== this.#image.width || rows !== this.#image.height) {
      this.#image = new ImageData(columns, rows);
      this.#image.data.fill(255);
      this.#sums = new Float32Array(3 * columns * rows);
      Object.assign(this.#canvas, { width: columns, height: rows });
    }
    this.#sums.fill(0);
  }

  /**
   * @param {number} light
   * @param {number} x
   * @param {number} y
   * @param {number} radius all three in CSS pixels
   * @param {number} strength at the centre; light saturates at about 1
   */
  add(light, x, y, radius, strength) {
    const { width, height } = this.#image;
    const sums = this.#sums;
    const column = x / this.#cell - 0.5;
    const row = y / this.#cell - 0.5;
    const reach = Math.max(radius / this.#cell, 1.6); // any smaller, and it would flicker from cell to cell
    const left = Math.max(Math.ceil(column - reach), 0);
    const right = Math.min(Math.floor(column + reach), width - 1);
    const bottom = Math.min(Math.floor(row + reach), height - 1);
    const falloff = 1 / (reach * reach);
    for (let down = Math.max(Math.ceil(row - reach), 0); down <= bottom; down++) {
      const inRow = 1 - (down - row) * (down - row) * falloff;
      for (let across = left; across <= right; across++) {
        const share = inRow - (across - column) * (across - column) * falloff;
        if (share > 0) sums[3 * (down * width + across) + light] += strength * share * share * share;
      }
    }
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    const { width, height, data } = this.#image;
    const sums = this.#sums;
    const pixels = new Uint32Array(data.buffer);
    for (let cell = 0; cell < pixels.length; cell++) {
      const meadow = sums[3 * cell] / (1 + sums[3 * cell]);
      const cool = Math.min(sums[3 * cell + 1], 1);
      const warm = Math.min(sums[3 * cell + 2], 1);
      const red = 6 + 26 * meadow + 10 * cool + 150 * warm;
      const green = 19 + 88 * meadow + 84 * cool + 22 * warm;
      const blue = 26 + 32 * meadow + 88 * cool + 10 * warm;
      pixels[cell] = 0xff000000 | (blue << 16) | (green << 8) | red;
    }
    this.#context.putImageData(this.#image, 0, 0);
    context.drawImage(this.#canvas, 0, 0, width * this.#cell, height * this.#cell);
  }
}
