/** The tree of species: a row for each, with a line from its birth to its end and a branch up to its parent. */

import { make, Surface, setText } from "../../dom.js";
import { whole } from "../../numbers.js";

/** @typedef {import("./spotlight.js").Species} Species */

const ROW = 24;

/**
 * Each parent, then its daughters from the youngest up, so that no branch crosses a line.
 * @param {Species[]} species
 * @param {number} parent
 * @returns {Species[]}
 */
function inOrder(species, parent) {
  return species
    .filter((each) => each.parent === parent)
    .reverse()
    .flatMap((each) => [each, ...inOrder(species, each.id)]);
}

export class Tree {
  /** @type {Species[]} */
  #rows = [];
  #first = 0;
  #last = 1;
  /** Kept from one showing to the next, so that focus stays put. @type {Map<number, HTMLButtonElement>} */
  #buttons = new Map();
  #list = make("div");

  /** @param {HTMLElement} holder @param {(species: number) => void} onChoose */
  constructor(holder, onChoose) {
    const canvas = make("canvas", { ariaHidden: "true" });
    holder.append(canvas, this.#list);
    this.onChoose = onChoose;
    this.surface = new Surface(canvas, () => this.#draw());
  }

  /** @param {import("./spotlight.js").Taxonomy} taxonomy @param {number} chosen @param {boolean} deadEnds */
  show({ species, surveys }, chosen, deadEnds) {
    const trunk = new Set();
    for (const { id, parent, count } of species.toReversed()) if (count || trunk.has(id)) trunk.add(id).add(parent);
    this.#rows = inOrder(deadEnds ? species : species.filter(({ id }) => trunk.has(id)), 0);
    [this.#first, this.#last] = [surveys[0]?.tick ?? 0, surveys.at(-1)?.tick ?? 1];

    this.#buttons = new Map(this.#rows.map((each) => [each.id, this.#button(each, each.id === chosen)]));
    const wanted = [...this.#buttons.values()];
    if (!wanted.length) setText(this.#list, "No family is large enough yet to be named a species.");
    else if (
      wanted.length !== this.#list.children.length ||
      wanted.some((button, row) => button !== this.#list.children[row])
    ) {
      this.#list.replaceChildren(...wanted);
    }
    this.#draw();
  }

  /** @param {Species} species @param {boolean} chosen */
  #button({ id, name, count, description, born, extinct }, chosen) {
    const button =
      this.#buttons.get(id) ?? make("button", { onclick: () => this.onChoose(id) }, make("i"), make("span"));
    setText(button.children[0], name);
    setText(button.children[1], count ? `${whole(count)} alive` : "extinct");
    button.title = `${description} From tick ${whole(born)}${extinct === null ? "" : ` to ${whole(extinct)}`}.`;
    button.ariaPressed = String(chosen);
    button.classList.toggle("living", count > 0);
    return button;
  }

  #draw() {
    const context = this.surface.begin();
    /** @param {number} tick */
    const across = (tick) => 2 + ((this.surface.width - 6) * (tick - this.#first)) / (this.#last - this.#first || 1);
    this.#rows.forEach(({ parent, born, extinct, hue, count }, row) => {
      const [x, y] = [across(born), (row + 0.5) * ROW];
      const above = this.#rows.findIndex(({ id }) => id === parent);
      context.fillStyle = "#4a6a70";
      if (above >= 0) context.fillRect(x, (above + 0.5) * ROW, 1, (row - above) * ROW);
      context.fillStyle = `hsl(${hue} 58% 52%)`;
      const thickness = count ? 6 : 3;
      context.fillRect(x, y - thickness / 2, Math.max(across(extinct ?? this.#last) - x, 3), thickness);
    });
  }
}
