/** Why the population changed: births and deaths by cause, how bodies were spread, the cycle, and what happened. */

import { Chart } from "../../chart.js";
import { byId, find, make, setText } from "../../dom.js";
import { percent, short, whole } from "../../numbers.js";
import { complain } from "../../toasts.js";
import { colourOf, isRoutine, marksOf, populationChart, showCharts } from "../charts.js";
import { GRAZER, HUNTER } from "../palette.js";
import { PhasePlot, Spread } from "./plots.js";

/** @typedef {import("../../chart.js").Columns} Columns */

const DEATHS = { starved: "starved", preyed: "were killed", aged: "died of old age", culled: "were culled" };
/** Rows over which a rate is taken. */
const WINDOW = 5;
/** Rows within which a fall counts as one crash. */
const CRASH_ROWS = 60;

/** From totals so far to counts in 100 ticks. @param {Columns} totals */
function ratesOf({ tick, ...totals }) {
  /** @type {Columns} */
  const rates = { tick };
  for (const [name, column] of Object.entries(totals)) {
    rates[name] = column.map((total, row) => {
      const from = Math.max(row - WINDOW, 0);
      return row && (100 * (total - column[from])) / (tick[row] - tick[from]);
    });
  }
  return rates;
}

/** The worst fall from a peak, and how those who died in it died. @param {number[]} pop @param {Columns} totals */
function worstFall(pop, totals) {
  let [from, to, worst] = [0, 0, 0];
  for (let row = 1; row < Math.min(pop.length, totals.tick.length); row++) {
    for (let peak = row - 1; peak >= Math.max(row - CRASH_ROWS, 0); peak--) {
      // A handful halving is no crash, and a slow drift before one is no part of it.
      const fall = (pop[peak] - pop[row]) / (pop[peak] + 50) - (0.2 * (row - peak)) / CRASH_ROWS;
      if (fall > worst) [from, to, worst] = [peak, row, fall];
    }
  }
  if (from === to) return "The population has not crashed yet.";
  // If most of it came at once, only that moment, or the everyday deaths around it would outnumber its own.
  const drops = pop.slice(from, to).map((count, row) => count - pop[from + row + 1]);
  const brink = drops.findIndex((drop) => drop > (pop[from] - pop[to]) / 2);
  if (brink >= 0) [from, to] = [from + brink, from + brink + 1];
  const tolls = Object.entries(DEATHS).map(([name, words]) => ({
    words,
    count: totals[name][to] - totals[name][from],
  }));
  const deaths = tolls.reduce((sum, { count }) => sum + count, 0);
  const fall = `The worst crash was from ${whole(pop[from])} to ${whole(pop[to])}, between ticks ${whole(totals.tick[from])} and ${whole(totals.tick[to])}.`;
  if (!deaths) return fall;
  const shares = tolls.filter(({ count }) => count >= deaths / 200).sort((a, b) => b.count - a.count);
  const how = shares.map(({ words, count }) => `${percent(count / deaths)} ${words}`).join(", ");
  return `${fall} ${whole(totals.births[to] - totals.births[from])} were born and ${whole(deaths)} died: ${how}.`;
}

export class Causes {
  vital = new Chart(byId("chart-vital"), "Births, and deaths by cause, over time", [
    { key: "births", label: "born", colour: GRAZER, format: whole },
    { key: "starved", label: "starved", colour: "#f5cf7a", format: whole },
    { key: "preyed", label: "killed", colour: HUNTER, format: whole },
    { key: "aged", label: "old age", colour: "#8fb8ff", format: whole },
    { key: "culled", label: "culled", colour: "#e9a6ff", format: whole },
  ]);
  #population = populationChart(byId("chart-study"));
  #diets = new Spread(byId("spread-diet"), "Diet over time", [245, 207, 122]);
  #sizes = new Spread(byId("spread-size"), "Radius over time", [143, 184, 255]);
  #phase = new PhasePlot(byId("phase"));
  #withSpecies = find("feed-species", HTMLInputElement);
  #listed = "";

  /** @param {import("./study.js").Page} page @param {import("./scrubber.js").Scrubber} scrubber */
  constructor({ model, link }, scrubber) {
    this.model = model;
    this.link = link;
    this.scrubber = scrubber;
    this.#withSpecies.addEventListener("change", () => this.#showFeed());
  }

  async refresh() {
    const { totals, diets, sizes } = await this.link.command("causes");
    const { history, about } = this.model;
    // Just after the history is thinned, the two can be out of step for a frame.
    if (totals.tick[1] === history.tick[1]) setText(byId("crash"), worstFall(history.pop, totals));
    showCharts([this.#population], this.model);
    Object.assign(this.vital, { columns: ratesOf(totals), marks: marksOf(this.model) }).draw();
    const radii = ["creature.minRadius", "creature.maxRadius"].map((name) => short(about?.rules[name] ?? 0));
    this.#diets.show(new Uint8Array(diets), totals.tick, ["plants", "meat"]);
    this.#sizes.show(new Uint8Array(sizes), totals.tick, radii);
    this.#phase.show(history.grazers, history.hunters);
    this.#showFeed();
  }

  #showFeed() {
    const { events, counts, run } = this.model;
    const shown = events.filter((event) => this.#withSpecies.checked || !isRoutine(event)).reverse();
    const state = JSON.stringify([shown.length, shown[0], counts.earliest, run.inControl]);
    if (state === this.#listed) return;
    this.#listed = state;
    byId("feed").replaceChildren(
      ...shown.map((event) => {
        const button = make("button", { className: "link", title: "Rewind to just before this" }, whole(event.tick));
        button.disabled = !run.inControl || event.tick <= counts.earliest;
        button.addEventListener("click", () => this.scrubber.rewind(event.tick - 1).catch(complain));
        const item = make(
          "li",
          {},
          button,
          make("span", {}, event.text, event.source ? ` (From: ${event.source}.)` : ""),
        );
        item.style.borderColor = colourOf(event);
        return item;
      }),
    );
  }
}
