/** The answer to "why?": what the records say at once, and then what the server's replays find. */

import { Chart } from "../../chart.js";
import { byId, find, make, setText } from "../../dom.js";
import { percent, whole } from "../../numbers.js";
import { banded, bandOf, Trial } from "./trial.js";

/**
 * @typedef {object} Account
 * @property {number} start
 * @property {number} end
 * @property {[number, number]} population
 * @property {{name: string, before: number | null, during: number}[]} flows
 * @property {string[]} story
 *
 * @typedef {{tick: number, text: string, effect?: number, margin?: number, share?: number, shareMargin?: number}} Act
 * @typedef {{species: number, name: string, role: string}} Suspect
 * @typedef {{ticks: number[], actual: number[][], without: number[][]}} Curves
 * @typedef {Partial<Record<"ate" | "eatenBy" | "rivals" | "daughters", Record<string, number>>>} Dealings
 *
 * @typedef {object} Findings
 * @property {number} progress
 * @property {string} cause
 * @property {number | null} main
 * @property {Act[]} acts
 * @property {Suspect[]} suspects
 * @property {Curves[]} [curves] one for each act, at the end
 */

/** In a running world, an answer stands until the change has grown by this factor. */
const GROWTH = 1.25;

/** @param {Account} account */
const sizeOf = ({ population: [before, after] }) => Math.abs(after - before);
/** @param {number} value @param {(value: number) => string} format */
const signed = (value, format) => `${value < 0 ? "−" : ""}${format(Math.abs(value))}`;

