/** A clear sheet of pixels that scripts write into, and that is then laid over the canvas in one call. */

import { contextOf, make } from "../dom.js";

export class Layer {
  pixels = new Int32Array(1);
  /** The image's own `width` and `height` are calls into the browser, too dear to make for every dot. */
  width = 1;
  height = 1;
  #image = new ImageData(1, 1);
  #canvas = make("canvas");
  #context = contextOf(this.#canvas);

  /** @param {number} width @param {number} height */
  clear(width, height) {
    if (this.width !== width || this.height !== height) {
      this.width = width;
      this.height = height;
      this.#image = new ImageData(width, height);
      this.pixels = new Int32Array(this.#image.data.buffer);
      Object.assign(this.#canvas, { width, height });
    }
    this.pixels.fill(0);
  }

  /** @param {number} x @param {number} y @param {number} size @param {number} pixel */
  dot(x, y, size, pixel) {
    const { width, pixels } = this;
    const left = Math.floor(x - size / 2 + 0.5);
    const top = Math.floor(y - size / 2 + 0.5);
    if (left < 0 || top < 0 || left + size > width || top + size > this.height) return;
    for (let row = 0, start = top * width + left; row < size; row++, start += width) {
      for (let column = 0; column < size; column++) pixels[start + column] = pixel;
    }
  }

  /** @param {CanvasRenderingContext2D} context in units of the layer's pixels */
  show(context) {
    this.#context.putImageData(this.#image, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#canvas, 0, 0);
    context.imageSmoothingEnabled = true;
  }
}
