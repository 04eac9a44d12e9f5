/** A window onto a world whose edges wrap. Each thing shows once, at its image nearest the centre. */

import { stillness } from "./dom.js";
import { clamp, shortWay } from "./numbers.js";

const MAX_ZOOM = 14;

export class Camera {
  x = 0;
  y = 0;
  /** CSS pixels to a world unit. */
  zoom = 1;
  width = 1;
  height = 1;
  worldWidth = 1;
  worldHeight = 1;
  /** @type {{x: number, y: number, zoom: number} | null} */
  #goal = null;

  /** The zoom that shows the whole world. */
  get fitZoom() {
    return Math.min(this.width / this.worldWidth, this.height / this.worldHeight);
  }

  /** The zoom at which the world just fills the window. */
  get fillZoom() {
    return Math.max(this.width / this.worldWidth, this.height / this.worldHeight);
  }

  get goalZoom() {
    return this.#goal?.zoom ?? this.zoom;
  }

  /** @param {number} x */
  screenX(x) {
    return shortWay(x - this.x, this.worldWidth) * this.zoom + this.width / 2;
  }

  /** @param {number} y */
  screenY(y) {
    return shortWay(y - this.y, this.worldHeight) * this.zoom + this.height / 2;
  }

  /** @param {number} screenX @param {number} screenY */
  toWorld(screenX, screenY) {
    const x = this.x + (screenX - this.width / 2) / this.zoom;
    const y = this.y + (screenY - this.height / 2) / this.zoom;
    const { worldWidth, worldHeight } = this;
    return { x: x - worldWidth * Math.floor(x / worldWidth), y: y - worldHeight * Math.floor(y / worldHeight) };
  }

  /** @param {number} worldWidth @param {number} worldHeight @param {number} [least] zoom */
  enter(worldWidth, worldHeight, least = 0) {
    Object.assign(this, { worldWidth, worldHeight, x: worldWidth / 2, y: worldHeight / 2 });
    this.zoom = Math.max(this.fillZoom, least);
    this.#goal = null;
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    const filling = this.zoom === this.fillZoom;
    Object.assign(this, { width, height });
    this.zoom = filling ? this.fillZoom : Math.max(this.zoom, this.fitZoom);
  }

  fit() {
    this.glide(this.worldWidth / 2, this.worldHeight / 2, this.fitZoom);
  }

  /** @param {number} x @param {number} y @param {number} [zoom] */
  glide(x, y, zoom = this.goalZoom) {
    this.#goal = { x, y, zoom: this.#allowed(zoom) };
  }

  /** @param {number} dx @param {number} dy in CSS pixels */
  pan(dx, dy) {
    this.x -= dx / this.zoom;
    this.y -= dy / this.zoom;
    this.#goal = null;
  }

  /**
   * Zooms, keeping the point under (screenX, screenY) where it is.
   * @param {number} factor
   */
  zoomAt(factor, screenX = this.width / 2, screenY = this.height / 2) {
    const zoom = this.#allowed(this.zoom * factor);
    this.x += (screenX - this.width / 2) * (1 / this.zoom - 1 / zoom);
    this.y += (screenY - this.height / 2) * (1 / this.zoom - 1 / zoom);
    this.zoom = zoom;
    this.#goal = null;
  }

  /** @param {number} elapsed milliseconds since the last call */
  advance(elapsed) {
    const goal = this.#goal;
    if (!goal) return;
    const dx = shortWay(goal.x - this.x, this.worldWidth);
    const dy = shortWay(goal.y - this.y, this.worldHeight);
    if (stillness.matches || (Math.hypot(dx, dy) * this.zoom < 0.2 && Math.abs(goal.zoom / this.zoom - 1) < 0.002)) {
      Object.assign(this, goal);
      this.#goal = null;
      return;
    }
    const share = 1 - Math.exp(-elapsed / 140);
    this.x += dx * share;
    this.y += dy * share;
    this.zoom *= (goal.zoom / this.zoom) ** share;
  }

  /** What the server should send: the view, and a margin for things that are about to enter it. */
  window() {
    const margin = 30 + 40 / this.zoom;
    const width = this.width / this.zoom + 2 * margin;
    const height = this.height / this.zoom + 2 * margin;
    const corner = this.toWorld(-margin * this.zoom, -margin * this.zoom);
    return { left: corner.x, top: corner.y, width, height };
  }

  /** @param {number} zoom */
  #allowed(zoom) {
    return clamp(zoom, this.fitZoom, Math.max(MAX_ZOOM, this.fitZoom));
  }
}
