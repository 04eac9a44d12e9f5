/** The terrarium's keys. */

import { byId } from "../dom.js";

/**
 * @param {import("../transport.js").Transport} transport
 * @param {import("../camera.js").Camera} camera
 * @param {import("./selection.js").Selection} selection
 * @returns {import("../keys.js").Shortcut[]}
 */
export function shortcuts(transport, camera, selection) {
  /** @param {string} id */
  const press = (id) => () => byId(id).click();
  /** @param {number} factor */
  const zoom = (factor) => () => camera.glide(camera.x, camera.y, camera.goalZoom * factor);
  /** @param {number} dx @param {number} dy */
  const pan = (dx, dy) => () => {
    selection.release();
    camera.pan(-60 * dx, -60 * dy);
  };
  const arrows = { arrowleft: pan(-1, 0), arrowright: pan(1, 0), arrowup: pan(0, -1), arrowdown: pan(0, 1) };
  return [
    ...transport.shortcuts(),
    { label: "N", does: "Select the next creature (or click one)", keys: { n: () => selection.next() } },
    { label: "Esc", does: "Close the topmost panel, or deselect", keys: {} },
    { label: "F", does: "Follow the selected creature", keys: { f: press("follow") } },
    { label: "Arrows", does: "Pan (or drag)", keys: arrows },
    { label: "+ −", does: "Zoom (or wheel, or pinch)", keys: { "+": zoom(1.5), "=": zoom(1.5), "-": zoom(1 / 1.5) } },
    { label: "0", does: "The whole world, or close up", keys: { 0: press("fit") } },
    { label: "A", does: "Let the camera find what is worth watching", keys: { a: press("roam") } },
    { label: "T", does: "Trails", keys: { t: press("trails") } },
    { label: "V", does: "The selected creature's cone of vision", keys: { v: press("cone") } },
    { label: "C", does: "Charts", keys: { c: press("show-charts") } },
    { label: "S", does: "Study: species, food web, causes, tools and the timeline", keys: { s: press("show-study") } },
  ];
}
