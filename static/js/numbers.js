/** Arithmetic and number formats that the pages share. */

export const TAU = 2 * Math.PI;

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @type {(value: number) => string} */
export const whole = (value) => WHOLE.format(value);

/** @type {(value: number) => string} */
export const short = (value) => SHORT.format(value);

/** @type {(share: number) => string} */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(from: number, to: number, share: number) => number} */
export const mix = (from, to, share) => from + (to - from) * share;

/**
 * A difference, taken the short way round a circle of this size. `Math.round` is slower than `floor`.
 * @type {(difference: number, size: number) => number}
 */
export const shortWay = (difference, size) => difference - size * Math.floor(difference / size + 0.5);

/**
 * The least round number (1, 2 or 5 times a power of ten) that is at least `value`.
 * @param {number} value
 * @param {number[]} [steps]
 */
export function roundUp(value, steps = [1, 2, 5]) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1e-9)));
  return power * (steps.find((step) => step * power >= value) ?? 10);
}

/** @param {string} text as someone typed it; empty leaves the choice to the server */
export function typedSeed(text) {
  const digits = text.replace(/[\s,_]/g, "");
  if (!/^\d*$/.test(digits) || !Number.isSafeInteger(Number(digits))) {
    throw new Error("The seed must be a whole number of up to 15 digits, or empty for a random one.");
  }
  return digits ? Number(digits) : null;
}

/** Of any size, to three figures or else whole. @param {number} value */
export const figure = (value) => (Math.abs(value) >= 100 ? whole(value) : String(Number(value.toPrecision(3))));
