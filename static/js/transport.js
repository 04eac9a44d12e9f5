/** Play, step and speed. They show the server's values, and so agree in every tab. */

import { byId } from "./dom.js";
import { short, whole } from "./numbers.js";
import { Slider } from "./slider.js";
import { complain } from "./toasts.js";

/** @type {(number | "max")[]} */
const SPEEDS = [0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 40, "max"];
const TICKS_A_SECOND = 60;

/**
 * @typedef {object} Scale for a world whose speed is told in ticks a second, and not as a multiple
 * @property {(number | "max")[]} rates the slider's notches, rising
 * @property {string} unit what it calls a tick
 */

export class Transport {
  /** @param {import("./run.js").Run} run @param {import("./link.js").Link} link @param {Scale} [scale] */
  constructor(run, link, scale) {
    this.run = run;
    this.link = link;
    this.scale = scale;
    this.notches = scale?.rates ?? SPEEDS;
    this.speed = new Slider("speed", (position) => {
      const notch = this.notches[position];
      return scale && notch !== "max" ? link.command("rate", { rate: notch }) : link.command("speed", { speed: notch });
    });
    this.speed.input.max = String(this.notches.length - 1);
    byId("step").ariaLabel = `Step one ${scale?.unit ?? "tick"}`;
    byId("play").addEventListener("click", () => this.togglePause());
    byId("step").addEventListener("click", () => this.step());
  }

  togglePause() {
    // Set here at once, so that two quick presses undo each other.
    const paused = !this.run.paused || this.run.held;
    const before = this.run.paused;
    if (this.run.inControl) this.run.paused = paused;
    this.link.command("pause", { paused }).catch((error) => {
      this.run.paused = before;
      complain(error);
    });
  }

  step() {
    this.link.command("step").catch(complain);
  }

  /** @returns {import("./keys.js").Shortcut[]} */
  shortcuts() {
    /** @param {number} notches */
    const shift = (notches) => () => {
      this.speed.input.valueAsNumber += notches;
      this.speed.moved();
    };
    return [
      { label: "Space", does: "Play or pause", keys: { " ": () => this.togglePause() } },
      { label: "R", does: byId("step").ariaLabel ?? "", keys: { r: () => this.step() } },
      { label: "[ ]", does: "Slower, faster", keys: { "[": shift(-1), "]": shift(1) } },
    ];
  }

  show() {
    const { run, scale } = this;
    const still = run.paused && !run.held;
    document.body.classList.toggle("paused", still);
    byId("play").ariaLabel = still ? "Play" : "Pause";

    const speed = run.opening ?? run.speed;
    const wanted = speed === "max" ? Infinity : speed * TICKS_A_SECOND;
    const rate = run.ticksPerSecond;
    const lagging = rate < 0.85 * wanted;
    const name = speed === "max" ? speed : scale ? `${short(wanted)} ${scale.unit}s/s` : `${speed}×`;
    let doing = name;
    if (run.held) doing = "an agent is advancing it";
    else if (run.paused) doing += " · paused";
    else if (scale) doing += lagging && rate ? ` · doing ${short(rate)}` : "";
    else {
      const real = lagging ? ` (${short(Math.round(rate / 6) / 10)}×)` : "";
      doing = `${run.slowed ? "slowed" : name + real} · ${whole(rate)} ticks/s`;
    }
    const least = (0.999 * wanted) / (scale ? 1 : TICKS_A_SECOND);
    const position = this.notches.findIndex((notch) => notch === "max" || notch >= least);
    this.speed.show(position < 0 ? this.notches.length - 1 : position, doing, name);
    this.speed.text.classList.toggle("altered", !run.paused && (run.slowed || run.opening !== null));
  }
}
