/** The food web: species by size and trophic level, joined by arrows as thick as the energy that flows. */

import { byId, find, QUIET, Surface, setText } from "../../dom.js";
import { clamp, mix, percent, short, TAU, whole } from "../../numbers.js";
import { CARRION as BONE, GRAZER, HUNTER } from "../palette.js";
import { paintBones, paintSprout } from "../plants.js";
import { paintPortrait } from "../portrait.js";
import { CARRION, foodName, traitsOf } from "./spotlight.js";

/**
 * @typedef {{id: number, name: string, share: number, energy: number}} Link
 * @typedef {Record<"grazers" | "mixed" | "hunters", number>} Members by their own diets
 * @typedef {{species: {id: number, members: Members, eats: Link[], eatenBy: Link[]}[], unnamed: Members}} Web
 * @typedef {{id: number, x: number, y: number, room: number, species?: import("./spotlight.js").Species}} Knot
 * @typedef {{from: Knot, to: Knot, energy: number}} Arrow
 */

const MARGIN = { left: 34, right: 26, top: 30, bottom: 44 };
const THICKEST = 11;
/** Stands for every prey that has no portrait: the unnamed, and species that have just died out. */
const OTHERS = -9;
const HINT = "A loop is a species that eats its own kind. Choose one for its page, which lists the same links.";

export class FoodWeb {
  /** @type {Arrow[]} */
  arrows = [];
  /** @type {Knot[]} */
  knots = [];
  /** @type {import("./spotlight.js").Species[]} */
  #species = [];
  /** What each eats. @type {Map<number, Link[]>} */
  #meals = new Map();
  #pointed = 0;
  #highest = 4;

  /** @param {import("./study.js").Page} page @param {(species: number) => void} lookUp */
  constructor({ model }, lookUp) {
    this.model = model;
    const canvas = find("web-plot", HTMLCanvasElement);
    this.surface = new Surface(canvas, () => this.#draw());
    canvas.onpointermove = canvas.onpointerleave = (event) => {
      this.#pointed = event.type === "pointermove" ? this.#under(event) : 0;
      this.#draw();
    };
    canvas.onclick = (event) => this.#under(event) > 0 && lookUp(this.#under(event));
  }

  /** @param {import("./pages.js").Ask} ask */
  async refresh(ask) {
    /** @type {import("./spotlight.js").Taxonomy} */
    const { species } = await ask("species");
    /** @type {Web} */
    const web = await ask("food-web");
    this.#meals = new Map(web.species.map(({ id, eats }) => [id, eats]));
    this.#species = species.filter(({ id, traits }) => this.#meals.has(id) && traits.level);
    this.#draw();
  }

  /** @param {MouseEvent} event */
  #under({ offsetX, offsetY }) {
    const gap = (/** @type {Knot} */ { x, y }) => Math.hypot(x - offsetX, y - offsetY);
    const [nearest] = this.knots.toSorted((a, b) => gap(a) - gap(b));
    return nearest && gap(nearest) < 24 ? nearest.id : 0;
  }

