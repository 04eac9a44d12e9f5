/** What is drawn around the creatures: their trails, kills and births, and the selected one's ring and cone of vision. */

import { FONT, stillness } from "../dom.js";
import { shortWay, TAU } from "../numbers.js";
import { TRAIL } from "./flock.js";
import { WARM } from "./light.js";
import { GRAZER, HUNTER, HUNTER_ABOVE } from "./palette.js";

/**
 * @typedef {import("../camera.js").Camera} Camera
 * @typedef {import("./flock.js").Flock} Flock
 * @typedef {{sense: string, id: number, x: number, y: number}} Sighting its id is 0 for a plant
 */

const BURST_TICKS = 26;
const MOST_BURSTS = 80;
const BIRTH_TICKS = 30;
const MOST_BIRTHS = 400;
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

/** A ring spreads from a newborn, and for a moment a thread joins its mother to the mate that she chose. */
export class Births {
  /** @type {{ids: number[], tick: number}[]} */
  list = [];

  /** @param {Uint32Array} ids every child, then every mother, then every sire @param {number} tick */
  add(ids, tick) {
    const count = ids.length / 3;
    for (let birth = 0; birth < count; birth++)
      this.list.push({ ids: [0, 1, 2].map((row) => ids[row * count + birth]), tick });
    this.list = this.list.slice(-MOST_BIRTHS);
  }

  /** @param {CanvasRenderingContext2D} context @param {Flock} flock @param {Camera} camera */
  paint(context, flock, camera) {
    this.list = this.list.filter(({ tick }) => Math.abs(flock.clock - tick) < BIRTH_TICKS);
    if (camera.zoom < 1) return;
    Object.assign(context, { strokeStyle: "#ffe9a0", lineWidth: 1 });
    for (const { ids, tick } of this.list) {
      const [child, mother, sire] = ids.map((id) => placeOf(flock, camera, id));
      const age = Math.max(flock.clock - tick, 0) / BIRTH_TICKS;
      context.globalAlpha = 0.75 * (1 - age) ** 2;
      context.beginPath();
      if (child) context.arc(child.x, child.y, camera.zoom * (3 + 8 * age), 0, TAU);
      if (mother && sire && Math.hypot(sire.x - mother.x, sire.y - mother.y) < camera.zoom * camera.worldHeight * 0.4) {
        context.moveTo(mother.x, mother.y);
        context.lineTo(sire.x, sire.y);
      }
      context.stroke();
    }
    context.globalAlpha = 1;
  }
}

/** On screen, if it is in view. @param {Flock} flock @param {Camera} camera @param {number} id */
function placeOf(flock, camera, id) {
  const index = id ? flock.find(id) : -1;
  return index < 0 ? null : { x: camera.screenX(flock.x[index]), y: camera.screenY(flock.y[index]) };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{x: number, y: number}} eye on screen
 * @param {Sighting[]} sightings
 * @param {Flock} flock
 * @param {Camera} camera
 */
export function paintSightings(context, eye, sightings, flock, camera) {
  Object.assign(context, { strokeStyle: "#fff", fillStyle: "#ffc76650", lineWidth: 2 });
  for (const thing of sightings) {
    const { x, y } = placeOf(flock, camera, thing.id) ?? { x: camera.screenX(thing.x), y: camera.screenY(thing.y) };
    const [radius, bearing] = [8 + 4 * camera.zoom, Math.atan2(eye.y - y, eye.x - x)];
    context.beginPath();
    context.arc(x, y, radius, bearing, bearing + TAU);
    context.fill();
    context.lineTo(eye.x, eye.y);
    context.stroke();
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
