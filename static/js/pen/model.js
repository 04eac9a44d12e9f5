/** What the page knows of the pen: the present, the rows of its history, and the past step on show, if any. */

/**
 * @typedef {Record<string, string | boolean>} Properties
 * @typedef {{id: string, text: string, x: number, y: number, properties: Properties, source: string}} Thing
 * @typedef {{x: number, y: number, health: number, drives: Record<string, number>, hidden: boolean, echo: number,
 *   diedOf: string | null}} Creature
 * @typedef {{seed: number, species: string, step: number, creature: Creature, things: Thing[],
 *   events: {step: number, what: string}[]}} Pen
 *
 * @typedef {object} Decision
 * @property {number} step
 * @property {string} brain
 * @property {string | null} model
 * @property {string} control
 * @property {string | null} target
 * @property {string | null} override
 * @property {string | null} fault
 * @property {number} latencyMs
 * @property {number} requestBytes
 * @property {{input: number | null, output: number | null}} tokens
 * @property {Record<string, any>} answers
 * @property {Record<string, Record<string, any>>} truth
 *
 * @typedef {{brain: string, budget?: number, spent?: number, halted: string | null, attended: boolean, asking: boolean,
 *   arriving: string[], turnedAway: [string, string][]}} Mind
 * @typedef {[step: number, control: string, target: string | null, override: string | null, brain: string]} Row
 * @typedef {{aspect: string, colour: string, share: number, text: string, wrong: boolean}} Judgment
 */

import { percent } from "../numbers.js";

export const ASPECTS = {
  threat: "#ff6a55",
  interest: "#f5cf7a",
  edible: "#a5d65a",
  drinkable: "#62bdf5",
  shelter: "#c9a7f0",
};

export class Model {
  /** The world's constants. @type {any} */
  about = null;
  /** @type {Pen} */
  pen = /** @type {any} */ (null);
  /** @type {Decision | null} */
  decision = null;
  /** The right answers about each object now. @type {Decision["truth"]} */
  truth = {};
  /** @type {Mind} */
  mind = /** @type {any} */ (null);
  /** @type {Row[]} */
  rows = [];
  /** @type {{pen: Pen, decision: Decision} | null} */
  past = null;
  /** The id of the object that a person has picked. @type {string | null} */
  chosen = null;
  /** Where the next drop lands. @type {{x: number, y: number} | null} */
  spot = null;
  /** Rises whenever there is something new to show. */
  revision = 0;

  /** The pen on show, with the decision that was made in it or that led to it. */
  get shown() {
    return this.past ?? { pen: this.pen, decision: this.decision };
  }

  /** @param {any} frame */
  absorb({ first, rows, ...parts }) {
    if (parts.about) this.rows = [];
    if (parts.about && parts.about.world !== this.about?.world) this.past = this.chosen = this.spot = null;
    if (rows) this.rows = [...this.rows.filter(([step]) => step >= first), ...rows];
    this.change(parts);
  }

  /** @param {Partial<Model>} changes */
  change(changes) {
    Object.assign(this, changes);
    this.revision++;
  }

  /** @param {string} id @returns {Judgment[]} none for an object that the brain has not been asked about */
  judgments(id) {
    const { decision } = this.shown;
    if (!decision?.answers[`${id}_threat`]) return [];
    // A correction since that decision outranks the label that it recorded.
    const truth = this.past ? decision.truth[id] : this.truth[id];
    return Object.entries(ASPECTS).map(([aspect, colour]) => {
      const { noul, score, probabilities } = decision.answers[`${id}_${aspect}`];
      const top = this.about.levels[aspect]?.length - 1;
      const yes = (noul ?? probabilities[2] + probabilities[3]) >= 0.5;
      const wrong = truth?.[aspect] === !yes;
      const text = top ? `${score.toFixed(1)} of ${top}` : percent(noul);
      return { aspect, colour, share: noul ?? score / top, text, wrong };
    });
  }
}

/** A brain's name, as it must stand beside its figures. @param {string} brain */
export const brainLabel = (brain) => (brain === "mock" ? "mock (not a model)" : brain);
