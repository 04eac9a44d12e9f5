/** How one creature or plant is painted. A creature faces +x, and its body's radius is 1. */

import { mix, TAU } from "../numbers.js";
import { rimHue } from "./palette.js";

/** A swimmer without its fins fits within this many radii of its centre. */
export const EXTENT = { behind: 2.9, ahead: 1.8, aside: 1.25 };

/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Brush */

/**
 * @typedef {object} Look
 * @property {number} hue in degrees
 * @property {number} fierce 0 for a round grazer, 1 for a pointed hunter
 * @property {number} stroke the phase of its tail's beat
 * @property {number} [energy] from 0 to 1
 * @property {boolean} [close] whether it is large enough for fine detail
 * @property {boolean} [biting]
 * @property {boolean} [solid] whether the rim takes the fill's hue, when that is what there is to read
 */

/**
 * @param {Brush} context
 * @param {Look} look
 */
export function paintSwimmer(
  context,
  { hue, fierce, stroke, energy = 1, close = false, biting = false, solid = false },
) {
  const rim = solid ? hue : rimHue(fierce);
  if (close) paintFins(context, rim, fierce, stroke);
  traceBody(context, fierce, stroke, close && biting);
  const light = mix(20, 52, energy);
  const fill = context.createRadialGradient(0.25, 0, 0, 0, 0, 1.5);
  fill.addColorStop(0, `hsl(${hue} 70% ${light + 14}%)`);
  fill.addColorStop(1, `hsl(${hue} 55% ${light * 0.4}%)`);
  context.fillStyle = fill;
  context.fill();
  context.lineJoin = "round";
  context.lineWidth = close ? 0.14 : mix(0.36, 0.42, fierce);
  context.strokeStyle = `hsl(${rim} ${mix(72, 100, fierce)}% ${mix(48, 63, energy)}%)`;
  context.stroke();
  if (close) paintEyes(context, fierce);
}

/**
 * A tadpole, which diet sharpens into a barbed arrowhead.
 * @param {Brush} context
 * @param {number} fierce
 * @param {number} stroke
 * @param {boolean} agape
 */
function traceBody(context, fierce, stroke, agape) {
  const nose = mix(1.05, 1.6, fierce);
  const brow = { x: mix(1.05, 1.15, fierce), y: mix(0.5, 0.25, fierce) };
  const cheek = { x: mix(0.65, 0.3, fierce), y: mix(0.88, 0.68, fierce) };
  const flank = { x: mix(0.1, -0.95, fierce), y: mix(0.88, 1.05, fierce) };
  const hip = { x: mix(-0.6, -0.5, fierce), y: mix(0.88, 0.5, fierce) };
  const waist = { x: mix(-1.1, -0.85, fierce), y: 0.22 };
  const [sway, bend, flick] = [0.1 * Math.sin(stroke), 0.45 * Math.sin(stroke - 1), 0.5 * Math.sin(stroke - 2.4)];
  const gape = agape ? 0.36 : 0;

  context.beginPath();
  context.moveTo(nose, gape);
  context.bezierCurveTo(brow.x, brow.y + gape / 2, cheek.x, cheek.y, flank.x, flank.y);
  context.quadraticCurveTo(hip.x, hip.y, waist.x, sway + waist.y);
  context.quadraticCurveTo(-1.8, bend, -2.7, flick);
  context.quadraticCurveTo(-1.8, bend, waist.x, sway - waist.y);
  context.quadraticCurveTo(hip.x, -hip.y, flank.x, -flank.y);
  context.bezierCurveTo(cheek.x, -cheek.y, brow.x, -brow.y - gape / 2, nose, -gape);
  if (agape) context.lineTo(nose - 0.75, 0);
  context.closePath();
}

/** @param {Brush} context @param {number} rim @param {number} fierce @param {number} stroke */
function paintFins(context, rim, fierce, stroke) {
  const flick = 0.5 * Math.sin(stroke - 2.4);
  context.fillStyle = `hsl(${rim} 80% 62% / 0.26)`;
  context.beginPath();
  for (const side of [-1, 1]) {
    const beat = 0.22 * Math.sin(stroke + side);
    context.moveTo(0.25, side * 0.6);
    context.quadraticCurveTo(0.1, side * (1.4 + beat), mix(-0.85, -1.5, fierce) + beat, side * (1.4 + beat));
    context.quadraticCurveTo(-0.5, side * 0.95, -0.5, side * 0.4);
    context.moveTo(-1, 0);
    context.quadraticCurveTo(-1.9, 0.45 * Math.sin(stroke - 1) + side * 0.75, -2.9, flick * 1.2);
  }
  context.fill();
}

/** @param {Brush} context @param {number} fierce */
function paintEyes(context, fierce) {
  const [x, y] = [mix(0.5, 0.52, fierce), mix(0.4, 0.3, fierce)];
  for (const [colour, size, ahead] of /** @type {const} */ ([
    ["#f2fffa", 0.2, 0],
    ["#04121a", 0.11, 0.06],
  ])) {
    context.fillStyle = colour;
    for (const side of [-1, 1]) {
      context.beginPath();
      context.ellipse(x + ahead, side * y, size, size * mix(1, 0.6, fierce), -side * 0.5, 0, TAU);
      context.fill();
    }
  }
}

/**
 * Three leaves, within a radius of 1.
 * @param {Brush} context
 */
export function paintSprout(context) {
  for (let leaf = 0; leaf < 3; leaf++) {
    context.beginPath();
    context.moveTo(0, 0);
    context.quadraticCurveTo(0.5, 0.55, 1, 0);
    context.quadraticCurveTo(0.5, -0.55, 0, 0);
    context.fillStyle = ["#9bbd4f", "#7fae4b", "#8db94e"][leaf];
    context.fill();
    context.rotate(TAU / 3);
  }
}