  /** @param {number} level */
  #up(level) {
    return mix(this.surface.height - MARGIN.bottom, MARGIN.top, (level - 1) / (this.#highest - 1));
  }

  #layOut() {
    const rules = this.model.about?.rules ?? {};
    const sizes = this.#species.map(({ radius }) => Math.log(radius / rules["creature.minRadius"]));
    const plants = (rules["zones.plantStep"] ? [0, 1, 2] : [0]).map(
      (zone) => rules["zones.plantSize"] + zone * rules["zones.plantStep"],
    );
    const largest = Math.max(...sizes, ...plants, 0.8) + 0.15;
    const [left, right] = [MARGIN.left + 14, this.surface.width - MARGIN.right];
    this.#highest = Math.max(3.4, ...this.#species.map(({ traits }) => traits.level));
    /** @type {Knot[]} */
    const knots = this.#species.map((species, row) => ({
      id: species.id,
      x: mix(left, right, sizes[row] / largest),
      y: this.#up(species.traits.level),
      room: clamp(17 + 2 * Math.sqrt(species.count), 24, 48),
      species,
    }));
    spread(knots, [left - 10, right]);
    knots.push(
      ...plants.map((size, zone) => ({
        id: -1 - zone,
        x: mix(left, right, size / largest),
        y: this.#up(1),
        room: 22 + 7 * zone,
      })),
    );
    if (rules["carrion.rot"]) knots.push({ id: CARRION, x: right - 4, y: this.#up(1.5), room: 30 });
    const known = new Map(knots.map((knot) => [knot.id, knot]));
    const others = { id: OTHERS, x: left, y: this.#up(1.5), room: 12 };
    this.arrows = knots.flatMap((to) =>
      (this.#meals.get(to.id) ?? []).map(({ id, energy }) => ({ from: known.get(id) ?? others, to, energy })),
    );
    this.knots = this.arrows.some(({ from }) => from === others) ? [...knots, others] : knots;
  }

  #draw() {
    const context = this.surface.begin();
    const { width, height } = this.surface;
    if (!width || !this.model.about) return;
    this.#layOut();
    context.textBaseline = "middle";
    for (let level = 1; level <= this.#highest; level++) {
      context.fillStyle = "rgb(150 215 210 / 10%)";
      context.fillRect(MARGIN.left - 14, this.#up(level), width, 1);
      context.fillStyle = QUIET;
      context.fillText(String(level), 6, this.#up(level));
    }
    context.fillText("trophic level", 0, 6);
    context.textAlign = "right";
    context.fillText("larger bodies →", width, height - 6);

    const pointed = this.knots.find(({ id }) => id === this.#pointed);
    const linked = this.arrows.filter(({ from, to }) => from === pointed || to === pointed);
    const most = Math.max(...this.arrows.map(({ energy }) => energy));
    for (const arrow of this.arrows) {
      context.globalAlpha = !pointed ? (arrow.from.id < 0 ? 0.3 : 0.6) : linked.includes(arrow) ? 0.95 : 0.06;
      paintArrow(context, arrow, Math.max((THICKEST * arrow.energy) / most, 0.7));
    }
    context.textAlign = "center";
    for (const knot of this.knots) {
      const lit = !pointed || knot === pointed || linked.some(({ from, to }) => from === knot || to === knot);
      context.globalAlpha = lit ? 1 : 0.25;
      this.#paintKnot(context, knot);
    }
    const scale = most > 0 ? `The thickest arrow carries ${short(most)} energy in 100 ticks. ` : "";
    setText(byId("web-note"), pointed ? this.#describe(pointed) : scale + HINT);
  }

  /** @param {CanvasRenderingContext2D} context @param {Knot} knot */
  #paintKnot(context, { id, x, y, room, species }) {
    context.save();
    context.translate(x, y);
    if (species) {
      paintPortrait(context, traitsOf(species), this.model, room * 1.25);
    } else if (id === OTHERS) {
      context.fillStyle = QUIET;
      context.fillText("others", 0, 0);
    } else {
      context.fillStyle = QUIET;
      context.fillText(foodName(id, this.model), 0, 25);
      context.scale(room / 2, room / 2);
      if (id === CARRION) paintBones(context);
      else paintSprout(context);
    }
    context.restore();
  }

  /** @param {Knot} knot */
  #describe({ id, species }) {
    if (id === OTHERS) return "Creatures in no species, and species that have just died out.";
    if (!species) {
      const meals = this.#species.flatMap((each) => each.meals);
      const sum = (/** @type {number[][]} */ some) => some.reduce((total, [, energy]) => total + energy, 0);
      return `${percent(sum(meals.filter(([food]) => food === id)) / sum(meals) || 0)} of all that is gained comes from ${foodName(id, this.model)}.`;
    }
    return `${species.name}: ${whole(species.count)} alive, at level ${species.traits.level.toFixed(2)}. ${species.description}`;
  }
}

/** Pushes portraits apart until each can be seen. @param {Knot[]} knots @param {number[]} bounds left and right */
function spread(knots, [left, right]) {
  for (let pass = 0; pass < 30; pass++) {
    for (const [index, a] of knots.entries()) {
      for (const b of knots.slice(0, index)) {
        const dx = a.x - b.x || 0.01 * Math.cos(a.id);
        const dy = 1.5 * (a.y - b.y) || 0.5 * Math.sin(a.id * 2.4);
        const push = Math.max((a.room + b.room) / 2 / Math.hypot(dx, dy) - 1, 0) / 4;
        a.x = clamp(a.x + dx * push, left, right);
        b.x = clamp(b.x - dx * push, left, right);
        a.y += clamp(dy * push, -3, 3) / 1.5;
        b.y -= clamp(dy * push, -3, 3) / 1.5;
      }
    }
  }
}

/** @param {CanvasRenderingContext2D} context @param {Arrow} arrow @param {number} thickness */
function paintArrow(context, { from, to }, thickness) {
  const colour = from.id === CARRION ? BONE : from.id < 0 ? GRAZER : HUNTER;
  const head = 3 + thickness;
  if (from === to) {
    context.strokeStyle = colour;
    context.lineWidth = thickness;
    context.beginPath();
    context.arc(to.x + to.room / 4, to.y - to.room / 4, 6 + thickness / 2, 0, TAU);
    context.stroke();
    return;
  }
  const length = Math.hypot(to.x - from.x, to.y - from.y) - to.room / 4;
  context.save();
  context.translate(from.x, from.y);
  context.rotate(Math.atan2(to.y - from.y, to.x - from.x));
  context.fillStyle = colour;
  context.fillRect(from.room / 4, -thickness / 2, Math.max(length - head - from.room / 4, 0), thickness);
  context.beginPath();
  context.moveTo(length, 0);
  context.lineTo(length - head, head * 0.7);
  context.lineTo(length - head, -head * 0.7);
  context.fill();
  context.restore();
}
