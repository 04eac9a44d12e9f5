/** Which part of the board is on the screen. */

import { clamp } from "../numbers.js";

const MAX_ZOOM = 64;
/** Cells; the window that the server is asked for moves in steps of this. */
const SNAP = 64;

export class Viewport {
  /** Where the board's corner is, in CSS pixels. */
  left = 0;
  top = 0;
  /** CSS pixels to a cell. */
  zoom = 1;
  columns = 0;
  rows = 0;
  /** Until someone pans or zooms, the board stays fitted. */
  fitted = true;

  /** @param {() => DOMRect} clearing the part of the window that no panel covers */
  constructor(clearing) {
    this.clearing = clearing;
  }

  get fitZoom() {
    const { width, height } = this.clearing();
    return Math.max(Math.min(width / this.columns, height / this.rows, MAX_ZOOM), 0.01);
  }

  fit() {
    const { x, y, width, height } = this.clearing();
    this.zoom = this.fitZoom;
    this.left = x + (width - this.columns * this.zoom) / 2;
    this.top = y + (height - this.rows * this.zoom) / 2;
    this.fitted = true;
  }

  /** Some of the board always stays in sight. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.left = clamp(this.left + dx, 80 - this.columns * this.zoom, innerWidth - 80);
    this.top = clamp(this.top + dy, 160 - this.rows * this.zoom, innerHeight - 160);
    this.fitted = false;
  }

  /** @param {number} factor */
  zoomAt(factor, x = innerWidth / 2, y = innerHeight / 2) {
    const change = clamp(this.zoom * factor, this.fitZoom / 2, MAX_ZOOM) / this.zoom;
    this.zoom *= change;
    this.pan((this.left - x) * (change - 1), (this.top - y) * (change - 1));
  }

  /** It may be off the board. @param {number} x @param {number} y @returns {[number, number]} */
  cellAt(x, y) {
    return [Math.floor((x - this.left) / this.zoom), Math.floor((y - this.top) / this.zoom)];
  }

  /** @param {[number, number]} cell */
  holds([x, y]) {
    return x >= 0 && y >= 0 && x < this.columns && y < this.rows;
  }

  window() {
    /** @param {number} cell @param {number} side @param {number} steps */
    const snap = (cell, side, steps) =>
      clamp((Math.floor(cell / SNAP) + steps) * SNAP, 0, SNAP * Math.ceil(side / SNAP));
    const [[left, top], [right, bottom]] = [this.cellAt(0, 0), this.cellAt(innerWidth, innerHeight)];
    const { columns, rows } = this;
    return {
      left: snap(left, columns, -1),
      top: snap(top, rows, -1),
      right: snap(right, columns, 2),
      bottom: snap(bottom, rows, 2),
    };
  }
}
