/** What is drawn around the creatures: their trails, kills, and the selected one's ring and cone of vision. */

import { FONT, stillness } from "../dom.js";
import { shortWay, TAU } from "../numbers.js";
import { TRAIL } from "./flock.js";
import { WARM } from "./light.js";
import { GRAZER, HUNTER, HUNTER_ABOVE } from "./palette.js";

/** @typedef {import("../camera.js").Camera} Camera */

const BURST_TICKS = 26;
const MOST_BURSTS = 80;
const SECTORS = 6;
/** In a view of more creatures than this, a grazer's wake is too short to see, and would only cost time. */
const MOST_GRAZER_TRAILS = 1500;

/**
 * Hunters leave long red wakes and grazers short pale ones, so a chase shows as one line bending after another.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./flock.js").Flock} flock
 * @param {Camera} camera
 * @param {number} density device pixels to a CSS pixel
 */
export function paintTrails(context, flock, camera, density) {
  if (!flock.trails.length) return;
  context.lineWidth = 1 / density; // a hairline is many times cheaper than any wider stroke
  for (const [hunters, places, alpha] of /** @type {const} */ ([
    [false, 3, 0.14],
    [true, TRAIL, 0.24],
    [true, 4, 0.3],
  ])) {
    if (!hunters && flock.count > MOST_GRAZER_TRAILS) continue;
    context.beginPath();
    for (let index = 0; index < flock.count; index++) {
      if (flock.diet[index] > HUNTER_ABOVE * 255 !== hunters || flock.radius[index] & 1) continue;
      const [x, y] = [flock.x[index], flock.y[index]];
      const [screenX, screenY] = [camera.screenX(x), camera.screenY(y)];
      context.moveTo(screenX, screenY);
      for (let at = 2 * TRAIL * index, end = at + 2 * places; at < end; at += 2) {
        context.lineTo(
          screenX + shortWay(flock.trails[at] - x, camera.worldWidth) * camera.zoom,
          screenY + shortWay(flock.trails[at + 1] - y, camera.worldHeight) * camera.zoom,
        );
      }
    }
    context.globalAlpha = alpha * Math.sqrt(density);
    context.strokeStyle = hunters ? HUNTER : GRAZER;
    context.stroke();
  }
  context.globalAlpha = 1;
}

/** Kills, which burst and fade on the world's own clock. */
export class Bursts {
  /** @type {{x: number, y: number, tick: number}[]} */
  list = [];

  /** @param {Float32Array} places every x, then every y @param {number} tick */
  add(places, tick) {
    const count = places.length / 2;
    for (let index = 0; index < count; index++) this.list.push({ x: places[index], y: places[count + index], tick });
    this.list = this.list.slice(-MOST_BURSTS);
  }

  /** @param {import("./light.js").Light} light @param {Camera} camera @param {number} clock @param {number} size */
  glow(light, camera, clock, size) {
    this.list = this.list.filter(({ tick }) => Math.abs(clock - tick) < BURST_TICKS);
    for (const { x, y, tick } of this.list) {
      light.add(
        WARM,
        camera.screenX(x),
        camera.screenY(y),
        22 * size,
        0.7 * (1 - Math.abs(clock - tick) / BURST_TICKS),
      );
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @param {number} clock
   * @param {number} size CSS pixels to a unit of body
   */
  paint(context, camera, clock, size) {
    context.strokeStyle = "#ff9c88";
    context.lineWidth = 1;
    for (const { x, y, tick } of this.list) {
      const age = Math.max(clock - tick, 0) / BURST_TICKS;
      const radius = size * (stillness.matches ? 9 : 4 + 10 * Math.sqrt(age));
      const [screenX, screenY] = [camera.screenX(x), camera.screenY(y)];
      context.globalAlpha = (1 - age) ** 2;
      context.beginPath();
      for (let spark = 0; spark < 7; spark++) {
        const angle = x + (spark * TAU) / 7;
        const [dx, dy] = [Math.cos(angle) * radius, Math.sin(angle) * radius];
        context.moveTo(screenX + dx * 0.6, screenY + dy * 0.6);
        context.lineTo(screenX + dx, screenY + dy);
      }
      context.stroke();
      context.globalAlpha *= 0.35;
      context.fillStyle = HUNTER;
      context.beginPath();
      context.arc(screenX, screenY, 0.7 * radius, 0, TAU);
      context.fill();
    }
    context.globalAlpha = 1;
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./model.js").Model} model
 * @param {Camera} camera
 * @param {number} size CSS pixels to a unit of body
 */
export function paintNames(context, { flock, names }, camera, size) {
  Object.assign(context, { font: FONT, textAlign: "center", fillStyle: "#fff" });
  for (const [id, name] of names) {
    const index = flock.find(id);
    if (index < 0) continue;
    const above = 2 * flock.radius[index] * flock.radiusUnit * size + 12;
    context.fillText(name, camera.screenX(flock.x[index]), camera.screenY(flock.y[index]) - above);
  }
}

/**
 * The six sectors of sight, each as bright as what it shows is near.
 * @param {CanvasRenderingContext2D} context
 * @param {{x: number, y: number, heading: number, fov: number, range: number}} cone on screen
 * @param {Float32Array | undefined} senses
 */
export function paintCone(context, { x, y, heading, fov, range }, senses) {
  context.fillStyle = "#cfeeff";
  context.strokeStyle = "#cfeeff";
  context.lineWidth = 1;
  for (let sector = 0; sector < SECTORS; sector++) {
    const start = heading + fov * (sector / SECTORS - 0.5);
    const nearest = senses ? Math.max(Math.tanh(senses[4 * sector] / 2), senses[4 * sector + 1]) : 0;
    context.beginPath();
    context.moveTo(x, y);
    context.arc(x, y, range, start, start + fov / SECTORS);
    context.closePath();
    context.globalAlpha = 0.03 + 0.09 * nearest;
    context.fill();
    context.globalAlpha = 0.1;
    context.stroke();
  }
  context.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{x: number, y: number, radius: number, dead: boolean}} ring on screen
 */
export function paintRing(context, { x, y, radius, dead }) {
  context.setLineDash(dead ? [3, 4] : []);
  context.strokeStyle = dead ? "#ffb4a6" : "#ffffffd0";
  context.lineWidth = 1.3;
  context.beginPath();
  context.arc(x, y, radius, 0, TAU);
  context.stroke();
  context.setLineDash([]);
}
