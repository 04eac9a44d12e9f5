/** A pupil's answers on their way to the server. Each stays in this browser until the server has it on disk. */

import { call } from "../request.js";
import { recall, remember } from "../storage.js";
import { newSecret } from "../token.js";

/**
 * @typedef {object} Answer
 * @property {string} text
 * @property {Record<string, number>} clock how many changes of each page it takes in, so that it replaces no others
 *
 * @typedef {Answer & {handout: number, question: number, writer: string}} Draft
 */

const FIXED = 409;
export const PATIENCE = 8000; // milliseconds; a request on a dead line would otherwise wait for minutes

/** @param {Draft} draft */
const keyOf = ({ writer, handout, question }) => `${writer} ${handout} ${question}`;
/** @param {Draft | undefined} one @param {Draft} other */
const isSame = (one, other) => one?.clock[other.writer] === other.clock[other.writer];

export class Answers {
  #writer = newSecret();
  #changes = 0;
  #place;
  /** This page's, and those that it found waiting as it opened. @type {Record<string, Draft>} */
  #drafts;
  /** As the server last gave them, by hand-out and question. @type {Answer[][]} */
  #known = [];

  /** @param {string} pupil */
  constructor(pupil) {
    this.#place = `unsent answers of ${pupil}`;
    this.#drafts = this.#stored();
  }

  get unsent() {
    return Object.keys(this.#drafts).length > 0;
  }

  /** @param {number} handout @param {Answer[]} answers */
  learn(handout, answers) {
    this.#known[handout] = answers;
  }

  /** @param {number} handout @param {number} question @returns {Answer} */
  shown(handout, question) {
    return this.#draftOf(handout, question) ?? this.#known[handout]?.[question] ?? { text: "", clock: {} };
  }

  /** @param {number} handout @param {number} question @param {string} text in place of what was shown */
  write(handout, question, text) {
    const writer = this.#writer;
    const clock = { ...this.shown(handout, question).clock, [writer]: ++this.#changes };
    const draft = { handout, question, writer, clock, text };
    const before = this.#draftOf(handout, question);
    if (before) this.#forget(before);
    this.#drafts[keyOf(draft)] = draft;
    remember(this.#place, JSON.stringify({ ...this.#stored(), [keyOf(draft)]: draft }));
  }

  /** With those that another tab left behind, since the server takes each only once. It throws the first refusal. */
  async send() {
    let refusal;
    for (const draft of Object.values({ ...this.#stored(), ...this.#drafts })) {
      try {
        const answer = await call("/api/class/answers", draft, "POST", PATIENCE);
        this.#known[draft.handout] ??= [];
        this.#known[draft.handout][draft.question] = answer;
        this.#forget(draft);
      } catch (error) {
        const { status } = /** @type {any} */ (error);
        if (!status) throw error;
        if (status === FIXED) this.#forget(draft);
        refusal ??= error;
      }
    }
    if (refusal) throw refusal;
  }

  /** @param {number} handout @param {number} question */
  #draftOf(handout, question) {
    return Object.values(this.#drafts).findLast((draft) => draft.handout === handout && draft.question === question);
  }

  /** Unless it has been typed on since. @param {Draft} draft */
  #forget(draft) {
    const key = keyOf(draft);
    const stored = this.#stored();
    for (const drafts of [this.#drafts, stored]) if (isSame(drafts[key], draft)) delete drafts[key];
    remember(this.#place, JSON.stringify(stored));
  }

  /** @returns {Record<string, Draft>} */
  #stored() {
    return JSON.parse(recall(this.#place) ?? "{}");
  }
}
