/** social-v1's deeds in words, and who knows of each. */

/** @typedef {import("./show.js").Deed} Deed */

/** @type {Record<string, string>} */
const PHRASES = {
  pass: "passes",
  leave: "walks away",
  invite: "invites ",
  join: "accepts ",
  decline: "turns down ",
  request: "asks to join ",
  admit: "would let in ",
  deny: "shuts out ",
  propose_exclusion: "moves to exclude ",
  agree: "agrees to exclude ",
  reject: "stands up for ",
};

/** What follows the doer's name. A number is a player. @type {(deed: Deed) => (string | number)[]} */
export const phrase = ({ type, target }) => (target === undefined ? [PHRASES[type]] : [PHRASES[type], target]);

/** Whether a player saw or heard a deed. Null is the audience, who miss nothing. @param {number | null} player */
export function knows(player, /** @type {Deed} */ { player: doer, type, target, present }) {
  if (player === null || player === doer) return true;
  if (["invite", "join", "decline", "request"].includes(type)) return player === target;
  return type !== "pass" && present.includes(player);
}
