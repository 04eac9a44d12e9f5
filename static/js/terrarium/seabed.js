/** The ground: rippled sand, grassy meadow, dark kelp and boulders, under the light of the season. */

import { contextOf, make } from "../dom.js";
import { scatter } from "../drawing.js";
import { clamp, TAU } from "../numbers.js";
import { along, GROUNDS } from "./palette.js";

const ROCK = 4;
/** Pixels of the map that is painted once, and stretched under everything. */
const MOST_PIXELS = 2_500_000;
/** The zoom from which marks and boulders are drawn for the view, so that they are sharp. */
const SHARP_FROM = 1.1;
/** CSS pixels around the view that are kept with it, so that a camera can drift before they are drawn again. */
const MARGIN = 128;
const MARKS = ["rgb(225 250 245 / 16%)", "rgb(110 225 175 / 17%)", "rgb(50 160 160 / 20%)"];

/** @typedef {{left: number, top: number, right: number, bottom: number}} Cells a box of them, which may cross an edge */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{corner: Point, width: number, height: number, zoom: number, worldWidth: number, worldHeight: number}} View */

export class Seabed {
  map = make("canvas");
  #cells = new Uint8Array(0);
  #columns = 0;
  #rows = 0;
  #zoned = false;
  /** @type {import("./model.js").Ground | null} */
  #ground = null;
  /** A close view, while the zoom stays as it is. */
  #kept = make("canvas");
  /** Its corner in the world. @type {Point | null} */
  #origin = null;
  #shape = "";

