/** Brains from the fossil record, against those of the present. */

import { Chart } from "../../chart.js";
import { byId, find, setText } from "../../dom.js";
import { whole } from "../../numbers.js";
import { complain } from "../../toasts.js";
import { GRAZER } from "../palette.js";
import { banded, bandOf, Trial } from "./trial.js";

/** @param {number} value */
const share = (value) => `${whole(value)}%`;

export class Ancestors {
  #chart = new Chart(byId("contest-chart"), "The share that old brains win, by the tick that they are from", [
    { key: "won", band: bandOf("won"), label: "old brains hold", colour: GRAZER, format: share },
    { key: "even", label: "a draw", colour: "#93aeb0", format: share },
  ]);
  #epoch = "";

  /** @param {import("./study.js").Page} page */
  constructor({ model, link }) {
    this.model = model;
    this.trial = new Trial(link, find("contest-progress", HTMLProgressElement));
    for (const button of byId("contestants").querySelectorAll("button")) {
      const guild = button.dataset.guild ?? "";
      button.onclick = () => {
        this.#clear();
        this.trial.run("contest", { guild }, (results) => this.#show(guild, results)).catch(complain);
      };
    }
  }

  refresh() {
    const epoch = this.model.about?.epoch ?? "";
    if (epoch !== this.#epoch) this.#clear();
    this.#epoch = epoch;
  }

  #clear() {
    this.trial.drop();
    byId("contest-chart").hidden = true;
    setText(byId("contest-words"), "");
  }

  /** @param {string} guild @param {{tick: number, scores: [number, number[]][]}} results */
  #show(guild, { tick, scores }) {
    const played = scores.filter(([, shares]) => shares.length);
    if (!played.length) return;
    const won = banded(
      "won",
      played.map(([, shares]) => shares.map((each) => 100 * each)),
    );
    byId("contest-chart").hidden = false;
    Object.assign(this.#chart, {
      columns: { tick: played.map(([from]) => from), even: played.map(() => 50), ...won },
    }).draw();
    const range = (/** @type {number} */ row) => `${whole(won["won low"][row])}–${share(won["won high"][row])}`;
    const itself = played.findIndex(([from]) => from === tick);
    const words = [
      scores.length < 2 && `The fossil record has no earlier ${guild} yet.`,
      itself !== 0 &&
        `Against the ${guild} of tick ${whole(tick)}, brains from tick ${whole(played[0][0])} hold ${range(0)}.`,
      itself >= 0 && `The present's brains against themselves hold ${range(itself)}, which is what luck alone does.`,
    ];
    setText(byId("contest-words"), words.filter(Boolean).join(" "));
  }
}
