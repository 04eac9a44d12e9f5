/** What a click or drag in the world does, while that is not selecting or panning. */

import { byId } from "../../dom.js";
import { complain, toast } from "../../toasts.js";

/** In CSS pixels, so that zooming out makes it cover more. */
const RADIUS = 44;
const CURSOR = `url("data:image/svg+xml,${encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><circle cx="45" cy="45" r="${RADIUS}" fill="none" stroke="#fffa"/></svg>`,
)}") 45 45, crosshair`;

export class Brush {
  /** "sow", "clear", "cull", "move" or "". */
  active = "";
  #last = { x: 0, y: 0 };

  /** @param {import("./study.js").Page} page */
  constructor(page) {
    this.page = page;
    for (const button of byId("brushes").querySelectorAll("button")) {
      button.addEventListener("click", () => this.choose(button.dataset.brush ?? ""));
    }
    addEventListener("keydown", ({ key }) => key === "Escape" && this.choose(""));
  }

  /** @param {string} name */
  choose(name) {
    this.active = name;
    byId("stage").style.cursor = name === "move" ? "move" : name && CURSOR;
    for (const button of byId("brushes").querySelectorAll("button"))
      button.ariaPressed = String(button.dataset.brush === name);
    if (name === "move") toast("Click where it should go.");
  }

  /** @param {number} x @param {number} y @returns {boolean} whether the brush took the drag */
  drag(x, y) {
    if (!this.active || this.active === "move") return false;
    if (Math.hypot(x - this.#last.x, y - this.#last.y) > RADIUS / 2) this.dab(x, y);
    return true;
  }

  /** @param {number} x @param {number} y */
  dab(x, y) {
    const { link, camera, selection } = this.page;
    const place = camera.toWorld(x, y);
    this.#last = { x, y };
    if (this.active === "move") {
      if (selection.facts) link.command("move", { id: selection.facts.id, ...place }).catch(complain);
      this.choose("");
    } else {
      link.command(this.active, { ...place, radius: RADIUS / camera.zoom }).catch(complain);
    }
  }
}
