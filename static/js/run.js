/** How a live world is being run, and what the server has to say about that. */

import { byId, make, setText, showText } from "./dom.js";

/**
 * @typedef {object} Run how the world is being run
 * @property {boolean} ready
 * @property {[number, number] | null} [compiled] until it is ready: the parts that a first start has done, and has to do
 * @property {boolean} paused
 * @property {boolean} inControl
 * @property {number | "max"} speed
 * @property {number | null} opening the speed of a young world's fast start
 * @property {boolean} slowed
 * @property {number} steps ticks that were asked for, or that a rewind has to replay, and have yet to run
 * @property {boolean} held an agent has paused it, and is stepping it
 * @property {number} ticksPerSecond
 * @property {string} notice
 * @property {string} trouble
 * @property {string} visiting what is on show, while the person's own world waits
 * @property {Shelved | null} shelved the last world that went to the library
 * @property {{name: string, pinned: boolean} | null} entry the one in the library that this world continues
 *
 * @typedef {{id: string, name: string, tick: number, when: string, removed: string[]}} Shelved
 */

export const CONNECTING = "Connecting…";
export const RECONNECTING = "The server is not answering. Reconnecting…";

/** @returns {Run} as it stands before the first frame */
export function unknownRun() {
  const flags = { ready: false, paused: false, inControl: false, slowed: false, held: false };
  return {
    ...flags,
    speed: 1,
    steps: 0,
    opening: null,
    ticksPerSecond: 0,
    notice: "",
    trouble: "",
    visiting: "",
    shelved: null,
    entry: null,
  };
}

/**
 * @param {Run} run
 * @param {string} offline why there is no connection, if there is none
 * @param {boolean} seen whether there is a world on show
 * @param {{starting: string, banner: string}} words for while the world is being built, and after
 */
export function showRun(run, offline, seen, { starting, banner }) {
  byId("veil").hidden = run.ready || Boolean(seen && offline) || Boolean(run.trouble);
  setText(byId("veil-text"), offline || starting);
  showText(byId("trouble"), seen && offline ? offline : run.trouble);
  showText(byId("banner"), offline || !run.ready ? "" : banner);
  showName(run.entry);
  byId("visit").hidden = !run.visiting || Boolean(offline);
  setText(byId("visit-text"), `This is ${run.visiting}. Your own world is waiting.`);
  for (const control of document.querySelectorAll("[data-control]")) {
    control.toggleAttribute("disabled", !run.inControl || control.hasAttribute("data-idle"));
  }
}

/** @type {HTMLElement | undefined} */
let nameLine;

/** A world that nobody has named or pinned has no such line. @param {Run["entry"]} entry */
function showName(entry) {
  const text = [entry?.name, entry?.pinned && "pinned"].filter(Boolean).join(" · ");
  if (text && !nameLine) {
    nameLine = make("p", { id: "world-name", dir: "auto" });
    document.querySelector(".identity h1")?.after(nameLine);
  }
  if (!nameLine || nameLine.title === text) return;
  nameLine.title = text;
  showText(nameLine, text);
}
