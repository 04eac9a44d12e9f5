/** A world too crowded for sprites, as points of light written straight into pixels. */

import { contextOf, make } from "../dom.js";
import { css, dietColour, fierceness, WATER } from "./palette.js";
import { COLOURS, shadeOf } from "./plants.js";

/** @param {string[]} colours @returns {Uint32Array} each as a pixel */
function pixelsOf(colours) {
  const context = contextOf(make("canvas", { width: colours.length, height: 1 }), { willReadFrequently: true });
  colours.forEach((colour, index) => {
    context.fillStyle = colour;
    context.fillRect(index, 0, 1, 1);
  });
  return new Uint32Array(context.getImageData(0, 0, colours.length, 1).data.buffer);
}

const [FADED_PIXEL] = pixelsOf(["#2a3a40"]);
/** At two fifths of their opacity. */
const PLANT_PIXELS = pixelsOf(COLOURS).map((pixel) => (pixel & 0xffffff) | 0x66000000);
const HUE_PIXELS = pixelsOf(Array.from({ length: 256 }, (_, hue) => `hsl(${(hue * 360) / 256} 80% 58%)`));
/** By sixteenths of diet, then sixteenths of energy. */
const CREATURE_PIXELS = pixelsOf(
  Array.from({ length: 256 }, (_, index) => {
    const fierce = fierceness((index >> 4) / 15);
    return css(dietColour(fierce), 1, 0.55 + 0.2 * fierce + 0.025 * (index & 15));
  }),
);

export class Crowd {
  #image = new ImageData(1, 1);
  #pixels = new Uint32Array(1);
  /** The image's own `width` and `height` are calls into the browser, too dear to make for every dot. */
  #width = 1;
  #height = 1;
  #canvas = make("canvas");
  #context = contextOf(this.#canvas);

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./model.js").Model} model
   * @param {import("../camera.js").Camera} camera
   * @param {{tinted: boolean, grounded: boolean}} style
   */
  paint(context, model, camera, { tinted, grounded }) {
    const { flock, plants } = model;
    const { width, height } = camera;
    if (this.#width !== width || this.#height !== height) {
      this.#width = width;
      this.#height = height;
      this.#image = new ImageData(width, height);
      this.#pixels = new Uint32Array(this.#image.data.buffer);
      Object.assign(this.#canvas, { width, height });
    }
    this.#pixels.fill(0);
    context.fillStyle = WATER;
    if (!grounded) context.fillRect(0, 0, width, height);
    const size = camera.zoom < 0.09 ? 1 : camera.zoom < 0.3 ? 2 : 3;
    for (let index = 0, count = plants.length / 2; index < count; index++) {
      this.#dot(
        camera.screenX(plants[index]),
        camera.screenY(plants[count + index]),
        Math.max(size - 1, 1),
        PLANT_PIXELS[shadeOf(model, index)],
      );
    }
    for (let index = 0; index < flock.count; index++) {
      const plain = CREATURE_PIXELS[(flock.diet[index] & 0xf0) | ((flock.vigour[index] & 127) >> 3)];
      const pixel = flock.radius[index] & 1 ? FADED_PIXEL : tinted ? HUE_PIXELS[flock.hue[index]] : plain;
      const bulk = flock.diet[index] > 153 ? 1 : 0;
      this.#dot(camera.screenX(flock.x[index]), camera.screenY(flock.y[index]), size + bulk, pixel);
    }
    this.#context.putImageData(this.#image, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#canvas, 0, 0);
    context.imageSmoothingEnabled = true;
  }

  /** @param {number} x @param {number} y @param {number} size @param {number} pixel */
  #dot(x, y, size, pixel) {
    const width = this.#width;
    const left = Math.floor(x - size / 2 + 0.5);
    const top = Math.floor(y - size / 2 + 0.5);
    if (left < 0 || top < 0 || left + size > width || top + size > this.#height) return;
    for (let row = 0, start = top * width + left; row < size; row++, start += width) {
      for (let column = 0; column < size; column++) this.#pixels[start + column] = pixel;
    }
  }
}
