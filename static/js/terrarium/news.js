/** What a late or returning viewer has missed, and what to do about a world that has died. */

import { byId, make, setText } from "../dom.js";
import { whole } from "../numbers.js";
import { Panel } from "../panels.js";
import { complain } from "../toasts.js";
import { Portrait } from "./portrait.js";

/** Ticks that must have gone unseen. */
const ABSENCE = 1200;
const SEEN = "terrarium-seen";

/** @typedef {{tick: number, text: string, traits: import("./looks.js").Genes | null}} Highlight */

export class News {
  /** The world and the tick that were last on screen. */
  #seen = { world: "", tick: 0 };
  #watching = false;
  #epoch = "";
  #panel = new Panel(byId("news"), { left: true });

  /** @param {import("./model.js").Model} model @param {import("../link.js").Link} link */
  constructor(model, link) {
    this.model = model;
    this.link = link;
    try {
      Object.assign(this.#seen, JSON.parse(localStorage.getItem(SEEN) ?? "{}"));
    } catch {
      // Without storage, every visit is a first one.
    }
    const leave = () => {
      this.#watching = false;
      try {
        localStorage.setItem(SEEN, JSON.stringify(this.#seen));
      } catch {
        // As above.
      }
    };
    document.addEventListener("visibilitychange", leave);
    addEventListener("pagehide", leave);
    byId("close-news").onclick = () => this.#dismiss();
    byId("before-the-end").onclick = () => this.#rewind(this.#lastAlive()).catch(complain);
    byId("found-again").onclick = () => {
      const count = Math.min(Math.max(model.about?.rules["creature.startCount"] ?? 0, 50), 1000);
      link.command("found", { count, genes: {} }).catch(complain);
    };
    byId("start-again").onclick = () => byId("new-world").click();
  }

  /** A few times a second, while the page is in view. */
  show() {
    const { about, counts, events } = this.model;
    if (!about) return;
    const end = counts.pop ? undefined : events.findLast(({ kind }) => kind === "extinction");
    byId("extinct").hidden = !end;
    if (end) setText(byId("extinct-text"), `Extinction: the last creature died at tick ${whole(end.tick)}.`);
    byId("before-the-end").hidden = !end || end.tick <= counts.earliest;

    if (about.epoch !== this.#epoch) this.#dismiss();
    const world = `${about.preset} ${about.seed}`;
    const since = world === this.#seen.world && this.#seen.tick <= counts.tick ? this.#seen.tick : 0;
    if (!this.#watching && counts.tick - since >= ABSENCE) this.#catchUp(since).catch(() => {});
    // The first frames after a hidden spell are those that were on their way when it began.
    this.#watching ||= !this.#epoch || counts.tick - since > 60;
    this.#epoch = about.epoch;
    this.#seen = { world, tick: counts.tick };
  }

  #dismiss() {
    this.#panel.close();
    byId("news").hidden = true;
  }

  /** @param {number} since */
  async #catchUp(since) {
    const { epoch } = this.model.about ?? {};
    /** @type {Highlight[]} */
    const highlights = await this.link.command("highlights", { since });
    if (!highlights.length || epoch !== this.model.about?.epoch) return;
    setText(
      byId("news-title"),
      `${since ? "While you were away" : "Before you came"}: ${highlights.length} to catch up on`,
    );
    byId("news-list").replaceChildren(...highlights.map((each) => this.#item(each)));
    byId("news").hidden = false;
  }

  /** @param {Highlight} highlight */
  #item({ tick, text, traits }) {
    const { counts, run } = this.model;
    const when = `Tick ${whole(tick)}`;
    const jump = make("button", { className: "link", title: "Rewind to this" }, when);
    jump.onclick = () => this.#rewind(tick).catch(complain);
    const reachable = run.inControl && tick >= counts.earliest;
    return make(
      "li",
      {},
      new Portrait(this.model).show(traits).canvas,
      make("p", {}, reachable ? jump : `${when}.`, " ", text),
    );
  }

  /** The last sample at which the world was still half as full as usual. */
  #lastAlive() {
    const { tick, pop } = this.model.history;
    const usual = pop.reduce((sum, count) => sum + count, 0) / pop.filter(Boolean).length;
    return tick[pop.findLastIndex((count) => count >= usual / 2)] ?? 0;
  }

  /** @param {number} tick */
  async #rewind(tick) {
    await this.link.command("pause");
    await this.link.command("rewind", { tick });
  }
}
