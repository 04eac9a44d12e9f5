/** A world too crowded for sprites, as points of light written straight into pixels. */

import { contextOf, make } from "../dom.js";
import { css, dietColour, fierceness, WATER } from "./palette.js";
import { COLOURS, shadeOf } from "./plants.js";

/** @param {string[]} colours @returns {Int32Array} each as a pixel */
function pixelsOf(colours) {
  const context = contextOf(make("canvas", { width: colours.length, height: 1 }), { willReadFrequently: true });
  colours.forEach((colour, index) => {
    context.fillStyle = colour;
    context.fillRect(index, 0, 1, 1);
  });
  return new Int32Array(context.getImageData(0, 0, colours.length, 1).data.buffer);
}

const [FADED_PIXEL] = pixelsOf(["#2a3a40"]);
/** At two fifths of their opacity. */
const PLANT_PIXELS = pixelsOf(COLOURS).map((pixel) => (pixel & 0xffffff) | 0x66000000);
const HUE_PIXELS = pixelsOf(Array.from({ length: 256 }, (_, hue) => `hsl(${(hue * 360) / 256} 80% 58%)`));
/** By sixteenths of diet, then sixteenths of energy. */
const CREATURE_PIXELS = pixelsOf(
  Array.from({ length: 256 }, (_, index) => {
    const fierce = fierceness((index >> 4) / 15);
    return css(dietColour(fierce), 1, 0.55 + 0.2 * fierce + 0.025 * (index & 15));
  }),
);

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./layer.js").Layer} layer
 * @param {import("./model.js").Model} model
 * @param {{camera: import("../camera.js").Camera, tinted: boolean, grounded: boolean}} style
 */
export function paintCrowd(context, layer, model, { camera, tinted, grounded }) {
  const { flock, plants } = model;
  layer.clear(camera.width, camera.height);
  context.fillStyle = WATER;
  if (!grounded) context.fillRect(0, 0, camera.width, camera.height);
  const size = camera.zoom < 0.09 ? 1 : camera.zoom < 0.3 ? 2 : 3;
  for (let index = 0, count = plants.length / 2; index < count; index++) {
    layer.dot(
      camera.screenX(plants[index]),
      camera.screenY(plants[count + index]),
      Math.max(size - 1, 1),
      PLANT_PIXELS[shadeOf(model, index)],
    );
  }
  for (let index = 0; index < flock.count; index++) {
    const plain = CREATURE_PIXELS[(flock.diet[index] & 0xf0) | ((flock.vigour[index] & 127) >> 3)];
    const pixel = flock.radius[index] & 1 ? FADED_PIXEL : tinted ? HUE_PIXELS[flock.hue[index]] : plain;
    const bulk = flock.diet[index] > 153 ? 1 : 0;
    layer.dot(camera.screenX(flock.x[index]), camera.screenY(flock.y[index]), size + bulk, pixel);
  }
  layer.show(context);
}
