/** The words over the world: its name, the legend with its counts, and what the server has to say. */

import { byId, find, Surface, setText } from "../dom.js";
import { whole } from "../numbers.js";
import { showRun } from "../run.js";
import { toast } from "../toasts.js";
import { lookOf } from "./looks.js";
import { paintSprout } from "./plants.js";
import { warmthAt } from "./seabed.js";
import { paintSwimmer } from "./swimmer.js";

const ANNOUNCED = ["hunters", "no-hunters", "genesis", "engine"];
/** The diet of the creature that stands for each count. */
const KEYS = { grazer: 0, mixed: 0.5, hunter: 1, plant: NaN };

export class Masthead {
  #painted = "";

  /** @param {import("./model.js").Model} model @param {import("../camera.js").Camera} camera */
  constructor(model, camera) {
    this.model = model;
    this.camera = camera;
    this.keys = Object.keys(KEYS).map(
      (name) => new Surface(find(`key-${name}`, HTMLCanvasElement), () => this.#paintKeys()),
    );
  }

  /** @param {string} offline why there is no connection, if there is none @param {string} caption for the banner, if it is free */
  show(offline, caption) {
    const { about, now, run, laws, oneIn } = this.model;
    showRun(run, offline, Boolean(about), { starting: starting(run), banner: banner(run) || caption });
    if (!about || now.tick === undefined) return;
    const sample = oneIn > 1 ? ` · 1 in ${oneIn} shown` : "";
    setText(byId("world-line"), `${about.preset} · seed ${about.seed} · tick ${whole(now.tick)}${sample}`);
    setText(byId("season"), about.rules["season.strength"] ? `${this.#season()} here` : "");
    setText(byId("count-grazers"), whole(now.grazers));
    setText(byId("count-mixed"), whole(now.pop - now.grazers - now.hunters));
    setText(byId("count-hunters"), whole(now.hunters));
    setText(byId("count-plants"), whole(now.food));
    if (JSON.stringify(laws) === this.#painted) return;
    this.#painted = JSON.stringify(laws);
    this.#paintKeys();
    for (const line of byId("legend").querySelectorAll("div")) {
      const [law, off] = (line.dataset.law ?? "").split(" ");
      line.hidden = law in laws && laws[/** @type {keyof typeof laws} */ (law)] === Boolean(off);
    }
  }

  /** In the middle of the view. Summer travels down, so what lies above is what comes next. */
  #season() {
    const { y } = this.camera;
    const warmth = warmthAt(this.model, y);
    if (Math.abs(warmth) > Math.SQRT1_2) return warmth > 0 ? "summer" : "winter";
    return warmthAt(this.model, y - 1) > warmth ? "spring" : "autumn";
  }

  #paintKeys() {
    Object.values(KEYS).forEach((diet, index) => {
      const { width, height } = this.keys[index];
      const context = this.keys[index].begin();
      const scale = height / 4.4;
      context.transform(scale, 0, 0, scale, width * 0.6, height / 2);
      if (Number.isNaN(diet)) paintSprout(context, this.model.laws.taste ? 45 : undefined);
      else paintSwimmer(context, lookOf({ diet, taste: 45 }, this.model.laws), { stroke: 1 });
    });
  }
}

/** @param {import("./model.js").Run} run */
function starting({ compiled }) {
  if (!compiled?.[1]) return "Making the world…";
  return `Compiling the simulation: ${compiled[0]} of ${compiled[1]} parts are done.\nOnly a first start does this.`;
}

/** @param {import("./model.js").Run} run */
function banner({ paused, slowed, opening, inControl }) {
  if (opening && !paused && !slowed)
    return "Every brain began as noise. Fast-forwarding until hunting is a way of life…";
  return inControl ? "" : "You are a visitor: watch, and choose any creature";
}

/** @param {import("./model.js").WorldEvent[]} events */
export function announce(events) {
  for (const { kind, text, tick } of events) {
    if (ANNOUNCED.includes(kind)) toast(`Tick ${whole(tick)}. ${text}`, { tone: "dramatic", topic: kind });
  }
}