  /** @param {import("./model.js").Ground | null} ground @returns {boolean} whether there is anything but open water */
  take(ground) {
    if (ground !== this.#ground) {
      this.#ground = ground;
      this.#origin = null;
      this.#cells = new Uint8Array(ground?.cells ?? new ArrayBuffer(0));
      this.#columns = ground?.columns ?? 1;
      this.#rows = this.#cells.length / this.#columns;
      this.#zoned = this.#cells.some((cell) => cell & 3);
      if (this.#cells.length) this.#paintMap();
    }
    return this.#cells.length > 0;
  }

  /**
   * @param {CanvasRenderingContext2D} context in CSS pixels
   * @param {import("../camera.js").Camera} camera
   * @param {number} density
   */
  paint(context, camera, density) {
    const { width, height, zoom, worldWidth, worldHeight } = camera;
    const view = { corner: camera.toWorld(0, 0), width, height, zoom, worldWidth, worldHeight };
    const shape = `${width} ${height} ${zoom} ${density}`;
    const steady = shape === this.#shape;
    this.#shape = shape;
    if (!steady || zoom < SHARP_FROM) {
      this.#origin = null;
      this.#paintView(context, view);
      return;
    }
    const offsetFrom = (/** @type {Point} */ origin) =>
      [view.corner.x - origin.x, view.corner.y - origin.y].map((units) => Math.round(units * zoom * density) / density);
    if (!this.#origin || offsetFrom(this.#origin).some((pixels) => pixels < 0 || pixels > 2 * MARGIN)) {
      this.#origin = { x: view.corner.x - MARGIN / zoom, y: view.corner.y - MARGIN / zoom };
      const wider = { ...view, corner: this.#origin, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
      Object.assign(this.#kept, { width: Math.ceil(wider.width * density), height: Math.ceil(wider.height * density) });
      const brush = contextOf(this.#kept, { alpha: false });
      brush.scale(density, density);
      this.#paintView(brush, wider);
    }
    const [x, y] = offsetFrom(this.#origin);
    context.drawImage(this.#kept, -x, -y, this.#kept.width / density, this.#kept.height / density);
  }

  /** @param {CanvasRenderingContext2D} context @param {View} view */
  #paintView(context, { corner, width, height, zoom, worldWidth, worldHeight }) {
    for (let x = -(corner.x + (corner.x < 0 ? worldWidth : 0)) * zoom; x < width; x += worldWidth * zoom) {
      for (let y = -(corner.y + (corner.y < 0 ? worldHeight : 0)) * zoom; y < height; y += worldHeight * zoom) {
        context.drawImage(this.map, x - 0.5, y - 0.5, worldWidth * zoom + 1, worldHeight * zoom + 1);
      }
    }
    if (zoom < SHARP_FROM) return;
    const [wide, tall] = [worldWidth / this.#columns, worldHeight / this.#rows];
    const [left, top] = [Math.floor(corner.x / wide) - 2, Math.floor(corner.y / tall) - 2];
    context.save();
    context.transform(wide * zoom, 0, 0, tall * zoom, -corner.x * zoom, -corner.y * zoom);
    this.#paintDetail(context, {
      left,
      top,
      right: left + width / zoom / wide + 4,
      bottom: top + height / zoom / tall + 4,
    });
    context.restore();
  }

  /** @param {number} column @param {number} row either may lie beyond an edge */
  #place(column, row) {
    return ((row + this.#rows) % this.#rows) * this.#columns + ((column + this.#columns) % this.#columns);
  }

  #paintMap() {
    const [columns, rows] = [this.#columns, this.#rows];
    const scale = clamp(Math.floor(Math.sqrt(MOST_PIXELS / this.#cells.length)), 1, 16);
    Object.assign(this.map, { width: columns * scale, height: rows * scale });
    const context = contextOf(this.map, { alpha: false });
    context.scale(scale, scale);
    context.drawImage(this.#shades(scale < 4), -1, -1);
    if (scale >= 4) this.#paintDetail(context, { left: -2, top: -2, right: columns + 2, bottom: rows + 2 });
  }

  /** A pixel for each cell, blurred, with a border from across the edges. @param {boolean} withRock */
  #shades(withRock) {
    const image = new ImageData(this.#columns + 2, this.#rows + 2);
    const shades = Array.from({ length: 19 }, (_, sum) => (this.#zoned ? along(GROUNDS, sum / 18) : [6, 19, 26]));
    for (let row = -1, at = 0; row <= this.#rows; row++) {
      for (let column = -1; column <= this.#columns; column++, at += 4) {
        let sum = 0;
        for (let near = 0; near < 9; near++) {
          sum += this.#cells[this.#place(column + (near % 3) - 1, row + Math.floor(near / 3) - 1)] & 3;
        }
        image.data.set(withRock && this.#cells[this.#place(column, row)] & ROCK ? [70, 64, 84] : shades[sum], at);
        image.data[at + 3] = 255;
      }
    }
    const canvas = make("canvas", { width: image.width, height: image.height });
    contextOf(canvas).putImageData(image, 0, 0);
    return canvas;
  }

  /** @param {CanvasRenderingContext2D} context with a cell as its unit @param {Cells} box */
  #paintDetail(context, { left, top, right, bottom }) {
    const marks = MARKS.map(() => new Path2D());
    /** Each has a place, a key and a radius. @type {number[][]} */
    const boulders = [];
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const place = this.#place(column, row);
        const cell = this.#cells[place];
        if (cell & ROCK) boulders.push(...this.#boulders(column, row));
        else if (this.#zoned) traceMark(marks[cell], cell, column + scatter(place), row + scatter(place + 0.3), place);
      }
    }
    context.lineCap = "round";
    for (const [zone, path] of marks.entries()) {
      context.lineWidth = zone === 2 ? 0.09 : 0.045;
      context.strokeStyle = MARKS[zone];
      context.stroke(path);
    }
    // The large lie on top, and in no order of rows, or they would look laid by a mason.
    boulders.sort((a, b) => a[3] - b[3]);
    for (const [x, y, key, radius] of boulders) paintBoulder(context, x, y, key, radius);
  }

  /** None reaches beyond the rock, since plants grow right up to its edge. @param {number} column @param {number} row */
  #boulders(column, row) {
    const key = this.#place(column, row);
    /** @param {number} across @param {number} down */
    const isRock = (across, down) => this.#cells[this.#place(column + across, row + down)] & ROCK;
    const found = [[column + 0.5, row + 0.5, key, 0.5]];
    if (isRock(1, 0)) found.push([column + 1, row + 0.5, key + 0.1, 0.4 + 0.08 * scatter(key)]);
    if (isRock(0, 1)) found.push([column + 0.5, row + 1, key + 0.2, 0.4 + 0.08 * scatter(key + 0.3)]);
    if (isRock(1, 0) && isRock(0, 1) && isRock(1, 1)) {
      const radius = 0.55 + 0.4 * scatter(key + 0.45);
      const [x, y] = [0.7, 0.8].map((salt) => 1 + (1 - radius) * (2 * scatter(key + salt) - 1));
      found.push([column + x, row + y, key + 0.4, radius]);
    }
    return found;
  }
}

/** A ripple, a tuft or a frond. @param {Path2D} path @param {number} zone @param {number} x @param {number} y @param {number} key */
function traceMark(path, zone, x, y, key) {
  const lean = scatter(key + 0.6) - 0.5;
  if (zone === 0) {
    path.moveTo(x - 0.55, y + 0.12);
    path.bezierCurveTo(x - 0.2, y - 0.16, x + 0.15, y + 0.14, x + 0.5 + lean * 0.5, y - 0.14);
  } else if (zone === 1) {
    for (const blade of [-1, 0, 1]) {
      path.moveTo(x + blade * 0.05, y);
      path.quadraticCurveTo(x + blade * 0.08, y - 0.2, x + blade * 0.18 + lean * 0.2, y - 0.36 + 0.08 * blade * blade);
    }
  } else if (lean > -0.15) {
    path.moveTo(x, y + 0.7);
    path.bezierCurveTo(x + 0.4, y + 0.2, x - 0.35, y - 0.3, x + 0.15 + lean * 0.5, y - 0.9);
  }
}

/** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} radius @param {number} key */
function traceBoulder(context, x, y, radius, key) {
  for (let corner = 0; corner < 7; corner++) {
    const angle = key + (corner * TAU) / 7;
    const reach = radius * (0.85 + 0.2 * scatter(key + corner * 0.11));
    context[corner ? "lineTo" : "moveTo"](x + reach * Math.cos(angle), y + reach * Math.sin(angle));
  }
  context.closePath();
}

/** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} key @param {number} radius */
function paintBoulder(context, x, y, key, radius) {
  const tone = scatter(key + 0.9);
  for (const [share, lift, lightness] of [
    [1, 0, 22],
    [0.72, 0.13, 33],
  ]) {
    context.fillStyle = `hsl(${235 + 70 * tone} 15% ${lightness + 8 * radius + 4 * tone}%)`;
    context.beginPath();
    traceBoulder(context, x - lift * radius, y - lift * radius, radius * share, key);
    context.fill();
  }
}

/** From -1 in the depth of winter to 1 at the height of summer. @param {import("./model.js").Model} model @param {number} y */
export function warmthAt({ about, counts }, y) {
  return about ? Math.sin(TAU * (y / about.height - counts.tick / about.rules["season.year"])) : 0;
}

/**
 * Summer is a band of warm light, and winter a band of shade.
 * @param {CanvasRenderingContext2D} context @param {import("../camera.js").Camera} camera @param {import("./model.js").Model} model
 */
export function paintSeason(context, camera, model) {
  const strength = model.about?.rules["season.strength"];
  if (!strength) return;
  const light = context.createLinearGradient(0, 0, 0, camera.height);
  for (let stop = 0; stop <= 24; stop++) {
    const warmth = Math.sqrt(strength) * warmthAt(model, camera.toWorld(0, (camera.height * stop) / 24).y);
    light.addColorStop(
      stop / 24,
      warmth > 0 ? `rgb(255 226 140 / ${0.13 * warmth})` : `rgb(0 14 64 / ${-0.32 * warmth})`,
    );
  }
  context.fillStyle = light;
  context.fillRect(0, 0, camera.width, camera.height);
}
