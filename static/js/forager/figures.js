/** The things in the meadow. Each is drawn about the origin, in units of one cell. */

import { halo } from "../drawing.js";
import { mix, TAU } from "../numbers.js";

/** @typedef {CanvasRenderingContext2D} Context */

const LEAF = "#9bbd4f";

/** @param {Context} context @param {number} x @param {number} y @param {number} long @param {number} [wide] */
function oval(context, x, y, long, wide = long) {
  context.beginPath();
  context.ellipse(x, y, long, wide, 0, 0, TAU);
}

/** @param {Context} context @param {number} radius @param {string} colour as red, green and blue @param {number} alpha */
function glow(context, radius, colour, alpha) {
  halo(context, { x: 0, y: 0 }, radius, `rgb(${colour} / ${alpha})`, `rgb(${colour} / 0)`);
}

/** @param {Context} context @param {number} grain any number: the same one gives the same stone */
export function drawRock(context, grain) {
  /** @type {(index: number) => [number, number]} */
  const corner = (index) => {
    const which = index % 8;
    const angle = (TAU * (which + 0.25 * Math.sin(grain * 12.9 + which * which * 7.3))) / 8 + grain;
    const reach = 0.455 + 0.045 * Math.sin(grain * 3.7 + which * 5.1);
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  };
  const outline = new Path2D();
  outline.moveTo(mix(corner(0)[0], corner(1)[0], 0.5), mix(corner(0)[1], corner(1)[1], 0.5));
  for (let index = 1; index <= 8; index++) outline.arcTo(...corner(index), ...corner(index + 1), 0.14);

  /** @param {number} size @param {number} shift @param {string | CanvasGradient} fill */
  const layer = (size, shift, fill) => {
    context.save();
    context.transform(size, 0, 0, size, shift, shift);
    context.fillStyle = fill;
    context.fill(outline);
    context.restore();
  };
  const stone = context.createLinearGradient(-0.3, -0.4, 0.3, 0.45);
  stone.addColorStop(0, "#465d68");
  stone.addColorStop(1, "#1a2a33");
  layer(1.02, 0.035, "rgb(0 3 6 / 55%)");
  layer(1, 0, stone);
  layer(0.62, -0.07, "rgb(190 225 235 / 7%)");
}

/** @param {Context} context @param {number} ripeness 1 once it can be eaten @param {number} grain */
export function drawSite(context, ripeness, grain) {
  const ripe = ripeness >= 1;
  if (ripe) glow(context, 0.75, "200 235 110", 0.4);
  else {
    context.lineWidth = 0.03;
    context.strokeStyle = "rgb(155 189 79 / 18%)";
    oval(context, 0, 0, 0.32);
    context.stroke();
    context.strokeStyle = "rgb(155 189 79 / 75%)";
    context.beginPath();
    context.arc(0, 0, 0.32, -TAU / 4, TAU * (ripeness - 0.25));
    context.stroke();
  }
  const size = ripe ? 1 : mix(0.25, 0.62, ripeness);
  context.scale(size, size);
  context.rotate(grain);
  context.fillStyle = ripe ? LEAF : "#56703a";
  for (let leaf = 0; leaf < 5; leaf++) {
    context.rotate(TAU / 5);
    context.beginPath();
    context.moveTo(0, 0);
    context.quadraticCurveTo(0.18, -0.17, 0.38, 0);
    context.quadraticCurveTo(0.18, 0.17, 0, 0);
    context.fill();
  }
  if (!ripe) return;
  const berry = context.createRadialGradient(0, 0, 0, 0, 0, 0.14);
  berry.addColorStop(0.1, "#fffbe0");
  berry.addColorStop(1, "#f5bf4a");
  context.fillStyle = berry;
  oval(context, 0, 0, 0.14);
  context.fill();
}

/**
 * A beetle that faces along x.
 * @param {Context} context
 * @param {number} vigour its share of full energy; at 0 it is dead
 * @param {number} stride how far it has walked, which swings its legs
 */
export function drawBug(context, vigour, stride) {
  const hue = mix(8, 160, Math.min(vigour * 1.5, 1));
  /** @param {number} lightness */
  const tint = (lightness) => (vigour ? `hsl(${hue} 72% ${lightness}%)` : `hsl(200 8% ${lightness * 0.7}%)`);
  if (vigour) glow(context, 0.8, "150 240 215", mix(0.08, 0.26, vigour));

  context.lineWidth = 0.028;
  context.strokeStyle = tint(74);
  context.beginPath();
  for (const side of [-1, 1]) {
    for (const pair of [-1, 0, 1]) {
      // Insects walk on alternate tripods.
      const swing = 0.07 * Math.sin(stride * TAU) * side * (pair ? 1 : -1);
      const reach = vigour ? 0.33 : 0.2;
      context.moveTo(0.08 * pair, 0.1 * side);
      context.lineTo(0.15 * pair + swing / 2, 0.25 * side);
      context.lineTo(0.27 * pair - 0.04 + swing, reach * side);
    }
    context.moveTo(0.26, 0.04 * side);
    context.quadraticCurveTo(0.39, 0.04 * side, vigour ? 0.44 : 0.33, 0.16 * side);
  }
  context.stroke();

  context.fillStyle = tint(26);
  context.lineWidth = 0.018;
  for (const [x, long, wide] of [
    [0.24, 0.07, 0.078],
    [0.13, 0.09, 0.135],
  ]) {
    oval(context, x, 0, long, wide);
    context.fill();
    context.stroke();
  }
  const shell = context.createRadialGradient(-0.02, 0, 0.02, -0.09, 0, 0.27);
  shell.addColorStop(0, tint(70));
  shell.addColorStop(1, tint(28));
  context.fillStyle = shell;
  oval(context, -0.1, 0, 0.225, 0.185);
  context.fill();
  context.stroke();
  context.fillStyle = tint(16);
  context.fillRect(-0.32, -0.008, 0.44, 0.016);
  context.fillStyle = tint(vigour ? 96 : 40);
  for (const side of [-1, 1]) {
    oval(context, 0.27, 0.048 * side, 0.02);
    context.fill();
  }
}

/** An arrowhead towards x. @param {Context} context @param {number} standing from the worst move, 0, to the best, 1 */
export function drawValue(context, standing) {
  const emphasis = standing ** 3;
  const size = mix(0.05, 0.11, emphasis);
  context.lineWidth = mix(0.025, 0.05, emphasis);
  context.strokeStyle = `rgb(226 255 245 / ${mix(0.16, 0.95, emphasis)})`;
  context.beginPath();
  context.moveTo(0.6, -size);
  context.lineTo(0.6 + size, 0);
  context.lineTo(0.6, size);
  context.stroke();
}
