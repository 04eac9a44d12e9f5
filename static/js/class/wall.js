/** A live thumbnail of every pupil's world. */

import { byId, contextOf, make, setText, showText } from "../dom.js";
import { whole } from "../numbers.js";
import { COLOURS } from "./pooled-chart.js";

/**
 * @typedef {object} Pupil
 * @property {string} id
 * @property {string} name
 * @property {number} group
 * @property {string[]} words the prediction, and then the answers
 * @property {boolean} finished
 * @property {number} edits
 * @property {string[]} damaged the names of files
 * @property {boolean} here
 * @property {boolean} paused
 * @property {string} trouble
 * @property {number} [tick] missing, with the rest, until the world is built
 * @property {number} [pop]
 * @property {number} [aspect]
 * @property {string} [dots] in base64: every x, then every y, then every diet
 */

const ASPECT = 1.6;
/** In pixels: the narrowest tile, and the room for the words under its picture and the gaps around it. */
const NARROWEST = 130;
const CAPTION = 76;

class Tile {
  #canvas = make("canvas", { ariaHidden: "true" });
  #name = make("b");
  #group = make("span");
  #line = make("span", { className: "quiet" });
  #trouble = make("span", { className: "error-text" });
  #drawn = "";
  button = make("button", { className: "tile" }, this.#canvas, this.#name, this.#group, this.#line, this.#trouble);
  element = make("li", {}, this.button);

  /** @param {Pupil} pupil @param {string[]} groups */
  show({ name, group, here, paused, trouble, tick = 0, pop = 0, edits, words, finished, dots = "", aspect }, groups) {
    setText(this.#name, name);
    showText(this.#group, groups.length > 1 ? groups[group] : "");
    this.#group.style.color = COLOURS[group];
    const facts = [`tick ${whole(tick)}`, `${whole(pop)} alive`, here ? paused && !finished && "paused" : "away"];
    const stage = words.slice(1).some(Boolean) ? "answering" : !finished && words[0] && "predicted";
    const work = [finished && "finished", edits && "changed by hand", stage];
    setText(this.#line, [...facts, ...work].filter(Boolean).join(" · "));
    showText(this.#trouble, trouble);
    this.button.classList.toggle("away", !here);
    const width = Math.round(this.#canvas.clientWidth * devicePixelRatio);
    if (dots !== this.#drawn || width !== this.#canvas.width) this.#draw(dots, width, aspect ?? ASPECT);
  }

  /** @param {string} dots @param {number} width @param {number} aspect */
  #draw(dots, width, aspect) {
    this.#drawn = dots;
    const bytes = Uint8Array.from(atob(dots), (letter) => letter.charCodeAt(0));
    const count = bytes.length / 3;
    const height = Math.round(width / aspect);
    Object.assign(this.#canvas, { width, height }); // which also clears it
    const context = contextOf(this.#canvas);
    for (let index = 0; index < count; index++) {
      const diet = bytes[2 * count + index] / 255;
      const side = (diet > 0.6 ? 1.5 : 1) * Math.max(2, width / 130);
      context.fillStyle = diet < 0.2 ? "#5fe6b4" : diet > 0.6 ? "#ff6a55" : "#f5cf7a";
      context.fillRect(
        (bytes[index] / 255) * width - side / 2,
        (bytes[count + index] / 255) * height - side / 2,
        side,
        side,
      );
    }
  }
}

/** The fewest, and so the largest tiles, with which everyone fits on the screen. @param {number} count */
function columnsFor(count) {
  const { width, top } = byId("wall").getBoundingClientRect();
  const height = innerHeight - top - byId("classroom").scrollTop;
  const most = Math.max(Math.floor(width / NARROWEST), 1);
  let columns = 1;
  while (columns < most && Math.ceil(count / columns) * (width / columns / ASPECT + CAPTION) > height) columns++;
  return columns;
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
    byId("wall").style.setProperty("--columns", String(columnsFor(pupils.length)));
    for (const pupil of pupils) {
      const tile = this.#tiles.get(pupil.id) ?? new Tile();
      if (!this.#tiles.has(pupil.id)) byId("wall").append(tile.element);
      this.#tiles.set(pupil.id, tile);
      tile.button.onclick = () => this.choose(pupil.id);
      tile.show(pupil, groups);
    }
  }
}
