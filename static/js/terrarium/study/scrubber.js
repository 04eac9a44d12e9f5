/** The timeline: drag it back, play on to see the same future again, or change something to fork it. */

import { byId, make } from "../../dom.js";
import { whole } from "../../numbers.js";
import { Slider } from "../../slider.js";
import { complain } from "../../toasts.js";
import { colourOf, isRoutine } from "../charts.js";

const roomy = matchMedia("(min-width: 860px) and (min-height: 560px)");

export class Scrubber {
  #marked = "";

  /** @param {import("./study.js").Page} page */
  constructor({ model, link }) {
    this.model = model;
    this.link = link;
    this.slider = new Slider("scrub", (tick) => this.rewind(tick));
    byId("to-present").addEventListener("click", () => link.command("rewind").catch(complain));
    byId("fork").addEventListener("click", () => link.command("fork").catch(complain));
  }

  /** @param {number} tick @param {boolean} [before] whether to stop short of what happened then */
  async rewind(tick, before = false) {
    if (!this.model.run.paused) await this.link.command("pause");
    await this.link.command("rewind", { tick, before, gradually: true });
  }

  /** @param {boolean} wanted it also shows unasked whenever the world is in its past */
  show(wanted) {
    const { tick, earliest, latest } = this.model.counts;
    const rewound = Boolean(this.model.counts.rewound);
    byId("timeline").hidden = !wanted && !rewound;
    if (!wanted && !rewound) return;
    for (const id of ["fork", "to-present"]) byId(id).toggleAttribute("data-idle", !rewound);
    Object.assign(this.slider.input, { min: earliest, max: latest });
    const reach = earliest < latest ? `now; back to ${whole(earliest)}` : "nothing to rewind yet";
    const left = rewound ? this.model.run.steps : 0;
    const state = left ? `; replaying, ${whole(left)} ticks to go` : roomy.matches ? "; any change forks it" : "";
    const goal = tick + left;
    this.slider.show(goal, rewound ? `tick ${whole(goal)} of ${whole(latest)}${state}` : reach, `tick ${goal}`);
    this.slider.text.classList.toggle("altered", rewound);
    this.#mark(earliest, latest);
  }

  /** @param {number} earliest @param {number} latest */
  #mark(earliest, latest) {
    const events = this.model.ghosts.find(({ forked }) => forked === null)?.events ?? this.model.events;
    const marks = events.filter(({ tick }) => tick >= earliest);
    /** @param {number} tick */
    const place = (tick) => ((100 * (tick - earliest)) / (latest - earliest || 1)).toFixed(1);
    const state = marks.map(({ tick }) => place(tick)).join();
    if (state === this.#marked) return;
    this.#marked = state;
    byId("scrub-marks").replaceChildren(
      ...marks.map((event) => {
        const mark = make("i", { className: isRoutine(event) ? "routine" : "" });
        Object.assign(mark.style, { left: `${place(event.tick)}%`, background: colourOf(event) });
        return mark;
      }),
    );
  }
}
