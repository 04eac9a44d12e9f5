/** Browsing past decisions, and getting them out: one as JSON, or all as a log. */

import { isAimedAt } from "../aim.js";
import { arrangeChildren, byId, find, make, setText } from "../dom.js";
import { download } from "../files.js";
import { clamp, whole } from "../numbers.js";
import { complain } from "../toasts.js";

const LISTED = 60;

export class History {
  /** The step that has been asked for, or null for the present. @type {number | null} */
  #wanted = null;
  #asking = false;
  #world = "";
  /** Kept from one showing to the next, so that a click can finish on a list that is moving. @type {Map<number, HTMLElement>} */
  #items = new Map();
  #scrub = find("scrub", HTMLInputElement);
  #filter = find("only-overrides", HTMLInputElement);

  /** @param {import("./model.js").Model} model @param {import("../link.js").Link} link */
  constructor(model, link) {
    this.model = model;
    this.link = link;
    this.#scrub.addEventListener("input", () => this.go(this.#scrub.valueAsNumber));
    this.#filter.addEventListener("change", () => model.change({}));
    byId("earlier").addEventListener("click", () => this.shift(-1));
    byId("later").addEventListener("click", () => this.shift(1));
    byId("to-now").addEventListener("click", () => this.go(null));
    byId("show-line").addEventListener("click", () => this.#showLine().catch(complain));
    byId("save-log").addEventListener("click", () => this.#saveLog().catch(complain));
  }

  /** To the next row that the list would show. @param {1 | -1} way */
  shift(way) {
    const from = this.#wanted ?? this.model.pen.step;
    const steps = this.#listable().map(([step]) => step);
    const next = way < 0 ? steps.findLast((step) => step < from) : steps.find((step) => step > from);
    if (next !== undefined || way > 0) this.go(next ?? null);
  }

  /** @param {number | null} step */
  go(step) {
    this.#wanted = step !== null && step < this.model.pen.step ? step : null;
    if (this.#wanted === null) this.model.change({ past: null });
    else if (!this.#asking) this.#recall();
  }

  show() {
    const { about, rows, pen, past } = this.model;
    if (about.world !== this.#world) {
      this.#world = about.world;
      this.#wanted = null;
      this.#items.clear();
    }
    this.#scrub.min = String(rows[0]?.[0] ?? pen.step);
    this.#scrub.max = String(pen.step);
    this.#scrub.valueAsNumber = this.#wanted ?? pen.step;
    setText(byId("scrub-value"), past ? `step ${whole(past.pen.step)}` : "now");
    byId("to-now").classList.toggle("primary", Boolean(past));
    this.#list();
  }

  #listable() {
    return this.#filter.checked ? this.model.rows.filter(([, , , override]) => override) : this.model.rows;
  }

  #list() {
    if (isAimedAt(byId("rows"))) return;
    const rows = this.#listable();
    const current = this.model.past?.decision.step ?? Infinity;
    const end = clamp(rows.findLastIndex(([step]) => step <= current) + LISTED / 2, LISTED, rows.length);
    const listed = rows.slice(Math.max(end - LISTED, 0), end).reverse();
    const list = byId("rows");
    this.#items = new Map(listed.map((row) => [row[0], this.#items.get(row[0]) ?? this.#item(row)]));
    const items = [...this.#items.values()];
    arrangeChildren(list, items);
    for (const [index, item] of items.entries()) {
      const button = /** @type {HTMLElement} */ (item.firstElementChild);
      const here = listed[index][0] === current;
      if (here && button.ariaCurrent !== "true") requestAnimationFrame(() => reveal(item, list));
      button.ariaCurrent = String(here);
    }
  }

  /** @param {import("./model.js").Row} row */
  #item([step, control, target, override]) {
    const note = override?.startsWith("Skipped") ? "skipped, " : override ? `not ${override.split(":")[0]}, ` : "";
    const words = [make("span", {}, whole(step)), make("em", {}, note), target ? `${control}: ${target}` : control];
    return make("li", {}, make("button", { onclick: () => this.go(step), title: override ?? "" }, ...words));
  }

  /** One question at a time, however fast the slider moves. */
  async #recall() {
    this.#asking = true;
    try {
      while (this.#wanted !== null && this.#wanted !== this.model.past?.decision.step) {
        const past = await this.link.command("recall", { step: this.#wanted });
        if (this.#wanted !== null) this.model.change({ past });
      }
    } catch (error) {
      complain(error);
      this.go(null);
    }
    this.#asking = false;
  }

  async #showLine() {
    const { line, decision } = await this.link.command("recall", { step: this.model.shown.decision?.step });
    setText(byId("line-title"), `Step ${whole(decision.step)}, as the log has it`);
    setText(byId("line"), JSON.stringify(JSON.parse(line), null, 2));
    find("line-dialog", HTMLDialogElement).showModal();
  }

  async #saveLog() {
    const { species, seed } = this.model.pen;
    const lines = [];
    for (const packed of await this.link.command("log")) {
      const unpacked = new Response(packed).body?.pipeThrough(new DecompressionStream("deflate"));
      lines.push(await new Response(unpacked).arrayBuffer(), "\n");
    }
    download(`${species}-seed-${seed}.jsonl`, new Blob(lines, { type: "application/jsonl" }));
  }
}

/** Scrolls the list alone, never the page. @param {HTMLElement} item @param {HTMLElement} list */
function reveal(item, list) {
  const top = item.getBoundingClientRect().top - list.getBoundingClientRect().top;
  list.scrollTop += top - clamp(top, 0, list.clientHeight - item.offsetHeight);
}
