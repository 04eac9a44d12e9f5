/** Playing a recording in this tab alone, with a dock of its own. The live bug is not touched. */

import { byId, find, setText } from "../dom.js";
import { Stopwatch } from "../drawing.js";
import { clamp, whole } from "../numbers.js";

const TRAIL = 32;

export class Replay {
  /** @type {import("./recording.js").Recording | null} */
  #recording = null;
  /** In frames, with the part of one that has passed. */
  #position = 0;
  #playing = false;
  #stopwatch = new Stopwatch();
  #scrub = find("scrub", HTMLInputElement);
  #rate = find("replay-rate", HTMLSelectElement);

  /** @param {() => void} onChange called whenever `sight` has changed */
  constructor(onChange) {
    this.onChange = onChange;
    byId("replay-play").addEventListener("click", () => this.#play(!this.#playing));
    byId("replay-step").addEventListener("click", () => this.#stopAt(this.#frame + 1));
    byId("replay-close").addEventListener("click", () => this.close());
    this.#scrub.addEventListener("input", () => this.#stopAt(this.#scrub.valueAsNumber));
    addEventListener("keydown", (event) => this.#press(event), { capture: true });
  }

  /** @returns {import("./sight.js").Sight | null} */
  get sight() {
    if (!this.#recording) return null;
    const { about, history, frames } = this.#recording;
    const moment = frames[this.#frame];
    const recent = frames.slice(Math.max(this.#frame - TRAIL, 0), this.#frame + 1);
    // A long run's frames are ticks apart, and the way between them is not known.
    const unbroken = recent.filter(({ tick }, index) => moment.tick - tick === recent.length - 1 - index);
    return { about, history, moment, trail: unbroken.map(({ place }) => place) };
  }

  /** @param {import("./recording.js").Recording} recording */
  open(recording) {
    this.#swap(recording);
    this.#scrub.max = String(this.#last);
    this.#seek(0);
    this.#play(true);
    this.#scrub.focus();
  }

  close() {
    if (!this.#recording) return;
    this.#swap(null);
    this.#playing = false;
    byId("open-recording").focus();
    this.onChange();
  }

  /** @param {number} now */
  advance(now) {
    const seconds = this.#stopwatch.lap(now);
    if (!this.#playing) return;
    const position = this.#position + seconds * Number(this.#rate.value);
    if (position >= this.#last) this.#stopAt(this.#last);
    else if (Math.floor(position) > this.#frame) this.#seek(position);
    else this.#position = position;
  }

  get #frame() {
    return Math.floor(this.#position);
  }

  get #last() {
    return (this.#recording?.frames.length ?? 1) - 1;
  }

  /** @param {import("./recording.js").Recording | null} recording */
  #swap(recording) {
    this.#recording = recording;
    byId("live-dock").hidden = document.body.classList.toggle("replaying", Boolean(recording));
    byId("replay-dock").hidden = !recording;
  }

  /** @param {boolean} playing */
  #play(playing) {
    if (playing && this.#frame === this.#last) this.#seek(0);
    this.#playing = playing;
    byId("replay-dock").classList.toggle("playing", playing);
    byId("replay-play").ariaLabel = `${playing ? "Pause" : "Play"} the recording`;
  }

  /** @param {number} position */
  #stopAt(position) {
    this.#play(false);
    this.#seek(position);
  }

  /** @param {number} position */
  #seek(position) {
    const frames = this.#recording?.frames ?? [];
    this.#position = Math.min(position, this.#last);
    this.#scrub.valueAsNumber = this.#frame;
    this.#scrub.ariaValueText = `tick ${whole(frames[this.#frame].tick)} of ${whole(frames[this.#last].tick)}`;
    setText(byId("scrub-value"), this.#scrub.ariaValueText);
    this.onChange();
  }

  /** While a recording is on show, the transport's keys are its own. @param {KeyboardEvent} event */
  #press(event) {
    if (!this.#recording || event.metaKey || event.ctrlKey !== event.altKey) return;
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    /** @param {number} notches */
    const shift = (notches) => () => {
      this.#rate.selectedIndex = clamp(this.#rate.selectedIndex + notches, 0, this.#rate.length - 1);
    };
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      " ": () => this.#play(!this.#playing),
      r: () => this.#stopAt(this.#frame + 1),
      "[": shift(-1),
      "]": shift(1),
      escape: () => this.close(),
    };
    const act = keys[event.key.toLowerCase()];
    if (!act) return;
    event.stopPropagation();
    if (event.key === " " && event.target instanceof Element && event.target.matches("button, select")) return;
    event.preventDefault();
    act();
  }
}
