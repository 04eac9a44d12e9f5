/** The terrarium's New world form, and its files. */

import { find } from "../dom.js";
import { Files } from "../files.js";
import { offerNewWorld } from "../new-world.js";
import { typedSeed } from "../numbers.js";
import { isCreatureFile, readCreature, release } from "./creatures.js";

/** @param {import("./model.js").Model} model @param {import("../link.js").Link} link @param {import("../camera.js").Camera} camera */
export function offerWorlds(model, link, camera) {
  const preset = find("preset", HTMLSelectElement);
  offerNewWorld(
    () =>
      link.command("new", {
        preset: preset.value,
        scale: Number(find("scale", HTMLSelectElement).value),
        seed: typedSeed(find("seed", HTMLInputElement).value),
      }),
    () => {
      preset.value = model.about?.preset ?? "wild";
    },
  );
  return new Files("/api/world", model.run, link, async (file) => {
    if (!(await isCreatureFile(file))) return false;
    await release(link, camera, await readCreature(file), 10);
    return true;
  });
}
