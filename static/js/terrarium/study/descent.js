/** Who descends from whom: the Muller plot, the tree, and the colours that tie them to the world. */

import { byId, find, setText } from "../../dom.js";
import { complain } from "../../toasts.js";
import { Muller } from "./muller.js";
import { Tree } from "./tree.js";

/**
 * @typedef {object} Species
 * @property {number} id
 * @property {number} parent 0 is the founder stock
 * @property {string} name
 * @property {number} born
 * @property {number | null} extinct
 * @property {number} diet
 * @property {number} hue
 * @property {number} count
 *
 * @typedef {{species: Species[], surveys: {tick: number, counts: [number, number][]}[]}} Taxonomy
 */

/** @type {Record<string, string>} */
const KEYS = {
  lineage: "Fill is the inherited hue, and rim is diet.",
  species: "Each species has its colour below. Faded creatures belong to none yet.",
  diet: "Blue eats plants, and red eats meat.",
  age: "Blue is newborn, and red is the oldest alive.",
  energy: "Blue is starving, and red is full.",
};

export class Descent {
  /** @type {Taxonomy} */
  taxonomy = { species: [], surveys: [] };
  /** The highlighted species, or 0. */
  chosen = 0;
  #open = false;
  #world = "";
  #tint = find("tint", HTMLSelectElement);
  #deadEnds = find("dead-ends", HTMLInputElement);

  /** @param {import("./study.js").Page} page */
  constructor(page) {
    this.page = page;
    /** @param {number} id */
    const choose = (id) => {
      this.chosen = id === this.chosen ? 0 : id;
      this.#show();
    };
    this.muller = new Muller(byId("muller"), choose);
    this.tree = new Tree(byId("tree"), choose);
    for (const control of [this.#tint, this.#deadEnds]) control.addEventListener("change", () => this.#show());
    for (const button of byId("descent").querySelectorAll("button")) {
      const of = button.dataset.champion;
      button.addEventListener("click", () => this.#jumpTo(of).catch(complain));
    }
  }

  enter() {
    this.#open = true;
  }

  leave() {
    this.#open = false;
    this.paintWorld();
  }

  async refresh() {
    this.taxonomy = await this.page.link.command("species");
    const world = this.page.model.about?.world ?? "";
    if (world !== this.#world || !this.taxonomy.species.some(({ id }) => id === this.chosen)) this.chosen = 0;
    this.#world = world;
    this.#show();
  }

  /** The world wears these colours only while their key is in view. */
  paintWorld() {
    const by = this.#open ? this.#tint.value : "lineage";
    this.page.stage.tinted = by !== "lineage";
    this.page.link.tell({ type: "colour", by, highlight: this.#open ? this.#highlighted() : [] });
  }

  /** A species' members; or for one that has died out, whatever descends from it. */
  #highlighted() {
    const { species } = this.taxonomy;
    const clade = this.chosen ? [this.chosen] : [];
    if (species.find(({ id }) => id === this.chosen)?.count) return clade;
    for (const { id, parent } of species) if (clade.includes(parent)) clade.push(id);
    return clade;
  }

  #show() {
    setText(byId("tint-key"), KEYS[this.#tint.value]);
    this.muller.show(this.taxonomy, this.#highlighted());
    this.tree.show(this.taxonomy, this.chosen, this.#deadEnds.checked);
    this.paintWorld();
  }

  /** @param {string | undefined} of */
  async #jumpTo(of) {
    const { link, selection } = this.page;
    selection.choose(await link.command("champion", { of }));
    selection.follow(true);
  }
}
