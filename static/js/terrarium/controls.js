/** The dock: play, step and the three sliders, which show the server's values and so agree in every tab. */

import { find } from "../dom.js";
import { percent, short } from "../numbers.js";
import { Slider } from "../slider.js";
import { complain } from "../toasts.js";
import { Transport } from "../transport.js";

export class Controls {
  /** @param {import("./model.js").Model} model @param {import("../link.js").Link} link */
  constructor(model, link) {
    this.model = model;
    this.link = link;
    this.transport = new Transport(model.run, link);
    this.food = new Slider("food", (times) => this.#set("food.spawnPerTick", times * (model.about?.usualGrowth ?? 0)));
    this.mutation = new Slider("mutation", (rate) => this.#set("mutation.weightRate", rate));
    this.floor = find("floor", HTMLInputElement);
    this.floor.addEventListener("change", () => {
      this.#set("pop.injectFloor", this.floor.checked ? (model.about?.usualFloor ?? 0) : 0).catch(complain);
    });
  }

  /** @param {import("./model.js").About} about */
  showRules({ rules }) {
    this.floor.checked = rules["pop.injectFloor"] > 0;
  }

  show() {
    const { about } = this.model;
    this.transport.show();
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
