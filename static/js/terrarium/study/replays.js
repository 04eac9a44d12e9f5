/** The test of a suspected intervention: the same time again without it, over several seeds of luck. */

import { Chart } from "../../chart.js";
import { byId, find, make, setText } from "../../dom.js";
import { whole } from "../../numbers.js";
import { complain } from "../../toasts.js";
import { banded, bandOf, Trial } from "./trial.js";

/** @typedef {{progress: number, ticks: number[], actual: number[][], without: number[][]}} Results */

export class Replays {
  #chart = new Chart(byId("replay-chart"), "The population with the intervention and without it", [
    { key: "actual", band: bandOf("actual"), label: "with it", colour: "#f5cf7a", format: whole },
    { key: "without", band: bandOf("without"), label: "without it", colour: "#8fb8ff", format: whole },
  ]);
  #offered = "";
  #epoch = "";

  /** @param {import("./study.js").Page} page */
  constructor({ model, link }) {
    this.model = model;
    this.trial = new Trial(link, find("replay-progress", HTMLProgressElement));
    /** What the next replay is to count, and until when. @type {{end: number, species: number | null}} */
    this.question = { end: 0, species: null };
  }

  /** @param {number[]} suspects the numbers of events @param {Replays["question"]} question */
  offer(suspects, question) {
    const { about, events, counts } = this.model;
    this.question = question;
    if (about?.epoch !== this.#epoch) this.clear();
    this.#epoch = about?.epoch ?? "";
    const named = events.filter(({ number }) => suspects.includes(number)).reverse();
    const offered = JSON.stringify([named, counts.firstEvent]);
    if (offered === this.#offered) return;
    this.#offered = offered;
    byId("suspects").replaceChildren(
      ...named.map((event) => {
        const button = make("button", { onclick: () => this.#run(event).catch(complain) }, "Replay without it");
        const early = make("span", { className: "quiet" }, "It is older than the timeline, so it cannot be replayed.");
        const words = make("span", {}, `A suspect, at tick ${whole(event.tick)}: ${event.text}`);
        return make("li", {}, words, event.number < counts.firstEvent ? early : button);
      }),
    );
  }

  clear() {
    this.trial.drop();
    byId("replay-chart").hidden = true;
    setText(byId("replay-words"), "");
  }

  /** @param {import("../model.js").WorldEvent} event */
  #run(event) {
    this.clear();
    return this.trial.run("replay", { event: event.number, ...this.question }, (results) => this.#show(event, results));
  }

  /** @param {import("../model.js").WorldEvent} event @param {Results} results */
  #show(event, { progress, ticks, actual, without }) {
    if (!actual.length) return;
    const byTick = (/** @type {number[][]} */ runs) => ticks.map((_, row) => runs.map((run) => run[row]));
    const columns = { tick: ticks, ...banded("actual", byTick(actual)), ...banded("without", byTick(without)) };
    byId("replay-chart").hidden = false;
    Object.assign(this.#chart, { columns }).draw();
    const [ours, theirs] = [actual, without].map((runs) => byTick(runs).at(-1) ?? []);
    const range = (/** @type {number[]} */ counts) => `${whole(Math.min(...counts))}–${whole(Math.max(...counts))}`;
    const apart = Math.min(...ours) > Math.max(...theirs) || Math.max(...ours) < Math.min(...theirs);
    const verdict = apart
      ? "The two do not overlap, so it made the difference."
      : "The two overlap, so by then luck could explain as much.";
    const found = `At tick ${whole(ticks.at(-1) ?? 0)}, over ${actual.length} seeds of luck, there are ${range(ours)} with the intervention of tick ${whole(event.tick)}, and ${range(theirs)} without it.`;
    setText(byId("replay-words"), progress < 1 ? found : `${found} ${verdict}`);
  }
}
