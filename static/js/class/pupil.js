/** What a class adds to the terrarium's page: whose world it is, the lesson, and what the teacher has locked. */

import { byId, make, once, setText, showText } from "../dom.js";
import { whole } from "../numbers.js";
import { call } from "../request.js";
import { link, model } from "../terrarium/main.js";
import { complain, toast } from "../toasts.js";
import { addressOf, withToken } from "../token.js";
import { Answers, PATIENCE } from "./answers.js";
import { LOCKED, locked } from "./locks.js";
import { keepLooking, makePanel, Worksheet } from "./worksheet.js";

/**
 * @typedef {object} Me
 * @property {boolean} teacher
 * @property {string} [id] missing, with the rest, in the teacher's own world
 * @property {string} name
 * @property {string} group
 * @property {number} handout
 * @property {number} attempt
 * @property {string} news why this attempt began, if the pupil did not ask for it
 * @property {import("./worksheet.js").Lesson | null} lesson
 * @property {boolean} paused
 * @property {string[]} locked
 * @property {import("./answers.js").Answer[]} answers the prediction first
 * @property {boolean} finished whether this attempt's result is on the server's disk
 */

/** The dock's own controls for knobs. */
const CONTROLS = { food: "food.spawnPerTick", mutation: "mutation.weightRate", floor: "pop.injectFloor" };
const TYPING = 700; // milliseconds of quiet before answers are sent

const { panel, title, status, body } = makePanel();
const notice = make("p", { className: "pill passive", role: "status", hidden: true });
const news = make("p", { className: "news", role: "status", hidden: true });
const run = make("button", { className: "primary" });
const progress = make("progress", { ariaLabel: "How far the run has got" });
const startAgain = once(async () => {
  if (!confirm("Start this world again from the beginning? Your results so far are kept.")) return;
  await call("/api/class/again", {}).catch(complain);
  await lookNow();
});
const again = make("button", { onclick: startAgain }, "Start again");
byId("banner").before(notice);
document.body.classList.toggle("projected", new URLSearchParams(location.search).has("project"));

/** @type {Me | null} */
let me = null;
/** @type {Worksheet | null} */
let sheet = null;
/** A teacher who looks in has none. @type {Answers | null} */
let answers = null;
let typing = 0;

/** One at a time, so that an old reply never follows a newer one. */
const lookNow = keepLooking(look, 1500);

async function look() {
  await send();
  const before = me;
  try {
    me = /** @type {Me} */ (await call("/api/class/me", undefined, "GET", PATIENCE));
  } catch (error) {
    if (/** @type {any} */ (error).status === 403) location.replace(addressOf(before ? "/?moved" : "/"));
    return;
  }
  document.body.classList.toggle("pupil", Boolean(me.id));
  if (!me.id) return showTeachersOwn(before);
  if (!me.teacher) answers ??= new Answers(me.id);
  answers?.learn(me.handout, me.answers);
  if (me.handout !== before?.handout) begin(me, Boolean(before));
  else if (me.news && me.attempt !== before.attempt) panel.open();
  show(me);
  if (sheet?.step !== "Look" || !panel.unfolded) return;
  const results = await call("/api/class/results", undefined, "GET", PATIENCE).catch(() => null);
  if (results) sheet.chart.show(results, me.lesson?.run.ticks);
}

/** @param {Me} me */
function show(me) {
  document.title = `${me.name} · Terrarium`;
  setText(title, me.group === "Everyone" ? me.name : `${me.name} · ${me.group}`);
  showText(notice, me.paused ? "Your teacher has paused the class." : "");
  showText(news, me.teacher ? "" : me.news);
  showWords();
  locked.clear();
  for (const knob of me.teacher ? [] : me.locked) locked.add(knob);
  for (const [id, knob] of Object.entries(CONTROLS)) {
    byId(id).toggleAttribute("data-idle", locked.has(knob));
    byId(id).title = locked.has(knob) ? LOCKED : "";
  }
  const given = me.handout > 0 || me.locked.length > 0;
  byId("new-world").toggleAttribute("data-idle", given);
  byId("start-again").onclick = given ? startAgain : () => byId("new-world").click();
}

function showWords() {
  if (!me) return;
  const { handout } = me;
  sheet?.show(me.answers.map((answer, question) => (answers?.shown(handout, question) ?? answer).text));
}

/** @param {Me | null} before */
function showTeachersOwn(before) {
  if (before) return;
  setText(title, "Your own world");
  panel.open();
  const back = make("a", { href: withToken("/teacher").href }, "Back to the class");
  body.replaceChildren(make("section", {}, make("p", {}, "Get it ready here, then hand it out from the wall."), back));
}

/** @param {Me} given @param {boolean} arrived whether it is news */
function begin({ lesson, handout, teacher }, arrived) {
  /** @param {number} question @param {string} text */
  const write = (question, text) => {
    answers?.write(handout, question, text);
    if (!status.classList.contains("error-text")) say("Saving…");
    showWords();
    clearTimeout(typing);
    typing = setTimeout(lookNow, question ? TYPING : 0);
  };
  sheet = lesson && new Worksheet(lesson, teacher ? null : write);
  sheet?.controls.append(progress, run, again);
  if (sheet) body.replaceChildren(make("h2", {}, lesson?.title ?? ""), news, sheet.element);
  else {
    const words = handout ? "Your teacher handed out this world." : "This world is yours. Choose a creature.";
    body.replaceChildren(news, make("section", {}, make("p", {}, words), again));
  }
  if (lesson) panel.open();
  else panel.close();
  if (!answers?.unsent) say("");
  if (arrived) toast(lesson ? `A new lesson: ${lesson.title}.` : "Your teacher has handed out a new world.");
}

async function send() {
  if (!answers) return;
  const waiting = answers.unsent;
  try {
    await answers.send();
    if (waiting) say(answers.unsent ? "Saving…" : "Saved.");
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    if (answers.unsent) say(`Not saved yet. ${message} This page will keep trying.`, true);
    else if (waiting) say(message);
  }
  showWords();
}

/** @param {string} text */
function say(text, urgent = false) {
  setText(status, text);
  status.classList.toggle("error-text", urgent);
}

function showProgress() {
  const ticks = me?.lesson?.run.ticks;
  if (!me || !ticks) return;
  const done = me.finished || model.counts.tick >= ticks;
  Object.assign(progress, { max: ticks, value: done ? ticks : model.counts.tick });
  run.disabled = done || !model.run.inControl || me.paused;
  if (done) setText(run, me.finished ? "Finished" : "Saving the result…");
  else setText(run, model.run.paused ? `Run to tick ${whole(ticks)}` : "Pause");
}

run.onclick = once(async () => {
  if (!model.run.paused) return link.command("pause").catch(complain);
  if (answers?.unsent) await lookNow(); // the prediction goes first
  await link.command("runTo", { tick: me?.lesson?.run.ticks }).catch(complain);
});
addEventListener("visibilitychange", lookNow);
addEventListener("beforeunload", (event) => answers?.unsent && event.preventDefault());
setInterval(showProgress, 250);
