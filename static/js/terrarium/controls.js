/** The dock: play, step and the three sliders, which show the server's values and so agree in every tab. */

import { find } from "../dom.js";
import { short } from "../numbers.js";
import { Slider } from "../slider.js";
import { complain } from "../toasts.js";
import { Transport } from "../transport.js";

/** Marks the commands of one drag, which the server then tells as one event. */
export const newGesture = () => 1 + Math.floor(Math.random() * 2 ** 48);

/** Milliseconds within which another press of an arrow key goes on with the same change. */
const KEY_PAUSE = 1000;

export class Controls {
  #gesture = newGesture();

  /** @param {import("./model.js").Model} model @param {import("../link.js").Link} link */
  constructor(model, link) {
    this.model = model;
    this.link = link;
    this.transport = new Transport(model.run, link);
    this.food = this.#slider("food", (times) => ({ "food.spawnPerTick": times * (model.about?.usualGrowth ?? 0) }));
    this.mutation = this.#slider("mutation", (rate) => ({ "mutation.weightRate": rate }));
    this.floor = find("floor", HTMLInputElement);
    this.floor.addEventListener("change", () => {
      const rules = { "pop.injectFloor": this.floor.checked ? (model.about?.usualFloor ?? 0) : 0 };
      link.command("set", { rules }).catch(complain);
    });
  }

  /** @param {import("./model.js").About} about */
  showRules({ rules, usualMutation }) {
    this.floor.checked = rules["pop.injectFloor"] > 0;
    // A preset with few mutations gets finer notches.
    Object.assign(this.mutation.input, usualMutation < 0.08 ? { max: 0.12, step: 0.002 } : { max: 0.6, step: 0.01 });
  }

  show() {
    const { about } = this.model;
    this.transport.show();
    if (!about) return;
    const [growth, mutation] = [about.rules["food.spawnPerTick"], about.rules["mutation.weightRate"]];
    this.food.show(growth / about.usualGrowth, `${short(growth)} a tick`);
    this.mutation.show(
      mutation,
      `${short(100 * mutation)}%`,
      `${short(100 * mutation)}% of ${about.rules["wires.first"] ? "wires" : "weights"}`,
    );
  }

  /** @param {string} id @param {(position: number) => Record<string, number>} knobAt */
  #slider(id, knobAt) {
    const input = find(id, HTMLInputElement);
    let dragging = false;
    let byKey = false;
    let released = -Infinity;
    // Before the slider's own listener, which sends.
    input.addEventListener("input", () => {
      if (!dragging && performance.now() - released > KEY_PAUSE) this.#gesture = newGesture();
      dragging = true;
    });
    input.addEventListener("change", () => {
      dragging = false;
      released = byKey ? performance.now() : -Infinity;
    });
    input.addEventListener("keydown", () => (byKey = true));
    input.addEventListener("pointerdown", () => (byKey = false));
    return new Slider(id, (position) => {
      const [[knob, value]] = Object.entries(knobAt(position));
      return this.link.command("set", { rules: { [knob]: Number(value.toPrecision(6)) }, gesture: this.#gesture });
    });
  }
}
