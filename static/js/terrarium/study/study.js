/** The study drawer, and everything else that goes deeper than watching. */

import { byId } from "../../dom.js";
import { Brush } from "./brush.js";
import { Causes } from "./causes.js";
import { Descent } from "./descent.js";
import { Dossier } from "./dossier.js";
import { Knobs } from "./knobs.js";
import { Pages } from "./pages.js";
import { Scrubber } from "./scrubber.js";
import { wireTools } from "./tools.js";

/**
 * @typedef {object} Page the parts of the page that the study works with
 * @property {import("../model.js").Model} model
 * @property {import("../../link.js").Link} link
 * @property {import("../../camera.js").Camera} camera
 * @property {import("../stage.js").Stage} stage
 * @property {import("../selection.js").Selection} selection
 */

export class Study {
  #topic = "descent";

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.brush = new Brush(page);
    this.scrubber = new Scrubber(page);
    this.descent = new Descent(page);
    this.causes = new Causes(page, this.scrubber);
    this.dossier = new Dossier(page, this.brush);
    const tools = { refresh() {}, leave: () => this.brush.choose("") };
    this.pages = new Pages(
      "study",
      { descent: this.descent, causes: this.causes, rules: new Knobs(page), tools },
      page.model,
    );
    for (const button of byId("study-tabs").querySelectorAll("button")) {
      button.addEventListener("click", () => {
        this.#topic = button.dataset.page ?? "";
        this.pages.open(this.#topic);
      });
    }
    wireTools(page);
  }

  toggleDrawer() {
    const opening = !this.pages.current;
    byId("show-study").ariaPressed = String(opening);
    document.body.classList.toggle("studying", opening);
    this.pages.open(opening ? this.#topic : "");
    this.show();
  }

  /** A few times a second. */
  show() {
    this.scrubber.show(Boolean(this.pages.current));
    this.pages.tend();
    this.dossier.show();
  }

  onFrame() {
    this.dossier.onFrame();
  }

  reconnected() {
    this.descent.paintWorld();
  }
}
