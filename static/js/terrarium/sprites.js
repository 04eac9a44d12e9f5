/** Swimmers painted ahead of time, so that each costs one `drawImage` a frame. */

import { TAU } from "../numbers.js";
import { fierceness } from "./palette.js";
import { EXTENT, paintSprout, paintSwimmer } from "./swimmer.js";

const HUES = 32;
const DIETS = 5;
export const STROKES = 6;
/** Device pixels to a body radius. A sprite shrunk much below its own size would shimmer. */
const UNITS = [5, 9, 15];
export const LARGEST_UNIT = 16;

const DIET_STEP = Uint8Array.from({ length: 256 }, (_, diet) => Math.round(fierceness(diet / 255) * (DIETS - 1)));

/** @param {number} width @param {number} height @param {(context: import("./swimmer.js").Brush) => void} paint */
function bitmap(width, height, paint) {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d");
  if (context) paint(context);
  return canvas.transferToImageBitmap();
}

/** Every hue, diet and phase of the tail at one size, each painted when first needed. */
class Wardrobe {
  /** @type {(ImageBitmap | undefined)[]} */
  #sprites = new Array(HUES * DIETS * STROKES);

  /** @param {number} unit @param {boolean} solid */
  constructor(unit, solid) {
    this.solid = solid;
    this.unit = unit;
    /** Where the body's centre is in a sprite. */
    this.x = Math.ceil(EXTENT.behind * unit);
    this.y = Math.ceil(EXTENT.aside * unit);
  }

  /**
   * Draws at the origin, `unit` pixels to a radius.
   * @param {CanvasRenderingContext2D} context
   * @param {number} hue a byte
   * @param {number} diet a byte
   * @param {number} stroke below STROKES
   */
  stamp(context, hue, diet, stroke) {
    const hueStep = (hue * HUES) >> 8;
    const index = (hueStep * DIETS + DIET_STEP[diet]) * STROKES + stroke;
    this.#sprites[index] ??= this.#paint(hueStep, DIET_STEP[diet], stroke);
    context.drawImage(this.#sprites[index], -this.x, -this.y);
  }

  /** @param {number} hue @param {number} diet @param {number} stroke each as its step */
  #paint(hue, diet, stroke) {
    const look = { hue: ((hue + 0.5) * 360) / HUES, fierce: diet / (DIETS - 1), stroke: (stroke * TAU) / STROKES };
    return bitmap(this.x + Math.ceil(EXTENT.ahead * this.unit), 2 * this.y, (context) => {
      context.setTransform(this.unit, 0, 0, this.unit, this.x, this.y);
      paintSwimmer(context, { ...look, solid: this.solid });
    });
  }
}

const WARDROBES = [false, true].map((solid) => UNITS.map((unit) => new Wardrobe(unit, solid)));

/** @param {number} pixels to its radius @param {boolean} solid */
export function wardrobeFor(pixels, solid) {
  const sizes = WARDROBES[Number(solid)];
  return sizes[Number(pixels > 1.2 * UNITS[0]) + Number(pixels > 1.2 * UNITS[1])];
}

export const SPROUT = bitmap(64, 64, (context) => {
  context.setTransform(32, 0, 0, 32, 32, 32);
  paintSprout(context);
});

export const FLASH = bitmap(32, 32, (context) => {
  const glow = context.createRadialGradient(16, 16, 0, 16, 16, 16);
  glow.addColorStop(0, "#fff");
  glow.addColorStop(0.3, "#fff2d0d0");
  glow.addColorStop(1, "#ffb07000");
  context.fillStyle = glow;
  context.fillRect(0, 0, 32, 32);
});
