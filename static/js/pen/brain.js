/** Choosing the brain, and telling the server that someone who may spend is watching. */

import { byId, find, setText, showText } from "../dom.js";
import { whole } from "../numbers.js";
import { brainLabel } from "./model.js";

export class BrainControl {
  /** The pen for which this socket has shown its ticket. */
  #watching = "";

  /** @param {import("./model.js").Model} model @param {import("../page.js").Page} page */
  constructor(model, page) {
    this.model = model;
    this.page = page;
    const dialog = find("brain-dialog", HTMLDialogElement);
    const brain = find("brain", HTMLSelectElement);
    const budget = find("budget", HTMLInputElement);
    const offerBudget = () => budget.toggleAttribute("disabled", brain.value !== "jev");
    brain.addEventListener("change", offerBudget);
    byId("choose-brain").addEventListener("click", () => {
      brain.value = model.mind.brain;
      budget.max = model.about.maxBudget;
      budget.valueAsNumber = model.mind.budget ?? model.about.budget;
      offerBudget();
      setText(byId("brain-error"), "");
      dialog.showModal();
    });
    byId("brain-form").addEventListener("submit", (event) => {
      event.preventDefault();
      page.link
        .command("brain", { brain: brain.value, budget: budget.disabled ? undefined : budget.valueAsNumber })
        .then(
          () => dialog.close(),
          (error) => setText(byId("brain-error"), error.message),
        );
    });
    document.addEventListener("visibilitychange", () => {
      this.forget();
      page.link.tell({ type: "watch", ticket: null });
    });
  }

  forget() {
    this.#watching = "";
  }

  /** Call it when painting. */
  async attend() {
    const { about, mind } = this.model;
    const { link, run } = this.page;
    if (!mind.budget || !run.inControl || this.#watching === about.world) return;
    this.#watching = about.world;
    const ticket = await link.command("ticket").catch(() => null);
    if (!document.hidden) link.tell({ type: "watch", ticket });
  }

  show() {
    const { brain, budget, spent = 0, halted, attended, asking } = this.model.mind;
    const account = budget ? ` · ${whole(spent)} of ${whole(budget)} requests` : brain === "jev" ? ", stopped" : "";
    setText(byId("choose-brain"), brainLabel(brain) + account);
    byId("choose-brain").classList.toggle("mock", brain === "mock");
    byId("choose-brain").classList.toggle("asking", asking);
    byId("choose-brain").title = asking ? `A request is out, and ${brain} has yet to answer` : "Choose the brain";
    const alone = budget && !attended && !this.page.run.inControl;
    const why = halted ?? (alone ? "Requests go to jev only while someone in control is watching." : null);
    showText(byId("halted"), this.model.past ? "" : (why ?? this.model.decision?.fault ?? ""));
  }
}
