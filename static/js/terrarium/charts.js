/** The two charts of the world's whole life. */

import { Chart } from "../chart.js";
import { byId } from "../dom.js";
import { percent, whole } from "../numbers.js";
import { GRAZER, HUNTER, PLANT } from "./palette.js";

/** @type {Record<string, string>} */
const MARK_COLOURS = { rule: "#f5cf7a", hand: "#e9a6ff", genesis: "#8fb8ff", extinction: "#ffffff", hunters: HUNTER };

/** @param {{kind: string}} event */
export const isRoutine = ({ kind }) => kind === "speciation" || kind === "species-lost";

/** @param {{kind: string}} event */
export const colourOf = ({ kind }) => MARK_COLOURS[kind] ?? "#6f8c8e";

/** @param {import("./model.js").Model} model @returns {import("../chart.js").Mark[]} */
export const marksOf = ({ events }) =>
  events.filter((event) => !isRoutine(event)).map((event) => ({ ...event, colour: colourOf(event) }));

/** @param {Chart[]} charts @param {import("./model.js").Model} model */
export function showCharts(charts, model) {
  const ghosts = model.ghosts.map(({ forked, columns }) => ({ from: forked ?? model.counts.tick, columns }));
  for (const chart of charts) Object.assign(chart, { columns: model.history, marks: marksOf(model), ghosts }).draw();
}

/** @param {HTMLElement} figure */
export function populationChart(figure) {
  return new Chart(figure, "Population and food over time", [
    { key: "food", label: "plants", colour: `${PLANT}90`, format: whole },
    { key: "pop", label: "all", colour: "#e2f1ee", format: whole },
    { key: "grazers", label: "grazers", colour: GRAZER, format: whole },
    { key: "hunters", label: "hunters", colour: HUNTER, format: whole },
  ]);
}

export function makeCharts() {
  return [
    populationChart(byId("chart-population")),
    new Chart(byId("chart-traits"), "Mean diet, share of carnivores and mean body size over time", [
      { key: "diet", label: "diet", colour: "#f5cf7a", format: (diet) => diet.toFixed(2) },
      { key: "carnivores", label: "carnivores", colour: HUNTER, format: percent },
      { key: "radius", label: "size", colour: "#8fb8ff", format: (radius) => radius.toFixed(1), right: true },
    ]),
  ];
}
