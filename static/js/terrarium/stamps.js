/** Small sprites turned and copied into a layer by script. Without a GPU, `drawImage` takes several times as long. */

import { contextOf, make } from "../dom.js";

/** Texels to a sprite's pixel, each way. They are smoothed once, so that the nearest will do in every frame. */
const FINER = 2;
/** Opacity out of 255 that would not show. */
const UNSEEN = 6;
const ONE = 2 ** 16;

/** @typedef {{texels: Int32Array, stride: number, left: number, top: number, right: number, bottom: number}} Texture */
/** @typedef {{x: number, y: number, heading: number, scale: number, alpha: number}} Pose in a layer's pixels */

/** @type {WeakMap<import("./sprites.js").Sprite, Texture>} */
const textures = new WeakMap();
const reader = contextOf(make("canvas"), { willReadFrequently: true });

/** With a clear border, and the box around what shows. @param {import("./sprites.js").Sprite} sprite @returns {Texture} */
function textureOf(sprite) {
  const stride = FINER * sprite.width + 2;
  const rows = FINER * sprite.height + 2;
  Object.assign(reader.canvas, { width: stride, height: rows });
  reader.drawImage(sprite, 1, 1, stride - 2, rows - 2);
  const texels = new Int32Array(reader.getImageData(0, 0, stride, rows).data.buffer);
  const texture = { texels, stride, left: stride, top: rows, right: 0, bottom: 0 };
  for (let at = 0; at < texels.length; at++) {
    if (texels[at] >>> 24 <= UNSEEN) continue;
    texture.left = Math.min(texture.left, at % stride);
    texture.right = Math.max(texture.right, (at % stride) + 1);
    texture.top = Math.min(texture.top, Math.floor(at / stride));
    texture.bottom = Math.floor(at / stride) + 1;
  }
  textures.set(sprite, texture);
  return texture;
}

/** A slope that may be divided by. @param {number} slope */
const neverZero = (slope) => (Math.abs(slope) < 1e-6 ? 1e-6 : slope);

/**
 * @param {import("./layer.js").Layer} layer
 * @param {import("./sprites.js").Sprite} sprite
 * @param {{x: number, y: number}} centre the point of the sprite that the pose places
 * @param {Pose} pose
 */
export function stamp(layer, sprite, centre, { x, y, heading, scale, alpha }) {
  const { texels, stride, left, top, right, bottom } = textures.get(sprite) ?? textureOf(sprite);
  const { pixels, width, height } = layer;
  const step = FINER / scale;
  const cos = neverZero(Math.cos(heading) * step);
  const sin = neverZero(Math.sin(heading) * step);
  const centreU = FINER * centre.x + 1;
  const centreV = FINER * centre.y + 1;
  const middleU = (left + right) / 2;
  const middleV = (top + bottom) / 2;
  const middleY = y + ((middleU - centreU) * sin + (middleV - centreV) * cos) / (step * step);
  const halfHeight = (Math.abs((right - left) * sin) + Math.abs((bottom - top) * cos)) / (2 * step * step);
  const perU = 1 / cos;
  const perV = 1 / sin;
  const halfRunU = Math.abs(((right - left) / 2) * perU);
  const halfRunV = Math.abs(((bottom - top) / 2) * perV);
  const stepU = (cos * ONE) | 0;
  const stepV = (-sin * ONE) | 0;
  const strength = (alpha * 256) | 0;
  const lastRow = Math.min(Math.floor(middleY + halfHeight - 0.5), height - 1) | 0;
  for (let row = Math.max(Math.ceil(middleY - halfHeight - 0.5), 0) | 0; row <= lastRow; row++) {
    // Where the row's first pixel falls in the texture, and then the run of pixels that fall within its box.
    const rowU = centreU + (0.5 - x) * cos + (row + 0.5 - y) * sin;
    const rowV = centreV - (0.5 - x) * sin + (row + 0.5 - y) * cos;
    const crossU = (middleU - rowU) * perU;
    const crossV = (rowV - middleV) * perV;
    const first = Math.ceil(Math.max(crossU - halfRunU, crossV - halfRunV, 0)) | 0;
    const last = Math.floor(Math.min(crossU + halfRunU, crossV + halfRunV, width - 1)) | 0;
    let u = ((rowU + first * cos) * ONE) | 0;
    let v = ((rowV - first * sin) * ONE) | 0;
    for (let at = row * width + first, end = row * width + last; at <= end; at++) {
      const texel = texels[Math.imul(v >> 16, stride) + (u >> 16)];
      u = (u + stepU) | 0;
      v = (v + stepV) | 0;
      // The more opaque wins. Blending, or any branch here, makes this loop half as slow again.
      const opacity = Math.imul(texel >>> 24, strength) >> 8;
      const under = pixels[at];
      const wins = ((under >>> 24) - opacity) >> 31;
      pixels[at] = (((opacity << 24) | (texel & 0xffffff)) & wins) | (under & ~wins);
    }
  }
}
