/** The card for the selected creature. */

import { byId, find, make, setText } from "../dom.js";
import { figure, percent, whole } from "../numbers.js";
import { Panel } from "../panels.js";
import { guildOf } from "./palette.js";
import { Portrait } from "./portrait.js";

/**
 * @typedef {import("./selection.js").Facts} Facts
 * @typedef {[string, (facts: Facts) => string]} Fact
 */

/** @type {Fact[]} */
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

/** A gene's value in its own unit. @param {{unit: string}} gene @param {number} value */
export function geneText({ unit }, value) {
  if (unit === "rad") return `${whole((value * 180) / Math.PI)}°`;
  return unit === "share" ? percent(value) : unit === "degrees" ? `${whole(value)}°` : figure(value);
}

/** Its genes, by the names in the server's table. @param {Facts} facts @param {import("./model.js").Model} model */
export const genesOf = (facts, { about }) =>
  Object.fromEntries((about?.genes ?? []).map(({ name }) => [name, Number(/** @type {any} */ (facts)[name])]));

/** @type {Record<string, string>} */
const KIN = { child: "its child", parent: "its parent", sibling: "its sibling", likest: "its closest kin" };

/** @param {Facts} facts */
const descent = ({ parent, sire, generation }) =>
  parent ? `child of #${parent}${sire ? ` and #${sire}` : ""}` : generation ? "parent unknown" : "a founder";

/** @param {NonNullable<Facts["death"]>} death */
function causeOf({ cause, tick = 0, killer = 0 }) {
  const when = `at tick ${whole(tick)}`;
  if (cause === "preyed") return `Killed by #${killer} ${when}.`;
  if (cause === "unborn") return "It is not born yet.";
  if (cause === "starved") return `Starved ${when}.`;
  if (cause === "aged") return `Died of old age ${when}.`;
  if (cause === "culled") return `Culled ${when}.`;
  return cause === "unknown" ? "It died unwatched." : `Died ${when}: ${cause}.`;
}

export class Inspector {
  #card = byId("inspector");
  /** @type {{describe: Fact[1], value: HTMLElement}[]} */
  #rows = [];
  #listed = "";

  /**
   * @param {import("./model.js").Model} model
   * @param {import("./selection.js").Selection} selection
   * @param {Panel} drawer Study's, which choosing a creature does not put away
   * @param {import("./mind-reader.js").MindReader} mind
   */
  constructor(model, selection, drawer, mind) {
    this.mind = mind;
    this.drawer = drawer;
    this.panel = new Panel(this.#card, { onClose: () => selection.id !== null && selection.choose(null) });
    this.model = model;
    this.selection = selection;
    this.portrait = new Portrait(model, find("portrait", HTMLCanvasElement));
    byId("unfold").addEventListener("click", () => {
      this.panel.open();
      byId("net").focus();
    });
    byId("follow-kin").addEventListener("click", () => {
      if (selection.facts?.kin) selection.seek(selection.facts.kin.id);
      byId("follow").focus();
    });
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

  /** Choosing a speed ends slow motion, so the box must not go on claiming it. */
  speedChosen() {
    if (this.selection.id === null || !this.selection.slow || this.model.run.slowed) return;
    this.selection.slow = false;
    find("slow", HTMLInputElement).checked = false;
    this.selection.announce();
  }

  /** Until the server has told of this very creature, the card holds nothing but its number. */
  show() {
    const { id, facts } = this.selection;
    this.mind.show();
    if (id === null) return this.panel.close();
    if (!this.panel.isOpen) this.panel.open(this.drawer);
    const known = facts?.radius === undefined ? null : facts;
    const title = `${known ? guildOf(known.diet) : "Creature"} #${facts?.id ?? id}`;
    setText(byId("creature-name"), known?.name ? `${known.name}, ${title.toLowerCase()}` : title);
    setText(byId("creature-line"), known ? `${known.species} · ${descent(known)}` : facts ? "" : "Asking the server…");
    this.#listFacts();
    for (const { describe, value } of this.#rows) setText(value, known ? describe(known) : "–");
    this.#showDeath(facts?.death, facts?.kin);
    for (const button of ["show-wires", "rewire"]) byId(button).hidden = !this.model.about?.rules["wires.first"];
    find("rewire", HTMLButtonElement).disabled = Boolean(facts?.death);
    this.portrait.show(known && genesOf(known, this.model));
  }

  /** The usual facts, and then a row for each further gene and column that this world has. */
  #listFacts() {
    const { genes: all = [], parts = [] } = this.model.about ?? {};
    const added = [...all.filter((gene) => gene.added), ...parts.filter(({ kind }) => kind === "column")];
    const listed = `facts ${added.map(({ name }) => name)}`;
    if (listed === this.#listed) return;
    this.#listed = listed;
    /** @type {Fact[]} */
    const genes = added.map((gene) => [
      gene.name[0].toUpperCase() + gene.name.slice(1),
      (facts) => geneText(gene, /** @type {any} */ (facts)[gene.name]),
    ]);
    const rows = [...FACTS, ...genes];
    this.#rows = rows.map(([, describe]) => ({ describe, value: make("dd") }));
    byId("facts").replaceChildren(
      ...rows.map(([name], row) => make("div", {}, make("dt", {}, name), this.#rows[row].value)),
    );
  }

  /** @param {Facts["death"]} death @param {Facts["kin"]} kin */
  #showDeath(death, kin) {
    this.#card.classList.toggle("dead", Boolean(death));
    byId("obituary").hidden = !death;
    byId("watching").hidden = Boolean(death);
    if (!death) return;
    setText(byId("cause"), causeOf(death));
    byId("follow-kin").hidden = !kin;
    if (kin) setText(byId("follow-kin"), `Follow ${KIN[kin.relation]}`);
  }
}
