/** The species on record, the one that is chosen, and how the world is coloured while a page shows their key. */

/**
 * @typedef {object} Species
 * @property {number} id
 * @property {number} parent 0 is the founder stock
 * @property {string} name
 * @property {string} description
 * @property {number} born
 * @property {number | null} extinct
 * @property {number} diet
 * @property {number} radius
 * @property {number} hue
 * @property {number} count
 * @property {import("../looks.js").Genes} traits its mean genes and level, and its share in each zone
 * @property {[number, number][]} meals a species, or below 0 a plant or carrion; and the energy from it in 100 ticks
 *
 * @typedef {{species: Species[], surveys: {tick: number, counts: [number, number][]}[]}} Taxonomy
 */

export const CARRION = -4;

/** A species from an older save has only a diet and a radius. @param {Species} species */
export const traitsOf = ({ diet, radius, traits }) => ({ diet, radius, ...traits });

/** @param {number} food below 0 @param {import("../model.js").Model} model */
export function foodName(food, { about }) {
  if (food === CARRION) return "carrion";
  return about?.rules["zones.plantStep"] ? `${["small", "middling", "large"][-1 - food]} plants` : "plants";
}

export class Spotlight {
  /** @type {Taxonomy} */
  taxonomy = { species: [], surveys: [] };
  /** A species, or 0. */
  chosen = 0;
  /** What colours stand for; null while no page is showing. @type {string | null} */
  #tint = null;
  #world = "";

  /** @param {import("./study.js").Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {import("./pages.js").Ask} ask */
  async refresh(ask) {
    this.taxonomy = await ask("species");
    const world = this.page.model.about?.world ?? "";
    if ((this.#world && world !== this.#world) || !this.find(this.chosen)) this.chosen = 0;
    this.#world = world;
  }

  /** @param {number} id */
  find(id) {
    return this.taxonomy.species.find((each) => each.id === id);
  }

  /** The chosen species; or for one that has died out, whatever descends from it. */
  get lit() {
    const clade = this.chosen ? [this.chosen] : [];
    if (this.find(this.chosen)?.count) return clade;
    for (const { id, parent } of this.taxonomy.species) if (clade.includes(parent)) clade.push(id);
    return clade;
  }

  /** @param {string | null} tint */
  shine(tint = this.#tint) {
    this.#tint = tint;
    this.page.stage.tinted = tint !== null && tint !== "lineage";
    this.page.link.tell({ type: "colour", by: tint ?? "lineage", highlight: tint === null ? [] : this.lit });
  }
}
