/** The forager's page: the live bug, or a recording of one. */

import { byId, find, setText } from "../dom.js";
import { offerFile } from "../files.js";
import { offerNewWorld } from "../new-world.js";
import { typedSeed } from "../numbers.js";
import { Page } from "../page.js";
import { POLICIES, Readings } from "./readings.js";
import { MAX_BYTES, readRecording } from "./recording.js";
import { Replay } from "./replay.js";
import { Scene } from "./scene.js";

/** A frame leaves out whatever has not changed. @type {import("./sight.js").Sight} */
const live = /** @type {any} */ ({});
let changed = false;

const scene = new Scene(find("meadow", HTMLCanvasElement));
const readings = new Readings();
const replay = new Replay(() => {
  changed = true;
});

const LAYERS = /** @type {const} */ (["scent", "trail", "values"]);

/** @param {(typeof LAYERS)[number]} layer */
function toggle(layer) {
  scene.layers[layer] = !scene.layers[layer];
  byId(`show-${layer}`).ariaPressed = String(scene.layers[layer]);
  scene.stir();
}

/** @param {File} file @returns {Promise<boolean>} whether it was a recording */
async function play(file) {
  const recording = await readRecording(file);
  if (recording) replay.open(recording);
  return Boolean(recording);
}

/** @type {Page} */
export const page = new Page("forager", {
  scale: { rates: [1, 2, 4, 8, 15, 30, 60, 200, 1000], unit: "tick" },
  absorb(frame) {
    Object.assign(live, frame);
    changed = true;
  },
  paint(now) {
    replay.advance(now);
    if (changed) show();
    changed = false;
    scene.paint(now);
  },
  shortcuts: [
    {
      label: "S T V",
      does: "Show or hide scent, trail, values",
      keys: Object.fromEntries(LAYERS.map((layer) => [layer[0], () => toggle(layer)])),
    },
    { label: "Esc", does: "Leave a recording", keys: {} },
  ],
  /** @returns {Promise<boolean>} */
  async take(file) {
    if (!(await play(file)) && (await page.files.upload(file))) replay.close();
    return true;
  },
});

function show() {
  const recorded = replay.sight;
  const sight = recorded ?? { ...live };
  const { policy, seed } = sight.about;
  setText(byId("world-line"), `${recorded ? "Recording · " : ""}${POLICIES[policy][0]} · seed ${seed}`);
  Object.assign(byId("save"), {
    disabled: Boolean(recorded),
    title: recorded ? "Go back to the live bug to save it" : "",
  });
  scene.show(sight);
  readings.show(sight);
}

offerNewWorld(
  async () => {
    const seed = typedSeed(find("seed", HTMLInputElement).value);
    await page.link.command("new", { policy: find("policy", HTMLSelectElement).value, seed });
    replay.close();
  },
  () => {
    find("policy", HTMLSelectElement).value = live.about.policy;
  },
);
addEventListener("library-opened", () => replay.close());
byId("another").addEventListener("click", () => byId("new-world").click());
for (const layer of LAYERS) byId(`show-${layer}`).addEventListener("click", () => toggle(layer));

offerFile("open-recording", "recording-file", async (file) => {
  if (await play(file)) return;
  const reason =
    file.size > MAX_BYTES
      ? `is too large for a recording: the limit is ${MAX_BYTES / 2 ** 20} MiB.`
      : "is not a recording: choose the recording.json that “terrarium forager observe” wrote.";
  throw new Error(`${file.name} ${reason}`);
});
