/** Paints the world, in as much detail as the zoom can show: points, sprites or whole bodies. */

import { Surface, stillness } from "../dom.js";
import { clamp, TAU } from "../numbers.js";
import { Crowd } from "./crowd.js";
import { Bursts, paintCone, paintRing, paintTrails } from "./effects.js";
import { COOL, Light, MEADOW, WARM } from "./light.js";
import { BEYOND, fierceness, PLANT } from "./palette.js";
import { FLASH, LARGEST_UNIT, SPROUT, STROKES, wardrobeFor } from "./sprites.js";
import { paintSwimmer } from "./swimmer.js";

const MOST_SPRITES = 3000;
const MOST_PLANT_SPRITES = 6000;
const MOST_CLOSE_UPS = 160;
const TYPICAL_RADIUS = 4;
/** World units that a plant's glow reaches. Where glows overlap, a meadow shows. */
const MEADOW_REACH = 52;
const FADED = 0.2;
const TICKS_A_STROKE = 14;

export class Stage {
  bursts = new Bursts();
  showTrails = true;
  showCone = true;
  /** Whether hues stand for something that the viewer chose, which nothing else should then outshine. */
  tinted = false;
  /** Whether it must be painted again even if nothing has moved. */
  dirty = true;
  #crowd = new Crowd();
  #light = new Light();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("../camera.js").Camera} camera
   */
  constructor(canvas, camera) {
    this.camera = camera;
    const onResize = () => {
      camera.resize(this.surface.width, this.surface.height);
      this.dirty = true;
    };
    /** @type {Surface} */
    this.surface = new Surface(canvas, onResize, { alpha: false });
    camera.resize(canvas.clientWidth, canvas.clientHeight);
  }

  /** CSS pixels to a unit of body. From afar, bodies are drawn larger than life so that their shapes still read. */
  get bodySize() {
    const { zoom } = this.camera;
    return Math.max(zoom, Math.min(1.6 * zoom, 0.7 + 0.3 * zoom));
  }

  /**
   * @param {import("./model.js").Model} model
   * @param {import("./selection.js").Selection} selection
   */
  paint(model, selection) {
    const { camera, bodySize } = this;
    const { flock, plants } = model;
    const context = this.surface.context;
    this.#inCssPixels();
    if (flock.count > MOST_SPRITES || plants.length > 2 * MOST_PLANT_SPRITES || camera.zoom < 0.17) {
      this.#crowd.paint(context, model, camera, this.tinted);
    } else {
      this.#paintLight(context, model);
      this.#paintPlants(context, plants);
      if (this.showTrails && !this.tinted) paintTrails(context, flock, camera, this.surface.density);
      this.bursts.paint(context, camera, flock.clock, bodySize);
      this.#paintCreatures(context, flock);
    }
    this.#paintSelection(context, selection);
    this.#paintBeyond(context);
    this.dirty = false;
  }

