/** Creature files: reading one, and releasing copies of it in the middle of the view. */

import { byId } from "../dom.js";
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
  if (!Number.isInteger(count) || count < 1 || count > 1000)
    throw new Error("Copies must be a whole number from 1 to 1,000.");
  const { left, top, width, height } = byId("clearing").getBoundingClientRect();
  const middle = camera.toWorld(left + width / 2, top + height / 2);
  const radius = 25 * Math.sqrt(count);
  await link.command("undoably", { command: { type: "release", creature, count, ...middle, radius } });
  toast(`Released ${count} in the middle of the view.`);
}
