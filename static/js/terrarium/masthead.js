/** The words over the world: its name, the legend with its counts, and what the server has to say. */

import { byId, find, Surface, setText } from "../dom.js";
import { whole } from "../numbers.js";
import { showRun } from "../run.js";
import { toast } from "../toasts.js";
import { paintSprout, paintSwimmer } from "./swimmer.js";

const COMPILING = "Compiling the simulation's kernels…\nThe first start takes about 20 seconds. Later ones are quick.";
const ANNOUNCED = ["hunters", "no-hunters", "genesis", "extinction", "engine"];

export function paintLegend() {
  /** @type {[string, number, (context: CanvasRenderingContext2D) => void][]} */
  const keys = [
    ["grazer", 4.4, (context) => paintSwimmer(context, { hue: 200, fierce: 0, stroke: 1 })],
    ["mixed", 4.4, (context) => paintSwimmer(context, { hue: 200, fierce: 0.5, stroke: 1 })],
    ["hunter", 5.2, (context) => paintSwimmer(context, { hue: 200, fierce: 1, stroke: 1 })],
    ["plant", 5, paintSprout],
  ];
  for (const [name, size, paint] of keys) {
    /** @type {Surface} */
    const surface = new Surface(find(`key-${name}`, HTMLCanvasElement), () => {
      const scale = (size * surface.height) / 22;
      const context = surface.begin();
      context.transform(scale, 0, 0, scale, surface.width * 0.56, surface.height / 2);
      paint(context);
    });
  }
}

/** @param {import("./model.js").Model} model @param {string} offline why there is no connection, if there is none */
export function showMasthead({ about, counts, run }, offline) {
  showRun(run, offline, Boolean(about), { starting: COMPILING, banner: banner(run) });
  if (!about) return;
  setText(byId("world-line"), `${about.preset} · seed ${about.seed} · tick ${whole(counts.tick)}`);
  setText(byId("count-grazers"), whole(counts.grazers));
  setText(byId("count-mixed"), whole(counts.pop - counts.grazers - counts.hunters));
  setText(byId("count-hunters"), whole(counts.hunters));
  setText(byId("count-plants"), whole(counts.food));
}

/** @param {import("./model.js").Run} run */
function banner({ paused, slowed, opening, inControl }) {
  if (slowed && !paused) return "Time is slowed while a creature is selected";
  if (opening && !paused) return "Every brain began as noise. Fast-forwarding to the first hunters…";
  return inControl ? "" : "You are a visitor: watch, and click any creature";
}

/** @param {import("./model.js").WorldEvent[]} events */
export function announce(events) {
  for (const { kind, text, tick } of events) {
    if (ANNOUNCED.includes(kind)) toast(`Tick ${whole(tick)}. ${text}`, { tone: "dramatic", topic: kind });
  }
}
