/** Strokes that the small worlds' scenes share. */

/** @typedef {{x: number, y: number}} Point */

/** Draws about a place, at a size. @param {CanvasRenderingContext2D} context @param {Point} place @param {number} size @param {() => void} draw */
export function at(context, { x, y }, size, draw) {
  context.save();
  context.translate(x, y);
  context.scale(size, size);
  draw();
  context.restore();
}

/**
 * A round light.
 * @param {CanvasRenderingContext2D} context
 * @param {Point} centre
 * @param {number} radius
 * @param {string} colour
 * @param {string} clear the same colour with no opacity; a canvas would fade to plain `transparent` through grey
 */
export function halo(context, { x, y }, radius, colour, clear) {
  const light = context.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, colour);
  light.addColorStop(1, clear);
  context.fillStyle = light;
  context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}

/** From 0 to 1, and the same every time. @param {number} key */
export const scatter = (key) => Math.abs(Math.sin(key) * 43758.5453) % 1;

/** Tells a scene how far to move things in each frame. */
export class Stopwatch {
  #then = 0;

  /** Seconds since the last lap, but few: a tab that was hidden does not leap. @param {number} now */
  lap(now) {
    const seconds = Math.min(Math.max((now - this.#then) / 1000, 0), 0.25);
    this.#then = now;
    return seconds;
  }
}