  #inCssPixels() {
    const { context, density } = this.surface;
    context.setTransform(density, 0, 0, density, 0, 0);
    context.globalAlpha = 1;
  }

  /** @param {CanvasRenderingContext2D} context @param {import("./model.js").Model} model */
  #paintLight(context, { flock, plants }) {
    const { camera, bodySize } = this;
    const light = this.#light;
    light.clear(camera.width, camera.height);
    for (let index = 0, count = plants.length / 2; index < count; index++) {
      const x = camera.screenX(plants[index]);
      light.add(
        MEADOW,
        x,
        camera.screenY(plants[count + index]),
        MEADOW_REACH * camera.zoom,
        0.2 * growth(index, count),
      );
    }
    for (let index = 0; index < flock.count; index++) {
      if (this.tinted || flock.radius[index] & 1) continue;
      const x = camera.screenX(flock.x[index]);
      const reach = 3.4 * flock.radius[index] * flock.radiusUnit * bodySize;
      const strength = 0.12 + (flock.vigour[index] & 127) / 300;
      light.add(flock.diet[index] > 110 ? WARM : COOL, x, camera.screenY(flock.y[index]), reach, strength);
    }
    this.bursts.glow(light, camera, flock.clock, bodySize);
    light.paint(context);
  }

  /** @param {CanvasRenderingContext2D} context @param {Float32Array} plants */
  #paintPlants(context, plants) {
    const { camera, bodySize } = this;
    const count = plants.length / 2;
    const leafy = camera.zoom > 1.6;
    context.globalAlpha = 0.8;
    context.fillStyle = PLANT;
    for (let index = 0; index < count; index++) {
      const size = bodySize * (leafy ? 2.6 : 1.05) * (0.3 + 0.7 * growth(index, count));
      const x = camera.screenX(plants[index]);
      const y = camera.screenY(plants[count + index]);
      if (leafy) {
        this.#place(x, y, Math.round(plants[index] / 4) + 2 * Math.round(plants[count + index] / 4), size);
        context.drawImage(SPROUT, -1, -1, 2, 2);
      } else {
        context.fillRect(x - size, y - size, 2 * size, 2 * size);
      }
    }
    this.#inCssPixels();
  }

  /** @param {CanvasRenderingContext2D} context @param {import("./flock.js").Flock} flock */
  #paintCreatures(context, flock) {
    const { camera, bodySize } = this;
    const pixels = TYPICAL_RADIUS * bodySize * this.surface.density;
    const close = (pixels > LARGEST_UNIT || bodySize > 2.2) && flock.count <= MOST_CLOSE_UPS;
    const beats = stillness.matches ? 0 : flock.clock / TICKS_A_STROKE;
    for (let index = 0; index < flock.count; index++) {
      const radius = flock.radius[index] * flock.radiusUnit * bodySize;
      const energy = Math.min((flock.vigour[index] & 127) / 90, 1);
      const faded = flock.radius[index] & 1;
      const biting = flock.vigour[index] > 127 && !faded;
      const beat = (beats + flock.ids[index] * 0.618) % 1;
      const wardrobe = close ? null : wardrobeFor(radius * this.surface.density, this.tinted);
      const unit = wardrobe?.unit ?? 1;
      this.#place(camera.screenX(flock.x[index]), camera.screenY(flock.y[index]), flock.heading[index], radius / unit);
      if (wardrobe) {
        context.globalAlpha = faded ? FADED : this.tinted ? 1 : 0.45 + 0.55 * energy;
        wardrobe.stamp(context, flock.hue[index], flock.diet[index], Math.floor(beat * STROKES));
      } else {
        const [hue, fierce] = [(flock.hue[index] * 360) / 256, fierceness(flock.diet[index] / 255)];
        context.globalAlpha = faded ? FADED : 1;
        paintSwimmer(context, { hue, fierce, stroke: beat * TAU, energy, close, biting, solid: this.tinted });
      }
      if (biting) {
        // A grazer's nip does next to no harm, and must not outshine the hunt.
        context.globalAlpha = 0.12 + (0.88 * flock.diet[index]) / 255;
        context.drawImage(FLASH, 0.5 * unit, -unit, 2 * unit, 2 * unit);
      }
    }
    this.#inCssPixels();
  }

  /** Puts the origin at a point in CSS pixels, turned and scaled. @type {(...values: number[]) => void} */
  #place = (x, y, angle, scale) => {
    const { context, density } = this.surface;
    const cos = Math.cos(angle) * scale * density;
    const sin = Math.sin(angle) * scale * density;
    context.setTransform(cos, sin, -sin, cos, x * density, y * density);
  };

  /** @param {CanvasRenderingContext2D} context @param {import("./selection.js").Selection} selection */
  #paintSelection(context, selection) {
    const { camera } = this;
    const { facts, thought } = selection;
    const pose = selection.pose();
    if (!pose) return;
    const [x, y] = [camera.screenX(pose.x), camera.screenY(pose.y)];
    const dead = Boolean(facts?.death);
    if (this.showCone && facts && !dead) {
      paintCone(
        context,
        { x, y, heading: pose.heading, fov: facts.fov, range: facts.range * camera.zoom },
        thought?.senses,
      );
    }
    paintRing(context, { x, y, radius: (facts?.radius ?? TYPICAL_RADIUS) * this.bodySize * 1.9 + 6, dead });
  }

  /** A window of another shape than the world has room to spare. @param {CanvasRenderingContext2D} context */
  #paintBeyond(context) {
    const { width, height, zoom, worldWidth, worldHeight } = this.camera;
    const [side, top] = [(width - worldWidth * zoom) / 2, (height - worldHeight * zoom) / 2];
    context.fillStyle = BEYOND;
    if (side > 0.5) for (const x of [0, width - side]) context.fillRect(x, 0, side, height);
    if (top > 0.5) for (const y of [0, height - top]) context.fillRect(0, y, width, top);
  }
}

/**
 * Plants come oldest first, so the last few are seedlings, and grow as others come after them.
 * @param {number} index
 * @param {number} count
 */
const growth = (index, count) => clamp((count - index) / (0.2 * count), 0, 1);
