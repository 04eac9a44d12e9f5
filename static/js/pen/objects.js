/** Each object with the brain's judgments of it; what it really is; and the means to drop, correct and remove. */

import { byId, find, make, once, setText } from "../dom.js";
import { complain, toast } from "../toasts.js";
import { Bar } from "./bars.js";
import { ASPECTS, brainLabel } from "./model.js";

/** @typedef {import("./model.js").Thing} Thing */

/** @type {Record<string, string[]>} */
const OPTIONS = { food: ["none", "plant", "meat"], heat: ["none", "warm", "burning"] };
/** Briefly, and in full. @type {Record<string, [string, string]>} */
const SOURCES = {
  rules: ["built in", "What it really is, by the world's rules"],
  mock: ["mock-labelled", "As the mock classified it. Correct what is wrong"],
  jev: ["model-labelled", "As jev classified it. Correct what is wrong"],
  person: ["corrected", "What it really is, as corrected by a person"],
};
const COLLECT_EVERY = 400; // ms

/** As the server will have it. @param {string} text */
const tidied = (text) => text.trim().split(/\s+/).join(" ");

export class ObjectsPanel {
  /** @type {Map<string, Card>} */
  #cards = new Map();
  #world = "";
  /** What this page has dropped and not yet seen land. @type {{text: string, known: Set<string>} | null} */
  #awaited = null;
  /** What this page has asked to have classified, which a failure gives back. @type {Set<string>} */
  #typed = new Set();
  #arrivals = "";
  #input = find("drop-text", HTMLInputElement);
  #invitation = this.#input.placeholder;

