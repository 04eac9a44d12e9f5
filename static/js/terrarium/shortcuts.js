/** The terrarium's keys. */

import { byId } from "../dom.js";

/**
 * @param {import("./controls.js").Controls} controls
 * @param {import("../camera.js").Camera} camera
 * @param {import("./selection.js").Selection} selection
 * @returns {import("../keys.js").Shortcut[]}
 */
export function shortcuts(controls, camera, selection) {
  /** @param {string} id */
  const press = (id) => () => byId(id).click();
  /** @param {number} factor */
  const zoom = (factor) => () => camera.glide(camera.x, camera.y, camera.goalZoom * factor);
  /** @param {number} dx @param {number} dy */
  const pan = (dx, dy) => () => {
    selection.follow(false);
    camera.pan(-60 * dx, -60 * dy);
  };
  const arrows = { arrowleft: pan(-1, 0), arrowright: pan(1, 0), arrowup: pan(0, -1), arrowdown: pan(0, 1) };
  const speeds = { "[": () => controls.changeSpeed(-1), "]": () => controls.changeSpeed(1) };
  return [
    { label: "Space", does: "Play or pause", keys: { " ": () => controls.togglePause() } },
    { label: "R", does: "Step one tick", keys: { r: () => controls.step() } },
    { label: "[ ]", does: "Slower, faster", keys: speeds },
    { label: "N", does: "Select the next creature (or click one)", keys: { n: () => selection.next() } },
    { label: "Esc", does: "Deselect", keys: { escape: () => selection.choose(null) } },
    { label: "F", does: "Follow the selected creature", keys: { f: press("follow") } },
    { label: "Arrows", does: "Pan (or drag)", keys: arrows },
    { label: "+ −", does: "Zoom (or wheel, or pinch)", keys: { "+": zoom(1.5), "=": zoom(1.5), "-": zoom(1 / 1.5) } },
    { label: "0", does: "Fit the whole world", keys: { 0: press("fit") } },
    { label: "T", does: "Trails", keys: { t: press("trails") } },
    { label: "V", does: "The selected creature's cone of vision", keys: { v: press("cone") } },
    { label: "C", does: "Charts", keys: { c: press("show-charts") } },
    { label: "S", does: "Study: descent, causes, rules, tools and the timeline", keys: { s: press("show-study") } },
    { label: "?", does: "This list", keys: { "?": press("help") } },
  ];
}
