/** The library's dialog, the same on every page. It is loaded when first opened. */

import { make, once, setText, useStyle } from "./dom.js";
import { WORLDS } from "./kinds.js";
import { whole } from "./numbers.js";
import { call } from "./request.js";
import { addressOf, withToken } from "./token.js";

/**
 * @typedef {object} Card
 * @property {string} id
 * @property {string} world
 * @property {string} name
 * @property {string} title
 * @property {number} tick
 * @property {number} population
 * @property {string} reason
 * @property {string} lastOpen
 * @property {boolean} named
 * @property {boolean} pinned
 * @property {string | null} checkpoint
 *
 * @typedef {object} Listing
 * @property {Card[]} worlds
 * @property {Card[]} deleted
 * @property {{name: string, tick: number, when: string}[]} removed
 * @property {string[]} nextToGo
 * @property {number} bytes
 * @property {number} budget
 */

const AT_A_TIME = 48;
const NEARLY_FULL = 0.8;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

await useStyle("library");

/** @param {number} bytes */
const size = (bytes) => `${(bytes / 2 ** 20).toLocaleString("en", { maximumFractionDigits: 1 })} MiB`;
/** @param {Card} card */
const pathOf = (card) => `/api/library/${card.id}`;
/** @param {Card} card */
const ageOf = (card) => `${WORLDS[card.world]?.[1] ?? "tick"} ${whole(card.tick)}`;

/** Settles just after the click that a press of the pointer may end in. */
function release() {
  const over = new AbortController();
  return new Promise((resolve) => {
    for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
      addEventListener(type, () => setTimeout(resolve, 50), { signal: over.signal });
    }
  }).finally(() => over.abort());
}

export class Library {
  /** @type {Listing | null} */
  #listing = null;
  #shown = AT_A_TIME;
  #search = make("input", { type: "search", placeholder: "Find", ariaLabel: "Find a world" });
  #which = make("select", { ariaLabel: "Which worlds" });
  #news = make("p", { id: "library-news", role: "status" });
  #cards = make("ul", { id: "library-cards" });
  #foot = make("footer");
  /** Settles once the pointer is up. @type {Promise<unknown>} */
  #released = Promise.resolve();
  /** The latest act, which the next one waits for. @type {Promise<unknown>} */
  #acting = Promise.resolve();

