/** The card for the selected creature. */

import { byId, find, make, Surface, setText } from "../dom.js";
import { percent, whole } from "../numbers.js";
import { Net } from "./net.js";
import { fierceness, guildOf } from "./palette.js";
import { paintSwimmer } from "./swimmer.js";

/** @typedef {import("./selection.js").Facts} Facts */

/** @type {[string, (facts: Facts) => string][]} */
const FACTS = [
  ["Size", ({ radius }) => `radius ${radius.toFixed(1)}`],
  ["Diet", ({ diet }) => `${percent(diet)} meat`],
  ["Vision", ({ fov, range }) => `${whole(range)} × ${whole((fov * 180) / Math.PI)}°`],
  ["Energy", ({ energy, capacity }) => `${whole(Math.max(energy, 0))} of ${whole(capacity)}`],
  ["Age", ({ age }) => `${whole(age)} ticks`],
  ["Generation", ({ generation }) => whole(generation)],
  ["Offspring", ({ offspring }) => whole(offspring)],
  ["Kills", ({ kills }) => whole(kills)],
];

/** @type {Record<string, string>} */
const KIN = { child: "its child", parent: "its parent", sibling: "its sibling", likest: "its closest kin" };

/** @param {Facts} facts */
const descent = ({ parent, generation }) =>
  parent ? `child of #${parent}` : generation ? "parent unknown" : "a founder";

/** @param {NonNullable<Facts["death"]>} death */
function causeOf({ cause, tick = 0, killer = 0 }) {
  const when = `at tick ${whole(tick)}`;
  if (cause === "preyed") return `Killed by #${killer} ${when}.`;
  if (cause === "unborn") return "It is not born yet.";
  if (cause === "starved") return `Starved ${when}.`;
  if (cause === "aged") return `Died of old age ${when}.`;
  return cause === "culled" ? `Culled ${when}.` : "It died unwatched.";
}

export class Inspector {
  #card = byId("inspector");
  #net = new Net(find("net", HTMLCanvasElement), byId("net-note"));
  #portrait = new Surface(find("portrait", HTMLCanvasElement), () => this.show());
  #values = FACTS.map(() => make("dd", {}, "–"));

  /**
   * @param {import("./model.js").Model} model
   * @param {import("./selection.js").Selection} selection
   */
  constructor(model, selection) {
    this.model = model;
    this.selection = selection;
    byId("facts").append(...FACTS.map(([name], index) => make("div", {}, make("dt", {}, name), this.#values[index])));
    byId("deselect").addEventListener("click", () => selection.choose(null));
    byId("follow-kin").addEventListener("click", () => selection.facts?.kin && selection.seek(selection.facts.kin.id));
    for (const option of /** @type {const} */ (["slow", "bloodline"])) {
      const box = find(option, HTMLInputElement);
      box.checked = selection[option];
      box.addEventListener("change", () => {
        selection[option] = box.checked;
        selection.announce();
      });
    }
    selection.addEventListener("change", () => this.show());
  }

  show() {
    const { id, facts, thought, weights } = this.selection;
    this.#card.hidden = id === null;
    if (!facts) return;
    const known = facts.radius !== undefined;
    setText(byId("creature-name"), `${known ? guildOf(facts.diet) : "Creature"} #${facts.id}`);
    setText(byId("creature-line"), known ? `${facts.species} · ${descent(facts)}` : "");
    for (const [index, [, describe]] of FACTS.entries()) setText(this.#values[index], known ? describe(facts) : "–");
    this.#showDeath(facts);
    this.#net.show(this.model.about?.senses ?? [], thought, weights);

    const context = this.#portrait.begin();
    context.transform(10, 0, 0, 10, 34, 22);
    const energy = Math.max(facts.energy / facts.capacity, 0);
    if (known)
      paintSwimmer(context, { hue: facts.hue, fierce: fierceness(facts.diet), stroke: 1, energy, close: true });
  }

  /** @param {Facts} facts */
  #showDeath({ death, kin }) {
    this.#card.classList.toggle("dead", Boolean(death));
    byId("obituary").hidden = !death;
    if (!death) return;
    setText(byId("cause"), causeOf(death));
    byId("follow-kin").hidden = !kin;
    if (kin) setText(byId("follow-kin"), `Follow ${KIN[kin.relation]}`);
  }
}
