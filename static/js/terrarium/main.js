/** The terrarium page: its parts, wired together. */

import { Camera } from "../camera.js";
import { byId, find, once, setText } from "../dom.js";
import { listenForGestures } from "../gestures.js";
import { listenForKeys } from "../keys.js";
import { Link } from "../link.js";
import { Panel } from "../panels.js";
import { CONNECTING, RECONNECTING } from "../run.js";
import { complain, toast } from "../toasts.js";
import { makeCharts, showCharts } from "./charts.js";
import { Controls } from "./controls.js";
import { Director } from "./director.js";
import { Extinction } from "./extinction.js";
import { Framing } from "./framing.js";
import { Glance } from "./glance.js";
import { Inspector } from "./inspector.js";
import { LawChart } from "./law-chart.js";
import { explainMarks } from "./marks.js";
import { announce, Masthead } from "./masthead.js";
import { MindReader } from "./mind-reader.js";
import { Model } from "./model.js";
import { News } from "./news.js";
import { Selection } from "./selection.js";
import { shortcuts } from "./shortcuts.js";
import { Stage } from "./stage.js";
import { offerWorlds } from "./worlds.js";

/** Milliseconds between updates of figures and charts, which nobody can read any faster. */
const READING_PACE = 200;
/** At which bodies can be seen to swim. */
const NEAR_ZOOM = 2;

export const model = new Model();
export const camera = new Camera();
export const stage = new Stage(find("stage", HTMLCanvasElement), camera);
export const link = new Link("/ws", { onFrame, onOpen, onClose });
export const framing = new Framing(camera, () => (selection.kept = true));
export const selection = new Selection(model, framing, (message) => link.tell(message));
export const charts = makeCharts();
const lawChart = new LawChart(byId("chart-laws"), model);
export const director = new Director(model, link, framing);
const controls = new Controls(model, link);
const drawer = new Panel(byId("study"), { left: true, button: byId("show-study"), onClose: () => study?.turnTo() });
const chartPanel = new Panel(byId("charts"), { left: true, button: byId("show-charts") });
const viewPanel = new Panel(byId("view"), { button: byId("show-view") });
const mind = new MindReader({ model, link, stage, selection }, (wire) =>
  withBooks(({ dossier }) => dossier.tellOf(wire)),
);
const inspector = new Inspector(model, selection, drawer, mind);
const glance = new Glance(find("glance-chart", HTMLCanvasElement), model);
const masthead = new Masthead(model, camera);
const files = offerWorlds(model, link, camera);
const news = new News(model, link, files);
const extinction = new Extinction(model, link);

/** Loaded when first wanted, so that a plain visit pays nothing for it. @type {import("./study/study.js").Study | null} */
export let study = null;
/** @type {Promise<unknown> | undefined} */
let studying;

/** What is pressed while its code is on the way is not lost. @param {(books: NonNullable<typeof study>) => unknown} [act] */
async function withBooks(act) {
  studying ??= import("./study/study.js").then(
    ({ Study }) => (study = new Study({ model, link, camera, stage, selection }, drawer)),
    () => null,
  );
  await studying;
  if (study) act?.(study);
  else if (act) complain("That part of the page did not arrive. Reload once the server answers.");
}

let offline = CONNECTING;
let lookedAt = "";
let lastPaint = 0;
let lastReading = 0;
let fresh = false;
let unread = false;

/** @param {import("./model.js").Frame} frame */
function onFrame(frame) {
  const { newWorld, happened } = model.absorb(frame, performance.now());
  if (newWorld && model.about) {
    const { width, height, rules, parts } = model.about;
    const close = rules["wires.first"] && !parts.some(({ kind }) => kind === "seat"); // seats are all over the map
    if (width !== camera.worldWidth || height !== camera.worldHeight)
      camera.enter(width, height, close ? NEAR_ZOOM : 0);
    selection.choose(null);
  }
  if (frame.history?.first === 0) stage.bursts.list = stage.births.list = []; // time has jumped
  selection.absorb(frame);
  if (frame.kills && model.flock.leap < 8) stage.bursts.add(new Float32Array(frame.kills), model.counts.tick);
  if (frame.births && model.flock.leap < 8) stage.births.add(new Uint32Array(frame.births), model.counts.tick);
  if (frame.about) controls.showRules(frame.about);
  if (frame.about) explainMarks(frame.about.parts);
  files.absorb(frame.run);
  if (frame.run.notice) toast(frame.run.notice, { tone: "error" });
  announce(happened);
  if ("speed" in frame.run && !("inControl" in frame.run)) inspector.speedChosen();
  if (frame.about) study?.show();
  if (frame.about || "paused" in frame.run || "speed" in frame.run) lastReading = 0;
  offline = "";
  fresh = unread = true;
}

function onOpen() {
  lookedAt = "";
  selection.announce();
  study?.reconnected();
}

