/** Swimmers painted ahead of time, so that each costs one `drawImage` a frame. */

import { make } from "../dom.js";
import { TAU } from "../numbers.js";
import { lawsOf, lookOf } from "./looks.js";
import { fierceness } from "./palette.js";
import { EXTENT, paintSwimmer } from "./swimmer.js";

export const STROKES = 4;
/** Device pixels to a body radius. A sprite shrunk much below its own size would shimmer. */
const UNITS = [3, 6, 11];
export const LARGEST_UNIT = 12;
const HUES = 16;
const MOST_SPRITES = 12_000;
/** In one frame. Beyond it, a creature makes do with a phase of the tail that is painted already. */
const MOST_PAINTED = 12;

const DIET_STEP = Uint8Array.from({ length: 256 }, (_, diet) => Math.round(3 * fierceness(diet / 255)));
/** From four bits to three steps. */
const THIRD = Uint8Array.from({ length: 16 }, (_, bits) => Math.floor((3 * bits) / 16));

/** @typedef {ImageBitmap | HTMLCanvasElement} Sprite a bitmap, which is quicker to draw, where the browser has them */

/** One serves every bitmap, since making a context takes longer than painting a swimmer. */
const easel = window.OffscreenCanvas && new OffscreenCanvas(1, 1);

/** @param {number} width @param {number} height @param {(context: import("./swimmer.js").Brush) => void} paint */
export function bitmap(width, height, paint) {
  const canvas = Object.assign(easel ?? make("canvas"), { width, height });
  // A stamp reads it back.
  paint(/** @type {import("./swimmer.js").Brush} */ (canvas.getContext("2d", { willReadFrequently: true })));
  return "transferToImageBitmap" in canvas ? canvas.transferToImageBitmap() : canvas;
}

/** @typedef {{unit: number, x: number, y: number}} Cut a sprite's scale, and where the body's centre is in it */

/** @type {Cut[]} */
const CUTS = UNITS.map((unit) => ({ unit, x: Math.ceil(EXTENT.behind * unit), y: Math.ceil(EXTENT.aside * unit) }));

/** @param {number} pixels to its radius */
export const cutFor = (pixels) => CUTS[Number(pixels > 1.25 * UNITS[0]) + Number(pixels > 1.25 * UNITS[1])];

/** Every look that has been seen, in coarse steps of each gene. */
export class SpriteCache {
  /** @type {Map<number, (Sprite | undefined)[]>} */
  #sprites = new Map();
  #style = "";
  #painted = 0;
  #tinted = false;
  #laws = lawsOf({});

  /** Call it before each frame. @param {import("./looks.js").Laws} laws @param {boolean} tinted */
  open(laws, tinted) {
    const style = JSON.stringify([laws, tinted]);
    if (style !== this.#style || this.#sprites.size * STROKES > MOST_SPRITES) this.#sprites.clear();
    this.#style = style;
    this.#laws = laws;
    this.#tinted = tinted;
    this.#painted = 0;
  }

  /** @param {import("./flock.js").Flock} flock @param {number} index @param {Cut} cut @param {number} stroke below STROKES */
  sprite(flock, index, cut, stroke) {
    const diet = DIET_STEP[flock.diet[index]];
    const hueless = diet > 1 && this.#laws.taste && !this.#tinted;
    const hue = hueless ? 0 : (flock.hue[index] * HUES) >> 8;
    const coat = THIRD[flock.coatFins[index] >> 4];
    const fins = THIRD[flock.coatFins[index] & 15];
    const armour = THIRD[flock.armourEyes[index] >> 4];
    const showy = flock.display.length && THIRD[flock.display[index] >> 4];
    const key = (((((cut.unit * HUES + hue) * 4 + diet) * 3 + coat) * 3 + fins) * 3 + armour) * 3 + showy;
    let strokes = this.#sprites.get(key);
    if (!strokes) {
      strokes = [];
      this.#sprites.set(key, strokes);
    }
    const ready = strokes[stroke] ?? (this.#painted >= MOST_PAINTED && strokes.find(Boolean));
    if (ready) return ready;

    const degrees = ((hue + 0.5) * 360) / HUES;
    const genes = { diet: 0.1 + (0.7 * diet) / 3, hue: degrees, taste: degrees, coat: 0.1 + 0.4 * coat };
    const build = { fins: 0.17 + fins / 3, armour: armour && 0.17 + armour / 3, display: showy && 0.17 + showy / 3 };
    const look = lookOf({ ...genes, ...build }, this.#laws, this.#tinted ? degrees : undefined);
    this.#painted++;
    strokes[stroke] = bitmap(cut.x + Math.ceil(EXTENT.ahead * cut.unit), 2 * cut.y, (context) => {
      context.setTransform(cut.unit, 0, 0, cut.unit, cut.x, cut.y);
      paintSwimmer(context, look, {
        stroke: (stroke * TAU) / STROKES,
        close: cut.unit > UNITS[0],
        rim: 1.15 / cut.unit,
      });
    });
    return strokes[stroke];
  }
}

export const FLASH = bitmap(32, 32, (context) => {
  const glow = context.createRadialGradient(16, 16, 0, 16, 16, 16);
  glow.addColorStop(0, "#fff");
  glow.addColorStop(0.3, "#fff2d0d0");
  glow.addColorStop(1, "#ffb07000");
  context.fillStyle = glow;
  context.fillRect(0, 0, 32, 32);
});
