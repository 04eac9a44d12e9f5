/** What the page shows, whether it comes from the server or from a recording. */

/**
 * @typedef {[x: number, y: number]} Place
 *
 * @typedef {object} About what never changes in a life
 * @property {number} seed
 * @property {string} policy
 * @property {number} width
 * @property {number} height
 * @property {Place[]} rocks
 * @property {number} maxEnergy
 * @property {number} regrowth ticks
 * @property {number} sitesMoveAt
 *
 * @typedef {object} Moment
 * @property {number} tick
 * @property {Place} place
 * @property {number} energy
 * @property {number} food how much it has eaten
 * @property {number} contexts how many it has learned from
 * @property {string | null} action its last
 * @property {boolean} bumped
 * @property {number} reward
 * @property {{toward: Place, strength: string, blocked: string[], band: string}} senses
 * @property {number[]} values in the order of `ACTIONS`
 * @property {boolean[]} shunned whether it has found that each action changes nothing here
 * @property {[x: number, y: number, wait: number][]} sites each with the ticks until it has food
 *
 * @typedef {Record<"tick" | "energy" | "food" | "contexts", number[]>} History
 *
 * @typedef {object} Sight
 * @property {About} about
 * @property {Moment} moment
 * @property {Place[]} trail where it was at each of the last ticks, ending with this one
 * @property {History} history
 */

export const ACTIONS = ["north", "east", "south", "west", "rest"];

/**
 * Where each action stands between the worst, 0, and the best, 1. All are 0 while it has no preference.
 * @param {Moment} moment
 */
export function standings({ values, shunned }) {
  const open = values.filter((_, action) => !shunned[action]);
  const worst = Math.min(...open);
  const span = Math.max(...open) - worst;
  return values.map((value, action) => (span && !shunned[action] ? (value - worst) / span : 0));
}