export class Replays {
  #chart = new Chart(byId("replay-chart"), "The numbers with it and without it, over several seeds of luck", [
    { key: "actual", band: bandOf("actual"), label: "with it", colour: "#f5cf7a", format: whole },
    { key: "without", band: bandOf("without"), label: "without it", colour: "#8fb8ff", format: whole },
  ]);
  /** The one that is on show, or being answered. @type {Account | null} */
  #account = null;
  #answered = false;
  #epoch = "";

  /** @param {import("./study.js").Page} page @param {(span: import("../../chart.js").Span | null) => void} mark */
  constructor({ model, link }, mark) {
    this.model = model;
    this.mark = mark;
    this.trial = new Trial(link, find("replay-progress", HTMLProgressElement));
  }

  /** @param {Account | string} account or why there is none @param {number | null} species */
  explain(account, species) {
    const epoch = this.model.about?.epoch ?? "";
    if (typeof account !== "string" && epoch === this.#epoch && this.#stands(account)) return;
    this.#epoch = epoch;
    this.clear();
    if (typeof account === "string") return setText(byId("crash"), account);
    this.#account = account;
    this.#showAccount(account);
    const question = { start: account.start, end: account.end, species, charts: true };
    this.trial
      .run("why", question, (results) => this.#showFindings(results, question))
      .catch((/** @type {Error} */ error) => {
        if (this.#account !== account) return;
        // A refusal stands, but what a cut line broke off is asked again.
        if (!this.trial.link.answering) this.#account = null;
        setText(byId("replay-words"), error.message);
      });
  }

  clear() {
    this.trial.drop();
    this.#account = null;
    this.#answered = false;
    this.mark(null);
    byId("replay-chart").hidden = true;
    for (const id of ["crash", "acts", "flows", "dealings", "suspects", "replay-words"]) byId(id).replaceChildren();
  }

  /** Nothing is replayed for a page that is shut. An answer that is whole is kept. */
  rest() {
    if (!this.#answered) this.clear();
    else if (!this.trial.progress.hidden) setText(byId("replay-words"), "");
    this.trial.drop();
  }

  /** Whether what is on show is still about this change. @param {Account} latest */
  #stands(latest) {
    const shown = this.#account;
    if (!shown || latest.start > shown.end || latest.end < shown.start) return false;
    if (this.model.run.paused && !this.model.run.steps) return latest.story[0] === shown.story[0];
    return !this.trial.progress.hidden || sizeOf(latest) <= GROWTH * sizeOf(shown);
  }

  /** @param {Account} account */
  #showAccount({ start, end, story, flows }) {
    setText(byId("crash"), story.join(" "));
    this.mark([start, end]);
    /** @param {string} title @param {string[]} cells */
    const row = (title, cells) =>
      make("tr", {}, make("th", { scope: "row" }, title), ...cells.map((cell) => make("td", {}, cell)));
    const heads = ["creatures", ...flows.map(({ name }) => name)].map((name) => make("th", { scope: "col" }, name));
    const earlier = flows.map(({ before }) => (before === null ? "–" : whole(before)));
    const during = flows.map((flow) => whole(flow.during));
    byId("flows").hidden = !flows.length;
    byId("flows").replaceChildren(
      make("tr", {}, ...heads),
      row("as long before", earlier),
      row("in this span", during),
    );
  }

  /** @param {Account & Dealings & Findings} results @param {{species: number | null}} question */
  #showFindings(results, question) {
    const { progress, acts, curves = [], main, suspects, cause } = results;
    this.#showAccount(results);
    setText(byId("dealings"), question.species ? dealingsInWords(results) : "");
    const buttons = curves.map((each, place) => {
      const button = make("button", { ariaPressed: "false" }, "Chart");
      button.ariaLabel = `Chart the act of tick ${whole(acts[place].tick)}`;
      button.onclick = () => {
        this.trial.drop();
        this.#draw(each, button);
        setText(byId("replay-words"), `With and without the act of tick ${whole(acts[place].tick)}, and no later one:`);
      };
      return button;
    });
    byId("acts").replaceChildren(
      ...acts.map((act, place) => {
        const words = make("span", {}, `Tick ${whole(act.tick)}: ${act.text}`);
        return make("li", {}, words, make("b", {}, shareOf(act, cause, progress)), buttons[place] ?? "");
      }),
    );
    if (progress < 1) return;
    this.#answered = true;
    if (main !== null) buttons[main]?.onclick?.(new PointerEvent("click"));
    if (cause === "intervention") return;
    const span = { ...question, start: results.start, end: results.end };
    byId("suspects").replaceChildren(...suspects.map((suspect) => this.#offer(suspect, span)));
  }

  /** @param {Suspect} suspect @param {object} question */
  #offer({ species, name, role }, question) {
    const words = byId("replay-words");
    const button = make("button", { ariaPressed: "false", ariaLabel: `Replay without ${name}` }, "Replay without it");
    button.onclick = () => {
      this.#draw(undefined, button);
      setText(words, `Replaying without ${name}…`);
      /** @param {Account & Findings} results */
      const show = ({ progress, story, curves }) => {
        if (progress < 1) return;
        setText(words, story.join(" "));
        this.#draw(curves?.[0], button);
      };
      this.trial.run("without", { ...question, other: species }, show).catch((error) => setText(words, error.message));
    };
    const who = role === "hunter" ? "which ate some of them" : "which shares their food";
    return make("li", {}, make("span", {}, `Was it ${name}, ${who}?`), button);
  }

  /** @param {Curves | undefined} curves @param {HTMLElement} pressed */
  #draw(curves, pressed) {
    for (const button of document.querySelectorAll("#acts button, #suspects button")) button.ariaPressed = "false";
    pressed.ariaPressed = "true";
    byId("replay-chart").hidden = !curves || curves.ticks.length < 2;
    if (!curves) return;
    const { ticks, actual, without } = curves;
    const byTick = (/** @type {number[][]} */ runs) => ticks.map((_, row) => runs.map((run) => run[row]));
    const columns = { tick: ticks, ...banded("actual", byTick(actual)), ...banded("without", byTick(without)) };
    Object.assign(this.#chart, { columns, zoom: null }).draw();
  }
}

/** Of a change that luck could have made, a share would mean nothing. @param {Act} act @param {string} cause @param {number} progress */
function shareOf({ effect, margin = 0, share, shareMargin = 0 }, cause, progress) {
  if (effect === undefined) return progress < 1 ? "replaying…" : "untested";
  if (cause !== "fluctuation" && typeof share === "number")
    return `${signed(share, percent)} ± ${percent(shareMargin)}`;
  return `${signed(effect, whole)} ± ${whole(margin)} creatures`;
}

/** @param {Dealings} dealings */
function dealingsInWords({ ate = {}, eatenBy = {}, rivals = {}, daughters = {} }) {
  /** @param {string} opening @param {Record<string, number>} figures @param {(value: number) => string} format */
  const told = (opening, figures, format) => {
    const parts = Object.entries(figures).map(([name, figure]) => `${name} (${format(figure)})`);
    return parts.length ? `${opening} ${parts.join(", ")}. ` : "";
  };
  return (
    told("In this span it ate", ate, percent) +
    told("It was eaten by", eatenBy, percent) +
    told("The same kinds of food also went to", rivals, percent) +
    told("From it split", daughters, (count) => `${whole(count)} alive at the end`)
  ).trim();
}