  /**
   * @param {import("./model.js").Model} model
   * @param {import("../page.js").Page} page
   * @param {(id: string | null) => void} choose
   * @param {() => void} returnToNow
   */
  constructor(model, page, choose, returnToNow) {
    this.returnToNow = returnToNow;
    this.model = model;
    this.page = page;
    this.choose = choose;
    const input = this.#input;
    byId("drop-form").addEventListener(
      "submit",
      once(async () => {
        const text = input.value;
        input.value = "";
        this.#typed.add(tidied(text));
        if (!(await this.#drop("drop", text))) input.value ||= text;
      }),
    );
    // By a double click's second half the box is empty again, which is no mistake of the person's.
    byId("drop-form").addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
    setInterval(() => {
      if (model.mind?.arriving.length && page.run.inControl) page.link.command("collect").catch(() => {});
    }, COLLECT_EVERY);
  }

  show() {
    const { about, shown, past, chosen } = this.model;
    if (about.world !== this.#world) this.#begin();
    this.#showArrivals();
    const judge = shown.decision
      ? `Judged by ${brainLabel(shown.decision.brain)}; ✕ is at odds with an object's properties. `
      : "";
    setText(byId("objects-note"), `${judge}${shown.pen.things.length} of at most ${about.maxObjects} objects.`);

    for (const [id, card] of this.#cards) {
      if (shown.pen.things.some((thing) => thing.id === id)) continue;
      card.element.remove();
      this.#cards.delete(id);
    }
    for (const thing of shown.pen.things) {
      const card = this.#cards.get(thing.id) ?? new Card(thing.id, this);
      if (!this.#cards.has(thing.id)) byId("things").prepend(card.element);
      this.#cards.set(thing.id, card);
      card.show(thing, thing.id === chosen, this.page.run.inControl && !past);
    }
  }

  #begin() {
    this.#world = this.model.about.world;
    this.#cards.clear();
    byId("things").replaceChildren();
    byId("built-in-list").replaceChildren(
      ...this.model.about.builtIn.map((/** @type {string} */ text) => {
        const onclick = () => {
          find("built-in", HTMLDialogElement).close();
          this.#drop("place", text);
        };
        return make("button", { type: "button", onclick }, text);
      }),
    );
  }

  /** @param {string} command @param {string} text @returns {Promise<boolean>} whether it was taken */
  async #drop(command, text) {
    const { model } = this;
    const known = new Set(model.pen.things.map(({ id }) => id));
    try {
      await this.page.link.command(command, { text, ...model.spot });
    } catch (error) {
      complain(error);
      return false;
    }
    this.#awaited = { text: tidied(text), known };
    this.returnToNow(); // that is where it lands
    model.change({ spot: null });
    this.choose(null);
    return true;
  }

  #showArrivals() {
    const { mind, pen } = this.model;
    const awaited = this.#awaited;
    const landed = awaited && pen.things.find(({ id, text }) => text === awaited.text && !awaited.known.has(id));
    if (landed) {
      this.#awaited = null;
      this.choose(landed.id);
    }
    const waiting = mind.arriving.map((text) => `“${text}” is being classified…`);
    const refused = mind.turnedAway.map(([text, why]) => `“${text}” was not dropped. ${why}`);
    if (this.#arrivals === String([waiting, refused])) return;
    this.#arrivals = String([waiting, refused]);
    this.#input.placeholder = waiting[0] ?? this.#invitation;
    const mine = mind.turnedAway.findLastIndex(([text]) => this.#typed.has(text));
    if (mine >= 0) {
      const [text] = mind.turnedAway[mine];
      this.#typed.delete(text);
      this.#input.value ||= text;
      toast(refused[mine], { tone: "error" });
    }
    byId("arrivals").replaceChildren(
      ...waiting.map((text) => make("li", {}, text)),
      ...refused.map((text) => make("li", { className: "error-text" }, text)),
    );
  }
}

class Card {
  #text = make("bdi");
  #source = make("span", { className: "quiet" });
  #bars = Object.keys(ASPECTS).map((aspect) => new Bar(aspect));
  #legend = make("legend", { className: "quiet" });
  #form = make("fieldset", {}, this.#legend);
  /** @type {Record<string, HTMLInputElement | HTMLSelectElement>} */
  #fields = {};
  #filled = "";

  /** @param {string} id @param {ObjectsPanel} panel */
  constructor(id, panel) {
    this.id = id;
    this.panel = panel;
    const toggle = () => panel.choose(panel.model.chosen === id ? null : id);
    this.name = make("button", { className: "name", onclick: toggle }, this.#text, this.#source);
    this.confirm = make("button", { onclick: () => this.#correct() }, "These are right");
    this.remove = make(
      "button",
      { onclick: () => panel.page.link.command("remove", { id }).catch(complain) },
      "Remove",
    );
    this.details = make(
      "div",
      { hidden: true },
      this.#form,
      make("div", { className: "row" }, this.confirm, this.remove),
    );
    const judged = make("div", { className: "judged" }, ...this.#bars.map((bar) => bar.element));
    this.element = make("li", {}, this.name, judged, this.details);
    this.#form.addEventListener("change", () => this.#correct());
  }

  /** @param {Thing} thing @param {boolean} open @param {boolean} editable */
  show(thing, open, editable) {
    setText(this.#text, thing.text);
    setText(this.#source, SOURCES[thing.source][0]);
    const judgments = this.panel.model.judgments(thing.id);
    for (const [index, bar] of this.#bars.entries()) {
      const { share = 0, text = "–", colour = "", wrong = false } = judgments[index] ?? {};
      bar.show(share, wrong ? `${text} ✕` : text, wrong ? "wrong" : "");
      bar.element.style.setProperty("--tint", colour);
    }
    const opening = open && this.details.hidden;
    this.element.classList.toggle("chosen", open);
    this.name.ariaExpanded = String(open);
    this.details.hidden = !open;
    if (!open) return;
    setText(this.#legend, SOURCES[thing.source][1]);
    this.#fill(thing.properties);
    this.#form.disabled = !editable || thing.source === "rules";
    this.confirm.hidden = this.#form.disabled || thing.source === "person";
    this.remove.hidden = !editable;
    if (opening) this.element.scrollIntoView({ block: "nearest" });
  }

  /** Only when they change, or a frame would undo a click on its way to the server. @param {Thing["properties"]} properties */
  #fill(properties) {
    if (this.#filled === JSON.stringify(properties)) return;
    this.#filled = JSON.stringify(properties);
    for (const [name, value] of Object.entries(properties)) {
      this.#fields[name] ??= this.#field(name);
      const field = this.#fields[name];
      if (field instanceof HTMLInputElement) field.checked = Boolean(value);
      else field.value = String(value);
    }
  }

  /** @param {string} name */
  #field(name) {
    const options = OPTIONS[name]?.map((option) => make("option", {}, option));
    const field = options ? make("select", { name }, ...options) : make("input", { name, type: "checkbox" });
    this.#form.append(make("label", {}, ...(options ? [`${name} `, field] : [field, name])));
    return field;
  }

  #correct() {
    const entries = Object.entries(this.#fields).map(([name, field]) => [
      name,
      field instanceof HTMLInputElement ? field.checked : field.value,
    ]);
    this.panel.page.link.command("correct", { id: this.id, properties: Object.fromEntries(entries) }).catch((error) => {
      complain(error);
      this.#filled = "";
      this.panel.model.change({});
    });
  }
}
