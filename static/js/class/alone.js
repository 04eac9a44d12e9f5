/** Lessons for one person. Each group's world is run in turn from the same seed, and the work stays in this browser. */

import { make, once, setText } from "../dom.js";
import { download } from "../files.js";
import { call } from "../request.js";
import { complain } from "../toasts.js";
import { keepLooking, makePanel, Worksheet } from "./worksheet.js";

/**
 * @typedef {import("./worksheet.js").Lesson} Lesson
 * @typedef {import("./worksheet.js").Work & {seed: number, runs: Record<string, import("./pooled-chart.js").Pooled>}} Notes
 */

const { panel, title, body } = makePanel();
panel.hidden = true;
/** @type {(() => Promise<void>) | null} */
let update = null;

const leave = () => make("button", { className: "plain", onclick: () => close() }, "Close");

function close() {
  panel.hidden = true;
  update = null;
  history.replaceState(null, "", location.pathname);
}

/** @param {string} [name] of the lesson to go on with; without one, they are all offered */
export async function showLessons(name) {
  /** @type {Lesson[]} */
  const lessons = (await call("/api/lessons")).lessons;
  Object.assign(panel, { hidden: false, open: true });
  update = null;
  setText(title, "Lessons");
  const wanted = lessons.find((lesson) => lesson.name === name && !lesson.error);
  if (wanted) return begin(wanted);
  const entries = lessons.map((lesson) =>
    lesson.error
      ? make("p", { className: "error-text" }, lesson.error)
      : make(
          "button",
          { className: "offer", onclick: () => begin(lesson) },
          make("b", {}, lesson.title),
          lesson.summary,
        ),
  );
  body.replaceChildren(make("section", {}, ...entries, leave()));
}

/** @param {Lesson} lesson */
function begin(lesson) {
  const key = `lesson ${lesson.name}`;
  const path = `/api/lessons/${encodeURIComponent(lesson.name)}`;
  const blank = { prediction: "", answers: [], runs: {}, seed: Math.floor(Math.random() * 1e6) };
  /** @type {Notes} */
  const notes = { ...blank, ...JSON.parse(localStorage.getItem(key) ?? "{}") };
  const keep = () => localStorage.setItem(key, JSON.stringify(notes));
  const sheet = new Worksheet(lesson, notes, keep);
  history.replaceState(null, "", `?lesson=${encodeURIComponent(lesson.name)}`);
  setText(title, lesson.title);

  const rows = lesson.groups.map((group) => {
    const progress = make("progress", { max: lesson.run.ticks, value: 0, ariaLabel: `How far ${group} has got` });
    const start = once(() => call(path, { group, seed: notes.seed }).catch(complain));
    sheet.controls.append(make("button", { onclick: start }, `Run “${group}”`), progress);
    return { group, progress };
  });
  sheet.controls.append(make("p", { className: "quiet" }, "Run each to its end. Your own world goes to the library."));

  const compare = make("details", { hidden: !lesson.explain.notes }, make("summary", {}, "Compare your answers"));
  compare.append(lesson.explain.notes ?? "");
  const afresh = () => {
    if (!confirm("Clear your answers and results, and start with another seed?")) return;
    localStorage.removeItem(key);
    begin(lesson);
  };
  sheet.ending.append(
    compare,
    make(
      "button",
      { onclick: () => download(`${lesson.name}.txt`, new Blob([textOf(lesson, notes)])) },
      "Download my work",
    ),
    make("button", { onclick: afresh }, "Start afresh"),
  );
  const others = make("button", { className: "plain", onclick: () => showLessons().catch(complain) }, "Other lessons");
  body.replaceChildren(sheet.element, make("div", { className: "row" }, others, leave()));

  update = async () => {
    const { label, groups } = await call(`${path}/results?measure=${lesson.look.measure}`);
    for (const pooled of groups) if (pooled.seed === notes.seed) notes.runs[pooled.name] = pooled;
    if (groups.length && sheet.element.isConnected) keep();
    const none = { tick: [], worlds: [], mean: [], low: [], high: [] };
    sheet.chart.show(
      { label, groups: lesson.groups.map((name) => notes.runs[name] ?? { name, ...none }) },
      lesson.run.ticks,
    );
    for (const { group, progress } of rows) progress.value = notes.runs[group]?.tick.at(-1) ?? 0;
  };
}

/** @param {Lesson} lesson @param {Notes} notes */
function textOf({ title, predict, look, explain }, { prediction, answers, runs, seed }) {
  const ends = Object.values(runs).map(
    ({ name, tick, mean }) => `${name}: ${look.measure} went from ${mean[0]} to ${mean.at(-1)} by tick ${tick.at(-1)}.`,
  );
  const explained = explain.questions.map((question, index) => `${question}\n${answers[index]}`);
  return `${[`${title} (seed ${seed})`, `${predict.question}\n${prediction}`, ends.join("\n"), ...explained].join("\n\n")}\n`;
}

// A server that is down is the page's own to report.
keepLooking(async () => update?.().catch(() => {}), 700);
