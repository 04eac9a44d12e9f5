/** A species is described by its mean diet, and the masthead counts each creature by its own. These say how they differ. */

import { whole } from "../../numbers.js";
import { GRAZER_BELOW, HUNTER_ABOVE } from "../palette.js";

/**
 * @typedef {import("./food-web.js").Members} Members
 * @typedef {import("./spotlight.js").Species} Species
 */

/** @param {Species} species @returns {keyof Members} */
const guildOf = ({ diet }) => (diet > HUNTER_ABOVE ? "hunters" : diet < GRAZER_BELOW ? "grazers" : "mixed");

/** Nothing, where nine in ten eat as the species is said to. @param {Species} species @param {Members} members */
export function membersInWords(species, members) {
  const counts = Object.entries(members).filter(([, count]) => count);
  if (members[guildOf(species)] >= 0.9 * counts.reduce((sum, [, count]) => sum + count, 0)) return "";
  const parts = counts.map(([guild, count]) => `${whole(count)} ${count === 1 ? guild.replace(/s$/, "") : guild}`);
  return `By their own diets its members are now ${parts.join(", ")}.`;
}

/** @param {Species[]} living @param {import("./food-web.js").Web} web */
export function guildsInWords(living, { species, unnamed }) {
  const guilds = new Map(living.map((each) => [each.id, guildOf(each)]));
  const sums = /** @type {const} */ (["grazers", "hunters"]).map((guild) => {
    const sum = (/** @type {typeof species} */ rows) => rows.reduce((total, { members }) => total + members[guild], 0);
    const all = sum(species) + unnamed[guild];
    const within = sum(species.filter(({ id }) => guilds.get(id) === guild));
    return all ? `Of its ${whole(all)} ${guild}, ${whole(within)} are in species of ${guild}.` : `It has no ${guild}.`;
  });
  return `A species is described by its mean diet, but the count at the top of the page takes each creature by its own. ${sums.join(" ")}`;
}
