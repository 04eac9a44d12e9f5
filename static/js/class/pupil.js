/** What a class adds to the terrarium's page: whose world it is, the lesson, and what the teacher has locked. */

import { make, once, setText, showText } from "../dom.js";
import { whole } from "../numbers.js";
import { call } from "../request.js";
import { link, model } from "../terrarium/main.js";
import { complain, toast } from "../toasts.js";
import { addressOf } from "../token.js";
import { keepLooking, makePanel, Worksheet } from "./worksheet.js";

/**
 * @typedef {object} Me
 * @property {boolean} teacher
 * @property {string} [name] missing in the teacher's own world
 * @property {string} group
 * @property {number} handout
 * @property {import("./worksheet.js").Lesson | null} lesson
 * @property {boolean} paused
 * @property {string[]} locked
 * @property {string} prediction
 * @property {string[]} answers
 */

/** The dock's own controls for knobs. */
const CONTROLS = { food: "food.spawnPerTick", mutation: "mutation.weightRate", floor: "pop.injectFloor" };
const TYPING = 700; // milliseconds of quiet before answers are sent

const { panel, title, body } = makePanel();
const notice = make("p", { className: "pill", role: "status", hidden: true });
const run = make("button", { className: "primary" });
const progress = make("progress", { ariaLabel: "How far the run has got" });
document.querySelector(".notices")?.prepend(notice);
document.body.classList.toggle("projected", new URLSearchParams(location.search).has("project"));

/** @type {Me | null} */
let me = null;
/** @type {Worksheet | null} */
let sheet = null;
let unsent = false;
let typing = 0;

async function look() {
  const before = me;
  try {
    me = /** @type {Me} */ (await call("/api/class/me"));
  } catch (error) {
    if (/** @type {any} */ (error).status === 403) location.replace(addressOf(before ? "/?moved" : "/"));
    return;
  }
  document.body.classList.toggle("pupil", me.name !== undefined);
  if (me.name === undefined) return showTeachersOwn(before);
  if (me.handout !== before?.handout) begin(me, Boolean(before));
  document.title = `${me.name} · Terrarium`;
  setText(title, me.group === "Everyone" ? me.name : `${me.name} · ${me.group}`);
  showText(notice, me.paused ? "Your teacher has paused the class." : "");
  for (const [id, knob] of Object.entries(CONTROLS)) {
    const control = document.getElementById(id);
    const locked = !me.teacher && me.locked.includes(knob);
    control?.toggleAttribute("data-idle", locked);
    control?.setAttribute("title", locked ? "Your teacher has locked this" : "");
  }
  document.getElementById("new-world")?.toggleAttribute("data-idle", me.handout > 0 || me.locked.length > 0);
  if (unsent) await send();
  if (sheet?.step === "Look" && panel.open) {
    await call("/api/class/results").then((results) => sheet?.chart.show(results, me?.lesson?.run.ticks), complain);
  }
}

/** @param {Me | null} before */
function showTeachersOwn(before) {
  if (before) return;
  setText(title, "Your own world");
  const back = make("a", { href: addressOf("/teacher").href }, "Back to the class");
  body.replaceChildren(make("section", {}, make("p", {}, "Get it ready here, then hand it out from the wall."), back));
}

/** @param {Me} given @param {boolean} arrived whether it is news */
function begin({ lesson, prediction, answers, handout }, arrived) {
  const again = make("button", {}, "Start again");
  again.onclick = once(async () => {
    if (confirm("Start this world again from the beginning?")) await call("/api/class/again", {}).catch(complain);
  });
  unsent = false;
  sheet = lesson && new Worksheet(lesson, { prediction, answers }, changed);
  sheet?.controls.append(progress, run, again);
  if (sheet) body.replaceChildren(make("h2", {}, lesson?.title ?? ""), sheet.element);
  else {
    const words = handout ? "Your teacher handed out this world." : "This world is yours. Click a creature.";
    body.replaceChildren(make("section", {}, make("p", {}, words), again));
  }
  panel.open = Boolean(lesson);
  if (arrived) toast(lesson ? `A new lesson: ${lesson.title}.` : "Your teacher has handed out a new world.");
}

function changed() {
  unsent = true;
  sheet?.say("Saving…");
  clearTimeout(typing);
  typing = setTimeout(send, TYPING);
}

async function send() {
  if (!sheet || !me || !unsent) return;
  unsent = false;
  try {
    await call("/api/class/answers", { handout: me.handout, ...sheet.work });
    if (!unsent) sheet?.say("Saved.");
  } catch (error) {
    unsent = true;
    sheet?.say(`Not saved yet. ${/** @type {Error} */ (error).message}`);
  }
}

function showProgress() {
  const ticks = me?.lesson?.run.ticks;
  if (!ticks) return;
  const done = model.counts.tick >= ticks;
  Object.assign(progress, { max: ticks, value: model.counts.tick });
  run.disabled = done || !model.run.inControl || Boolean(me?.paused);
  setText(run, done ? "Finished" : model.run.paused ? `Run to tick ${whole(ticks)}` : "Pause");
}

run.onclick = once(() =>
  (model.run.paused ? link.command("runTo", { tick: me?.lesson?.run.ticks }) : link.command("pause")).catch(complain),
);
addEventListener("visibilitychange", send);
addEventListener("beforeunload", (event) => unsent && event.preventDefault());
setInterval(showProgress, 250);
keepLooking(look, 1500);
