/** What a click or drag in the world does, while that is not selecting or panning. */

import { byId } from "../../dom.js";
import { complain, toast } from "../../toasts.js";
import { newGesture } from "../controls.js";

/** In CSS pixels, so that zooming out makes a brush cover more. Rock gets a finer one, for drawing walls. */
const RADIUS = 44;
const ROCK_RADIUS = 12;
const GROUNDS = ["rock", "water", "sand", "meadow", "kelp"];

/** @param {number} radius */
const cursor = (radius) =>
  `url("data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><circle cx="45" cy="45" r="${radius}" fill="none" stroke="#fffa"/></svg>`,
  )}") 45 45, crosshair`;

export class Brush {
  /** "sow", "clear", "cull", "move", one of the grounds, or "". */
  active = "";
  #last = { x: 0, y: 0 };
  #gesture = 0;

  /** @param {import("./study.js").Page} page */
  constructor(page) {
    this.page = page;
    for (const button of byId("brushes").querySelectorAll("button")) {
      button.addEventListener("click", () => this.choose(button.dataset.brush ?? ""));
    }
    /** A brush in hand is the topmost thing. @param {KeyboardEvent} event */
    const putDown = (event) => {
      if (event.key !== "Escape" || !this.active || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      this.choose("");
    };
    addEventListener("keydown", putDown, true);
  }

  get #radius() {
    return this.active === "rock" ? ROCK_RADIUS : RADIUS;
  }

  /** @param {string} name */
  choose(name) {
    this.active = name;
    byId("stage").style.cursor = name === "move" ? "move" : name && cursor(this.#radius);
    for (const button of byId("brushes").querySelectorAll("button")) {
      button.ariaPressed = String(button.dataset.brush === name);
    }
    if (name === "move") toast("Choose where it should go.");
  }

  /** @param {number} x @param {number} y @returns {() => void} what to do if it proves a tap */
  press(x, y) {
    this.#last = { x, y };
    this.#gesture = newGesture();
    return () => this.#dab(x, y);
  }

  /** @param {number} x @param {number} y @returns {boolean} whether the brush took the drag */
  drag(x, y) {
    if (!this.active || this.active === "move") return false;
    if (Math.hypot(x - this.#last.x, y - this.#last.y) > this.#radius / 2) this.#dab(x, y);
    return true;
  }

  /** @param {number} x @param {number} y */
  #dab(x, y) {
    const { link, camera, selection } = this.page;
    const place = camera.toWorld(x, y);
    const from = [place.x + (this.#last.x - x) / camera.zoom, place.y + (this.#last.y - y) / camera.zoom];
    const brush = { radius: Math.max(this.#radius / camera.zoom, 1), gesture: this.#gesture };
    this.#last = { x, y };
    if (this.active === "move") {
      if (selection.facts) link.command("move", { id: selection.facts.id, ...place }).catch(complain);
      this.choose("");
    } else if (GROUNDS.includes(this.active)) {
      link.command("paint", { what: this.active, stroke: [from, [place.x, place.y]], ...brush }).catch(complain);
    } else {
      link.command(this.active, { ...place, ...brush }).catch(complain);
    }
  }
}
