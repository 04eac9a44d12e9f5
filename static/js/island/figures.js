/** The players as figures that glide to their places, and the councils' arrows between them. */

import { stillness } from "../dom.js";
import { halo } from "../drawing.js";
import { mix, TAU } from "../numbers.js";
import { colourOf, hueOf } from "./show.js";

/**
 * @typedef {import("./show.js").Show} Show
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {presence: number}} Figure
 *
 * @typedef {object} Stage all that a scene needs to paint itself
 * @property {CanvasRenderingContext2D} context
 * @property {number} width
 * @property {number} height
 * @property {number} time in seconds; it stands still for those who ask for less motion
 * @property {Show} show
 * @property {Figures} figures
 * @property {number | null} chosen the player whose point of view is shown
 */

export const HEADROOM = 40; // for the caption
export const INK = "#e2f1ee";
export const WARM = "#ff8672";

export class Figures {
  /** @type {Figure[]} */
  all = [];
  radius = 0;
  /** @type {Map<string, number>} */
  #eased = new Map();
  #share = 1;
  #then = 0;
  #scene = "";

  /** @param {number} now @param {string} scene when this changes, nothing glides */
  begin(now, scene) {
    this.#share = stillness.matches ? 1 : 1 - Math.exp((this.#then - now) / 85);
    this.#then = now;
    if (scene !== this.#scene) this.#eased.clear();
    this.#scene = scene;
  }

  /** A value on its way to `goal`. @param {string} name @param {number} goal @param {number} [haste] up to 1 */
  ease(name, goal, haste = 1) {
    const value = mix(this.#eased.get(name) ?? goal, goal, this.#share < 1 ? this.#share * haste : 1);
    this.#eased.set(name, value);
    return value;
  }

  /** @param {Show} show @param {Point[]} places @param {number} radius @param {number} [haste] */
  place(show, places, radius, haste) {
    this.radius = radius;
    this.all = places.map(({ x, y }, id) => ({
      x: this.ease(`x${id}`, x, haste),
      y: this.ease(`y${id}`, y, haste),
      presence: this.ease(`presence${id}`, Number(show.players[id].alive), 0.25),
    }));
  }

  /** The player at a point on the canvas, if any. @param {number} x @param {number} y */
  at(x, y) {
    const gaps = this.all.map((one) => (one.presence > 0.5 ? Math.hypot(one.x - x, one.y - y) : Infinity));
    const nearest = Math.min(...gaps);
    return nearest < Math.max(1.5 * this.radius, 18) ? gaps.indexOf(nearest) : null;
  }
}

/** @param {CanvasRenderingContext2D} context @param {Point} centre @param {number} radius @param {string} [fill] */
export function disc(context, { x, y }, radius, fill) {
  context.beginPath();
  context.arc(x, y, Math.max(radius, 0), 0, TAU);
  if (!fill) return;
  context.fillStyle = fill;
  context.fill();
}

/** @param {CanvasRenderingContext2D} context @param {Point} centre @param {number} radius @param {string} colour */
export function glow(context, centre, radius, colour) {
  halo(context, centre, radius, colour, colour.replace(/\/.*/, "/ 0)"));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {Point} centre
 * @param {number} size
 * @param {string} colour
 */
export function label(context, text, { x, y }, size, colour) {
  context.font = `700 ${size}px Inter, system-ui, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillStyle = colour;
  context.fillText(text, x, y + 0.05 * size);
}

/** A bowed arrow between two figures. @param {Stage} stage @param {number} from @param {number} to */
export function arrow({ context, figures }, from, to, dashed = false) {
  const [a, b] = [figures.all[from], figures.all[to]];
  const bend = { x: (a.x + b.x) / 2 + 0.16 * (b.y - a.y), y: (a.y + b.y) / 2 - 0.16 * (b.x - a.x) };
  const angle = Math.atan2(b.y - bend.y, b.x - bend.x);
  const [gap, barb] = [1.4 * figures.radius, 4 + 0.25 * figures.radius];
  const tip = { x: b.x - gap * Math.cos(angle), y: b.y - gap * Math.sin(angle) };
  context.strokeStyle = context.fillStyle = colourOf(from, dashed ? 0.6 : 0.9);
  context.lineWidth = dashed ? 1.2 : 2;
  context.setLineDash(dashed ? [3, 5] : []);
  context.beginPath();
  context.moveTo(a.x, a.y);
  context.quadraticCurveTo(bend.x, bend.y, tip.x, tip.y);
  context.stroke();
  context.setLineDash([]);
  context.beginPath();
  context.moveTo(tip.x + 2 * Math.cos(angle), tip.y + 2 * Math.sin(angle));
  for (const side of [-0.45, 0.45]) {
    context.lineTo(tip.x - barb * Math.cos(angle + side), tip.y - barb * Math.sin(angle + side));
  }
  context.fill();
}

/** The living, with any ballots that have been read out. @param {Stage} stage */
export function paintPlayers(stage) {
  const { context, show, figures, time, chosen } = stage;
  const { radius } = figures;
  for (const { from, to } of show.winner === null ? show.ballots : []) arrow(stage, from, to);
  for (const [id, figure] of figures.all.entries()) {
    const doomed = !show.counting && id === show.council?.eliminated;
    context.globalAlpha = Math.max(figure.presence, doomed ? 0.55 : 0);
    if (context.globalAlpha < 0.02) continue;
    if (id === show.winner) glow(context, figure, radius * (6 + Math.sin(3 * time)), "rgb(245 207 122 / 0.5)");
    glow(context, figure, 2.6 * radius, colourOf(id, 0.3));
    const shine = context.createLinearGradient(0, figure.y - radius, 0, figure.y + radius);
    shine.addColorStop(0, `hsl(${hueOf(id)} 90% 84%)`);
    shine.addColorStop(1, `hsl(${hueOf(id)} 70% 60%)`);
    disc(context, figure, radius);
    context.fillStyle = shine;
    context.fill();
    label(context, String(id), figure, 1.15 * radius, "#04141a");

    const { energy } = show.players[id];
    context.lineWidth = Math.max(0.16 * radius, 1.2);
    context.lineCap = "round";
    if (energy !== undefined) {
      const share = figures.ease(`energy${id}`, energy / show.world.config.energy);
      context.strokeStyle = share < 0.3 ? WARM : colourOf(id);
      context.beginPath();
      context.arc(figure.x, figure.y, 1.28 * radius, -TAU / 4, TAU * (share - 0.25));
      context.stroke();
    }
    if (id === chosen || doomed) {
      context.globalAlpha = 1;
      context.strokeStyle = doomed ? WARM : INK;
      disc(context, figure, 1.65 * radius);
      context.stroke();
    }
  }
  context.globalAlpha = 1;
  for (const [id, figure] of show.winner === null ? figures.all.entries() : []) {
    const votes = show.ballots.filter(({ to }) => to === id).length;
    if (!votes) continue;
    const [corner, size] = [{ x: figure.x + 1.15 * radius, y: figure.y - 1.15 * radius }, Math.max(0.55 * radius, 6)];
    disc(context, corner, size, "#2a1113");
    context.strokeStyle = WARM;
    context.lineWidth = 1;
    context.stroke();
    label(context, String(votes), corner, 1.25 * size, INK);
  }
}
