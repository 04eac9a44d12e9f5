/** Who descends from whom: the Muller plot, the tree, and the colours that tie them to the world. */

import { byId, find, setText } from "../../dom.js";
import { complain } from "../../toasts.js";
import { geneText } from "../inspector.js";
import { Muller } from "./muller.js";
import { Tree } from "./tree.js";

/** @type {Record<string, string>} */
const KEYS = {
  lineage: "Creatures wear their own colours.",
  species: "Each species has its colour below. Faded creatures belong to none yet.",
  age: "Blue is newborn, and red is the oldest alive.",
  energy: "Blue is starving, and red is full.",
};

export class Descent {
  #tint = find("tint", HTMLSelectElement);
  #deadEnds = find("dead-ends", HTMLInputElement);

  /** @param {import("./study.js").Page} page @param {import("./spotlight.js").Spotlight} spotlight */
  constructor(page, spotlight) {
    this.page = page;
    this.spotlight = spotlight;
    /** @param {number} id */
    const choose = (id) => {
      spotlight.chosen = id === spotlight.chosen ? 0 : id;
      this.#show();
    };
    this.muller = new Muller(byId("muller"), choose);
    this.tree = new Tree(byId("tree"), choose);
    for (const control of [this.#tint, this.#deadEnds]) control.addEventListener("change", () => this.#show());
    for (const button of byId("champions").querySelectorAll("button")) {
      button.onclick = () =>
        page.link.command("champion", { of: button.dataset.of }).then((id) => page.selection.seek(id), complain);
    }
  }

  leave() {
    this.spotlight.shine(null);
  }

  /** @param {import("./pages.js").Ask} ask */
  async refresh(ask) {
    await this.spotlight.refresh(ask);
    const { genes = [], parts = [] } = this.page.model.about ?? {};
    const own = parts.filter(({ kind }) => kind === "column" || kind === "muscle");
    const names = [...Object.keys(KEYS), ...[...genes, ...own].map(({ name }) => name)];
    if (names.join() !== Array.from(this.#tint.options, ({ value }) => value).join()) {
      const chosen = names.includes(this.#tint.value) ? this.#tint.value : "species";
      this.#tint.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
    }
    this.#show();
  }

  #key() {
    const gene = this.page.model.about?.genes.find(({ name }) => name === this.#tint.value);
    const part = this.page.model.about?.parts.find(({ name }) => name === this.#tint.value);
    if (!gene)
      return KEYS[this.#tint.value] ?? `${part?.meaning} Red is the most that any has now, and blue is 0 or the least.`;
    const scale = `Blue is ${geneText(gene, gene.low)}, and red is ${geneText(gene, gene.high)}.`;
    return `${gene.meaning} ${gene.wraps ? "Like colours are like values." : scale}`;
  }

  #show() {
    const { taxonomy, chosen, lit } = this.spotlight;
    setText(byId("tint-key"), this.#key());
    this.muller.show(taxonomy, lit);
    this.tree.show(taxonomy, chosen, this.#deadEnds.checked);
    this.spotlight.shine(this.#tint.value);
  }
}
