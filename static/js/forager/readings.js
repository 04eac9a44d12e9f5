/** The bug's body, senses, values and life story, in words and charts. */

import { Chart } from "../chart.js";
import { byId, make, setText } from "../dom.js";
import { whole } from "../numbers.js";
import { ACTIONS, standings } from "./sight.js";

/** @typedef {import("./sight.js").Sight} Sight */

const ARROWS = ["↑", "→", "↓", "←", "○"];
const PACE_SPAN = 200; // ticks over which meals are counted

/** @type {Record<string, [name: string, note: string]>} */
export const POLICIES = {
  learner: [
    "A bug that learns as it lives",
    "The reward that it expects from each. It does not always take the best, since it also explores.",
  ],
  frozen: ["A bug that never learns", "It never learns, so these stay blank and it acts at random."],
  scripted: ["A bug that follows a script", "It has no use for these: it steps to the strongest scent."],
};

/** @param {number} value */
const signed = (value) => `${value < 0 ? "−" : value > 0 ? "+" : ""}${Math.abs(value).toFixed(2)}`;

/** @param {number} many @param {string} noun */
const count = (many, noun) => `${whole(many)} ${noun}${many === 1 ? "" : "s"}`;

/** So that only a dead bug has 0. @param {number} energy */
const roundedUp = (energy) => String(Math.ceil(energy));

export class Readings {
  #rows = ACTIONS.map((action, index) => {
    const [bar, number] = [make("i"), make("td")];
    const name = make("th", { scope: "row" }, make("span", { ariaHidden: "true" }, ARROWS[index]), action);
    return {
      bar,
      number,
      row: make("tr", {}, name, make("td", {}, bar, make("small", {}, "shunned: it changes nothing")), number),
    };
  });
  #charts = [
    new Chart(byId("chart-energy"), "Energy over its life", [
      { key: "energy", label: "energy", colour: "#6fe8bd", format: roundedUp },
    ]),
    new Chart(byId("chart-learning"), "Meals and learned contexts over its life", [
      { key: "pace", label: "meals in 100 ticks", colour: "#f5cf7a", format: (pace) => pace.toFixed(1) },
      { key: "contexts", label: "learned contexts", colour: "#8fb8ff", format: whole, right: true },
    ]),
  ];

  constructor() {
    byId("values").append(make("tbody", {}, ...this.#rows.map(({ row }) => row)));
  }

  /** @param {Sight} sight */
  show(sight) {
    const { about, moment } = sight;
    const { toward, strength, blocked, band } = moment.senses;
    const way = [["north", "", "south"][toward[1] + 1], ["west", "", "east"][toward[0] + 1]].filter(Boolean).join("-");
    const wait = about.sitesMoveAt - moment.tick;
    const texts = {
      energy: roundedUp(moment.energy),
      capacity: `of ${about.maxEnergy}`,
      age: count(moment.tick, "tick"),
      eaten: whole(moment.food),
      contexts: whole(moment.contexts),
      action: `${moment.action ?? "none yet"}${moment.bumped ? ", blocked" : ""}`,
      reward: moment.action ? signed(moment.reward) : "none yet",
      "sites-move": wait > 0 ? `in ${whole(wait)}` : "have moved",
      scent: way ? `${strength}, ${way}` : strength,
      blocked: blocked.map((move) => move[0].toUpperCase()).join(" ") || "nowhere",
      band: moment.energy ? band : "nothing",
      "values-note": POLICIES[about.policy][1],
      "epitaph-text": moment.energy
        ? ""
        : `It starved at tick ${whole(moment.tick)}, after ${count(moment.food, "meal")}.`,
    };
    for (const [id, text] of Object.entries(texts)) setText(byId(id), text);
    byId("epitaph").hidden = moment.energy > 0;
    byId("epitaph").classList.toggle("above", moment.place[1] >= about.height / 2);
    byId("gauge").dataset.band = band;
    byId("gauge").style.setProperty("--share", String(moment.energy / about.maxEnergy));
    this.#showValues(moment);
    this.#showHistory(sight);
  }

  /** @param {Sight["moment"]} moment */
  #showValues(moment) {
    for (const [index, share] of standings(moment).entries()) {
      const { row, bar, number } = this.#rows[index];
      row.classList.toggle("best", share === 1);
      row.classList.toggle("shunned", moment.shunned[index]);
      bar.style.setProperty("--share", String(0.04 + 0.96 * share));
      setText(number, signed(moment.values[index]));
    }
  }

  /** @param {Sight} sight */
  #showHistory({ about, moment, history }) {
    const rows = history.tick.findLastIndex((tick) => tick < moment.tick) + 1;
    /** @param {keyof typeof history} name */
    const column = (name) => [...history[name].slice(0, rows), moment[name]];
    const [tick, food] = [column("tick"), column("food")];
    let from = 0;
    const pace = tick.map((now, row) => {
      while (now - tick[from + 1] >= PACE_SPAN) from++;
      return (100 * (food[row] - food[from])) / Math.max(now - tick[from], 100);
    });
    const moved = { tick: about.sitesMoveAt, text: "The food sites moved.", colour: "#9bbd4f" };
    for (const chart of this.#charts) {
      chart.columns = { tick, pace, energy: column("energy"), contexts: column("contexts") };
      chart.marks = moment.tick >= moved.tick ? [moved] : [];
      chart.draw();
    }
  }
}
