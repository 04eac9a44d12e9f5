/** What a world's own laws show: a wash on the ground for a field, and a ring round a creature for a column. */

import { byId, contextOf, make } from "../dom.js";
import { TAU } from "../numbers.js";

/** @typedef {import("./model.js").Model} Model */

const WASH = 0.25;
const MOST_RINGED = 3600;

/** @param {Model} model @param {boolean} onGround */
const coloursOf = ({ about }, onGround) =>
  (about?.parts ?? [])
    .filter(({ kind, colour }) => colour && (kind === "field") === onGround)
    .map(({ colour }) => colour);

/** Each field as a picture, for as long as the model holds it. @type {WeakMap<object, HTMLCanvasElement>} */
const pictures = new WeakMap();

/** @param {import("./model.js").Ground} field @param {string} colour */
function pictureOf(field, colour) {
  const known = pictures.get(field);
  if (known) return known;
  const cells = new Uint8Array(field.cells);
  const canvas = make("canvas", { width: field.columns, height: cells.length / field.columns });
  const image = new ImageData(canvas.width, canvas.height);
  const [red, green, blue] = [1, 3, 5].map((place) => Number.parseInt(colour.slice(place, place + 2), 16));
  const pixels = new Uint32Array(image.data.buffer);
  for (let cell = 0; cell < cells.length; cell++)
    pixels[cell] = (cells[cell] << 24) | (blue << 16) | (green << 8) | red;
  contextOf(canvas).putImageData(image, 0, 0);
  pictures.set(field, canvas);
  return canvas;
}

/** @param {CanvasRenderingContext2D} context in CSS pixels @param {Model} model @param {import("../camera.js").Camera} camera */
export function paintFields(context, model, camera) {
  if (!model.fields.length) return;
  const { width, height, zoom, worldWidth, worldHeight } = camera;
  const corner = camera.toWorld(0, 0);
  const colours = coloursOf(model, true);
  context.globalAlpha = WASH;
  for (const [index, field] of model.fields.entries()) {
    const picture = pictureOf(field, colours[index]);
    for (let x = -corner.x * zoom; x < width; x += worldWidth * zoom) {
      for (let y = -corner.y * zoom; y < height; y += worldHeight * zoom) {
        context.drawImage(picture, x, y, worldWidth * zoom, worldHeight * zoom);
      }
    }
  }
  context.globalAlpha = 1;
}

/**
 * In a crowd they are dots.
 * @param {CanvasRenderingContext2D} context in CSS pixels
 * @param {Model} model
 * @param {import("../camera.js").Camera} camera
 * @param {(radius: number) => number} shown a body's radius on screen
 */
export function paintMarks(context, model, camera, shown) {
  const { flock, marks } = model;
  if (!marks.length) return;
  for (const [bit, colour] of coloursOf(model, false).entries()) {
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: 1.2 });
    context.beginPath();
    for (let index = 0; index < flock.count; index++) {
      if (!((marks[index] >> bit) & 1)) continue;
      const [x, y] = [camera.screenX(flock.x[index]), camera.screenY(flock.y[index])];
      const radius = 1.5 * shown(flock.radius[index] * flock.radiusUnit) + 1.5 + 2 * bit;
      if (flock.count > MOST_RINGED) context.fillRect(x - 1, y - 1, 2, 2);
      else {
        context.moveTo(x + radius, y);
        context.arc(x, y, radius, 0, TAU);
      }
    }
    context.stroke();
  }
}

/** Adds them to the legend. @param {import("./model.js").Part[]} parts */
export function explainMarks(parts) {
  const legend = byId("legend");
  for (const old of legend.querySelectorAll(".mark")) old.remove();
  for (const { kind, name, meaning, colour } of parts.filter((part) => part.colour)) {
    const term = make("dt", {}, kind === "field" ? "■ Wash" : "◯ Ring");
    term.style.color = colour;
    const words = kind === "column" ? `${name} is above 0. ${meaning}` : `${name}. ${meaning}`;
    legend.append(make("div", { className: "mark" }, term, make("dd", {}, words)));
  }
}
