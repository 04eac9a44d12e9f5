/** Plants and carrion: their size is their zone's, and their colour and leaves show their flavour. */

import { clamp, TAU } from "../numbers.js";
import { eighthOf } from "./looks.js";
import { CARRION, css, flavourColour, PLANT } from "./palette.js";
import { bitmap } from "./sprites.js";

/** A plant's byte holds its kind, which is its zone or this, and then six bits of flavour. */
const CARRION_KIND = 3;
const SIZES = [1, 1.4, 1.95, 1.5];
const SHADES = 16;
const LEAFY_FROM = 0.9;

/** @param {number} shade below SHADES */
const flavourOf = (shade) => ((shade + 0.5) * 360) / SHADES;
export const COLOURS = [
  ...Array.from({ length: SHADES }, (_, shade) => css(flavourColour(flavourOf(shade)), 1, 0.9)),
  CARRION,
  PLANT,
];
const [AS_CARRION, PLAIN] = [SHADES, SHADES + 1];

/**
 * Within a radius of 1.
 * @param {import("./swimmer.js").Brush} context
 * @param {number} [flavour] in degrees, where plants have one
 */
export function paintSprout(context, flavour) {
  const eighth = flavour === undefined ? 4 : eighthOf(flavour);
  const leaves = 3 + (eighth % 4);
  const width = 1.5 / leaves;
  for (let leaf = 0; leaf < leaves; leaf++) {
    context.fillStyle = flavour === undefined ? PLANT : css(flavourColour(flavour), 1, leaf % 2 ? 0.84 : 0.96);
    context.beginPath();
    if (eighth < 4) context.ellipse(0.55, 0, 0.42, 0.72 * width, 0, 0, TAU);
    else {
      context.moveTo(0, 0);
      context.quadraticCurveTo(0.45, 1.1 * width, 1, 0);
      context.quadraticCurveTo(0.45, -1.1 * width, 0, 0);
    }
    context.fill();
    context.rotate(TAU / leaves);
  }
}

/** A skull, a spine and ribs. @param {import("./swimmer.js").Brush} context */
export function paintBones(context) {
  Object.assign(context, { strokeStyle: CARRION, fillStyle: CARRION, lineWidth: 0.11, lineCap: "round" });
  context.stroke(
    new Path2D("M.5 0H-.75l-.18-.22M-.75 0l-.18.22M.15-.4Q.35 0 .15.4M-.13-.36Q.07 0-.13.36M-.4-.26Q-.24 0-.4.26"),
  );
  context.fill(new Path2D("M.48-.32Q1.35 0 .48.32z"));
}

const SPRITES = COLOURS.map((_, shade) =>
  bitmap(64, 64, (context) => {
    context.setTransform(32, 0, 0, 32, 32, 32);
    if (shade === AS_CARRION) paintBones(context);
    else paintSprout(context, shade === PLAIN ? undefined : flavourOf(shade));
  }),
);

/** Plants come oldest first, so the last few are seedlings. @param {number} index @param {number} count */
export const growth = (index, count) => clamp((count - index) / (0.2 * count), 0, 1);

/** @param {import("./model.js").Model} model @param {number} index @returns {number} its place in the colours */
export function shadeOf({ sorts, laws }, index) {
  if (sorts[index] >> 6 === CARRION_KIND) return AS_CARRION;
  return laws.taste ? (sorts[index] & 63) >> 2 : PLAIN;
}

/**
 * @param {CanvasRenderingContext2D} context in CSS pixels
 * @param {import("./model.js").Model} model
 * @param {import("./stage.js").Stage} stage
 */
export function paintPlants(context, model, stage) {
  const { plants, sorts } = model;
  const { camera, bodySize } = stage;
  const count = plants.length / 2;
  const leafy = camera.zoom > LEAFY_FROM;
  const sized = model.about?.rules["zones.plantStep"];
  const dots = COLOURS.map(() => new Path2D());
  context.globalAlpha = 0.85;
  for (let index = 0; index < count; index++) {
    const shade = shadeOf(model, index);
    const grown = shade === AS_CARRION ? 1.6 : 0.3 + 0.7 * growth(index, count);
    const size = bodySize * (leafy ? 2.6 : 1.05) * grown * (sized ? SIZES[sorts[index] >> 6] : 1);
    const x = camera.screenX(plants[index]);
    const y = camera.screenY(plants[count + index]);
    if (leafy) {
      stage.place(x, y, Math.round(plants[index] / 4) + 2 * Math.round(plants[count + index] / 4), size);
      context.drawImage(SPRITES[shade], -1, -1, 2, 2);
    } else if (shade === AS_CARRION) {
      dots[shade].rect(x - size, y - size / 4, 2 * size, size / 2);
    } else {
      dots[shade].rect(x - size, y - size, 2 * size, 2 * size);
    }
  }
  context.globalAlpha = 0.7;
  for (const [shade, path] of leafy ? [] : dots.entries()) {
    context.fillStyle = COLOURS[shade];
    context.fill(path);
  }
}
