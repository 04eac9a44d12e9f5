/** The field guide: every living species, and a page for each. */

import { Chart } from "../../chart.js";
import { byId, facts, find, make, once, Surface, setText } from "../../dom.js";
import { percent, TAU, whole } from "../../numbers.js";
import { complain } from "../../toasts.js";
import { geneText } from "../inspector.js";
import { GRAZER, HUNTER_ABOVE, WATER } from "../palette.js";
import { Portrait } from "../portrait.js";
import { guildsInWords, membersInWords } from "./members.js";
import { traitsOf } from "./spotlight.js";

/**
 * @typedef {import("./spotlight.js").Species} Species
 * @typedef {import("./food-web.js").Web} Web
 */

/** Buttons with portraits, which are kept from one showing to the next so that focus stays put. */
class Cards {
  /** @type {Map<number, {button: HTMLButtonElement, portrait: Portrait}>} */
  #cards = new Map();

  /** @param {HTMLElement} list @param {import("../model.js").Model} model @param {(id: number) => void} onChoose */
  constructor(list, model, onChoose) {
    this.list = list;
    this.model = model;
    this.onChoose = onChoose;
  }

  /** @param {Species[]} species @param {(each: Species) => string[]} wordsOf a figure, and a line */
  show(species, wordsOf) {
    this.#cards = new Map(species.map(({ id }) => [id, this.#cards.get(id) ?? this.#card(id)]));
    const buttons = [...this.#cards.values()].map(({ button, portrait }, row) => {
      portrait.show(traitsOf(species[row]));
      for (const [place, text] of [species[row].name, ...wordsOf(species[row])].entries())
        setText(button.children[place + 1], text);
      return button;
    });
    const { children } = this.list;
    if (buttons.length !== children.length || buttons.some((button, row) => button !== children[row])) {
      this.list.replaceChildren(...buttons);
    }
  }

  /** @param {number} id */
  #card(id) {
    const portrait = new Portrait(this.model);
    const parts = [portrait.canvas, make("i"), make("b"), make("span", { className: "quiet" })];
    return { portrait, button: make("button", { onclick: () => this.onChoose(id) }, ...parts) };
  }
}

