/** How a design would swim, in three small pictures: with one plant, one prey or one predator to either side. */

import { byId, make, Surface } from "../../dom.js";
import { TAU } from "../../numbers.js";
import { GRAZER, HUNTER, PLANT } from "../palette.js";

/** @typedef {{stimulus: string, thing: number[], path: number[][], ate: boolean}} Swim */

const COLOURS = { plant: PLANT, prey: GRAZER, predator: HUNTER };

export class Rehearsal {
  /** @type {Swim[]} */
  #swims = [];
  #pictures = Object.entries(COLOURS).map(([stimulus, colour]) => {
    const canvas = make("canvas", {
      role: "img",
      ariaLabel: `Its path with a ${stimulus} to the left, and to the right`,
    });
    const caption = make("figcaption", {}, stimulus);
    byId("rehearsal").append(make("figure", {}, canvas, caption));
    return { stimulus, colour, caption, surface: new Surface(canvas, () => this.show(this.#swims)) };
  });

  /** @param {Swim[]} swims */
  show(swims) {
    this.#swims = swims;
    for (const { stimulus, colour, caption, surface } of this.#pictures) {
      const context = surface.begin();
      const pair = swims.filter((swim) => swim.stimulus === stimulus);
      const eaten = pair.filter(({ ate }) => ate).length;
      caption.textContent = `${stimulus}${["", ": eats one of two", ": eats both"][eaten]}`;
      if (!pair.length || !surface.width) continue;
      const scale = (0.5 * surface.height) / Math.hypot(pair[0].thing[0], pair[0].thing[1]);
      context.setTransform(0, -surface.density, surface.density, 0, 0, 0);
      context.translate(-0.72 * surface.height, surface.width / 2);
      for (const { thing, path, ate } of pair) {
        context.beginPath();
        context.arc(scale * thing[0], scale * thing[1], Math.max(scale * thing[2], 4), 0, TAU);
        context.fillStyle = colour;
        context.fill();
        // What is eaten gets a ring, since the path follows the middle of the body and ends a mouth's reach short.
        if (!ate) context.beginPath();
        else context.moveTo(0, 0);
        for (const [x, y] of path) context.lineTo(scale * x, scale * y);
        Object.assign(context, { strokeStyle: ate ? "#fff" : "#e2f1ee90", lineWidth: 1.6, lineJoin: "round" });
        context.stroke();
      }
      context.fillStyle = "#e2f1ee";
      context.fill(new Path2D("M7 0L-4 4V-4z"));
    }
  }
}
