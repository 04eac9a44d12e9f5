/** How one creature is painted. It faces +x, and its body's radius is 1. */

import { mix, TAU } from "../numbers.js";
import { css } from "./palette.js";

/** A swimmer fits within this many radii of its centre. */
export const EXTENT = { behind: 3.5, ahead: 1.9, aside: 2.3 };

/**
 * @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Brush
 * @typedef {import("./looks.js").Look} Look
 *
 * @typedef {object} Pose
 * @property {number} stroke the phase of its tail's beat
 * @property {number} [energy] from 0 to 1
 * @property {boolean} [close] whether it is large enough for fine detail
 * @property {boolean} [biting]
 * @property {number} [rim] the width of its outline, which must be wider for a smaller picture
 */

const SIDES = [-1, 1];
const BONE = "#e9e4d2";
const GOLD = "#ffe27a";

/** @param {Brush} context @param {Look} look @param {Pose} pose */
export function paintSwimmer(
  context,
  look,
  { stroke, energy = 1, close = false, biting = false, rim = close ? 0.075 : 0.28 },
) {
  const light = mix(0.6, 1, energy);
  const sway = 0.3 * Math.sin(stroke - 1);
  context.lineJoin = "round";
  context.lineCap = "round";
  paintFins(context, look, stroke, light, close);
  if (look.display > 0.1) paintPlumes(context, look, stroke, close);
  if (look.armour > 0.3) paintSpines(context, look);
  if (look.fierce > 0.4 && close) paintTeeth(context, look.fierce, biting);

  const body = bodyPath(look.fierce, sway, close && biting);
  const shading = context.createRadialGradient(0.25, 0, 0.1, 0, 0, 1.5);
  shading.addColorStop(0, css(look.fill, 1, 1.25 * light));
  shading.addColorStop(1, css(look.fill, 1, 0.7 * light));
  context.fillStyle = shading;
  context.fill(body);

  context.save();
  context.clip(body);
  if (look.armour > 0.1) paintPlates(context, look, close);
  if (look.marks >= 0) paintMarks(context, look, light, close);
  context.restore();

  context.lineWidth = rim * mix(1, 1.35, look.fierce);
  context.strokeStyle = css(look.accent, 1, 1.15 * light);
  context.stroke(body);
  if (close) paintEyes(context, look);
}

/** A drop, which a meat diet draws out into a spear with jaws. @param {number} fierce @param {number} sway @param {boolean} agape */
function bodyPath(fierce, sway, agape) {
  const nose = mix(1.08, 1.65, fierce);
  const brow = { x: mix(1.08, 1.25, fierce), y: mix(0.55, 0.3, fierce) };
  const width = mix(0.92, 0.76, fierce);
  const gape = agape ? mix(0.16, 0.42, fierce) : 0.1 * fierce;
  const path = new Path2D();
  path.moveTo(nose, gape);
  path.bezierCurveTo(brow.x, brow.y + gape / 2, 0.6, width, 0.05, width);
  path.bezierCurveTo(-0.7, width, -1.1, 0.3 + sway * 0.4, -1.8, sway + 0.1);
  path.lineTo(-1.8, sway - 0.1);
  path.bezierCurveTo(-1.1, sway * 0.4 - 0.3, -0.7, -width, 0.05, -width);
  path.bezierCurveTo(0.6, -width, brow.x, -brow.y - gape / 2, nose, -gape);
  path.lineTo(nose - (agape ? mix(0.25, 0.8, fierce) : 0.6 * fierce), 0);
  path.closePath();
  return path;
}

/** @param {Brush} context @param {Look} look @param {number} stroke @param {number} light @param {boolean} close */
function paintFins(context, { accent, fins, fierce }, stroke, light, close) {
  const root = 0.3 * Math.sin(stroke - 1);
  const flick = 0.45 * Math.sin(stroke - 2.2);
  const length = mix(0.7, 1.7, fins);
  const outline = new Path2D();
  const rays = new Path2D();
  for (const side of SIDES) {
    const beat = 0.16 * Math.sin(stroke + side);
    const tip = { x: mix(-0.25, -1.25, fins) - 0.3 * fierce + beat, y: side * (mix(1.25, 2.05, fins) + beat) };
    outline.moveTo(0.45, side * 0.6);
    outline.quadraticCurveTo(mix(0.45, 0, fierce), tip.y * mix(0.95, 0.7, fierce), tip.x, tip.y);
    outline.quadraticCurveTo(mix(-0.75, -0.4, fierce), tip.y * 0.6, -0.35, side * 0.5);

    const lobe = { x: -1.7 - length, y: root + flick * length * 0.6 + side * length * 0.62 };
    outline.moveTo(-1.55, root);
    outline.quadraticCurveTo(-1.75 - length * 0.25, mix(root, lobe.y, 0.85), lobe.x, lobe.y);
    outline.quadraticCurveTo(
      lobe.x + 0.15 * length,
      mix(root, lobe.y, 0.4),
      -1.75 - length * mix(0.7, 0.35, fierce),
      root + flick * 0.4,
    );
    for (const share of close ? [0.55, 0.8, 1] : []) {
      rays.moveTo(0.1, side * 0.7);
      rays.lineTo(mix(-0.5, tip.x, share * share), tip.y * share * 0.95);
      rays.moveTo(-1.7, root);
      rays.lineTo(mix(-1.7, lobe.x, 0.4 + 0.55 * share), mix(root, lobe.y, share * share * 0.92));
    }
  }
  context.fillStyle = css(accent, (close ? 0.5 : 0.68) + 0.2 * fierce, light);
  context.fill(outline);
  context.lineWidth = 0.04;
  context.strokeStyle = css(accent, 0.55, light);
  context.stroke(rays);
}

