/** Paints the world, in as much detail as the zoom can show: points, sprites or whole bodies. */

import { Surface, stillness } from "../dom.js";
import { TAU } from "../numbers.js";
import { paintCrowd } from "./crowd.js";
import { Births, Bursts, paintCone, paintNames, paintRing, paintSightings, paintTrails } from "./effects.js";
import { Layer } from "./layer.js";
import { COOL, Light, MEADOW, WARM } from "./light.js";
import { genesInView, lookOf } from "./looks.js";
import { paintFields, paintMarks } from "./marks.js";
import { BEYOND } from "./palette.js";
import { growth, paintPlants } from "./plants.js";
import { paintSeason, Seabed } from "./seabed.js";
import { cutFor, FLASH, LARGEST_UNIT, SpriteCache, STROKES } from "./sprites.js";
import { stamp } from "./stamps.js";
import { paintSwimmer } from "./swimmer.js";

/** As many as a lagoon of the usual size can hold. */
const MOST_SPRITES = 8000;
const MOST_PLANT_SPRITES = 24_000;
const MOST_CLOSE_UPS = 120;
/** Stamping costs by the pixel and saves by the creature, so it pays only for many small ones. In device pixels. */
const STAMPED = { screenToEach: 1500, bodySize: 1 };
const TYPICAL_RADIUS = 4;
/** World units that a plant's glow reaches. Where glows overlap, a meadow shows. */
const MEADOW_REACH = 52;
const FADED = 0.2;
const TICKS_A_STROKE = 14;

export class Stage {
  bursts = new Bursts();
  births = new Births();
  /** What the sense that is pointed at sees. @type {import("./effects.js").Sighting[]} */
  sighted = [];
  seabed = new Seabed();
  showTrails = true;
  showCone = true;
  /** Whether hues stand for something that the viewer chose, which nothing else should then outshine. */
  tinted = false;
  /** Whether it must be painted again even if nothing has moved. */
  dirty = true;
  #layer = new Layer();
  #light = new Light();
  #sprites = new SpriteCache();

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
    return Math.max(zoom, Math.min(2 * zoom, 0.7 + 0.3 * zoom));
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
    const grounded = this.seabed.take(model.ground);
    const crowded = flock.count > MOST_SPRITES || plants.length > 2 * MOST_PLANT_SPRITES;
    if (grounded) this.seabed.paint(context, camera, this.surface.density);
    else if (!crowded) this.#paintLight(context, model);
    if (grounded || !crowded) paintSeason(context, camera, model);
    if (!crowded) paintFields(context, model, camera);
    if (crowded) {
      paintCrowd(context, this.#layer, model, { camera, tinted: this.tinted, grounded });
      paintFields(context, model, camera);
    } else {
      paintPlants(context, model, this);
      this.#inCssPixels();
      if (this.showTrails && !this.tinted) paintTrails(context, flock, camera, this.surface.density);
      this.bursts.paint(context, camera, flock.clock, bodySize);
      this.births.paint(context, flock, camera);
      this.#paintCreatures(context, model);
    }
    paintMarks(context, model, camera, (radius) => this.#shownRadius(radius));
    paintNames(context, model, camera, bodySize);
    this.#paintSelection(context, selection);
    this.#paintBeyond(context);
    this.dirty = false;
  }

  /** In CSS pixels. The large need less help to be seen, and would crowd the rest. @param {number} radius */
  #shownRadius(radius) {
    const { zoom } = this.camera;
    return radius * zoom + (this.bodySize - zoom) * (0.6 * TYPICAL_RADIUS + 0.4 * radius);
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

  /** @param {CanvasRenderingContext2D} context @param {import("./model.js").Model} model */
  #paintCreatures(context, { flock, laws }) {
    const { camera, bodySize, tinted } = this;
    const { density, canvas } = this.surface;
    const beats = stillness.matches ? 0 : flock.clock / TICKS_A_STROKE;
    const many = flock.count * STAMPED.screenToEach > canvas.width * canvas.height;
    const layer = many && bodySize * density < STAMPED.bodySize ? this.#layer : null;
    /** @type {[number, number, number, number][]} */
    const biters = [];
    let [closeUps, giants] = [0, 0];
    this.#sprites.open(laws, tinted);
    layer?.clear(canvas.width, canvas.height);
    for (let index = 0; index < flock.count; index++) {
      const radius = this.#shownRadius(flock.radius[index] * flock.radiusUnit);
      const x = camera.screenX(flock.x[index]);
      const y = camera.screenY(flock.y[index]);
      if (Math.max(-x, -y, x - camera.width, y - camera.height) > 4 * radius) continue;
      const heading = flock.heading[index];
      const energy = Math.min((flock.vigour[index] & 127) / 90, 1);
      const faded = flock.radius[index] & 1;
      const biting = flock.vigour[index] > 127 && !faded;
      const beat = (beats + flock.ids[index] * 0.618) % 1;
      const large = radius * density > LARGEST_UNIT; // its sprite would blur
      const close = large ? giants++ < MOST_CLOSE_UPS : bodySize > 2 && closeUps++ < MOST_CLOSE_UPS / 2;
      if (biting) {
        const ahead = (close ? 2.2 : 1.5) * radius;
        biters.push([x + ahead * Math.cos(heading), y + ahead * Math.sin(heading), radius, flock.diet[index]]);
      }
      if (close) {
        const genes = genesInView(flock, index);
        const look = lookOf(genes, laws, tinted ? genes.hue : undefined);
        this.place(x, y, heading, radius);
        context.globalAlpha = faded ? FADED : 1;
        paintSwimmer(context, look, { stroke: beat * TAU, energy, close, biting, rim: Math.max(0.075, 1.1 / radius) });
        continue;
      }
      const cut = cutFor(radius * density);
      const sprite = this.#sprites.sprite(flock, index, cut, Math.floor(beat * STROKES));
      const alpha = faded ? FADED : tinted ? 1 : 0.6 + 0.4 * energy;
      if (layer) {
        stamp(layer, sprite, cut, {
          x: x * density,
          y: y * density,
          heading,
          scale: (radius * density) / cut.unit,
          alpha,
        });
      } else {
        this.place(x, y, heading, radius / cut.unit);
        context.globalAlpha = alpha;
        context.drawImage(sprite, -cut.x, -cut.y);
      }
    }
    context.resetTransform();
    context.globalAlpha = 1;
    layer?.show(context);
    this.#inCssPixels();
    for (const [x, y, radius, diet] of biters) {
      // A grazer's nip does next to no harm, and must not outshine the hunt.
      context.globalAlpha = 0.12 + (0.88 * diet) / 255;
      context.drawImage(FLASH, x - radius, y - radius, 2 * radius, 2 * radius);
    }
    context.globalAlpha = 1;
  }

  /** Puts the origin at a point in CSS pixels, turned and scaled. @type {(...values: number[]) => void} */
  place = (x, y, angle, scale) => {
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
    paintSightings(context, { x, y }, this.sighted, selection.model.flock, camera);
    paintRing(context, { x, y, radius: this.#shownRadius(facts?.radius ?? TYPICAL_RADIUS) * 1.9 + 6, dead });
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
