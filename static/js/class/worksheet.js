/** A lesson beside the world: predict, run, look, explain. It is the same in a class and alone. */

import { make, setText, useStyle } from "../dom.js";
import { PooledChart } from "./pooled-chart.js";

/**
 * @typedef {object} Lesson
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {string} [error] in place of all the rest
 * @property {string[]} groups
 * @property {{question: string, choices: string[]}} predict
 * @property {{text: string, ticks: number}} run
 * @property {{text: string, measure: string}} look
 * @property {{questions: string[], notes?: string}} explain
 *
 * @typedef {{prediction: string, answers: string[]}} Work
 */

const STEPS = ["Predict", "Run", "Look", "Explain"];

await useStyle("lesson");

/** The panel that holds a worksheet. It folds down to its title. */
export function makePanel() {
  const title = make("summary");
  const body = make("div");
  const panel = make("details", { id: "lesson", className: "panel", open: true }, title, body);
  document.querySelector("main")?.append(panel);
  return { panel, title, body };
}

export class Worksheet {
  chart = new PooledChart();
  /** For the Run step's own controls, and for what follows the questions. */
  controls = make("div", { className: "controls" });
  ending = make("div", { className: "controls" });
  step = "";
  #note = make("p", { className: "quiet", role: "status" });

  /** @param {Lesson} lesson @param {Work} work changed in place @param {() => void} onChange */
  constructor(lesson, work, onChange) {
    this.work = work;
    /** @param {string} question @param {string} value @param {(text: string) => void} keep */
    const written = (question, value, keep) => {
      const box = make("textarea", { value, rows: 3, maxLength: 2000 });
      box.oninput = () => {
        keep(box.value);
        onChange();
      };
      return make("label", {}, question, box);
    };
    const { question, choices } = lesson.predict;
    const options = choices.map((choice) => {
      const radio = make("input", { type: "radio", name: "prediction", checked: choice === work.prediction });
      radio.onchange = () => {
        work.prediction = choice;
        onChange();
      };
      return make("label", { className: "choice" }, radio, choice);
    });
    const predict = choices.length
      ? make("fieldset", {}, make("legend", {}, question), ...options)
      : written(question, work.prediction, (text) => (work.prediction = text));
    work.answers = lesson.explain.questions.map((_, index) => work.answers[index] ?? "");
    const explain = lesson.explain.questions.map((each, index) =>
      written(each, work.answers[index], (text) => (work.answers[index] = text)),
    );

    this.pages = [
      [predict],
      [make("p", {}, lesson.run.text), this.controls],
      [make("p", {}, lesson.look.text), this.chart.figure],
      [...explain, this.ending],
    ].map((parts, index) => {
      const next = STEPS[index + 1];
      const onward = next ? [make("button", { onclick: () => this.turnTo(next) }, `Next: ${next.toLowerCase()}`)] : [];
      return make("section", {}, ...parts, ...onward);
    });
    this.tabs = STEPS.map((step) => make("button", { onclick: () => this.turnTo(step) }, step));
    const tabs = make("div", { className: "row steps", role: "group", ariaLabel: "Steps" }, ...this.tabs);
    this.element = make("div", {}, tabs, ...this.pages, this.#note);
    this.turnTo(work.answers.some(Boolean) ? "Explain" : work.prediction ? "Run" : "Predict");
  }

  /** @param {string} step */
  turnTo(step) {
    const early = step !== "Predict" && !this.work.prediction.trim();
    if (early || this.step === "Predict") this.say(early ? "Make your prediction first." : "");
    this.step = early ? "Predict" : step;
    for (const [index, name] of STEPS.entries()) {
      this.tabs[index].ariaPressed = String(name === this.step);
      this.pages[index].hidden = name !== this.step;
    }
  }

  /** @param {string} text */
  say(text) {
    setText(this.#note, text);
  }
}

/** Again and again, each time after the last has ended, while the tab can be seen. @param {() => Promise<unknown>} look @param {number} pause */
export async function keepLooking(look, pause) {
  for (;;) {
    if (!document.hidden) await look();
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
