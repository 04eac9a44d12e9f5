/** Why the population changed over a span: the question, the charts that it is asked on, and what happened. */

import { Chart } from "../../chart.js";
import { byId, find, showText } from "../../dom.js";
import { short, whole } from "../../numbers.js";
import { compareFutures, marksOf, populationChart, showCharts } from "../charts.js";
import { LawChart } from "../law-chart.js";
import { GRAZER, HUNTER } from "../palette.js";
import { Feed } from "./feed.js";
import { PhasePlot, Spread } from "./plots.js";
import { Replays } from "./replays.js";

/** @typedef {import("../../chart.js").Columns} Columns */

/** Rows over which a rate is taken. */
const WINDOW = 5;

/** From totals so far to counts in 100 ticks. @param {Columns} totals */
function ratesOf({ tick, ...totals }) {
  /** @type {Columns} */
  const rates = { tick };
  for (const [name, column] of Object.entries(totals)) {
    rates[name] = column.map((total, row) => {
      const from = Math.max(row - WINDOW, 0);
      return row && (100 * (total - column[from])) / Math.max(tick[row] - tick[from], 1);
    });
  }
  return rates;
}

const OWN_COLOURS = ["#ffffff", "#3fd0e8", "#c9d86a", "#8f7bff", "#ffb27a", "#ff9fb2", "#9aa7ad", "#b5824f"];

/** @param {string[]} own the causes of death that the world's own laws declare */
function vitalChart(own) {
  byId("chart-vital").replaceChildren();
  return new Chart(byId("chart-vital"), "Births, and deaths by cause, over time", [
    { key: "births", label: "born", colour: GRAZER, format: whole },
    { key: "starved", label: "starved", colour: "#f5cf7a", format: whole },
    { key: "preyed", label: "killed", colour: HUNTER, format: whole },
    { key: "aged", label: "old age", colour: "#8fb8ff", format: whole },
    { key: "culled", label: "culled", colour: "#e9a6ff", format: whole },
    ...own.map((key, index) => ({ key, label: key, colour: OWN_COLOURS[index], format: whole })),
  ]);
}

export class Causes {
  vital = vitalChart([]);
  population = populationChart(byId("chart-study"));
  /** What is asked about; with no span, the sharpest change. @type {import("../../chart.js").Span | null} */
  span = null;
  species = 0;
  #diets = new Spread(byId("spread-diet"), "Diet over time", [245, 207, 122]);
  #sizes = new Spread(byId("spread-size"), "Radius over time", [143, 184, 255]);
  #phase = new PhasePlot(byId("phase"));
  #who = find("why-who", HTMLSelectElement);
  #ends = [find("why-from", HTMLInputElement), find("why-to", HTMLInputElement)];
  #world = "";

  /** @param {import("./study.js").Page} page @param {import("./scrubber.js").Scrubber} scrubber @param {() => void} renew */
  constructor(page, scrubber, renew) {
    this.model = page.model;
    this.measures = new LawChart(byId("chart-measures"), page.model);
    this.feed = new Feed(page.model, scrubber);
    this.renew = renew;
    this.replays = new Replays(page, (span) => this.#mark(span));
    /** @param {import("../../chart.js").Span | null} span */
    const pick = (span) => this.ask(span, Number(this.#who.value));
    this.population.onDrag = pick;
    this.#who.onchange = () => pick(this.span);
    for (const input of this.#ends) {
      input.onchange = () => {
        const [from, to] = this.#ends.map(({ valueAsNumber }) => Math.max(Math.round(valueAsNumber) || 0, 0));
        pick([Math.min(from, to), Math.max(from, to)]);
      };
    }
    byId("why-sharpest").onclick = () => pick(null);
    byId("why-zoom").onclick = () => {
      const [from, to] = this.population.picked ?? [0, 0];
      const margin = Math.max(to - from, 200);
      for (const chart of [this.population, this.vital])
        Object.assign(chart, { zoom: [Math.max(from - margin, 0), to + margin] }).draw();
    };
  }

  /** @param {import("../../chart.js").Span | null} span @param {number} species */
  ask(span, species) {
    Object.assign(this, { span, species });
    this.replays.clear();
    this.#who.scrollIntoView({ block: "nearest" });
    this.renew();
  }

  leave() {
    this.replays.rest();
  }

  /** @param {import("./pages.js").Ask} ask */
  async refresh(ask) {
    const { history, about } = this.model;
    if (this.#world && about?.world !== this.#world) Object.assign(this, { span: null, species: 0 });
    if (about && about.world !== this.#world) {
      const own = about.parts.filter(({ kind }) => kind === "cause").map(({ name }) => name);
      this.vital = Object.assign(vitalChart(own), { onDrag: this.population.onDrag });
    }
    this.#world = about?.world ?? "";
    const [{ totals, diets, sizes }, { species }] = await Promise.all([
      ask("causes"),
      ask("list-species", { extinct: true }),
    ]);
    this.#offerSpecies(species);
    const [span, who] = [this.span, this.species];
    const question = { start: span?.[0], end: span?.[1], species: who || null };
    const account = await ask("account", question).catch((/** @type {Error} */ refusal) => refusal.message);
    // A question that was put meanwhile is asked next.
    if (span !== this.span || who !== this.species) throw new Error("That is no longer the question.");
    this.replays.explain(account, question.species);

    showCharts([this.population], this.model);
    showText(byId("futures"), compareFutures(this.model));
    Object.assign(this.vital, { columns: ratesOf(totals), marks: marksOf(this.model) })
      .focusOn(this.#world, null)
      .draw();
    const radii = ["creature.minRadius", "creature.maxRadius"].map((name) => short(about?.rules[name] ?? 0));
    this.#diets.show(new Uint8Array(diets), totals.tick, ["plants", "meat"]);
    this.#sizes.show(new Uint8Array(sizes), totals.tick, radii);
    this.#phase.show(history.grazers, history.hunters);
    this.measures.show();
    this.feed.show();
  }

  /** @param {{id: number, name: string}[]} species */
  #offerSpecies(species) {
    if (!species.some(({ id }) => id === this.species)) this.species = 0;
    if (document.activeElement === this.#who) return;
    const named = species.toSorted((a, b) => a.name.localeCompare(b.name));
    this.#who.replaceChildren(
      new Option("everyone", "0"),
      ...named.map(({ id, name }) => new Option(name, String(id))),
    );
    this.#who.value = String(this.species);
  }

  /** @param {import("../../chart.js").Span | null} span that is being explained */
  #mark(span) {
    for (const chart of [this.population, this.vital]) Object.assign(chart, { picked: span }).draw();
    for (const [index, input] of this.#ends.entries()) {
      const stale = span && input.valueAsNumber !== span[index];
      if (stale && document.activeElement !== input) input.valueAsNumber = span[index];
    }
  }
}
