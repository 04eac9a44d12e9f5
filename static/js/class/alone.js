/** Lessons for one person. Each group's world is run in turn from the same seed, and the work stays in this browser. */

import { make, once, setText, useStyle } from "../dom.js";
import { download } from "../files.js";
import { call } from "../request.js";
import { recall, remember, showAddress } from "../storage.js";
import { link, model } from "../terrarium/main.js";
import { complain, toast } from "../toasts.js";
import { PATIENCE } from "./answers.js";
import { keepLooking, makePanel, Worksheet } from "./worksheet.js";

/**
 * @typedef {import("./worksheet.js").Lesson} Lesson
 * @typedef {import("./pooled-chart.js").Pooled & {seed?: number, finished?: boolean, measure?: string}} Run
 * @typedef {{prediction: string, answers: string[], seed: number, runs: Record<string, Run>}} Notes
 */

const NOTHING = { tick: [], worlds: [], mean: [], low: [], high: [] };

await useStyle("lesson");
const { panel, title, body } = makePanel();
panel.element.hidden = true;
/** @type {(() => Promise<void>) | null} */
let update = null;

// A server that is down is the page's own to report.
const lookNow = keepLooking(async () => update?.().catch(() => {}), 700);

const leave = () => make("button", { className: "plain", onclick: once(() => close().catch(complain)) }, "Close");

async function close() {
  await lookNow();
  const { missing } = await call("/api/lessons", undefined, "DELETE");
  if (missing) toast("The world that you left is no longer in the library, so this one stays.", { tone: "error" });
  panel.close();
  panel.element.hidden = true;
  update = null;
  showAddress(location.pathname);
}

/** @param {string} [name] of the lesson to go on with; without one, they are all offered */
export async function showLessons(name) {
  /** @type {Lesson[]} */
  const lessons = (await call("/api/lessons")).lessons;
  panel.element.hidden = false;
  panel.open();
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

/** One lesson's notes. Each change is made to what is stored just then, since another tab may have written too. */
class Notebook {
  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.key = `lesson ${lesson.name}`;
    if (!recall(this.key)) this.clear();
    this.change(({ runs }) => {
      // The lesson's file may have been edited since.
      for (const { name, measure } of Object.values(runs))
        if (measure && measure !== lesson.look.measure) delete runs[name];
    });
  }

  /** @returns {Notes} */
  read() {
    return JSON.parse(recall(this.key) ?? "{}");
  }

  /** @param {(notes: Notes) => unknown} change */
  change(change) {
    const notes = this.read();
    change(notes);
    if (JSON.stringify(notes) !== recall(this.key)) remember(this.key, JSON.stringify(notes));
  }

  clear() {
    const seed = Math.floor(Math.random() * 1e6);
    remember(this.key, JSON.stringify({ prediction: "", answers: [], runs: {}, seed }));
  }
}

/** @param {Lesson} lesson */
function begin(lesson) {
  const path = `/api/lessons/${encodeURIComponent(lesson.name)}`;
  const { ticks } = lesson.run;
  const book = new Notebook(lesson);
  /** The run that is on show. @type {Run | null} */
  let present = null;
  /** @param {Run | undefined} run */
  const isFinished = (run) => Boolean(run && (run.finished ?? (run.tick.at(-1) ?? 0) >= ticks));
  /** @param {string} group */
  const isUnderway = (group) => present?.name === group && !present.finished;

  const sheet = new Worksheet(lesson, (question, text) => {
    book.change((notes) => {
      if (question) notes.answers[question - 1] = text;
      else notes.prediction ||= text;
    });
    showWords();
  });
  const showWords = () => sheet.show([book.read().prediction, ...book.read().answers]);
  showWords();
  showAddress(`?lesson=${encodeURIComponent(lesson.name)}`);
  setText(title, lesson.title);

  /** @param {string} group */
  async function start(group) {
    await lookNow(); // for the last of the outgoing run
    if (isUnderway(group)) return model.run.paused ? link.command("runTo", { tick: ticks }) : link.command("pause");
    const { runs, seed } = book.read();
    if (isFinished(runs[group]) && !confirm(`Run “${group}” again? The new run replaces its result.`)) return;
    await call(path, { group, seed });
    book.change((notes) => delete notes.runs[group]);
    await lookNow();
  }
  const rows = lesson.groups.map((group) => {
    const progress = make("progress", { max: ticks, value: 0, ariaLabel: `How far ${group} has got` });
    const button = make("button", { onclick: once(() => start(group).catch(complain)) }, `Run “${group}”`);
    sheet.controls.append(button, progress);
    return { group, button, progress };
  });
  sheet.controls.append(make("p", { className: "quiet" }, "Run each to its end. Close brings your own world back."));

  const compare = make("details", { hidden: !lesson.explain.notes }, make("summary", {}, "Compare your answers"));
  compare.append(lesson.explain.notes ?? "");
  const afresh = () => {
    if (!confirm("Clear your answers and results, and start with another seed?")) return;
    book.clear();
    begin(lesson);
  };
  const save = () => download(`${lesson.name}.txt`, new Blob([textOf(lesson, book.read())]));
  sheet.ending.append(
    compare,
    make("button", { onclick: save }, "Download my work"),
    make("button", { onclick: afresh }, "Clear my work"),
  );
  const others = make("button", { className: "plain", onclick: () => showLessons().catch(complain) }, "Other lessons");
  body.replaceChildren(sheet.element, make("div", { className: "row" }, others, leave()));

  update = async () => {
    const { label, run } = await call(`${path}/results?measure=${lesson.look.measure}`, undefined, "GET", PATIENCE);
    present = run?.seed === book.read().seed ? run : null;
    book.change(({ runs }) => {
      if (present && !isFinished(runs[run.name])) runs[run.name] = { ...run, measure: lesson.look.measure };
    });
    const { runs } = book.read();
    sheet.chart.show({ label, groups: lesson.groups.map((name) => runs[name] ?? { name, ...NOTHING }) }, ticks);
    showWords();
    for (const { group, button, progress } of rows) {
      const finished = isFinished(runs[group]);
      progress.value = finished ? ticks : (runs[group]?.tick.at(-1) ?? 0);
      setText(
        button,
        isUnderway(group)
          ? `${model.run.paused ? "Go on with" : "Pause"} “${group}”`
          : `Run “${group}”${finished ? " again" : ""}`,
      );
    }
  };
  lookNow();
}

/** @param {Lesson} lesson @param {Notes} notes */
function textOf({ title, predict, look, explain }, { prediction, answers, runs, seed }) {
  const ends = Object.values(runs).map(({ name, tick, mean, edits }) => {
    const course = `${look.measure} went from ${mean[0]} to ${mean.at(-1)} by tick ${tick.at(-1)}`;
    return `${name}: ${course}${edits ? ", with changes by hand" : ""}.`;
  });
  const explained = explain.questions.map((question, index) => `${question}\n${answers[index] ?? ""}`);
  return `${[`${title} (seed ${seed})`, `${predict.question}\n${prediction}`, ends.join("\n"), ...explained].join("\n\n")}\n`;
}
