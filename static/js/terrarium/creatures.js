/** Creature files: reading one, and releasing copies of it in the middle of the view. */

import { textOf } from "../files.js";
import { toast } from "../toasts.js";

const MAX_BYTES = 512 * 1024;

/** The server checks what it holds. @param {File} file */
export async function readCreature(file) {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is too large for a creature file: the limit is 512 KiB.`);
  const text = await textOf(file);
  let creature;
  try {
    creature = JSON.parse(text);
  } catch {
    throw new Error(`${file.name} is not a creature file: it is not whole JSON.`);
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
  await link.command("release", { creature, count, ...middle, radius: 25 * Math.sqrt(Math.max(count || 1, 1)) });
  toast(`Released ${count} in the middle of the view.`);
}
