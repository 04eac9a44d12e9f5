/** A lesson beside the world: predict, run, look, explain. It is the same in a class and alone. */

import { make, setText } from "../dom.js";
import { Panel } from "../panels.js";
import { PooledChart } from "./pooled-chart.js";

/**
 * @typedef {object} Lesson
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {string} [error] in place of all the rest
 * @property {string} [aloneOnly] why a class cannot have it
 * @property {string[]} groups
 * @property {{question: string, choices: string[]}} predict
 * @property {{text: string, ticks: number}} run
 * @property {{text: string, measure: string}} look
 * @property {{questions: string[], notes?: string}} explain
 */

const STEPS = ["Predict", "Run", "Look", "Explain"];

/** The panel that holds a worksheet. It folds down to its title and its status, which are always in view. */
export function makePanel() {
  const title = make("b");
  const status = make("span", { className: "status", role: "status" });
  const body = make("div");
  const summary = make("summary", {}, title, " ", status);
  const element = make("details", { id: "lesson", className: "panel" }, summary, body);
  return { panel: new Panel(element, { left: true }), title, status, body };
}

export class Worksheet {
  chart = new PooledChart();
  /** For the Run step's own controls, and for what follows the questions. */
  controls = make("div", { className: "controls" });
  ending = make("div", { className: "controls" });
  step = "";
  #predicted = false;
  #readOnly;
  #guess = make("textarea", { rows: 3, maxLength: 2000 });
  #choices;
  #boxes;
  #confirm = make("button", { className: "primary" }, "Confirm my prediction");
  #hint = make("p", { className: "quiet", role: "status" });

  /**
   * @param {Lesson} lesson
   * @param {((question: number, text: string) => void) | null} write The prediction is question 0. Null only reads.
   */
  constructor(lesson, write) {
    this.#readOnly = !write;
    const { question, choices } = lesson.predict;
    this.#choices = choices.map((value) => make("input", { type: "radio", name: "prediction", value }));
    const options = this.#choices.map((radio) => make("label", { className: "choice" }, radio, radio.value));
    const predict = choices.length
      ? make("fieldset", {}, make("legend", {}, question), ...options)
      : make("label", {}, question, this.#guess);
    this.#confirm.onclick = () => {
      const text = this.#choices.find((radio) => radio.checked)?.value ?? this.#guess.value.trim();
      if (text) write?.(0, text);
      this.turnTo("Run");
    };
    this.#boxes = lesson.explain.questions.map((_, index) => {
      const box = make("textarea", { rows: 3, maxLength: 2000, readOnly: !write });
      box.oninput = () => write?.(index + 1, box.value);
      return box;
    });

    this.onward = STEPS.slice(1).map((next) =>
      make("button", { onclick: () => this.turnTo(next) }, `Next: ${next.toLowerCase()}`),
    );
    this.pages = [
      [predict, this.#hint, this.#confirm],
      [make("p", {}, lesson.run.text), this.controls],
      [make("p", {}, lesson.look.text), this.chart.figure],
      [...lesson.explain.questions.map((each, index) => make("label", {}, each, this.#boxes[index])), this.ending],
    ].map((parts, index) => make("section", {}, ...parts, ...this.onward.slice(index, index + 1)));
    this.tabs = STEPS.map((step) => make("button", { onclick: () => this.turnTo(step) }, step));
    const tabs = make("div", { className: "row steps", role: "group", ariaLabel: "Steps" }, ...this.tabs);
    this.element = make("div", {}, tabs, ...this.pages);
  }

  /** @param {string[]} words the prediction, and then the answers */
  show([prediction, ...answers]) {
    const fixed = Boolean(prediction) || this.#readOnly;
    if (Boolean(prediction) !== this.#predicted || !this.step) {
      setText(this.#hint, prediction ? "A prediction stays as it was made." : "Once confirmed, it cannot be changed.");
    }
    this.#predicted = Boolean(prediction);
    for (const radio of this.#choices) {
      radio.disabled = fixed;
      if (fixed) radio.checked = radio.value === prediction;
    }
    this.#guess.readOnly = this.#confirm.hidden = fixed;
    if (fixed) this.#guess.value = prediction;
    this.onward[0].hidden = !fixed;
    for (const [index, box] of this.#boxes.entries()) {
      if (box.value !== (answers[index] ?? "")) box.value = answers[index] ?? "";
    }
    if (!this.step) this.#open(answers.some(Boolean) ? "Explain" : prediction ? "Run" : "Predict");
    else if (!fixed) this.#open("Predict");
  }

  /** @param {string} step */
  turnTo(step) {
    if (step === "Predict" || this.#predicted || this.#readOnly) this.#open(step);
    else setText(this.#hint, "Make your prediction first, and confirm it. It cannot be changed afterwards.");
  }

  /** @param {string} step */
  #open(step) {
    this.step = step;
    for (const [index, name] of STEPS.entries()) {
      this.tabs[index].ariaPressed = String(name === step);
      this.pages[index].hidden = name !== step;
    }
  }
}

/**
 * Again and again while the tab can be seen, and never two at once.
 * @param {() => Promise<unknown>} look @param {number} pause
 * @returns {() => Promise<unknown>} which asks for one more, as soon as any that is under way has ended
 */
export function keepLooking(look, pause) {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @type {Promise<unknown> | null} */
  let next = null;
  const lookNow = () => {
    next ??= last.then(() => {
      next = null;
      return look();
    });
    last = next.catch(reportError);
    return last;
  };
  const loop = async () => {
    if (!document.hidden) await lookNow();
    setTimeout(loop, pause);
  };
  loop();
  return lookNow;
}
