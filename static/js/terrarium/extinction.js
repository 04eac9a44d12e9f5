/** What to do about a world that has died. */

import { byId, setText } from "../dom.js";
import { whole } from "../numbers.js";
import { complain, toast } from "../toasts.js";

/** Ticks for which a population may look well after the change that dooms it. */
const LAG = 1500;

export class Extinction {
  /** @param {import("./model.js").Model} model @param {import("../link.js").Link} link */
  constructor(model, link) {
    this.model = model;
    this.link = link;
    byId("before-the-end").onclick = () => this.#rewind().catch(complain);
    byId("found-again").onclick = () => {
      const count = Math.min(Math.max(model.about?.rules["creature.startCount"] ?? 0, 50), 1000);
      link.command("found", { count, genes: {} }).catch(complain);
    };
    byId("start-again").onclick = () => byId("new-world").click();
  }

  get #end() {
    const { counts, events } = this.model;
    return counts.pop ? undefined : events.findLast(({ kind }) => kind === "extinction");
  }

  show() {
    const end = this.#end;
    byId("extinct").hidden = !end;
    if (end) setText(byId("extinct-text"), `Extinction: the last creature died at tick ${whole(end.tick)}.`);
    byId("before-the-end").hidden = !end || (end.tick <= this.model.counts.earliest && !this.#fall().change);
  }

  /** When the world was last as full as usual, and the first change by hand that may have ended that. */
  #fall() {
    const { history, events, counts } = this.model;
    const { tick, pop } = history;
    const usual = pop.reduce((sum, count) => sum + count, 0) / pop.filter(Boolean).length;
    const well = tick[pop.findLastIndex((count) => count >= usual)] ?? 0;
    const change = events.find(
      ({ kind, subject, number, until }) =>
        (kind === "rule" || (kind === "hand" && subject !== "name")) &&
        until >= well - LAG &&
        number >= counts.firstEvent &&
        number < (this.#end?.number ?? 0),
    );
    return { tick: Math.min(well, change?.tick ?? well), change };
  }

  async #rewind() {
    const { tick, change } = this.#fall();
    await this.link.command("pause");
    await this.link.command("rewind", { tick, before: true });
    if (change) toast(`Still to come, unless you fork here, at tick ${whole(change.tick)}: ${change.text}`);
  }
}