  /** @param {string} world this page's @param {import("./link.js").Link} link */
  constructor(world, link) {
    this.world = world;
    this.#which.append(
      new Option("All worlds", ""),
      ...Object.entries(WORLDS).map(([key, [name]]) => new Option(name, key, false, key === world)),
    );
    this.#search.oninput = this.#which.onchange = () => this.#show();
    const keep = this.#button("Keep a copy of this world", async () => {
      this.#say(`“${(await link.command("shelve")).name}” is kept, and pinned.`);
    });
    const close = make("button", { className: "plain", ariaLabel: "Close", onclick: () => this.dialog.close() }, "✕");
    const head = make("header", { className: "row wrap actions" }, make("h2", {}, "Library"));
    head.append(this.#which, this.#search, keep, close);
    const top = make("div", { id: "library-top" }, head, this.#news);
    /** @type {HTMLDialogElement} */
    this.dialog = make("dialog", { id: "library", className: "panel", ariaLabel: "Library" });
    this.dialog.append(top, this.#cards, this.#foot);
    this.#cards.onpointerdown = this.#foot.onpointerdown = () => {
      this.#released = release();
    };
    document.body.append(this.dialog);
  }

  async open() {
    this.#shown = AT_A_TIME;
    this.#say("Looking…");
    this.dialog.showModal();
    if (await this.refresh()) this.#say("");
  }

  async refresh() {
    try {
      this.#listing = await call("/api/library");
    } catch (error) {
      this.#complain(error);
      return false;
    }
    await this.#released; // a button that is redrawn while it is held down gets no click
    this.#show();
    return true;
  }

  #show() {
    if (!this.#listing) return;
    const words = this.#search.value.trim().toLowerCase();
    const cards = this.#listing.worlds
      .filter(({ world }) => [world, ""].includes(this.#which.value))
      .filter(({ name, title, reason }) => `${name} ${title} ${reason}`.toLowerCase().includes(words))
      .sort((one, other) => Number(other.pinned) - Number(one.pinned));
    // Whoever is at the keyboard stays where they were, and keeps what they have typed.
    const focused = document.activeElement;
    this.#cards.replaceChildren(...cards.slice(0, this.#shown).map((card) => this.#card(card)));
    const twin = focused?.id && document.getElementById(focused.id);
    if (twin && twin !== focused) twin.focus();
    if (twin instanceof HTMLInputElement && focused instanceof HTMLInputElement) twin.value = focused.value;

    if (!cards.length) {
      const why = words ? "No world matches that." : "Nothing yet. A world comes here when another takes its place.";
      this.#cards.append(make("li", { className: "quiet across" }, why));
    } else if (cards.length > this.#shown) {
      const more = make("button", {}, `Show more of the other ${whole(cards.length - this.#shown)}`);
      more.onclick = () => {
        this.#shown += 4 * AT_A_TIME;
        this.#show();
      };
      this.#cards.append(make("li", { className: "across" }, more));
    }
    this.#showFoot(this.#listing);
  }

  /** @param {Card} card */
  #card(card) {
    const picture = make("img", { src: withToken(`${pathOf(card)}/picture`).href, alt: "", loading: "lazy" });
    const open = this.#button(picture, () => this.#open(card));
    Object.assign(open, { className: "picture", ariaLabel: `Open ${card.name}, ${ageOf(card)}` });
    open.append(make("span", {}, "Open"));

    const name = make("input", { id: `name-${card.id}`, value: card.name, ariaLabel: "Name", title: "Rename it" });
    name.onchange = () => this.#act(() => this.#rename(card, name.value));
    const pin = this.#button(card.pinned ? "Pinned" : "Pin", () =>
      call(pathOf(card), { pinned: !card.pinned }, "PATCH"),
    );
    Object.assign(pin, { id: `pin-${card.id}`, ariaPressed: String(card.pinned) });
    const actions = [
      pin,
      this.#button("Duplicate", () => this.#duplicate(card)),
      make("a", { href: withToken(`${pathOf(card)}/world`).href, download: "" }, "Download"),
      this.#button("Delete", () => this.#delete(card)),
    ];
    const facts = [ageOf(card), `${whole(card.population)} alive`];
    if (card.name !== card.title) facts.push(card.title);
    if (!this.#which.value) facts.unshift(WORLDS[card.world]?.[0] ?? card.world);
    const { bytes = 0, budget = 1, nextToGo = [] } = this.#listing ?? {};
    const doomed = bytes > NEARLY_FULL * budget && nextToGo.includes(card.id);
    return make(
      "li",
      { className: "card" },
      open,
      name,
      make("p", {}, facts.join(" · ")),
      make("p", { className: "quiet" }, card.reason[0].toUpperCase() + card.reason.slice(1)),
      make("p", { className: "quiet" }, `Last open ${WHEN.format(new Date(card.lastOpen))}`),
      make("p", { className: "error-text", hidden: !doomed }, "Among the next to go. Name or pin it to keep it."),
      make("div", { className: "row" }, ...actions),
    );
  }

  /** @param {Listing} listing */
  #showFoot({ bytes, budget, deleted, removed }) {
    const rule = "When it is full, the worlds that are quickest to make again go. Nothing named or pinned ever does.";
    const wasOpen = [...this.#foot.querySelectorAll("details")].map((each) => each.open);
    const restorable = deleted.slice(0, 200).map((card) => {
      const restore = this.#button("Restore", () => call(`${pathOf(card)}/restore`, {}));
      return make("li", { className: "row actions" }, make("span", {}, `${card.name}, ${ageOf(card)}`), restore);
    });
    const empty = this.#button("Delete these for good", async () => {
      if (confirm("Delete these worlds for good?")) await call("/api/library/deleted", undefined, "DELETE");
      this.#say("");
    });
    const gone = removed.map(({ name, tick, when }) =>
      make("li", {}, `${name}, tick ${whole(tick)}: ${WHEN.format(new Date(when))}`),
    );
    this.#foot.replaceChildren(
      make("p", { className: "quiet" }, `${size(bytes)} of ${size(budget)}. ${rule}`),
      make(
        "details",
        { hidden: !deleted.length, open: wasOpen[0] },
        make("summary", {}, `Deleted in the last week (${deleted.length})`),
        make("ul", {}, ...restorable),
        empty,
      ),
      make(
        "details",
        { hidden: !removed.length, open: wasOpen[1] },
        make("summary", {}, `Let go to make room (${removed.length})`),
        make("ul", {}, ...gone),
      ),
    );
  }

  /** @param {Card} card */
  async #open(card) {
    this.#say(`Opening “${card.name}”…`);
    await call(`${pathOf(card)}/open`, {});
    this.dialog.close();
    dispatchEvent(new Event("library-opened"));
    if (card.world !== this.world) location.assign(addressOf(card.world === "terrarium" ? "/" : `/${card.world}`));
  }

  /** @param {Card} card @param {string} name */
  async #rename(card, name) {
    const renamed = await call(pathOf(card), { name }, "PATCH");
    const before = card.name === card.title ? "" : card.name;
    this.#say(`Renamed to “${renamed.name}”.`, () => call(pathOf(card), { name: before }, "PATCH"));
  }

  /** @param {Card} card */
  async #duplicate(card) {
    const copy = await call(`${pathOf(card)}/duplicate`, {});
    const cost = copy.removed.length ? ` To make room, ${copy.removed.length} older went; they are listed below.` : "";
    this.#say(`Made “${copy.name}”.${cost}`, () => call(pathOf(copy), undefined, "DELETE"));
  }

  /** @param {Card} card */
  async #delete(card) {
    await call(pathOf(card), undefined, "DELETE");
    this.#say(`Deleted “${card.name}”.`, () => call(`${pathOf(card)}/restore`, {}));
    this.#news.querySelector("button")?.focus(); // its own button is about to go
  }

  /** @param {Node | string} label @param {() => Promise<unknown>} act */
  #button(label, act) {
    return make("button", { onclick: once(() => this.#act(act)) }, label);
  }

  /** @param {() => Promise<unknown>} act */
  async #act(act) {
    this.#acting = this.#acting.then(act).catch((error) => this.#complain(error));
    await this.#acting;
    await this.refresh();
  }

  /** A modal dialog hides the page's own notices. @param {string} text @param {() => Promise<unknown>} [undo] */
  #say(text, undo) {
    this.#news.className = "";
    setText(this.#news, text);
    if (undo) this.#news.append(this.#button("Undo", () => undo().then(() => this.#say("Undone."))));
  }

  /** @param {any} error */
  #complain(error) {
    this.#say(error.message);
    this.#news.className = "error-text";
  }
}