export class Guide {
  #numbers = new Chart(byId("species-numbers"), "Its members over time", [
    { key: "count", label: "members", colour: GRAZER, format: whole },
  ]);
  #map = new Surface(find("species-range", HTMLCanvasElement), () => this.#drawRange());
  /** @type {number[][]} */
  #range = [];
  #links = "";

  /**
   * @param {import("./study.js").Page} page
   * @param {import("./spotlight.js").Spotlight} spotlight
   * @param {Record<"lookUp" | "explain", (id: number) => void>} go
   * @param {import("./wire-list.js").WireList} mind
   */
  constructor(page, spotlight, go, mind) {
    this.mind = mind;
    const { model, link, selection } = page;
    this.page = page;
    this.spotlight = spotlight;
    this.go = go;
    this.cards = new Cards(byId("species-list"), model, go.lookUp);
    this.forebears = new Cards(byId("forebears"), model, go.lookUp);
    this.portrait = new Portrait(model, find("species-portrait", HTMLCanvasElement));
    byId("all-species").onclick = () => go.lookUp(0);
    byId("species-why").onclick = () => go.explain(spotlight.chosen);
    byId("species-find").onclick = once(async () => {
      const asked = link.command("list-creatures", { species: spotlight.chosen, sort: "energy", limit: 1 });
      await asked.then(({ creatures }) => creatures.length && selection.seek(creatures[0].id), complain);
    });
    const name = find("species-name", HTMLInputElement);
    name.onchange = async () => {
      await link.command("name", { of: "species", id: spotlight.chosen, text: name.value }).catch(complain);
      name.blur();
      go.lookUp(spotlight.chosen);
    };
  }

  subject() {
    return String(this.spotlight.chosen);
  }

  leave() {
    this.spotlight.shine(null);
  }

  /** @param {import("./pages.js").Ask} ask */
  async refresh(ask) {
    const { spotlight } = this;
    await spotlight.refresh(ask);
    const species = spotlight.find(spotlight.chosen);
    /** @type {Web} */
    const web = await ask("food-web", { species: species?.id });
    if (species) this.#range = await ask("range", { id: species.id });
    if (species?.count) await this.mind.refresh(ask, { species: species.id }, species.id);
    byId("species-mind").hidden = !species?.count;
    byId("species-index").hidden = Boolean(species);
    byId("species-page").hidden = !species;
    if (species) this.#showPage(species, web.species[0]);
    else this.#showIndex(web);
    spotlight.shine("lineage");
  }

  /** Hunters first, and the oldest first, which is an order that holds still. @param {Web} web */
  #showIndex(web) {
    const members = new Map(web.species.map(({ id, members }) => [id, members]));
    const living = this.spotlight.taxonomy.species.filter(({ id }) => members.has(id));
    const rank = (/** @type {Species} */ { diet }) => Number(diet <= HUNTER_ABOVE);
    living.sort((a, b) => rank(a) - rank(b) || a.id - b.id);
    const none = "No family is large enough yet to be named a species.";
    setText(byId("species-total"), living.length ? `${living.length} species alive` : none);
    setText(byId("species-guilds"), guildsInWords(living, web));
    this.cards.show(living, (each) => {
      const { grazers = 0, mixed = 0, hunters = 0 } = members.get(each.id) ?? {};
      const words = membersInWords(each, { grazers, mixed, hunters });
      return [whole(grazers + mixed + hunters), `${each.description} ${words}`.trim()];
    });
  }

  /** @param {Species} species @param {Web["species"][number]} row */
  #showPage(species, row) {
    const { spotlight } = this;
    const { about } = this.page.model;
    const name = find("species-name", HTMLInputElement);
    if (document.activeElement !== name) name.value = species.name;
    this.portrait.show(traitsOf(species));
    setText(byId("species-description"), `${species.description} ${membersInWords(species, row.members)}`.trim());
    const since = `since tick ${whole(species.born)}`;
    setText(
      byId("species-life"),
      species.extinct === null
        ? `${whole(species.count)} alive; ${since}`
        : `Extinct at tick ${whole(species.extinct)}; ${since}`,
    );
    byId("species-find").hidden = !species.count;
    const genes = about?.genes.filter(({ name }) => name !== "hue" && name in species.traits) ?? [];
    const means = Object.fromEntries(genes.map((gene) => [gene.name, geneText(gene, species.traits[gene.name])]));
    const { level, wires, crossed } = species.traits;
    means.level = level?.toFixed(2) ?? "–";
    if (wires !== undefined) means.wires = whole(wires);
    if (crossed !== undefined) means["sired by another species"] = percent(crossed);
    byId("species-genes").replaceChildren(...facts(means));

    const surveys = spotlight.taxonomy.surveys.filter(
      ({ tick }) => tick >= species.born && tick <= (species.extinct ?? tick),
    );
    const count = surveys.map(({ counts }) => counts.find(([id]) => id === species.id)?.[1] ?? 0);
    Object.assign(this.#numbers, { columns: { tick: surveys.map(({ tick }) => tick), count } });
    this.#numbers.focusOn(this.subject(), null).draw();
    this.#drawRange();
    this.#showLinks(row);

    const line = [species];
    for (let parent = spotlight.find(species.parent); parent; parent = spotlight.find(parent.parent))
      line.unshift(parent);
    this.forebears.show(line, ({ born }) => ["", `tick ${whole(born)}`]);
  }

  /** The very links that the web draws. @param {Web["species"][number]} row */
  #showLinks({ id, eats, eatenBy }) {
    const links = JSON.stringify([id, eats, eatenBy]);
    if (links === this.#links) return;
    this.#links = links;
    byId("species-eats").replaceChildren(...this.#shares(eats, id));
    byId("species-eaten").replaceChildren(...this.#shares(eatenBy, id));
  }

  /** @param {import("./food-web.js").Link[]} links @param {number} own */
  #shares(links, own) {
    if (!links.length) return [make("li", { className: "quiet" }, "Nothing, lately")];
    const rest = 1 - links.reduce((sum, { share }) => sum + share, 0);
    const others = rest >= 0.01 ? [{ id: 0, name: "others", share: rest }] : [];
    return [...links, ...others].map(({ id, name, share }) => {
      const words =
        id !== own && this.spotlight.find(id)
          ? make("button", { className: "link", onclick: () => this.go.lookUp(id) }, name)
          : make("span", {}, id === own ? "its own kind" : name);
      return make("li", {}, make("b", {}, share < 0.005 ? "<1%" : percent(share)), words);
    });
  }

  #drawRange() {
    const context = this.#map.begin();
    const { model, stage } = this.page;
    if (!this.#range.length || !model.about) return;
    const scale = Math.min(this.#map.width / model.about.width, this.#map.height / model.about.height);
    const [width, height] = [model.about.width * scale, model.about.height * scale];
    context.fillStyle = WATER;
    context.fillRect(0, 0, width, height);
    if (stage.seabed.take(model.ground)) context.drawImage(stage.seabed.map, 0, 0, width, height);
    const most = Math.max(...this.#range.flat(), 3);
    context.fillStyle = "#fff3c4";
    context.beginPath();
    for (const [row, counts] of this.#range.entries()) {
      for (const [column, count] of counts.entries()) {
        const [x, y] = [((column + 0.5) * width) / counts.length, ((row + 0.5) * height) / this.#range.length];
        context.moveTo(x, y);
        context.arc(x, y, ((0.7 * width) / counts.length) * Math.sqrt(count / most), 0, TAU);
      }
    }
    context.fill();
  }
}
