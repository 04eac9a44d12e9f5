/** The two charts of the world's whole life. */

import { Chart } from "../chart.js";
import { byId, showText } from "../dom.js";
import { percent, whole } from "../numbers.js";
import { GRAZER, HUNTER, PLANT, TOP_HUNTER } from "./palette.js";

/** @type {Record<string, string>} */
const MARK_COLOURS = {
  rule: "#f5cf7a",
  law: "#f5cf7a",
  hand: "#e9a6ff",
  genesis: "#8fb8ff",
  extinction: "#ffffff",
  hunters: HUNTER,
};

/** @param {{kind: string}} event */
export const isRoutine = ({ kind }) => ["speciation", "species-lost", "habit"].includes(kind);

/** @param {{kind: string}} event */
export const colourOf = ({ kind }) => MARK_COLOURS[kind] ?? "#6f8c8e";

/** A word or two, to stand on a chart. @param {import("./model.js").WorldEvent} event */
const labelOf = ({ kind, subject }) =>
  kind === "rule" || kind === "hand" ? subject.replace("creature.", "") : kind.replace("-", " ");

/** @param {import("./model.js").Model} model @returns {import("../chart.js").Mark[]} */
export const marksOf = ({ events }) =>
  events
    .filter((event) => !isRoutine(event))
    .map((event) => ({ ...event, colour: colourOf(event), label: labelOf(event) }));

/** @param {Chart[]} charts @param {import("./model.js").Model} model */
export function showCharts(charts, model) {
  const ghosts = model.ghosts.map(({ forked, columns }) => ({ from: forked ?? model.counts.tick, columns }));
  const fork = model.ghosts.find(({ forked }) => forked !== null)?.forked ?? null;
  const shown = { columns: model.charted, marks: marksOf(model), ghosts };
  for (const chart of charts) Object.assign(chart, shown).focusOn(`${model.about?.world} ${fork}`, fork).draw();
  showText(byId("fork-words"), compareFutures(model));
}

/** The present against the future that was left at a fork, at the latest tick that both reached. @param {import("./model.js").Model} model */
export function compareFutures({ ghosts, history }) {
  const ghost = ghosts.find(({ forked }) => forked !== null);
  if (!ghost) return "";
  const forked = ghost.forked ?? 0;
  const theirs = ghost.columns.tick.findLastIndex((tick) => tick > forked && history.tick.includes(tick));
  if (theirs < 0) return `Forked at tick ${whole(forked)}. Play on, and the two futures are compared here.`;
  const tick = ghost.columns.tick[theirs];
  const ours = history.tick.indexOf(tick);
  const counts = Object.entries({ grazers: "grazers", hunters: "hunters", food: "plants" }).map(
    ([key, name]) => `${whole(history[key][ours])} ${name} against ${whole(ghost.columns[key][theirs])}`,
  );
  return `Forked at tick ${whole(forked)}. By tick ${whole(tick)} this future has ${counts.join(", ")} in the dashed one.`;
}

/** @param {HTMLElement} figure */
export function populationChart(figure) {
  return new Chart(figure, "Population and food over time", [
    { key: "food", label: "plants", colour: `${PLANT}90`, format: whole },
    { key: "pop", label: "all", colour: "#e2f1ee", format: whole },
    { key: "grazers", label: "grazers", colour: GRAZER, format: whole },
    { key: "hunters", label: "hunters", colour: HUNTER, format: whole },
    { key: "third", label: "top level", colour: TOP_HUNTER, format: whole },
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
