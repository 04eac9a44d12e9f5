/** Wires in words. */

/**
 * @typedef {{source: string, target: string, weight: number, mirrored?: boolean}} Wire
 * @typedef {Wire & {influence: number, wire?: number, arose?: number, share?: number, new?: boolean}} MindWire
 * @typedef {{does: string[], wires: MindWire[]}} Mind
 */

/** The influence below which a wire is junk. */
export const SLIGHT = 0.02;
const SIDE = /\b(far |near )?(left|right)\b/;
/** @type {Record<string, string>} */
const PLACES = { "far ": "at the edge", "near ": "ahead" };
/** What more and less of a muscle does. @type {Record<string, string[]>} */
const DEEDS = {
  turn: ["turn right", "turn left"],
  thrust: ["speed up", "slow down"],
  bite: ["open jaws", "shut jaws"],
};

/** @param {string} name of a sense @returns {number} -1 for the left, 1 for the right, and 0 for neither */
export const sideOf = (name) => ({ left: -1, right: 1 })[SIDE.exec(name)?.[2] ?? ""] ?? 0;

/** @param {string} name */
export const mirrorOf = (name) => name.replace(/\b(left|right)\b/, (side) => (side === "left" ? "right" : "left"));

/** One name for a sense and its mirror image. @param {string} name */
export const pairName = (name) => name.replace(SIDE, (_, how) => PLACES[how] ?? "aside");

/** The turn, and every other inner neuron, change sign in a mirror. @param {string} target */
export const flips = (target) => target === "turn" || /^neuron \d*[13579]$/.test(target);

/** Whether it does more of its target, or turns toward what it senses. @param {Wire} wire */
export const excites = ({ source, target, weight }) => weight * ((target === "turn" && sideOf(source)) || 1) > 0;

/** @param {Wire} wire */
export function deedOf(wire) {
  const { source, target } = wire;
  const aimed = target === "turn" && sideOf(source) ? ["turn toward it", "turn away from it"] : null;
  return (aimed ?? DEEDS[target] ?? [`raise ${target}`, `lower ${target}`])[excites(wire) ? 0 : 1];
}

/** @param {Pick<Wire, "source" | "mirrored">} wire @param {string[]} senses */
export function causeOf({ source, mirrored }, senses) {
  if (!senses.includes(source)) return `${source}, a tick ago`;
  return source === "constant" ? "always" : mirrored ? pairName(source) : source;
}

/** @param {Wire} wire @param {string[]} senses */
export const inWords = (wire, senses) => `${causeOf(wire, senses)} → ${deedOf(wire)}`;

/** @param {Mind} mind */
export const habitsOf = ({ does }) => does.join(" ") || "It shows no clear habit.";
