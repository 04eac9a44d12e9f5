/** The selected creature's mind: its habits in sentences, its net, and what a sense that is pointed at sees. */

import { byId, find, setText } from "../dom.js";
import { Net } from "./net.js";
import { habitsOf } from "./wiring.js";

export class MindReader {
  /** @type {import("./wiring.js").Mind | null} */
  #mind = null;
  #creature = "";
  /** @type {import("./model.js").About | null} */
  #rules = null;
  #sightedAt = "";
  #looking = false;

  /**
   * @param {Pick<import("./study/study.js").Page, "model" | "link" | "stage" | "selection">} page
   * @param {(wire: number) => void} onChoose
   */
  constructor(page, onChoose) {
    this.page = page;
    const canvas = find("net", HTMLCanvasElement);
    this.net = new Net(canvas, byId("net-note"), ({ wire }) => wire === undefined || onChoose(wire));
    canvas.addEventListener("change", () => this.#look());
  }

  /** At every frame. */
  show() {
    const { model, selection } = this.page;
    const { facts, id, thought } = selection;
    const creature = `${model.about?.epoch} ${id}`;
    if (creature !== this.#creature) [this.#mind, this.#rules] = [null, null];
    this.#creature = creature;
    if (facts && !facts.death && model.about !== this.#rules) this.#read(facts.id);
    setText(byId("habits"), this.#mind ? habitsOf(this.#mind) : "");
    this.net.show(model.about, this.#mind?.wires, thought, model.flock.clock);
    this.#look();
  }

  /** @param {number} id */
  async #read(id) {
    const creature = this.#creature;
    this.#rules = this.page.model.about;
    // If it has just died, or the line is down, there is nothing to show until the rules come again.
    const mind = await this.page.link.command("mind", { id }).catch(() => null);
    if (creature !== this.#creature || !mind) return;
    this.#mind = mind;
    this.show();
  }

  async #look() {
    const { link, model, selection, stage } = this.page;
    const { pointed } = this.net;
    const wanted = () => `${this.#creature} ${this.net.pointed} ${this.net.pointed.length && model.counts.tick}`;
    if (this.#looking || wanted() === this.#sightedAt) return;
    this.#sightedAt = wanted();
    this.#looking = true;
    const asked = pointed.length && selection.thought && link.command("sightings", { id: selection.facts?.id });
    /** @type {import("./effects.js").Sighting[]} */
    const seen = asked ? await asked.catch(() => []) : [];
    Object.assign(stage, { sighted: seen.filter(({ sense }) => pointed.includes(sense)), dirty: true });
    this.#looking = false;
    this.#look();
  }
}
