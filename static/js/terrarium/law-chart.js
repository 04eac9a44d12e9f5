/** One measure of the world's own laws over time, chosen from a list. It is hidden in a world that has none. */

import { Chart } from "../chart.js";
import { make } from "../dom.js";
import { figure } from "../numbers.js";
import { marksOf } from "./charts.js";

export class LawChart {
  #choice = make("select", { ariaLabel: "Which measure to chart" });
  #listed = "";
  /** @type {Chart | null} */
  #chart = null;

  /** @param {HTMLElement} home @param {import("./model.js").Model} model */
  constructor(home, model) {
    this.home = home;
    this.model = model;
    this.#choice.addEventListener("change", () => this.show());
  }

  show() {
    const measures = this.model.about?.parts.filter(({ kind }) => kind === "statistic" || kind === "gene") ?? [];
    this.home.hidden = !measures.length;
    if (!measures.length) return;
    const listed = measures.map(({ name }) => name).join();
    if (listed !== this.#listed) {
      this.#listed = listed;
      this.#choice.replaceChildren(
        ...measures.map(({ kind, name }) => new Option(kind === "gene" ? `mean ${name}` : name, name)),
      );
    }
    if (!this.#chart) {
      const series = { key: "", label: "", colour: "#e6d24a", format: figure, signed: true };
      this.#chart = new Chart(this.home, "A measure of this world's own laws, over time", [series]);
      this.home.querySelector("figcaption")?.prepend(this.#choice);
    }
    this.#chart.series[0].key = this.#choice.value;
    Object.assign(this.#chart, { columns: this.model.charted, marks: marksOf(this.model) }).draw();
  }
}