/** @param {string} reason */
function onClose(reason) {
  offline = reason || RECONNECTING;
  model.run.inControl = false;
  model.run.ticksPerSecond = 0;
  news.leave();
}

/** @param {number} now */
function animate(now) {
  requestAnimationFrame(animate);
  link.acknowledge();
  const moved = model.flock.glide(now);
  selection.frame();
  director.frame(now);
  camera.advance(now - lastPaint);
  lastPaint = now;

  const view = `${camera.x} ${camera.y} ${camera.zoom} ${camera.width} ${camera.height}`;
  const looked = view !== lookedAt;
  const pixels = camera.width * camera.height || 1;
  if (looked && model.about) link.tell({ type: "look", ...camera.window(), pixels });
  if (model.about) lookedAt = view;
  if (model.about && (moved || looked || fresh || stage.dirty)) stage.paint(model, selection);
  if (fresh) inspector.show();
  else if (moved) mind.show();
  if (fresh) study?.onFrame();
  fresh = false;
  if (now - lastReading > READING_PACE) updateReadings(now);
}

/** @param {number} now */
function updateReadings(now) {
  lastReading = now;
  masthead.show(offline, director.subject?.why ?? "");
  if (!offline) news.show();
  extinction.show();
  if (model.counts.rewound) withBooks();
  study?.show();
  controls.show();
  setText(byId("fit"), camera.goalZoom > camera.fitZoom ? "Map" : "Dive in");
  if (!unread) return;
  unread = false;
  glance.draw();
  showCharts(charts, model);
  lawChart.show();
}

/**
 * @param {string} id of a button that stays pressed
 * @param {(pressed: boolean) => void} apply
 */
function toggle(id, apply, pressed = true) {
  const button = byId(id);
  /** @param {boolean} value */
  const set = (value) => {
    button.ariaPressed = String(value);
    apply(value);
    stage.dirty = true;
  };
  button.addEventListener("click", () => set(button.ariaPressed !== "true"));
  set(pressed);
}

/** @param {boolean} on */
function roam(on) {
  if (on) selection.choose(null);
  byId("roam").ariaPressed = String(on);
  director.set(on);
}

function lookElsewhere() {
  selection.release();
  roam(false);
}

toggle("trails", (pressed) => (stage.showTrails = pressed));
toggle("cone", (pressed) => (stage.showCone = pressed));
toggle("follow", (pressed) => selection.follow(pressed), false);
toggle("roam", roam, false);
byId("show-charts").addEventListener("click", () => chartPanel.toggle());
byId("show-view").addEventListener("click", () => viewPanel.toggle());
byId("show-study").addEventListener("click", () => {
  drawer.toggle(); // at once, so that what is pressed next finds the room as it will be
  withBooks((books) => books.turnTo());
});
for (const button of byId("study-tabs").querySelectorAll("button")) {
  button.addEventListener("click", () => withBooks((books) => books.turnTo(button.dataset.page)));
}
if (matchMedia("(pointer: coarse)").matches) setText(byId("hint"), "Tap a creature to see it think");
for (const button of byId("dossier-tabs").querySelectorAll("button")) {
  button.addEventListener("click", () => withBooks((books) => books.dossier.toggle(button.dataset.page ?? "")));
}
selection.addEventListener("change", () => {
  byId("follow").ariaPressed = String(selection.following);
  stage.dirty = true;
  if (selection.id === null) return;
  byId("hint").hidden = true;
  roam(false);
});
byId("clip").onclick = once(async () => {
  viewPanel.close();
  await import("./clip.js").then(({ saveClip }) => saveClip(stage, model.counts.tick)).catch(complain);
});
byId("fit").addEventListener("click", () => {
  lookElsewhere();
  if (camera.goalZoom > camera.fitZoom) camera.fit();
  else camera.glide(camera.x, camera.y, NEAR_ZOOM);
  lastReading = 0;
});
byId("rewire").addEventListener("click", () =>
  withBooks((books) => books.rewire(selection.facts?.id ?? 0).catch(complain)),
);

listenForGestures(byId("stage"), {
  pan(dx, dy) {
    lookElsewhere();
    camera.pan(dx, dy);
  },
  brush: (x, y) => Boolean(study?.brush.drag(x, y)),
  zoom(factor, x, y) {
    roam(false);
    if (selection.following) camera.zoomAt(factor, framing.middle.x, framing.middle.y);
    else camera.zoomAt(factor, x, y);
  },
  press({ clientX, clientY, pointerType }) {
    if (study?.brush.active) return study.brush.press(clientX, clientY);
    const id = selection.nearest(clientX, clientY, pointerType === "touch" ? 40 : 26);
    return () => (viewPanel.unfolded ? viewPanel.close() : selection.choose(id));
  },
});
listenForKeys(shortcuts(controls.transport, camera, selection));
requestAnimationFrame(animate);
