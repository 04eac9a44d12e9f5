/** Taking over the selected creature with the arrow keys. */

import { complain } from "../../toasts.js";

/** @param {EventTarget | null} target */
const takesArrows = (target) => target instanceof Element && target.matches("select, input:not([type=checkbox])");

export class Helm {
  /** The creature that this page took over. @type {number | null} */
  #id = null;
  #held = new Set();

  /** @param {import("./study.js").Page} page */
  constructor({ model, link, selection }) {
    this.model = model;
    this.link = link;
    this.selection = selection;
    for (const type of /** @type {const} */ (["keydown", "keyup"])) {
      addEventListener(type, (event) => this.#onKey(event, type === "keydown"), { capture: true });
    }
    addEventListener("blur", () => {
      if (!this.#held.size) return;
      this.#held.clear();
      if (this.holds()) this.#steer();
    });
    addEventListener("pagehide", () => this.#letGo());
    selection.addEventListener(
      "change",
      () => (selection.id !== null && selection.facts?.id === this.#id) || this.#letGo(),
    );
  }

  /** Whether the keys now steer. A replay of an earlier drive does not count: a key would fork it. */
  holds() {
    const { facts } = this.selection;
    return Boolean(facts?.steered && !facts.death && this.#present());
  }

  /** @param {number} id */
  toggle(id) {
    const taking = !this.holds();
    this.#id = taking ? id : null;
    if (taking) this.selection.follow(true);
    return this.link.command("steer", { id: this.#id });
  }

  #present() {
    const { run, counts } = this.model;
    return run.inControl && !counts.rewound;
  }

  #letGo() {
    if (this.#id !== null && this.#present()) this.link.command("steer", { id: null }).catch(complain);
    this.#id = null;
  }

  /** @param {KeyboardEvent} event @param {boolean} down */
  #onKey(event, down) {
    if (!down && this.#held.delete(event.key) && this.holds()) this.#steer();
    if (!down || !event.key.startsWith("Arrow") || !this.holds() || takesArrows(event.target)) return;
    event.preventDefault();
    if (this.#held.has(event.key)) return;
    this.#held.add(event.key);
    this.#steer();
  }

  #steer() {
    const [left, right, thrust, bite] = ["Left", "Right", "Up", "Down"].map((way) => this.#held.has(`Arrow${way}`));
    const turn = 0.5 * (Number(right) - Number(left));
    this.link.command("steer", { id: this.selection.facts?.id, turn, thrust, bite }).catch(complain);
  }
}
