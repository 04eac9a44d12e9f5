/** The meadow on its canvas. The bug walks its trail between ticks, and scent swells and fades. */

import { Surface, stillness } from "../dom.js";
import { at, Stopwatch } from "../drawing.js";
import { clamp, mix, shortWay, TAU } from "../numbers.js";
import { drawBug, drawRock, drawSite, drawValue } from "./figures.js";
import { ACTIONS, standings } from "./sight.js";

/** @typedef {import("./sight.js").Sight} Sight @typedef {CanvasRenderingContext2D} Context */

const MARGIN = 0.25; // cells
const SETTLES = 900; // milliseconds from the last news until nothing moves
const RIPPLE = 600; // milliseconds
const SLOWEST_WALK = 5; // cells a second

export class Scene {
  layers = { scent: true, trail: true, values: true };
  /** @type {Sight | null} */
  #sight = null;
  /** The tick on show, which runs a little behind the newest. */
  #clock = 0;
  #heading = 0;
  /** Each cell's, as shown. @type {number[]} */
  #scent = [];
  /** @type {{place: number[], born: number}[]} */
  #ripples = [];
  #stopwatch = new Stopwatch();
  #stirred = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.surface = new Surface(canvas, () => {
      this.stir();
      this.paint(performance.now());
    });
  }

  /** Something has changed, so paint again. */
  stir() {
    this.#stirred = performance.now();
  }

  /** @param {Sight} sight */
  show(sight) {
    const [before, { moment }] = [this.#sight, sight];
    const ticks = before?.about === sight.about ? moment.tick - before.moment.tick : -1;
    if (ticks < 0 || ticks >= sight.trail.length) this.#clock = moment.tick;
    if (ticks === 1 && before && moment.food > before.moment.food && !stillness.matches) {
      this.#ripples = [...this.#ripples.slice(-5), { place: moment.place, born: performance.now() }];
    }
    this.#sight = sight;
    this.stir();
  }

  /** @param {number} now */
  paint(now) {
    const sight = this.#sight;
    const seconds = this.#stopwatch.lap(now);
    if (!sight || !this.surface.width || now > this.#stirred + SETTLES) return;
    /** The share of the way to its goal that something covers in this frame. @param {number} haste */
    const ease = (haste) =>
      stillness.matches || now > this.#stirred + SETTLES / 2 ? 1 : 1 - Math.exp(-haste * seconds);
    const lag = sight.moment.tick - this.#clock;
    this.#clock += Math.min(lag, Math.max(lag * ease(9), SLOWEST_WALK * seconds));

    const context = this.#begin(sight.about);
    this.#drawGround(context, sight, ease(8));
    for (const [x, y] of sight.about.rocks) at(context, { x, y }, 1, () => drawRock(context, x + 14.3 * y));
    const walked = this.#walked(sight);
    if (this.layers.trail) drawTrail(context, walked);
    for (const [x, y, wait] of sight.moment.sites) {
      at(context, { x, y }, 1, () => drawSite(context, 1 - wait / sight.about.regrowth, x + 3 * y));
    }
    this.#drawRipples(context, now);
    const [x, y] = walked[walked.length - 1];
    at(context, { x, y }, 1, () => this.#drawBug(context, sight, ease(22)));
  }

  /** A blank canvas, on which a cell's middle is at its own coordinates. @param {Sight["about"]} about */
  #begin({ width, height }) {
    const { surface } = this;
    const context = surface.begin();
    const cell = Math.min(surface.width / (width + 2 * MARGIN), surface.height / (height + 2 * MARGIN));
    context.translate((surface.width - cell * (width - 1)) / 2, (surface.height - cell * (height - 1)) / 2);
    context.scale(cell, cell);
    context.lineCap = context.lineJoin = "round";
    return context;
  }

  /** @param {Context} context @param {Sight} sight @param {number} share */
  #drawGround(context, { about, moment }, share) {
    const food = this.layers.scent ? moment.sites.filter(([, , wait]) => !wait) : [];
    for (let cell = 0; cell < about.width * about.height; cell++) {
      const [x, y] = [cell % about.width, Math.floor(cell / about.width)];
      const steps = Math.min(...food.map(([foodX, foodY]) => Math.abs(foodX - x) + Math.abs(foodY - y)));
      const scent = mix(this.#scent[cell] ?? 0, 0.66 ** steps, share);
      this.#scent[cell] = scent;
      context.fillStyle = `rgb(${mix(10, 56, scent)} ${mix(26, 92, scent)} ${mix(34, 50, scent)})`;
      context.beginPath();
      context.roundRect(x - 0.475, y - 0.475, 0.95, 0.95, 0.14);
      context.fill();
    }
  }

  /** The trail as far as the clock has come. @param {Sight} sight */
  #walked({ trail, moment }) {
    const along = Math.max(trail.length - 1 - (moment.tick - this.#clock), 0);
    const [from, to] = [trail[Math.floor(along)], trail[Math.ceil(along)]];
    return [...trail.slice(0, Math.floor(along) + 1), [0, 1].map((axis) => mix(from[axis], to[axis], along % 1))];
  }

  /** @param {Context} context @param {number} now */
  #drawRipples(context, now) {
    context.lineWidth = 0.04;
    for (const { place, born } of this.#ripples) {
      const age = clamp((now - born) / RIPPLE, 0, 1);
      context.strokeStyle = `rgb(245 207 122 / ${0.8 * (1 - age)})`;
      context.beginPath();
      context.arc(place[0], place[1], mix(0.2, 0.95, Math.sqrt(age)), 0, TAU);
      context.stroke();
    }
  }

  /** @param {Context} context @param {Sight} sight @param {number} turn */
  #drawBug(context, { about, moment }, turn) {
    const shares = standings(moment);
    if (this.layers.values && moment.energy && shares.includes(1)) {
      context.rotate(-TAU / 4);
      for (const [move, share] of shares.slice(0, 4).entries()) {
        if (!moment.shunned[move]) drawValue(context, share);
        context.rotate(TAU / 4);
      }
      context.rotate(TAU / 4);
    }
    const move = ACTIONS.slice(0, 4).indexOf(moment.action ?? "");
    if (move >= 0) this.#heading += turn * shortWay(((move - 1) * TAU) / 4 - this.#heading, TAU);
    context.rotate(this.#heading);
    if (moment.bumped) context.translate(0.14 * Math.sin((this.#clock % 1) * Math.PI), 0);
    drawBug(context, moment.energy / about.maxEnergy, move < 0 ? 0 : this.#clock);
  }
}

/** Footprints that fade with age. @param {Context} context @param {number[][]} places */
function drawTrail(context, places) {
  for (let index = 1; index < places.length; index++) {
    const [[fromX, fromY], [x, y]] = [places[index - 1], places[index]];
    const freshness = 0.9 ** (places.length - index);
    const length = Math.abs(x - fromX) + Math.abs(y - fromY);
    context.fillStyle = `rgb(111 232 189 / ${0.7 * freshness})`;
    context.beginPath();
    for (let along = 0; along < length; along += 0.25) {
      const [dotX, dotY] = [mix(fromX, x, along / length), mix(fromY, y, along / length)];
      context.moveTo(dotX, dotY);
      context.arc(dotX, dotY, mix(0.02, 0.04, freshness), 0, TAU);
    }
    context.fill();
  }
}
