/** A brain's wires in words. The one that is chosen tells its story, and can be put to a trial. */

import { Chart } from "../../chart.js";
import { arrangeChildren, make, setText, showText } from "../../dom.js";
import { percent, whole } from "../../numbers.js";
import { complain } from "../../toasts.js";
import { GRAZER } from "../palette.js";
import { habitsOf, inWords, SLIGHT } from "../wiring.js";
import { Trial } from "./trial.js";

/** @typedef {import("../wiring.js").MindWire} MindWire */

const MOST_CARRIERS = 3;

export class WireList {
  /** A wire's identity. @type {number | null} */
  chosen = null;
  #species = 0;
  #tried = "";
  #habits = make("p", { className: "habits" });
  #list = make("ul", { className: "wires" });
  #junk = make("p", { className: "quiet" });
  /** @type {Map<number, HTMLLIElement>} */
  #items = new Map();
  #origin = make("span");
  #go = make("button", { className: "link" }, "Rewind to then");
  #figure = make("figure");
  #carriers = make("p", { className: "quiet" });
  #test = make("button", {}, "What is it for?");
  #progress = make("progress", { ariaLabel: "Running the trial", hidden: true });
  #verdict = make("p", { role: "status" });
  #story = make("div", { className: "story" }, this.#test, this.#progress, this.#verdict);
  #chart = new Chart(this.#figure, "How many have had this wire, over time", [
    { key: "inSpecies", label: "its species, or ancestors", colour: GRAZER, format: whole },
    { key: "elsewhere", label: "others", colour: "#8fb8ff", format: whole },
  ]);

  /**
   * @param {HTMLElement} home
   * @param {import("./study.js").Page} page
   * @param {{renew: () => void, rewind: (tick: number) => Promise<void>}} go
   */
  constructor(home, page, go) {
    this.page = page;
    this.go = go;
    this.trial = new Trial(page.link, this.#progress);
    this.#go.toggleAttribute("data-control", true);
    this.#story.append(make("p", {}, this.#origin, this.#go), this.#figure, this.#carriers);
    home.append(this.#habits, this.#list, this.#junk);
    this.#test.onclick = () => {
      setText(this.#verdict, "On copies of this world, half of those in its species that have it are losing it…");
      const details = { wire: this.chosen, species: this.#species };
      this.trial
        .run("try-wire", details, ({ verdict }) => verdict && setText(this.#verdict, verdict))
        .catch(({ message }) => setText(this.#verdict, message));
    };
  }

  /** @param {import("./pages.js").Ask} ask @param {object} subject of a `mind` query @param {number} species */
  async refresh(ask, subject, species) {
    /** @type {import("../wiring.js").Mind} */
    const mind = await ask("mind", subject);
    const chosen = mind.wires.find(({ wire }) => wire === this.chosen);
    const story = chosen && (await ask("wire", { wire: chosen.wire, species }));
    const tried = `${this.page.model.about?.epoch} ${species} ${chosen?.wire}`;
    const fresh = tried !== this.#tried;
    [this.#species, this.#tried] = [species, tried];
    if (fresh) this.trial.drop();
    if (fresh) setText(this.#verdict, "");
    setText(this.#habits, habitsOf(mind));

    // They stay in the order in which they came, so that none moves from under the pointer.
    const wired = mind.wires.filter(({ wire }) => wire !== undefined);
    const shown = wired.filter((wire) => wire.influence >= SLIGHT || wire === chosen);
    const items = new Map(shown.map((wire) => [wire.wire ?? 0, this.#item(wire)]));
    const same = items.size === this.#items.size && [...items.keys()].every((wire) => this.#items.has(wire));
    if (!same) this.#items = items;
    arrangeChildren(this.#list, [...this.#items.values()]);
    const junk = wired.length - shown.length;
    showText(this.#junk, junk ? `${junk} more move its muscles little or not at all.` : "");

    const home = this.#items.get(this.chosen ?? -1);
    if (!home || !story) return this.#story.remove();
    if (this.#story.parentElement !== home) home.append(this.#story);
    this.#tell(story);
    if (fresh) home.scrollIntoView({ block: "nearest" });
  }

  /** @param {MindWire} wire */
  #item(wire) {
    const id = wire.wire ?? 0;
    const toggle = () => {
      this.chosen = this.chosen === id ? null : id;
      this.go.renew();
    };
    const item =
      this.#items.get(id) ??
      make("li", {}, make("button", { onclick: toggle }, make("span"), make("span", { className: "quiet" })));
    const button = item.children[0];
    const shared = wire.share === undefined ? `weight ${Math.abs(wire.weight).toFixed(2)}` : percent(wire.share);
    button.ariaExpanded = String(id === this.chosen);
    setText(button.children[0], inWords(wire, this.page.model.about?.senses ?? []));
    setText(button.children[1], wire.new ? `new · ${shared}` : shared);
    return item;
  }

  /** @param {{arose: number, ticks: number[], inSpecies: number[], elsewhere: number[], now: {name: string, share: number}[]}} story */
  #tell({ arose, ticks, inSpecies, elsewhere, now }) {
    const reachable = arose >= this.page.model.counts.earliest;
    const when = arose ? `It arose at tick ${whole(arose)}` : "It comes from a founder";
    setText(this.#origin, reachable ? `${when}. ` : `${when}, before the timeline begins.`);
    this.#go.hidden = !reachable;
    this.#go.onclick = () => this.go.rewind(arose).catch(complain);
    this.#figure.hidden = ticks.length < 2;
    Object.assign(this.#chart, { columns: { tick: ticks, inSpecies, elsewhere } })
      .focusOn(this.#tried, null)
      .draw();
    const most = now.slice(0, MOST_CARRIERS).map(({ name, share }) => `${percent(share)} of ${name}`);
    const more = now.length > MOST_CARRIERS ? `, and ${now.length - MOST_CARRIERS} more species` : "";
    setText(this.#carriers, `It is now in ${most.join(", ")}${more}.`);
  }
}
