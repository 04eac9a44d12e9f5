/** The dock: play, step and the three sliders, which show the server's values and so agree in every tab. */

import { byId, find } from "../dom.js";
import { percent, short, whole } from "../numbers.js";
import { Slider } from "../slider.js";
import { complain } from "../toasts.js";

/** @type {(number | "max")[]} */
const SPEEDS = [0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 40, "max"];
const TICKS_A_SECOND = 60;

export class Controls {
  /** @param {import("./model.js").Model} model @param {import("../link.js").Link} link */
  constructor(model, link) {
    this.model = model;
    this.link = link;
    this.speed = new Slider("speed", (position) => link.command("speed", { speed: SPEEDS[position] }));
    this.food = new Slider("food", (times) => this.#set("food.spawnPerTick", times * (model.about?.usualGrowth ?? 0)));
    this.mutation = new Slider("mutation", (rate) => this.#set("mutation.weightRate", rate));
    this.floor = find("floor", HTMLInputElement);
    this.floor.addEventListener("change", () => {
      this.#set("pop.injectFloor", this.floor.checked ? (model.about?.usualFloor ?? 0) : 0).catch(complain);
    });
    byId("play").addEventListener("click", () => this.togglePause());
    byId("step").addEventListener("click", () => this.step());
  }

  togglePause() {
    // Set here at once, so that two quick presses undo each other.
    const { run } = this.model;
    const paused = !run.paused;
    if (run.inControl) run.paused = paused;
    this.link.command("pause", { paused }).catch(complain);
  }

  step() {
    this.link.command("step").catch(complain);
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    this.speed.input.valueAsNumber += notches;
    this.speed.moved();
  }

  /** @param {import("./model.js").About} about */
  showRules({ rules }) {
    this.floor.checked = rules["pop.injectFloor"] > 0;
  }

  show() {
    const { run, about } = this.model;
    document.body.classList.toggle("paused", run.paused);
    byId("play").ariaLabel = run.paused ? "Play" : "Pause";
    for (const control of document.querySelectorAll("[data-control]"))
      control.toggleAttribute("disabled", !run.inControl || control.hasAttribute("data-idle"));

    const speed = run.opening ?? run.speed;
    const name = speed === "max" ? speed : `${speed}×`;
    const rate = run.ticksPerSecond;
    const real =
      speed === "max" || rate < 0.85 * speed * TICKS_A_SECOND ? ` (${short(Math.round(rate / 6) / 10)}×)` : "";
    const doing = run.paused ? `${name} · paused` : `${run.slowed ? "slowed" : name + real} · ${whole(rate)} ticks/s`;
    this.speed.show(
      SPEEDS.findIndex((notch) => notch === "max" || (speed !== "max" && notch >= speed)),
      doing,
      name,
    );
    this.speed.text.classList.toggle("altered", !run.paused && (run.slowed || run.opening !== null));
    if (!about) return;
    const [growth, mutation] = [about.rules["food.spawnPerTick"], about.rules["mutation.weightRate"]];
    this.food.show(growth / about.usualGrowth, `${short(growth)} a tick`);
    this.mutation.show(mutation, `${percent(mutation)} of weights`);
  }

  /** @param {string} knob @param {number} value */
  #set(knob, value) {
    return this.link.command("set", { rules: { [knob]: Number(value.toPrecision(6)) } });
  }
}
