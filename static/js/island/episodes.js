/** Which episode is on show: the one being played, or the end of an earlier one. */

import { find } from "../dom.js";
import { whole } from "../numbers.js";
import { complain } from "../toasts.js";
import { Show } from "./show.js";

export class Episodes {
  /** @type {Show | undefined} */
  now;
  /** @type {Show | undefined} */
  #held;
  #menu = find("episode", HTMLSelectElement);

  /** @param {(episode: number) => Promise<any>} ask for an episode's ending @param {() => void} onChange */
  constructor(ask, onChange) {
    this.ask = ask;
    this.onChange = onChange;
    this.#menu.addEventListener("change", () => this.turnTo(Number(this.#menu.value)));
  }

  get shown() {
    return this.#held ?? this.now;
  }

  /** @param {import("./show.js").View} view @param {boolean} reading whether to keep a finished episode on show */
  absorb(view, reading) {
    const [before, now] = [this.now, new Show(view)];
    this.now = now;
    if (before?.episode === now.episode) return;
    const follows = Boolean(before && view.episode > before.view.episode && view.world.env === before.world.env);
    if (!follows) this.#held = undefined;
    else if (reading && before?.over) this.#held ??= before;
    this.#offer();
  }

  /** @param {number} episode or 0 for the one being played */
  async turnTo(episode) {
    const { now } = this;
    try {
      const ending = episode ? await this.ask(episode) : undefined;
      this.#held = now && ending && new Show({ ...now.view, ...ending });
    } catch (error) {
      complain(error);
    }
    this.#offer();
    this.onChange();
  }

  #offer() {
    const { episode = 1, results = [] } = this.now?.view ?? {};
    const held = this.#held?.view.episode ?? 0;
    const ended = new Set([...results.map((_, ago) => episode - 1 - ago), held].filter(Boolean));
    this.#menu.replaceChildren(
      new Option("The episode being played", "0"),
      ...[...ended].map((each) => new Option(`The end of episode ${whole(each)}`, String(each))),
    );
    this.#menu.value = String(held);
  }
}
