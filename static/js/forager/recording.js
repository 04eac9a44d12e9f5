/** Reading the `recording.json` that `terrarium forager observe` writes. It is checked whole before it is shown. */

import { textOf } from "../files.js";
import { POLICIES } from "./readings.js";
import { ACTIONS } from "./sight.js";

/**
 * @typedef {object} Recording
 * @property {import("./sight.js").About} about
 * @property {import("./sight.js").History} history
 * @property {import("./sight.js").Moment[]} frames
 *
 * @typedef {(value: any) => boolean} Test
 */

const MAGIC = "terrarium-recording";
const FORMAT = 1;
export const MAX_BYTES = 32 * 2 ** 20;

/** @type {(low: number, high: number) => Test} */
const between = (low, high) => (value) => Number.isFinite(value) && low <= value && value <= high;
/** @type {(low: number, high?: number) => Test} */
const integer =
  (low, high = Number.MAX_SAFE_INTEGER) =>
  (value) =>
    Number.isInteger(value) && between(low, high)(value);
/** @type {(...choices: unknown[]) => Test} */
const oneOf =
  (...choices) =>
  (value) =>
    choices.includes(value);
/** @type {(test: Test, fewest: number, most?: number) => Test} */
const list =
  (test, fewest, most = fewest) =>
  (value) =>
    Array.isArray(value) && between(fewest, most)(value.length) && value.every(test);
/** @type {Test} */
const word = (value) => typeof value === "string" && value.length <= 20;

const ABOUT = {
  seed: integer(0),
  policy: oneOf(...Object.keys(POLICIES)),
  width: integer(1, 50),
  height: integer(1, 50),
  rocks: list(list(integer(0, 50), 2), 0, 2500),
  maxEnergy: between(1, 1e6),
  regrowth: integer(1),
  sitesMoveAt: integer(0),
};
const SENSES = {
  toward: list(integer(-1, 1), 2),
  strength: word,
  blocked: list(oneOf(...ACTIONS), 0, 4),
  band: word,
};
const MOMENT = {
  tick: integer(0),
  place: list(integer(0, 50), 2),
  energy: between(0, 1e6),
  food: integer(0),
  contexts: integer(0),
  action: oneOf(null, ...ACTIONS),
  bumped: oneOf(true, false),
  reward: Number.isFinite,
  values: list(Number.isFinite, ACTIONS.length),
  shunned: list(oneOf(true, false), ACTIONS.length),
  sites: list(list(integer(0, 1000), 3), 0, 50),
};

/**
 * @param {File} file
 * @returns {Promise<Recording | null>} null if it is not a recording; a damaged one throws
 */
export async function readRecording(file) {
  const text = file.size > MAX_BYTES ? "" : await textOf(file, { comments: true }); // only its numbers are shown
  if (!text.includes(`"${MAGIC}"`)) return null;
  /** @param {string} reason */
  const damaged = (reason) => new Error(`${file.name} is damaged: ${reason}.`);
  /** @param {any} record @param {Record<string, Test>} tests @param {string} name */
  const check = (record, tests, name) => {
    const wrong = Object.keys(tests).find((key) => !tests[key](record?.[key]));
    if (wrong) throw damaged(`${name}${wrong} is missing or out of range`);
  };

  let recording;
  try {
    recording = JSON.parse(text);
  } catch {
    throw damaged("it is cut short, or is not valid JSON");
  }
  if (recording.format > FORMAT) throw new Error(`${file.name} is from a newer Terrarium; upgrade to play it.`);
  check(recording, { format: oneOf(FORMAT), frames: list(() => true, 1, 10_001) }, "");
  check(recording.about, ABOUT, "about.");
  check(recording.history, { tick: list(integer(0), 1, 1000) }, "history.");
  const column = list(between(0, Number.MAX_SAFE_INTEGER), recording.history.tick.length);
  check(recording.history, { energy: column, food: column, contexts: column }, "history.");
  for (const [index, frame] of recording.frames.entries()) {
    check(frame, MOMENT, `frames.${index}.`);
    check(frame.senses, SENSES, `frames.${index}.senses.`);
  }
  return recording;
}
