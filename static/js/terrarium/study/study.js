/** The study drawer, and everything else that goes deeper than watching. */

import { byId } from "../../dom.js";
import { Ancestors } from "./ancestors.js";
import { Brush } from "./brush.js";
import { Causes } from "./causes.js";
import { Descent } from "./descent.js";
import { Dossier } from "./dossier.js";
import { FoodWeb } from "./food-web.js";
import { Guide } from "./guide.js";
import { Knobs } from "./knobs.js";
import { Pages } from "./pages.js";
import { Scrubber } from "./scrubber.js";
import { Spotlight } from "./spotlight.js";
import { wireTools } from "./tools.js";
import { WireList } from "./wire-list.js";
import { Yours } from "./yours.js";

/**
 * @typedef {object} Page the parts of the page that the study works with
 * @property {import("../model.js").Model} model
 * @property {import("../../link.js").Link} link
 * @property {import("../../camera.js").Camera} camera
 * @property {import("../stage.js").Stage} stage
 * @property {import("../selection.js").Selection} selection
 */

export class Study {
  #topic = "guide";

  /** @param {Page} page @param {import("../../panels.js").Panel} drawer */
  constructor(page, drawer) {
    this.page = page;
    this.drawer = drawer;
    this.brush = new Brush(page);
    this.scrubber = new Scrubber(page);
    this.spotlight = new Spotlight(page);
    const renew = () => this.pages.renew();
    const rewind = (/** @type {number} */ tick) => this.scrubber.rewind(tick);
    /** @param {number} id */
    const lookUp = (id) => {
      this.spotlight.chosen = id;
      this.open("guide");
      for (const scrolled of ["study", "guide"]) byId(scrolled).scrollTop = 0;
      renew();
    };
    /** @param {number} id */
    const explain = (id) => {
      this.open("causes");
      this.causes.ask(null, id);
    };
    this.guide = new Guide(
      page,
      this.spotlight,
      { lookUp, explain },
      new WireList(byId("species-mind"), page, { renew, rewind }),
    );
    this.web = new FoodWeb(page, lookUp);
    this.descent = new Descent(page, this.spotlight);
    this.causes = new Causes(page, this.scrubber, renew);
    this.ancestors = new Ancestors(page);
    this.yours = new Yours(page, lookUp);
    this.dossier = new Dossier(page, this.brush, { lookUp, rewind, keep: (id) => this.yours.keep(id) });
    const { guide, web, descent, causes, ancestors: contests, yours } = this;
    const tools = { leave: () => this.brush.choose("") };
    /** @type {Pages} */
    this.pages = new Pages(
      "study",
      { guide, web, descent, causes, contests, yours, rules: new Knobs(page), tools },
      page,
    );
    wireTools(page);
  }

  /** @param {string} topic */
  open(topic) {
    this.drawer.open();
    this.turnTo(topic);
  }

  /** @param {number} id of a creature, to copy for surgery */
  async rewire(id) {
    await this.yours.designer.copy(id);
    this.open("yours");
  }

  /** A closed drawer has no page open. */
  turnTo(topic = this.#topic) {
    this.#topic = topic;
    this.pages.open(this.drawer.isOpen ? topic : "");
    this.show();
  }

  /** A few times a second, and at once when time has jumped. */
  show() {
    this.scrubber.show(this.drawer.unfolded);
    this.pages.tend();
    this.dossier.show();
  }

  onFrame() {
    this.dossier.onFrame();
  }

  reconnected() {
    this.spotlight.shine();
  }
}
