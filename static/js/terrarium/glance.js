/** The small chart of the populations that is always in sight. */

import { byId, Surface } from "../dom.js";
import { twoRails } from "../panels.js";
import { GRAZER, HUNTER, PLANT } from "./palette.js";

const LINES = { food: `${PLANT}a0`, grazers: GRAZER, hunters: HUNTER };

export class Glance {
  /** @param {HTMLCanvasElement} canvas @param {import("./model.js").Model} model */
  constructor(canvas, model) {
    this.model = model;
    this.surface = new Surface(canvas, () => this.draw());
    // Where there is a left rail, it would be pushed about in the middle.
    const place = () =>
      twoRails.matches
        ? byId("show-study").parentElement?.before(byId("glance"))
        : byId("middle").append(byId("glance"));
    twoRails.addEventListener("change", place);
    place();
  }

  /** The world's whole life. Height goes with the square root of a count, so that a few hunters show beside the rest. */
  draw() {
    const context = this.surface.begin();
    const { width, height } = this.surface;
    const { history, now } = this.model;
    if (!width || now.tick === undefined) return;
    const every = Math.ceil(history.tick.length / width);
    /** @param {string} key */
    const column = (key) => [...(history[key] ?? []).filter((_, row) => row % every === 0), now[key]];
    const ticks = column("tick");
    const most = Math.max(1, ...Object.keys(LINES).flatMap(column));
    for (const [key, colour] of Object.entries(LINES)) {
      context.beginPath();
      for (const [row, count] of column(key).entries()) {
        const across = (ticks[row] - ticks[0]) / (now.tick - ticks[0] || 1);
        context.lineTo(width * across, height - 1 - (height - 2) * Math.sqrt(count / most));
      }
      Object.assign(context, { strokeStyle: colour, lineWidth: 1.4, lineJoin: "round" });
      context.stroke();
    }
  }
}
