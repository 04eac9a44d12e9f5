/** Swimmers and plants painted ahead of time, so that each costs one `drawImage` a frame. */

import { contextOf, make } from "../dom.js";
import { TAU } from "../numbers.js";
import { fierceness } from "./palette.js";
import { EXTENT, paintGlow, paintSprout, paintSwimmer } from "./swimmer.js";

const HUES = 16;
const DIETS = 5;
export const STROKES = 6;
/** Device pixels to a body radius. A sprite shrunk much below its own size would shimmer. */
const UNITS = [5, 9, 15];
export const LARGEST_UNIT = 16;

const DIET_ROW = Uint8Array.from({ length: 256 }, (_, diet) => Math.round(fierceness(diet / 255) * (DIETS - 1)));

/** Every hue, diet and phase of the tail, at one size. */
class Atlas {
  /** @param {number} unit */
  constructor(unit) {
    this.unit = unit;
    this.width = Math.ceil((EXTENT.behind + EXTENT.ahead) * unit) + 2;
    this.height = Math.ceil(2 * EXTENT.aside * unit) + 2;
    /** Where the body's centre is in its cell. */
    this.x = EXTENT.behind * unit + 1;
    this.y = this.height / 2;
    this.image = make("canvas", { width: this.width * HUES, height: this.height * DIETS * STROKES });
    const context = contextOf(this.image);
    for (let row = 0; row < DIETS * STROKES; row++) {
      for (let column = 0; column < HUES; column++) {
        context.setTransform(unit, 0, 0, unit, column * this.width + this.x, row * this.height + this.y);
        const fierce = Math.floor(row / STROKES) / (DIETS - 1);
        paintSwimmer(context, { hue: ((column + 0.5) * 360) / HUES, fierce, stroke: (row * TAU) / STROKES });
      }
    }
  }

  /**
   * Draws at the origin, `unit` pixels to a radius.
   * @param {CanvasRenderingContext2D} context
   * @param {number} hue a byte
   * @param {number} diet a byte
   * @param {number} stroke below STROKES
   */
  stamp(context, hue, diet, stroke) {
    const { width, height } = this;
    const [left, top] = [((hue * HUES) >> 8) * width, (DIET_ROW[diet] * STROKES + stroke) * height];
    context.drawImage(this.image, left, top, width, height, -this.x, -this.y, width, height);
  }
}

/** @type {Atlas[]} */
const atlases = [];

/** @param {number} pixels to a typical radius */
export function atlasFor(pixels) {
  const fitting = UNITS.findIndex((unit) => unit * 1.1 >= pixels);
  const index = fitting < 0 ? UNITS.length - 1 : fitting;
  atlases[index] ??= new Atlas(UNITS[index]);
  return atlases[index];
}

/**
 * @param {number} size in pixels
 * @param {(context: CanvasRenderingContext2D) => void} paint within a radius of 1
 */
function sprite(size, paint) {
  const image = make("canvas", { width: size, height: size });
  const context = contextOf(image);
  context.setTransform(size / 2, 0, 0, size / 2, size / 2, size / 2);
  paint(context);
  return image;
}

/** @param {number} size @param {[number, string][]} stops */
const glow = (size, stops) => sprite(size, (context) => paintGlow(context, 1, stops));

export const MEADOW_GLOW = glow(96, [
  [0, "rgb(46 140 84 / 15%)"],
  [0.45, "rgb(30 120 84 / 6%)"],
  [1, "rgb(30 120 84 / 0%)"],
]);
export const SEED = glow(12, [
  [0, "#b7d665"],
  [0.4, "#8db94ec0"],
  [1, "#8db94e00"],
]);
export const SPROUT = sprite(72, paintSprout);
export const FLASH = glow(48, [
  [0, "#fff"],
  [0.25, "#fff2d0d0"],
  [1, "#ffb07000"],
]);
export const BLOOD = glow(48, [
  [0, "#ff9a80e0"],
  [0.35, "#ff404070"],
  [1, "#ff204000"],
]);
