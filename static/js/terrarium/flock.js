/** The creatures in view, gliding from where they were last shown to where the newest frame has them. */

import { clamp, mix, shortWay, TAU } from "../numbers.js";

/** Places that a trail remembers. */
export const TRAIL = 9;
const TRAIL_TICKS = 4;
const MOST_TRAILED = 3600;
/** Ticks between frames beyond which a straight trail would be a lie. */
const BLUR = 24;

export class Flock {
  count = 0;
  tick = 0;
  ids = new Uint32Array(0);
  /** As shown now. */
  x = new Float32Array(0);
  y = new Float32Array(0);
  heading = new Float32Array(0);
  /** The tick as shown now, with its fraction. */
  clock = 0;
  /** Bytes, as they came; `radius` times `radiusUnit` is world units, and its low bit marks one to be faded. */
  radius = new Uint8Array(0);
  radiusUnit = 1;
  hue = new Uint8Array(0);
  diet = new Uint8Array(0);
  /** Energy in seven bits, and a bite in the top one. */
  vigour = new Uint8Array(0);
  /** Four bits each. */
  coatFins = new Uint8Array(0);
  /** Four bits of armour, and two each of field of view and range. */
  armourEyes = new Uint8Array(0);
  /** Empty where no law reads it. */
  display = new Uint8Array(0);
  /** For each creature, TRAIL pairs of x and y, newest first; empty when there are no trails. */
  trails = new Float32Array(0);
  /** Ticks between the last two frames. */
  leap = 0;

  /** Rows of x, y and heading at the end of the glide, and how far that is from its start. */
  #goals = new Float32Array(0);
  #glides = new Float32Array(0);
  #clockGlide = 0;
  #started = 0;
  #arrived = 0;
  #duration = 40;
  #share = 1;
  #trailed = 0;

  /**
   * @param {{ids: Uint32Array<ArrayBuffer>, places: Float32Array, looks: Uint8Array<ArrayBuffer>, tick: number}} next
   * @param {import("./model.js").About} about
   * @param {number} now
   */
  update({ ids, places, looks, tick }, about, now) {
    const count = ids.length;
    const before = this.#match(ids, tick);
    const goals = new Float32Array(3 * count);
    const glides = new Float32Array(3 * count);
    goals.set(places);
    for (let index = 0; index < count; index++) {
      const heading = ((looks[index] + 0.5) * TAU) / 256;
      const old = before[index];
      goals[2 * count + index] = heading;
      if (old < 0) continue;
      glides[index] = shortWay(places[index] - this.x[old], about.width);
      glides[count + index] = shortWay(places[count + index] - this.y[old], about.height);
      glides[2 * count + index] = shortWay(heading - this.heading[old], TAU);
    }
    if (tick !== this.tick) this.#pace(tick, now);
    this.trails = this.#carryTrails(before, places, tick);
    this.#clockGlide = this.count ? tick - this.clock : 0;
    [this.#goals, this.#glides, this.#started, this.#share] = [goals, glides, now, -1];
    [this.x, this.y, this.heading] = [0, 1, 2].map(() => new Float32Array(count));
    const rows = [1, 2, 3, 4, 5, 6, 7].map((row) => looks.subarray(row * count, (row + 1) * count));
    [this.radius, this.hue, this.diet, this.vigour, this.coatFins, this.armourEyes, this.display] = rows;
    Object.assign(this, { ids, count, tick, radiusUnit: about.rules["creature.maxRadius"] / 255 });
    this.glide(now);
  }

  /**
   * Moves everyone to where they should be shown now.
   * @param {number} now
   * @returns {boolean} whether anything moved
   */
  glide(now) {
    const share = clamp((now - this.#started) / this.#duration, 0, 1);
    if (share === this.#share) return false;
    this.#share = share;
    const { count, x, y, heading } = this;
    const [goals, glides, left] = [this.#goals, this.#glides, 1 - share];
    for (let index = 0; index < count; index++) {
      x[index] = goals[index] - left * glides[index];
      y[index] = goals[count + index] - left * glides[count + index];
      heading[index] = goals[2 * count + index] - left * glides[2 * count + index];
    }
    this.clock = this.tick - left * this.#clockGlide;
    return true;
  }

  /** @param {number} id @returns {number} its index, or -1 */
  find(id) {
    return this.ids.indexOf(id >>> 0);
  }

  /**
   * Each creature's index in the last frame, or -1. Both lists are in order of birth.
   * @param {Uint32Array} ids
   * @param {number} tick
   */
  #match(ids, tick) {
    const before = new Int32Array(ids.length).fill(-1);
    if (tick < this.tick) return before;
    for (let index = 0, old = 0; index < ids.length && old < this.count; index++) {
      while (old < this.count && ((this.ids[old] - ids[index]) | 0) < 0) old++;
      if (this.ids[old] === ids[index]) before[index] = old;
    }
    return before;
  }

  /**
   * A glide lasts a little longer than the wait for the next frame, so that motion never stops between them.
   * @param {number} tick
   * @param {number} now
   */
  #pace(tick, now) {
    const wait = clamp(now - this.#arrived, 16, 200) * 1.25;
    this.#duration = mix(this.#duration, wait, Math.abs(wait - this.#duration) > 60 ? 0.7 : 0.2);
    this.#arrived = now;
    this.leap = tick - this.tick;
  }

  /** @param {Int32Array} before @param {Float32Array} places @param {number} tick */
  #carryTrails(before, places, tick) {
    const count = before.length;
    if (count > MOST_TRAILED || this.leap > BLUR) return new Float32Array(0);
    const size = 2 * TRAIL;
    const trails = new Float32Array(size * count);
    const shift = Math.abs(tick - this.#trailed) >= TRAIL_TICKS ? 2 : 0;
    if (shift) this.#trailed = tick;
    for (let index = 0; index < count; index++) {
      const old = this.trails.length ? before[index] : -1;
      for (let place = 0; place < size; place++) {
        if (old < 0) trails[index * size + place] = places[(place & 1) * count + index];
        else if (place < shift) trails[index * size + place] = place ? this.y[old] : this.x[old];
        else trails[index * size + place] = this.trails[old * size + place - shift];
      }
    }
    return trails;
  }
}
