/** A live thumbnail of every pupil's world. */

import { byId, contextOf, make, setText, showText } from "../dom.js";
import { whole } from "../numbers.js";
import { COLOURS } from "./pooled-chart.js";

/**
 * @typedef {object} Pupil
 * @property {string} id
 * @property {string} name
 * @property {number} group
 * @property {string} prediction
 * @property {string[]} answers
 * @property {boolean} here
 * @property {boolean} paused
 * @property {string} trouble
 * @property {number} [tick] missing, with the rest, until the world is built
 * @property {number} [pop]
 * @property {number} [edits]
 * @property {number} [aspect]
 * @property {string} [dots] in base64: every x, then every y, then every diet
 */

const WIDTH = 360;

class Tile {
  #canvas = make("canvas", { width: WIDTH, height: WIDTH / 1.6, ariaHidden: "true" });
  #name = make("b");
  #group = make("span");
  #line = make("span", { className: "quiet" });
  #trouble = make("span", { className: "error-text" });
  #drawn = "";
  button = make("button", { className: "tile" }, this.#canvas, this.#name, this.#group, this.#line, this.#trouble);
  element = make("li", {}, this.button);

  /** @param {Pupil} pupil @param {string[]} groups */
  show(
    { name, group, here, paused, trouble, tick = 0, pop = 0, edits, prediction, answers, dots = "", aspect },
    groups,
  ) {
    setText(this.#name, name);
    showText(this.#group, groups.length > 1 ? groups[group] : "");
    this.#group.style.color = COLOURS[group];
    const facts = [`tick ${whole(tick)}`, `${whole(pop)} alive`, here ? paused && "paused" : "away"];
    const work = [edits && "changed by hand", answers.some(Boolean) ? "answering" : prediction && "predicted"];
    setText(this.#line, [...facts, ...work].filter(Boolean).join(" · "));
    showText(this.#trouble, trouble);
    this.button.classList.toggle("away", !here);
    if (dots !== this.#drawn) this.#draw(dots, aspect ?? 1.6);
  }

  /** @param {string} dots @param {number} aspect */
  #draw(dots, aspect) {
    this.#drawn = dots;
    const bytes = Uint8Array.from(atob(dots), (letter) => letter.charCodeAt(0));
    const count = bytes.length / 3;
    const height = Math.round(WIDTH / aspect);
    this.#canvas.height = height; // which also clears it
    const context = contextOf(this.#canvas);
    for (let index = 0; index < count; index++) {
      const diet = bytes[2 * count + index] / 255;
      const side = diet > 0.6 ? 6 : 4;
      context.fillStyle = diet < 0.2 ? "#5fe6b4" : diet > 0.6 ? "#ff6a55" : "#f5cf7a";
      context.fillRect((bytes[index] / 255) * WIDTH - 2, (bytes[count + index] / 255) * height - 2, side, side);
    }
  }
}

export class Wall {
  /** @type {Map<string, Tile>} */
  #tiles = new Map();

  /** @param {(id: string) => void} choose */
  constructor(choose) {
    this.choose = choose;
  }

  /** @param {Pupil[]} pupils in order of joining @param {string[]} groups */
  show(pupils, groups) {
    for (const [id, tile] of this.#tiles) {
      if (pupils.some((pupil) => pupil.id === id)) continue;
      tile.element.remove();
      this.#tiles.delete(id);
    }
    for (const pupil of pupils) {
      const tile = this.#tiles.get(pupil.id) ?? new Tile();
      if (!this.#tiles.has(pupil.id)) byId("wall").append(tile.element);
      this.#tiles.set(pupil.id, tile);
      tile.button.onclick = () => this.choose(pupil.id);
      tile.show(pupil, groups);
    }
  }
}
