/** The terrarium's New world form, and its files. */

import { find } from "../dom.js";
import { Files } from "../files.js";
import { offerNewWorld } from "../new-world.js";
import { typedSeed } from "../numbers.js";
import { isCreatureFile, readCreature, release } from "./creatures.js";

/** @param {import("./model.js").Model} model @param {import("../link.js").Link} link @param {import("../camera.js").Camera} camera */
export function offerWorlds(model, link, camera) {
  const preset = find("preset", HTMLSelectElement);
  const scale = find("scale", HTMLSelectElement);
  const offerScales = () => {
    const { smallestScale = 0, largestScale = 1 } =
      model.about?.presets.find(({ name }) => name === preset.value) ?? {};
    for (const option of scale.options) {
      option.disabled = Number(option.value) < smallestScale || Number(option.value) > largestScale;
    }
    if (scale.selectedOptions[0].disabled) scale.value = "1";
  };
  preset.addEventListener("change", offerScales);
  offerNewWorld(
    () =>
      link.command("new", {
        preset: preset.value,
        scale: Number(scale.value),
        seed: typedSeed(find("seed", HTMLInputElement).value),
      }),
    () => {
      preset.replaceChildren(
        ...(model.about?.presets ?? []).map(({ name, sentence }) => new Option(`${name}: ${sentence}`, name)),
      );
      offerScales();
    },
  );
  return new Files("/api/world", model.run, link, async (file) => {
    if (!(await isCreatureFile(file))) return false;
    await release(link, camera, await readCreature(file), 10);
    return true;
  });
}
