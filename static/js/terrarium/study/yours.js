/** What is the viewer's own: favourites, which this browser keeps from world to world; records; and designs. */

import { byId, find, make, once, setText } from "../../dom.js";
import { download } from "../../files.js";
import { whole } from "../../numbers.js";
import { complain, toast } from "../../toasts.js";
import { release } from "../creatures.js";
import { geneText } from "../inspector.js";
import { Portrait } from "../portrait.js";

/** @typedef {{name: string, genes: import("../looks.js").Genes, weights?: number[], wires?: object[]}} CreatureFile */

const FAVOURITES = "terrarium-favourites";
const MOST_FAVOURITES = 40;
const COPIES = 12;
/** @type {Record<string, (most: number) => string>} */
const RECORDS = {
  age: (most) => `Longest life: ${whole(most)} ticks`,
  offspring: (most) => `Most offspring: ${whole(most)}`,
  kills: (most) => `Most kills: ${whole(most)}`,
  radius: (most) => `Largest body: radius ${most}`,
};

/** @returns {CreatureFile[]} */
function favourites() {
  try {
    return JSON.parse(localStorage.getItem(FAVOURITES) ?? "[]").filter((/** @type {any} */ file) => file?.genes);
  } catch {
    return [];
  }
}

export class Yours {
  /** @type {import("../looks.js").Genes} */
  design = {};
  #world = "";
  #records = "";

  /** @param {import("./study.js").Page} page */
  constructor(page) {
    this.page = page;
    this.portrait = new Portrait(page.model, find("design-portrait", HTMLCanvasElement));
    byId("release-design").onclick = once(async () => {
      const called = find("design-name", HTMLInputElement).value.trim() || "My creature";
      const asked = page.link.command("design", { genes: this.design, called });
      await asked.then((file) => release(page.link, page.camera, file, COPIES)).catch(complain);
    });
    addEventListener("storage", () => this.#listFavourites());
  }

  enter() {
    this.#listFavourites();
  }

  /** @param {import("./pages.js").Ask} ask */
  async refresh(ask) {
    /** @type {{of: string, most: number, id: number, alive: boolean, name: string}[]} */
    const records = await ask("records");
    if (JSON.stringify(records) !== this.#records) {
      this.#records = JSON.stringify(records);
      byId("records").replaceChildren(
        ...records.map(({ of, most, id, alive, name }) => {
          const who = name || `#${id}`;
          const visit = make("button", { className: "link", onclick: () => this.page.selection.seek(id) }, who);
          return make("li", {}, `${RECORDS[of](most)}, by `, alive ? visit : `the late ${who}`);
        }),
      );
    }
    const { about } = this.page.model;
    if (about && about.world !== this.#world) this.#offerGenes(about);
  }

  /** @param {number} id of a living creature */
  async keep(id) {
    /** @type {CreatureFile} */
    const file = await this.page.link.command("genome", { id });
    const genome = (/** @type {CreatureFile} */ { genes, weights, wires }) => JSON.stringify([genes, wires ?? weights]);
    const others = favourites().filter((other) => genome(other) !== genome(file));
    if (others.length >= MOST_FAVOURITES)
      throw new Error(`You have ${MOST_FAVOURITES} favourites: let one go under Study, Yours.`);
    this.#store([file, ...others]);
    toast(`${file.name} is among your favourites, under Study, Yours.`);
  }

  /** @param {CreatureFile[]} files */
  #store(files) {
    try {
      localStorage.setItem(FAVOURITES, JSON.stringify(files));
    } catch {
      throw new Error("This browser does not let the page keep anything. Export the creature instead.");
    }
    this.#listFavourites();
  }

  #listFavourites() {
    const { model, link, camera } = this.page;
    const items = favourites().map((file) => {
      const text = JSON.stringify(file);
      const letGo = () => {
        this.#store(favourites().filter((other) => JSON.stringify(other) !== text));
        toast(`${file.name} is no longer a favourite.`, {
          action: ["Undo", () => this.#store([file, ...favourites()])],
        });
      };
      const free = make("button", { onclick: () => release(link, camera, file, COPIES).catch(complain) }, "Release");
      free.toggleAttribute("data-control", true);
      return make(
        "li",
        { className: "row" },
        new Portrait(model).show(file.genes).canvas,
        make("i", {}, file.name),
        free,
        make("button", { onclick: () => download("creature.json", new Blob([text])) }, "Export"),
        make("button", { className: "plain", ariaLabel: `Let ${file.name} go`, onclick: letGo }, "✕"),
      );
    });
    const none = "Select a creature, and keep it under Handle. You can then release it in any world.";
    byId("favourites").replaceChildren(...(items.length ? items : [make("li", { className: "quiet" }, none)]));
  }

  /** @param {import("../model.js").About} about */
  #offerGenes({ world, genes, rules }) {
    this.#world = world;
    const visible = genes.filter(({ name }) => name !== "hue" || !this.page.model.laws.coat);
    const sliders = visible.map((gene) => {
      const { name, low, high } = gene;
      const text = make("span");
      const input = make("input", { type: "range", id: `design-${name}`, title: gene.meaning, step: "any" });
      Object.assign(input, { min: low, max: high });
      input.valueAsNumber = { radius: 1.5 * rules["creature.minRadius"], diet: 0, armour: 0 }[name] ?? (low + high) / 2;
      const take = () => {
        this.design = { ...this.design, [name]: input.valueAsNumber };
        setText(text, geneText(gene, input.valueAsNumber));
        this.portrait.show(this.design);
      };
      input.oninput = take;
      return {
        take,
        slider: make("div", { className: "slider" }, make("label", { htmlFor: input.id }, name), text, input),
      };
    });
    this.design = { radius: rules["creature.minRadius"], diet: 0 };
    for (const { take } of sliders) take();
    byId("design-genes").replaceChildren(...sliders.map(({ slider }) => slider));
  }
}
