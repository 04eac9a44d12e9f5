/** The selected creature's parent, living children and line of descent. */

import { byId, make } from "../../dom.js";
import { percent, whole } from "../../numbers.js";

/**
 * @typedef {{id: number, generation: number, diet: number, radius: number, alive: boolean}} Ancestor
 * @typedef {{ancestors: Ancestor[], children: number[], childCount: number, sireAlive: boolean, species: {name: string, born: number}[]}} Kin
 */

/** What the line leaves out. @param {Ancestor[]} ancestors @param {number} generation the creature's own */
function gaps(ancestors, generation) {
  const earliest = ancestors.at(-1)?.generation ?? generation;
  const thinned =
    ancestors.length < generation - earliest ? "The far past is thinned: only some generations are kept. " : "";
  return thinned + (earliest ? `Nobody before generation ${whole(earliest)} is on record.` : "");
}

export class Family {
  #shown = "";

  /** @param {import("./study.js").Page} page */
  constructor({ selection }) {
    this.selection = selection;
  }

  subject() {
    return `${this.selection.id} ${this.selection.facts?.founder}`;
  }

  /** @param {import("./pages.js").Ask} ask */
  async refresh(ask) {
    const facts = this.selection.facts;
    if (facts?.founder === undefined) {
      this.#shown = "";
      byId("family").replaceChildren(make("p", {}, "Nothing is known of its family."));
      return;
    }
    /** @type {Kin} */
    const kin = await ask("family", { id: facts.id });
    const state = JSON.stringify([facts.id, kin]);
    if (state === this.#shown) return;
    this.#shown = state;

    const { ancestors, children, childCount, sireAlive, species } = kin;
    const founding =
      facts.founder === facts.id
        ? "It is a founder of this world."
        : facts.founder
          ? `${facts.sire ? "That line is" : "All"} from founder #${facts.founder}.`
          : "";
    byId("family").replaceChildren(
      make("h3", {}, facts.sire ? "Mother and sire" : "Parent"),
      make(
        "p",
        {},
        ...(facts.parent
          ? this.#name(facts.parent, ancestors[0]?.id === facts.parent && ancestors[0].alive)
          : ["None on record."]),
        ...(facts.sire ? [" and ", ...this.#name(facts.sire, sireAlive)] : []),
      ),
      make("h3", {}, `Living children: ${childCount}`),
      make("p", {}, ...children.flatMap((id) => this.#name(id, true))),
      make("h3", {}, `Line of descent${facts.sire ? ", by mothers" : ""}: ${ancestors.length} on record`),
      make("p", { className: "quiet" }, gaps(ancestors, facts.generation)),
      make("ol", { id: "ancestors", tabIndex: 0 }, ...ancestors.map((each) => this.#ancestor(each))),
      make("h3", {}, "Species by species"),
      make(
        "ol",
        { id: "species-line" },
        ...species.map(({ name, born }) => make("li", {}, make("i", {}, name), `, from tick ${whole(born)}`)),
      ),
      make("p", {}, founding),
    );
  }

  /** @param {Ancestor} ancestor */
  #ancestor({ id, alive, generation, diet, radius }) {
    const about = ` generation ${whole(generation)} · ${percent(diet)} meat · radius ${radius.toFixed(1)}`;
    return make("li", {}, ...this.#name(id, alive), make("span", { className: "quiet" }, about));
  }

  /** The living can be visited. @param {number} id @param {boolean | undefined} alive */
  #name(id, alive) {
    return [alive ? make("button", { className: "link", onclick: () => this.selection.seek(id) }, `#${id}`) : `#${id}`];
  }
}
