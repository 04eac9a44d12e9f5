/** Creature files: reading one, and releasing copies of it in the middle of the view. */

import { textOf } from "../files.js";
import { toast } from "../toasts.js";

const MAX_BYTES = 512 * 1024;

/** Whole or not. @param {File} file */
export async function isCreatureFile(file) {
  return file.size <= MAX_BYTES && (await textOf(file, { comments: true })).includes('"terrarium-creature"');
}

/** The server checks what it holds. @param {File} file */
export async function readCreature(file) {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is too large for a creature file: the limit is 512 KiB.`);
  const text = await textOf(file);
  let creature;
  try {
    creature = JSON.parse(text);
  } catch {
    throw new Error(`${file.name} is not a whole creature file: it is cut short, or is not JSON.`);
  }
  if (creature?.magic !== "terrarium-creature") throw new Error(`${file.name} is not a Terrarium creature file.`);
  return creature;
}

/**
 * @param {import("../link.js").Link} link
 * @param {import("../camera.js").Camera} camera
 * @param {object} creature
 * @param {number} count
 */
export async function release(link, camera, creature, count) {
  const middle = camera.toWorld(camera.width / 2, camera.height / 2);
  const radius = 25 * Math.sqrt(Math.max(count || 1, 1));
  await link.command("undoably", { command: { type: "release", creature, count, ...middle, radius } });
  toast(`Released ${count} in the middle of the view.`);
}
