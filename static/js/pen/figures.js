/** How things look from above. Each is drawn about its own centre, in the world's centimetres, facing east. */

import { halo } from "../drawing.js";
import { TAU } from "../numbers.js";

/** @typedef {CanvasRenderingContext2D} Context */

/** Fill, rim, and the lengths of ears and tail. @type {Record<string, [string, string, number, number]>} */
const COATS = {
  rabbit: ["#cfe9df", "#6fe8bd", 30, 0],
  fox: ["#e08a4c", "#ffd2a1", 15, 52],
  badger: ["#7d8f99", "#e2f1ee", 8, 18],
  predator: ["#4a1a1c", "#ff6a55", 17, 56],
  company: ["#2b4f50", "#6fb8a8", 18, 14],
};

/**
 * @param {Context} context
 * @param {number[]} oval x, y, the two radii, and a turn
 * @param {string} fill
 * @param {string} [rim]
 */
function blob(context, [x, y, long, wide = long, turn = 0], fill, rim) {
  context.beginPath();
  context.ellipse(x, y, long, wide, turn, 0, TAU);
  context.fillStyle = fill;
  context.fill();
  if (!rim) return;
  context.lineWidth = 3;
  context.strokeStyle = rim;
  context.stroke();
}

/** @param {Context} context @param {number} radius @param {string} colour as `#rrggbbaa` */
export function glow(context, radius, colour) {
  halo(context, { x: 0, y: 0 }, radius, colour, `${colour.slice(0, 7)}00`);
}

/** @param {Context} context @param {string} coat @param {number} heading @param {number} time in seconds */
export function drawAnimal(context, coat, heading, time) {
  const [fill, rim, ears, tail] = COATS[coat];
  const sway = 0.25 * Math.sin(3 * time);
  glow(context, 130, `${rim}30`);
  context.rotate(heading);
  if (tail) blob(context, [-34 - tail / 2, -sway * tail * 0.5, tail / 2 + 3, 5 + tail / 9, sway], fill, rim);
  else blob(context, [-41, 0, 10], "#ffffff");
  blob(context, [-6, 0, 34 + Math.sin(2 * time), 23], fill, rim);
  blob(context, [30, 0, tail ? 22 : 18, 15], fill, rim);
  for (const side of [-1, 1]) {
    blob(context, [24 - ears / 2, side * (10 + ears / 8), ears / 2 + 2, 5, -side * 0.3], fill, rim);
    blob(context, [37, side * 7, 2.8], coat === "predator" ? "#ffe9a8" : "#06131a");
  }
}

/**
 * Layer on layer, so that anything a person describes has a look.
 * @param {Context} context
 * @param {import("./model.js").Properties} its
 * @param {number} heading
 * @param {number} time
 */
export function drawThing(context, its, heading, time) {
  if (its.heat !== "none")
    glow(context, its.heat === "warm" ? 200 : 350, its.heat === "warm" ? "#ffb45a38" : "#ff8a3c55");
  if (its.water) drawWater(context, its.poison ? ["#2a2747", "#9d86d8"] : ["#0f3a55", "#62bdf5"], time);
  if (its.shelter) {
    blob(context, [0, 0, 68, 48], "#33281f", "#a58562");
    blob(context, [0, 8, 40, 27], "#070707", "#5c4834");
  }
  if (its.predator || its.company) {
    if (its.predator) context.scale(1.25, 1.25);
    drawAnimal(context, its.predator ? "predator" : "company", heading, time);
  } else if (its.food === "plant") drawPlant(context, time);
  else if (its.food === "meat") {
    glow(context, 90, "#f2a58e22");
    for (const [x, y, turn] of [
      [-15, 8, 0.5],
      [15, 10, -0.4],
      [0, -13, 0],
    ]) {
      blob(context, [x, y, 19, 14, turn], "#7c463d", "#f2b8a0");
    }
  } else if (!its.water && !its.shelter) {
    const [fill, rim] = its.heat === "none" ? ["#24343a", "#6c858a"] : ["#4a3526", "#e0a566"];
    blob(context, [-4, 0, 36, 26, -0.3], fill, rim);
    blob(context, [26, 17, 15, 11, 0.4], fill, rim);
  }
  if (its.heat === "burning") drawFlames(context, time);
  if (its.poison) drawFumes(context, time);
}

/** @param {Context} context @param {string[]} colours @param {number} time */
function drawWater(context, [fill, rim], time) {
  glow(context, 150, `${rim}26`);
  blob(context, [0, 0, 76, 50], fill, rim);
  for (const lag of [0.2, 0.7]) {
    const spread = (time / 4 + lag) % 1;
    context.save();
    context.globalAlpha *= 0.6 * (1 - spread);
    blob(context, [0, 0, 70 * spread, 45 * spread], "transparent", rim);
    context.restore();
  }
}

/** @param {Context} context @param {number} time */
function drawPlant(context, time) {
  glow(context, 110, "#9bbd4f2c");
  for (let leaf = 0; leaf < 6; leaf++) {
    const turn = (leaf * TAU) / 6 + 0.08 * Math.sin(time + leaf);
    blob(context, [22 * Math.cos(turn), 22 * Math.sin(turn), 19, 9, turn], "#2c4d22", "#a5d65a");
  }
  blob(context, [0, 0, 7], "#f5cf7a");
}

/** @param {Context} context @param {number} time */
function drawFlames(context, time) {
  for (const [index, colour] of ["#ff6a3c", "#ffa94d", "#fff0b8"].entries()) {
    const [size, lean] = [26 - 8 * index, 6 * Math.sin(7 * time + index)];
    context.beginPath();
    context.arc(0, 4 * index - 6, size, 0, Math.PI);
    context.quadraticCurveTo(-size, -size, lean, -2.3 * size + 3 * Math.sin(11 * time));
    context.quadraticCurveTo(size, -size, size, 4 * index - 6);
    context.fillStyle = colour;
    context.fill();
  }
}

/** @param {Context} context @param {number} time */
function drawFumes(context, time) {
  glow(context, 100, "#b784ff30");
  for (let puff = 0; puff < 5; puff++) {
    const rise = (time / 3 + puff * 0.37) % 1;
    blob(context, [16 * (puff - 2), -10 - 50 * rise, 6 * Math.sin(Math.PI * rise)], "#c69cff");
  }
}
