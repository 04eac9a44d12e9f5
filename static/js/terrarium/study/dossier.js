/** The inspector's further pages: why the creature acts as it does, its family, and hands on it. */

import { byId, find } from "../../dom.js";
import { complain } from "../../toasts.js";
import { Explanation } from "./explanation.js";
import { Family } from "./family.js";
import { Helm } from "./helm.js";
import { Pages } from "./pages.js";
import { exportFile } from "./tools.js";
import { WireList } from "./wire-list.js";

export class Dossier {
  /** The creature whose wires are listed. @type {number | null} */
  #read = null;

  /**
   * @param {import("./study.js").Page} page
   * @param {import("./brush.js").Brush} brush
   * @param {{lookUp: (species: number) => void, rewind: (tick: number) => Promise<void>, keep: (id: number) => Promise<void>}} go
   */
  constructor(page, brush, go) {
    const { link, selection } = page;
    this.selection = selection;
    this.helm = new Helm(page);
    this.explanation = new Explanation(page);
    this.wires = new WireList(byId("wiring-alive"), page, { renew: () => this.pages.renew(), rewind: go.rewind });
    const wiring = {
      subject: () => this.explanation.subject(),
      refresh: async (/** @type {import("./pages.js").Ask} */ ask) => {
        const { facts } = selection;
        const alive = facts && !facts.death;
        if (alive) await this.wires.refresh(ask, { id: facts.id }, facts.speciesId);
        // A story that is being read, or a trial under way, outlasts the creature.
        byId("wiring-alive").hidden = !alive && this.#read !== selection.id;
        byId("wiring-gone").hidden = !byId("wiring-alive").hidden;
        if (alive) this.#read = selection.id;
      },
    };
    /** @type {Pages} */
    this.pages = new Pages("dossier", { why: this.explanation, wiring, family: new Family(page), handle: {} }, page);
    selection.addEventListener("change", () => {
      if (selection.id === null) this.pages.open("");
      this.show();
    });
    const name = find("creature-called", HTMLInputElement);
    name.onchange = () => {
      link.command("name", { of: "creature", id: selection.facts?.id, text: name.value }).catch(complain);
      name.blur();
    };

    /** @type {Record<string, (id: number) => unknown>} */
    const actions = {
      "take-over": (id) => this.helm.toggle(id),
      clone: (id) => link.command("clone", { id }),
      move: () => brush.choose("move"),
      "cull-one": (id) => link.command("cull", { id }),
      favourite: go.keep,
      "its-species": () => go.lookUp(selection.facts?.speciesId ?? 0),
      "export-creature": (id) => exportFile(link, { what: "creature", id }),
    };
    for (const [button, act] of Object.entries(actions)) {
      byId(button).addEventListener(
        "click",
        () => selection.facts && Promise.resolve(act(selection.facts.id)).catch(complain),
      );
    }
  }

  /** @param {number} wire */
  tellOf(wire) {
    this.wires.chosen = wire;
    this.pages.open("wiring");
  }

  /** @param {string} name */
  toggle(name) {
    this.pages.open(name === this.pages.current ? "" : name);
    this.onFrame();
  }

  show() {
    const name = find("creature-called", HTMLInputElement);
    if (document.activeElement !== name) name.value = this.selection.facts?.name ?? "";
    this.pages.tend();
    byId("take-over").ariaPressed = String(this.helm.holds());
  }

  onFrame() {
    if (this.pages.current === "why") this.explanation.showThought();
  }
}
