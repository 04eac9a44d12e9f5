/** Designing a creature, body and brain, releasing it, and following how it fares. */

import { arrangeChildren, byId, find, make, once, setText } from "../../dom.js";
import { whole } from "../../numbers.js";
import { complain } from "../../toasts.js";
import { release } from "../creatures.js";
import { geneText } from "../inspector.js";
import { GRAZER_BELOW } from "../palette.js";
import { Portrait } from "../portrait.js";
import { habitsOf } from "../wiring.js";
import { Rehearsal } from "./rehearsal.js";
import { Surgery } from "./surgery.js";

/**
 * @typedef {object} Fate
 * @property {number} species
 * @property {string} name
 * @property {number} tick
 * @property {number} released
 * @property {number} alive
 * @property {number} births
 * @property {Record<string, number>} deaths
 * @property {string} guild
 * @property {number[]} natives
 */

export const COPIES = 12;
/** @type {Record<string, string>} */
const DEATHS = { starved: "starved", preyed: "eaten", aged: "died of age", culled: "culled" };

/** @param {Fate} fate */
function fateInWords({ tick, released, alive, births, deaths, guild, natives }) {
  const dead = Object.entries(deaths).map(([cause, count]) => `${whole(count)} ${DEATHS[cause] ?? `died of ${cause}`}`);
  const lives = [`${whole(births)} born`, ...dead].join(", ");
  const others = `The other ${guild} went from ${whole(natives[0])} to ${whole(natives[1])}.`;
  return `: ${alive ? `${whole(alive)} alive` : "died out"}. ${whole(released)} released from tick ${whole(tick)}, ${lives}. ${others}`;
}

export class Designer {
  /** @type {import("../looks.js").Genes} */
  genes = {};
  #world = "";
  /** Whether its body has been chosen, by a slider or by copying. */
  #shaped = false;
  /** By gene, what sets it. @type {Record<string, (value: number) => void>} */
  #setters = {};
  #rehearsal = new Rehearsal();
  #changes = 0;
  /** @type {Map<number, HTMLLIElement>} */
  #fates = new Map();

  /** @param {import("./study.js").Page} page @param {(species: number) => void} lookUp */
  constructor(page, lookUp) {
    this.page = page;
    this.lookUp = lookUp;
    this.portrait = new Portrait(page.model, find("design-portrait", HTMLCanvasElement));
    this.surgery = new Surgery(page.model, () => this.#preview());
    byId("release-design").onclick = once(() =>
      this.#file()
        .then((file) => release(page.link, page.camera, file, COPIES))
        .catch(complain),
    );
    byId("empty-brain").onclick = once(async () => {
      const local = this.#shaped ? undefined : this.#grazerInView();
      if (local) await page.link.command("genome", { id: local }).then(({ genes }) => this.#shape(genes), complain);
      this.surgery.take([]);
    });
  }

  /** @param {number} id of a creature, whose body and wires become the design's */
  async copy(id) {
    const { genes, wires } = await this.page.link.command("genome", { id });
    this.#meet();
    this.#shape(genes);
    this.surgery.take(wires ?? null);
  }

  /** @param {import("./pages.js").Ask} ask */
  async refresh(ask) {
    /** @type {Fate[]} */
    const fates = await ask("designs");
    this.#meet();
    this.#fates = new Map(fates.map((fate) => [fate.species, this.#fateItem(fate)]));
    arrangeChildren(byId("fates"), [...this.#fates.values()]);
    byId("released").hidden = !fates.length;
    const [latest] = fates;
    setText(
      byId("latest-fate"),
      latest ? `${latest.name}: ${whole(latest.alive)} alive, ${whole(latest.births)} born` : "",
    );
  }

  /** @param {Fate} fate */
  #fateItem(fate) {
    const visit = () => this.lookUp(fate.species);
    const item =
      this.#fates.get(fate.species) ??
      make("li", {}, make("button", { className: "link", onclick: visit }), make("span"));
    setText(item.children[0], fate.name);
    setText(item.children[1], fateInWords(fate));
    return item;
  }

  #file() {
    const called = find("design-name", HTMLInputElement).value.trim() || "My creature";
    return this.page.link.command("design", { genes: this.genes, called, wires: this.surgery.wires });
  }

  /** One question is out at a time, and it is asked again if the design has changed meanwhile. */
  async #preview() {
    if (!this.surgery.wires || this.#changes++) return;
    try {
      const creature = await this.#file();
      const [mind, swims] = await Promise.all(
        ["mind", "rehearse"].map((type) => this.page.link.command(type, { creature })),
      );
      setText(byId("design-habits"), habitsOf(mind));
      this.#rehearsal.show(swims);
    } catch (error) {
      setText(byId("design-habits"), error instanceof Error ? error.message : "");
      this.#rehearsal.show([]);
    }
    const outdated = this.#changes > 1;
    this.#changes = 0;
    if (outdated) this.#preview();
  }

  /** The one nearest the middle, whose body suits the plants where a design is released. */
  #grazerInView() {
    const { model, selection } = this.page;
    const { x, y } = selection.framing.middle;
    return selection.nearest(x, y, Infinity, (index) => model.flock.diet[index] < 255 * GRAZER_BELOW);
  }

  /** @param {import("../looks.js").Genes} genes a file leaves out any that are 0 */
  #shape(genes) {
    for (const [name, set] of Object.entries(this.#setters)) set(genes[name] ?? 0);
    this.#shaped = true;
  }

  #meet() {
    const { about, laws } = this.page.model;
    if (!about || about.world === this.#world) return;
    const least = about.rules["creature.minRadius"];
    [this.#world, this.#shaped, this.#setters, this.genes] = [about.world, false, {}, { radius: least, diet: 0 }];
    const sliders = about.genes
      .filter(({ name }) => name !== "hue" || !laws.coat)
      .map((gene) => this.#slider(gene, { radius: 1.5 * least, diet: 0, armour: 0 }[gene.name]));
    byId("design-genes").replaceChildren(...sliders);
    this.surgery.begin(about);
  }

  /** @param {import("../model.js").Gene} gene @param {number} [first] */
  #slider(gene, first = (gene.low + gene.high) / 2) {
    const { name, low, high } = gene;
    const text = make("span");
    const input = make("input", { type: "range", id: `design-${name}`, title: gene.meaning, step: "any" });
    Object.assign(input, { min: low, max: high });
    this.#setters[name] = (value) => {
      input.valueAsNumber = value;
      this.genes = { ...this.genes, [name]: input.valueAsNumber };
      setText(text, geneText(gene, input.valueAsNumber));
      this.portrait.show(this.genes);
    };
    this.#setters[name](first);
    input.oninput = () => {
      this.#setters[name](input.valueAsNumber);
      this.#shaped = true;
      this.#preview();
    };
    return make("div", { className: "slider" }, make("label", { htmlFor: input.id }, name), text, input);
  }
}
