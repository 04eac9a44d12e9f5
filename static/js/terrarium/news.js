/** What a late or returning viewer has missed. */

import { byId, make, setText } from "../dom.js";
import { AWAY } from "../files.js";
import { whole } from "../numbers.js";
import { Panel } from "../panels.js";
import { call } from "../request.js";
import { recall, remember } from "../storage.js";
import { complain, toast } from "../toasts.js";
import { Portrait } from "./portrait.js";

/** Ticks that must have gone unseen. */
const ABSENCE = 1200;
/** Readings after a return in which a jump counts as missed. The first frames are those that were on their way before. */
const SETTLING = 15;
const SEEN = "terrarium-seen";

/**
 * @typedef {{tick: number, text: string, traits: import("./looks.js").Genes | null}} Highlight
 * @typedef {{world: string, tick: number}} Sighting
 */

export class News {
  /** The viewer's own world, as it was last on screen. @type {Sighting} */
  #seen = JSON.parse(recall(SEEN) ?? '{"world": "", "tick": 0}');
  #returning = SETTLING;
  /** The world that the list tells of, and up to when. @type {Sighting | null} */
  #told = null;
  #panel = new Panel(byId("news"), { left: true });

  /**
   * @param {import("./model.js").Model} model
   * @param {import("../link.js").Link} link
   * @param {import("../files.js").Files} files
   */
  constructor(model, link, files) {
    this.model = model;
    this.link = link;
    this.files = files;
    document.addEventListener("visibilitychange", () => this.leave());
    addEventListener("pagehide", () => this.leave());
    // Whoever presses something is back, and what follows is their own doing.
    addEventListener("click", () => (this.#returning = Math.min(this.#returning, 1)), { capture: true });
    byId("close-news").onclick = () => this.#dismiss();
  }

  /** The page is hidden or closed, or its line is cut. */
  leave() {
    this.#returning = SETTLING;
    remember(SEEN, JSON.stringify(this.#seen));
  }

  /** A few times a second, while the page is in view and connected. */
  show() {
    const { about, counts, run } = this.model;
    if (!about || !run.ready) return;
    // A rewind leaves the list true, and a fork does not.
    if (this.#told && (about.world !== this.#told.world || counts.latest < this.#told.tick)) this.#dismiss();
    if (run.visiting) return;
    const before = this.#seen;
    this.#seen = { world: `${about.preset} ${about.seed}`, tick: counts.tick };
    if (!this.#returning) return;
    this.#returning--;
    const same = before.world === this.#seen.world;
    const lost = !same || counts.latest < before.tick;
    const since = same ? before.tick : 0;
    const missed = counts.tick - since >= ABSENCE;
    // If either fails, the line is down again, which the page says already.
    if (lost && before.world) this.#lookFor(before, same).catch(() => {});
    if (missed) this.#catchUp(since).catch(() => {});
    if ((lost && before.world) || missed) this.#returning = 0;
  }

  /** @param {Sighting} theirs which is no longer on show @param {boolean} same whether an earlier time of it is */
  async #lookFor({ world, tick }, same) {
    const { counts, run } = this.model;
    /** @type {import("../library.js").Card[]} */
    const cards = run.inControl ? (await call("/api/library").catch(() => ({ worlds: [] }))).worlds : [];
    const [card] = cards
      .filter((each) => each.title === world.replace(/ (\d+)$/, ", seed $1") && each.tick >= tick)
      .sort((one, other) => other.lastOpen.localeCompare(one.lastOpen));
    if (card) this.files.offerBack(card, AWAY);
    else if (same) {
      const jump = `Time went back, from tick ${whole(tick)} to ${whole(counts.tick)}.`;
      toast(`${jump} A server that is killed goes on from its last save.`, { tone: "error" });
    }
  }

  #dismiss() {
    this.#told = null;
    this.#panel.close();
    byId("news").hidden = true;
  }

  /** @param {number} since */
  async #catchUp(since) {
    const { epoch, world = "" } = this.model.about ?? {};
    /** @type {Highlight[]} */
    const highlights = await this.link.command("highlights", { since });
    if (!highlights.length || epoch !== this.model.about?.epoch) return;
    this.#told = { world, tick: highlights.at(-1)?.tick ?? 0 };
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

  /** @param {number} tick */
  async #rewind(tick) {
    await this.link.command("pause");
    await this.link.command("rewind", { tick });
  }
}