/** Streamers that end in a bright spot. @param {Brush} context @param {Look} look @param {number} stroke @param {boolean} close */
function paintPlumes(context, { display }, stroke, close) {
  const length = mix(0.9, 2.5, display);
  const spot = mix(0.06, close ? 0.24 : 0.36, display);
  context.strokeStyle = context.fillStyle = GOLD;
  context.lineWidth = close ? 0.05 : 0.14;
  for (const side of SIDES) {
    const tip = { x: -0.55 - length, y: side * (0.7 + 0.4 * length) + 0.2 * Math.sin(stroke - 2.6) };
    context.beginPath();
    context.moveTo(-0.5, side * 0.5);
    context.quadraticCurveTo(-0.55 - length / 3, tip.y, tip.x, tip.y);
    context.stroke();
    context.beginPath();
    context.arc(tip.x, tip.y, spot, 0, TAU);
    context.fill();
  }
}

/** @param {Brush} context @param {Look} look */
function paintSpines(context, { armour, fierce }) {
  const length = 0.85 * (armour - 0.15);
  context.fillStyle = BONE;
  context.beginPath();
  for (const side of SIDES) {
    for (const [x, girth] of [
      [0.45, 0.8],
      [-0.1, 0.88],
      [-0.62, 0.68],
      [-1.08, 0.38],
    ]) {
      const y = girth * mix(1, 0.82, fierce);
      context.moveTo(x + 0.2, side * (y - 0.1));
      context.lineTo(x - 0.35 * length, side * (y + length));
      context.lineTo(x - 0.2, side * (y - 0.15));
    }
  }
  context.fill();
}

/** @param {Brush} context @param {Look} look @param {boolean} close */
function paintPlates(context, { armour }, close) {
  context.strokeStyle = BONE;
  context.globalAlpha *= 0.1 + 0.4 * armour;
  context.lineWidth = mix(close ? 0.04 : 0.1, 0.2, armour);
  context.beginPath();
  for (let plate = 0; plate < 1 + 4 * armour; plate++) {
    const x = 1.3 - 0.36 * plate;
    context.moveTo(x + 1.25 * Math.cos(2.1), 1.25 * Math.sin(2.1));
    context.arc(x, 0, 1.25, 2.1, TAU - 2.1);
  }
  context.stroke();
  context.globalAlpha /= 0.1 + 0.4 * armour;
}

/**
 * One to four spots, or bars: as many as the plants that it likes have leaves, less two, and as round or pointed.
 * @param {Brush} context @param {Look} look @param {number} light @param {boolean} close
 */
function paintMarks(context, { accent, marks }, light, close) {
  const count = (marks % 4) + 1;
  const size = (close ? 0.27 : 0.4) - 0.035 * count;
  context.fillStyle = css(accent, 0.95, light);
  context.beginPath();
  for (let mark = 0; mark < count; mark++) {
    const x = -0.3 + 0.38 * ((count - 1) / 2 - mark);
    if (marks < 4) {
      context.moveTo(x + size, 0);
      context.arc(x, 0, size, 0, TAU);
    } else {
      context.moveTo(x + size, 0);
      context.lineTo(x - 0.2, 0.55);
      context.lineTo(x - 0.3 * size, 0);
      context.lineTo(x - 0.2, -0.55);
    }
  }
  context.fill();
}

/** @param {Brush} context @param {number} fierce @param {boolean} agape */
function paintTeeth(context, fierce, agape) {
  const nose = mix(1.08, 1.65, fierce);
  const gape = agape ? mix(0.16, 0.42, fierce) : 0.1 * fierce;
  context.fillStyle = "#fffaf0";
  context.beginPath();
  for (const side of SIDES) {
    for (const back of [0, 0.22, 0.44]) {
      const y = side * gape * (1 - back);
      context.moveTo(nose - back, y + side * 0.04);
      context.lineTo(nose - back + (back ? -0.08 : 0.2), y - side * 0.17);
      context.lineTo(nose - back - 0.2, y + side * 0.04);
    }
  }
  context.fill();
}

/** Eyes that see wide sit at the sides, and eyes that see far are large. @param {Brush} context @param {Look} look */
function paintEyes(context, { fierce, fov, range }) {
  const angle = 0.2 + 0.3 * fov;
  const size = 0.09 + (0.2 * range) / 220;
  const x = mix(0.78, 0.95, fierce) * Math.cos(angle);
  const y = mix(0.78, 0.62, fierce) * Math.sin(angle);
  for (const [colour, share, outward] of /** @type {const} */ ([
    [fierce > 0.5 ? "#ffe9b0" : "#f2fffa", 1, 0],
    ["#04121a", 0.58, 0.3],
  ])) {
    context.fillStyle = colour;
    context.beginPath();
    for (const side of SIDES) {
      const across = x + outward * size * Math.cos(fov / 2);
      const down = side * (y + outward * size * Math.sin(fov / 2));
      context.moveTo(across + size * share, down);
      context.ellipse(across, down, size * share, size * share * mix(1, 0.65, fierce), -side * 0.4, 0, TAU);
    }
    context.fill();
  }
}
