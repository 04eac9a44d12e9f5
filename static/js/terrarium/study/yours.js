/** What is the viewer's own: favourites, which this browser keeps from world to world; records; and designs. */

import { byId, make } from "../../dom.js";
import { download } from "../../files.js";
import { whole } from "../../numbers.js";
import { complain, toast } from "../../toasts.js";
import { release } from "../creatures.js";
import { Portrait } from "../portrait.js";
import { COPIES, Designer } from "./designer.js";

/** @typedef {{name: string, genes: import("../looks.js").Genes, weights?: number[], wires?: object[]}} CreatureFile */

const FAVOURITES = "terrarium-favourites";
const MOST_FAVOURITES = 40;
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
  #records = "";

  /** @param {import("./study.js").Page} page @param {(species: number) => void} lookUp */
  constructor(page, lookUp) {
    this.page = page;
    this.designer = new Designer(page, lookUp);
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
    await this.designer.refresh(ask);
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
}
