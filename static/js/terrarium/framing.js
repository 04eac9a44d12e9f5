/** Keeping what is watched in the part of the window that no panel covers. */

import { byId } from "../dom.js";
import { clamp } from "../numbers.js";

export class Framing {
  #element = byId("clearing");

  /** @param {import("../camera.js").Camera} camera @param {() => void} onChange */
  constructor(camera, onChange) {
    this.camera = camera;
    new ResizeObserver(onChange).observe(this.#element);
  }

  /**
   * In CSS pixels. The layout leaves one cell of its grid empty, and this is where that lies.
   * It is measured afresh because the observer hears of a closed panel one frame late.
   */
  get clearing() {
    return this.#element.getBoundingClientRect();
  }

  /** @param {number} x @param {number} y on screen */
  shows(x, y, { margin = 12, clearing = this.clearing } = {}) {
    const { left, top, right, bottom } = clearing;
    return x > left + margin && x < right - margin && y > top + margin && y < bottom - margin;
  }

  get middle() {
    const { left, top, width, height } = this.clearing;
    return { x: left + width / 2, y: top + height / 2 };
  }

  /** @param {{x: number, y: number}} place in the world */
  centre(place, zoom = this.camera.goalZoom) {
    this.#bring(place, this.middle, zoom);
  }

  /** Moves the camera only if it must, and no further. @param {{x: number, y: number}} place in the world */
  keep(place) {
    const { camera, clearing } = this;
    const { left, top, right, bottom, width, height } = clearing;
    const margin = Math.min(60, width / 4, height / 4);
    const [x, y] = [camera.screenX(place.x), camera.screenY(place.y)];
    if (this.shows(x, y, { margin, clearing })) return;
    const room = 1.3 * margin;
    this.#bring(
      place,
      { x: clamp(x, left + room, right - room), y: clamp(y, top + room, bottom - room) },
      camera.goalZoom,
    );
  }

  /** @param {{x: number, y: number}} place @param {{x: number, y: number}} spot on screen @param {number} wanted a zoom */
  #bring(place, spot, wanted) {
    const { camera } = this;
    const zoom = Math.max(wanted, camera.fillZoom); // from further off, some of the window has no world in it
    camera.glide(place.x + (camera.width / 2 - spot.x) / zoom, place.y + (camera.height / 2 - spot.y) / zoom, zoom);
  }
}
