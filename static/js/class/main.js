/** The teacher's page. */

import { byId, find, make, once, setText, showText } from "../dom.js";
import { call } from "../request.js";
import { complain } from "../toasts.js";
import { withToken } from "../token.js";
import { PATIENCE } from "./answers.js";
import { endClass, handOut, invite, lockKnobs, showPupil } from "./dialogs.js";
import { PooledChart } from "./pooled-chart.js";
import { Wall } from "./wall.js";
import { keepLooking } from "./worksheet.js";

/**
 * @typedef {object} Overview
 * @property {string} code
 * @property {boolean} joining
 * @property {boolean} paused
 * @property {string[]} locked
 * @property {import("./wall.js").Pupil[]} pupils
 * @property {import("./pooled-chart.js").Results & {measure: string}} results
 * @property {number} handout
 * @property {string} title
 * @property {string[]} groups
 * @property {import("./worksheet.js").Lesson | null} lesson
 *
 * @typedef {object} Choices
 * @property {string} address
 * @property {Record<string, string>} addresses each with its adapter's name
 * @property {string} qr
 * @property {number} mostPupils
 * @property {import("./worksheet.js").Lesson[]} lessons
 * @property {Record<string, string>} measures
 * @property {Record<string, string>} knobs
 */

const chart = new PooledChart();
const measure = find("measure", HTMLSelectElement);
const wall = new Wall((id) => {
  const pupil = overview?.pupils.find((each) => each.id === id);
  if (pupil && overview) showPupil(pupil, overview);
});
/** @type {Overview | null} */
let overview = null;
/** @type {Choices | null} */
let choices = null;
let chosenMeasure = "";
let ended = false;
const lookNow = keepLooking(look, 1000);

async function look() {
  if (ended) return;
  try {
    const known = choices ?? (await loadChoices());
    const latest = await call(`/api/class?measure=${chosenMeasure}`, undefined, "GET", PATIENCE);
    if (latest.handout !== overview?.handout) chosenMeasure = "";
    overview = latest;
    show(latest, known);
    showText(byId("trouble"), "");
  } catch (error) {
    if (!ended) showText(byId("trouble"), /** @type {Error} */ (error).message);
  }
}

/** Afresh, since a lesson's file may have been edited, or the network changed. @returns {Promise<Choices>} */
async function loadChoices() {
  /** @type {Choices} */
  const loaded = await call("/api/class/choices", undefined, "GET", PATIENCE);
  choices = loaded;
  if (!measure.length) measure.append(...Object.entries(loaded.measures).map(([key, label]) => new Option(label, key)));
  return loaded;
}

/** @param {Overview} overview @param {Choices} choices */
function show({ code, joining, paused, locked, pupils, results, title, groups, lesson }, { address, mostPupils }) {
  const here = pupils.filter((pupil) => pupil.here).length;
  setText(byId("count"), `${pupils.length} of at most ${mostPupils} pupils, ${here} here`);
  setText(byId("invite"), joining ? `Join: ${code}` : "Joining is closed");
  setText(byId("joining"), joining ? "Close joining" : "Open joining");
  setText(byId("pause"), paused ? "Let them go on" : "Pause all");
  byId("pause").classList.toggle("primary", paused);
  setText(byId("lock"), locked.length ? `Locks (${locked.length})` : "Lock knobs");
  showText(byId("nobody"), pupils.length ? "" : `Nobody has joined yet. Pupils go to ${address} and type ${code}.`);
  setText(byId("handout"), title || "Results");
  wall.show(pupils, groups);
  if (document.activeElement !== measure) measure.value = results.measure;
  chart.show(results, lesson?.run.ticks);
  const damaged = pupils.flatMap(({ name, damaged }) => damaged.map((file) => `${name}’s ${file}`));
  showText(byId("damaged"), damaged.length ? `Left out, as they could not be read: ${damaged.join(", ")}.` : "");

  byId("lesson-notes").hidden = !lesson;
  if (!lesson) return;
  setText(byId("question"), lesson.predict.question);
  setText(byId("notes"), lesson.explain.notes ?? "");
  const predictions = pupils.map(({ words }) => words[0]).filter(Boolean);
  const votes = [...new Set([...lesson.predict.choices, ...predictions])].map((choice) => {
    const count = predictions.filter((each) => each === choice).length;
    return make("li", {}, make("b", {}, String(count)), choice);
  });
  byId("votes").replaceChildren(...votes);
}

/** @param {string} id @param {(overview: Overview, choices: Choices) => unknown} act */
function onClick(id, act) {
  byId(id).onclick = once(async () => {
    try {
      if (overview && choices) await act(overview, choices);
    } catch (error) {
      complain(error);
    }
    await lookNow();
  });
}

onClick("invite", (overview) => invite(overview, loadChoices));
onClick("joining", ({ joining }) => call("/api/class", { joining: !joining }, "PATCH"));
onClick("pause", ({ paused }) => call("/api/class", { paused: !paused }, "PATCH"));
onClick("hand-out", async () => handOut(await loadChoices()));
onClick("lock", lockKnobs);
onClick("end", () =>
  endClass((deleted) => {
    ended = true;
    const words = deleted
      ? "The class has ended, and its data is being deleted. Your own world goes to the library."
      : "The class has ended, and is kept.";
    document.querySelector("main")?.replaceChildren(make("h1", {}, words));
  }),
);
measure.onchange = () => {
  chosenMeasure = measure.value;
  lookNow();
};
find("own-world", HTMLAnchorElement).href = withToken("/world").href;
for (const id of ["xlsx", "csv"]) find(id, HTMLAnchorElement).href = withToken(`/api/class/results.${id}`).href;
byId("chart").append(chart.figure);
