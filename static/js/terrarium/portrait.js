/** A creature or a species by itself, on the ground that it lives on. */

import { make, Surface } from "../dom.js";
import { lookOf } from "./looks.js";
import { css, GROUNDS, ZONES } from "./palette.js";
import { paintSwimmer } from "./swimmer.js";

/** @typedef {import("./looks.js").Genes} Genes */

/**
 * Larger bodies are drawn larger, though not to scale.
 * @param {import("./swimmer.js").Brush} context with its origin in the middle
 * @param {Genes} genes
 * @param {import("./model.js").Model} model
 * @param {number} room the width that there is
 */
export function paintPortrait(context, genes, { laws, about }, room, stroke = 1) {
  const [least, most] = ["min", "max"].map((end) => about?.rules[`creature.${end}Radius`] ?? 1);
  const share = Math.min(Math.log(genes.radius / least) / Math.min(Math.log(most / least), 1.5), 1) || 0;
  const unit = (room / 5.4) * (0.62 + 0.38 * Math.max(share, 0));
  context.save();
  context.transform(unit, 0, 0, unit, 0.7 * unit, 0);
  paintSwimmer(context, lookOf(genes, laws), { stroke, close: true });
  context.restore();
}

export class Portrait {
  /** @type {Genes | null} */
  #genes = null;
  #shown = "";

  /** @param {import("./model.js").Model} model @param {HTMLCanvasElement} [canvas] */
  constructor(model, canvas = make("canvas", { className: "portrait", ariaHidden: "true" })) {
    this.model = model;
    this.canvas = canvas;
    this.surface = new Surface(canvas, () => this.#draw());
  }

  /** @param {Genes | null} genes */
  show(genes) {
    const shown = JSON.stringify([genes, this.model.laws]);
    if (shown === this.#shown) return this;
    this.#shown = shown;
    this.#genes = genes;
    this.#draw();
    return this;
  }

  #draw() {
    const { width, height } = this.surface;
    const context = this.surface.begin();
    const genes = this.#genes;
    if (!genes || !width) return;
    const home = ZONES.findIndex((zone) => genes[zone] > 0.5);
    this.canvas.style.background = home < 0 || !this.model.about?.rules["zones.width"] ? "" : css(GROUNDS[home], 0.8);
    context.translate(width / 2, height / 2);
    paintPortrait(context, genes, this.model, Math.min(width, 1.3 * height));
  }
}
