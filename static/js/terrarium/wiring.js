/** A wired brain as a person reads it: only the wires that can reach a muscle, and each in words. */

import { whole } from "../numbers.js";

/**
 * Its source and twin count the senses and then the neurons. Its target counts the neurons, of which the last are the muscles.
 * @typedef {{source: number, twin: number, sign: number, target: number, weight: number, arose: number}} Wire
 * @typedef {Pick<import("./model.js").About, "senses" | "muscles">} Names
 */

/** @param {Wire[]} wires @param {Names} names @param {number} neurons @returns {Wire[]} those on a way from a sense to a muscle */
export function working(wires, { senses, muscles }, neurons) {
  const heard = new Set(muscles.map((_, muscle) => neurons - 1 - muscle));
  // A set's loop also visits what is added to it meanwhile.
  for (const neuron of heard) {
    for (const { source, target } of wires) {
      if (target === neuron && source >= senses.length) heard.add(source - senses.length);
    }
  }
  const fed = new Set(senses.keys());
  for (const from of fed) {
    for (const { source, target } of wires) if (source === from) fed.add(senses.length + target);
  }
  return wires.filter(({ source, target }) => fed.has(source) && heard.has(target));
}

/** @param {Names} names @param {number} neurons @returns {string[]} the senses and then the neurons */
function sourceNames({ senses, muscles }, neurons) {
  return [...senses, ...Array.from({ length: neurons - muscles.length }, (_, index) => `neuron ${index}`), ...muscles];
}

/** @param {Wire} wire @param {Names} names @param {number} neurons @returns {[string, string]} what it does, and its past */
export function inWords({ source, twin, sign, target, weight, arose }, names, neurons) {
  const all = sourceNames(names, neurons);
  const into = all[names.senses.length + target];
  const from = source < names.senses.length ? all[source] : `${all[source]}, a tick ago`;
  const effect = (/** @type {number} */ push) =>
    into === "turn" ? `turn ${push < 0 ? "left" : "right"}` : `${push < 0 ? "less" : "more"} ${into}`;
  const mirror = sign < 0 ? `; ${all[twin]} → ${effect(-weight)}` : "";
  const cause = sign > 0 ? `${from} or ${all[twin].split(", ").at(-1)}` : from;
  const past = `weight ${Math.abs(weight).toFixed(2)}, ${arose ? `since tick ${whole(arose)}` : "from a founder"}`;
  return [`${cause} → ${effect(weight)}${mirror}`, past];
}
