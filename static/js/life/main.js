/** The Game of Life's page: its parts, wired together. */

import { byId, find, once, setText } from "../dom.js";
import { offerNewWorld } from "../new-world.js";
import { typedSeed, whole } from "../numbers.js";
import { Page } from "../page.js";
import { complain } from "../toasts.js";
import { Painter } from "./painter.js";
import { Patterns } from "./patterns.js";
import { takePencil } from "./pencil.js";
import { Viewport } from "./viewport.js";

const MARGIN = 4;

export let board = {
  width: 0,
  height: 0,
  edge: "",
  rule: "",
  generation: 0,
  population: 0,
  dynamics: { state: "", period: 0 },
};
export const viewport = new Viewport(() => {
  const { x, y, width, height } = byId("middle").getBoundingClientRect();
  return new DOMRect(x + MARGIN, y + MARGIN, width - 2 * MARGIN, height - 2 * MARGIN);
});
const painter = new Painter(find("stage", HTMLCanvasElement), viewport);
let [painted, asked] = ["", ""];

/** @param {string} selector */
const press = (selector) => () => /** @type {HTMLElement} */ (document.querySelector(selector)).click();
/** @param {number} dx @param {number} dy */
const pan = (dx, dy) => () => viewport.pan(-60 * dx, -60 * dy);
/** @param {number} factor */
const zoom = (factor) => () => viewport.zoomAt(factor);

/** @type {Page} */
export const page = new Page("life", {
  scale: { rates: [1, 2, 5, 10, 15, 30, 60, 120, 250, 500, 1000], unit: "generation" },
  absorb(frame) {
    board = frame.board;
    showFacts();
    if (board.width !== viewport.columns || board.height !== viewport.rows) {
      Object.assign(viewport, { columns: board.width, rows: board.height }).fit();
    }
    painter.absorb(frame.window, new Uint8Array(frame.cells), board.generation);
  },
  paint() {
    if (viewport.fitted) viewport.fit();
    const view = `${viewport.left} ${viewport.top} ${viewport.zoom}`;
    if (view !== painted || painter.dirty) painter.paint(board.edge === "wrap");
    painted = view;
    const window = viewport.window();
    if (JSON.stringify(window) !== asked && page.link.tell({ type: "look", ...window })) asked = JSON.stringify(window);
  },
  onOpen() {
    asked = "";
  },
  take: (file, dropped) => patterns.take(file, dropped),
  shortcuts: [
    {
      label: "D E M",
      does: "Draw, erase, move the view",
      keys: {
        d: press("button[data-tool=draw]"),
        e: press("button[data-tool=erase]"),
        m: press("button[data-tool=pan]"),
      },
    },
    { label: "P", does: "Patterns: place one, or export the board", keys: { p: press("#show-patterns") } },
    {
      label: "Arrows",
      does: "Pan",
      keys: { arrowleft: pan(-1, 0), arrowright: pan(1, 0), arrowup: pan(0, -1), arrowdown: pan(0, 1) },
    },
    { label: "+ −", does: "Zoom", keys: { "+": zoom(1.5), "=": zoom(1.5), "-": zoom(1 / 1.5) } },
    { label: "0", does: "Fit the whole board", keys: { 0: press("#fit") } },
  ],
});
const patterns = new Patterns(viewport, page);
takePencil(viewport, page);

function showFacts() {
  const { width, height, edge, rule, generation, population, dynamics } = board;
  setText(byId("board-line"), `${width}×${height} · ${rule} · ${edge === "wrap" ? "edges wrap" : "dead edges"}`);
  setText(byId("generation"), whole(generation));
  setText(byId("population"), whole(population));
  const { state, period } = dynamics;
  setText(byId("dynamics"), state === "cycle" ? `· period ${whole(period)}` : state === "static" ? "· still" : "");
  byId("empty").hidden = population > 0;
}

/** @param {string} id */
const field = (id) => find(id, HTMLInputElement);
const edge = find("edge", HTMLSelectElement);
offerNewWorld(
  () =>
    page.link.command("new", {
      width: field("width").valueAsNumber,
      height: field("height").valueAsNumber,
      edge: edge.value,
      rule: field("rule").value,
      random_fill: field("fill").valueAsNumber / 100,
      seed: typedSeed(field("seed").value) ?? undefined,
    }),
  () => {
    for (const name of /** @type {const} */ (["width", "height", "rule"])) field(name).value = String(board[name]);
    edge.value = board.edge;
  },
);
byId("fit").addEventListener("click", () => viewport.fit());
byId("clear").onclick = once(() => page.link.command("clear").catch(complain));
