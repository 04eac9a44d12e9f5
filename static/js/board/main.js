/** The game's board. Its addresses are relative, because the game is served both under /game and at the root. */

import { isAimedAt } from "../aim.js";
import { arrangeChildren, byId, make, shape, showText } from "../dom.js";
import { whole } from "../numbers.js";
import { call } from "../request.js";
import { complain } from "../toasts.js";
import { addressOf } from "../token.js";

/**
 * @typedef {{id: string, title: string, goal: string, budget: number, bounty: number}} Challenge
 * @typedef {{name: string, namesake: number, tokens: number, rating: number, tier: string, ranked: number, provisional: boolean}} Leader
 *
 * @typedef {object} Run
 * @property {number} number
 * @property {string} name
 * @property {number} namesake from 1, among the players who share that name
 * @property {string} kind
 * @property {string | null} challenge
 * @property {boolean} graded
 * @property {string} summary
 * @property {string | null} story
 * @property {number[][]} curves
 * @property {number} worlds how many of its worlds can be watched
 */

const REFRESH = 3000;
const order = /** @type {HTMLSelectElement} */ (byId("order"));

/** @param {{name: string, namesake: number}} player */
const nameOf = ({ name, namesake }) => [
  make("bdi", {}, name),
  make("span", { className: "quiet" }, namesake > 1 ? ` (no. ${namesake} of that name)` : ""),
];

/** @param {Challenge} challenge */
function challengeCard({ id, title, goal, budget, bounty }) {
  const terms = `${id} · bounty ${whole(bounty)} · budget ${whole(budget)} ticks`;
  return make(
    "li",
    { className: "panel" },
    make("h3", {}, title),
    make("p", {}, goal),
    make("p", { className: "quiet" }, terms),
  );
}

/** @param {Run} run */
function curvesOf({ curves, kind }) {
  const top = Math.max(1, ...curves.flat());
  const caption = kind === "match" ? "A (blue) and B in game 1" : "population";
  const svg = shape("svg", {
    viewBox: `0 ${-0.03 * top} 1 ${1.06 * top}`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
  for (const [index, curve] of curves.entries()) {
    const points = curve.map((pop, at) => `${at / (curve.length - 1 || 1)},${top - pop}`).join(" ");
    const line = svg.appendChild(shape("polyline", { points }));
    Object.assign(line.style, {
      stroke: kind === "match" ? ["#5db4ff", "#ffc766"][index] : "#6fe8bdc0",
      vectorEffect: "non-scaling-stroke",
    });
  }
  return make("figure", {}, svg, make("figcaption", {}, `${caption}, 0 to ${whole(top)}`));
}

/** @param {Run} run */
function watchControls({ number, worlds, kind }) {
  const options = Array.from({ length: worlds }, (_, index) => `${kind === "match" ? "game" : "seed"} ${index + 1}`);
  const which = make(
    "select",
    { ariaLabel: "Which world", hidden: worlds < 2 },
    ...options.map((text) => make("option", {}, text)),
  );
  const button = make("button", {}, "Watch in the terrarium");
  button.addEventListener("click", () => {
    call(`runs/${number}/watch`, { game: which.selectedIndex + 1 }).then(
      () => location.assign(addressOf("/")),
      complain,
    );
  });
  return make("div", { className: "row" }, button, which);
}

/** @param {Run} run @param {boolean} watchable */
function runCard(run, watchable) {
  const what = ["match", "story"].includes(run.kind)
    ? run.kind
    : `${run.challenge ?? "free"} ${run.kind}, ${run.graded ? "graded" : "practice"}`;
  const words = make(
    "div",
    {},
    make("h3", {}, ...nameOf(run), ` · ${what}`),
    make("p", { className: "quiet" }, run.summary),
  );
  if (watchable && run.worlds) words.append(watchControls(run));
  const card = make("li", { className: "panel run" }, words);
  if (run.curves.length) card.append(curvesOf(run));
  if (run.story) card.append(make("details", {}, make("summary", {}, "Read the story"), make("p", {}, run.story)));
  return card;
}

/** Each list's cards, by their data. @type {Map<string, Map<string, HTMLElement>>} */
const shown = new Map();

/**
 * A card stays while its data is the same, and so keeps its focus, its choices and its open story.
 * @template T
 * @param {string} id
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} card
 * @param {string} none
 */
function fill(id, items, card, none) {
  const list = byId(id);
  if (isAimedAt(list)) return;
  const keys = items.map((item) => JSON.stringify(item));
  const cards = new Map(keys.map((key, row) => [key, shown.get(id)?.get(key) ?? card(items[row])]));
  shown.set(id, cards);
  arrangeChildren(list, items.length ? [...cards.values()] : [make("li", { className: "quiet" }, none)]);
}

/** @param {Leader} leader */
function leaderRow(leader) {
  const { tokens, rating, tier, ranked, provisional } = leader;
  const standing = ranked ? `${tier.replace("_", " ")}${provisional ? ", provisional" : ""}` : "unrated";
  const about = make("p", { className: "quiet" }, `${standing} · ${whole(tokens)} tokens`);
  const who = make("div", {}, ...nameOf(leader), about);
  return make("li", { className: "row" }, who, make("b", {}, ranked ? String(rating) : ""));
}

async function refresh() {
  try {
    const by = order.value;
    const [{ leaderboard }, { tutorial, ladder, runs, watchable }] = await Promise.all(
      [`leaderboard?by=${by}`, "runs"].map((path) => call(path)),
    );
    if (by !== order.value) return;
    fill("challenges", tutorial, challengeCard, "");
    fill("ladder", ladder, challengeCard, "");
    fill("leaders", leaderboard, leaderRow, "Nobody has played yet.");
    fill("runs", runs, (run) => runCard(run, watchable), "None yet. Try: terrarium game experiment --challenge bloom");
    showText(byId("trouble"), "");
  } catch (error) {
    showText(
      byId("trouble"),
      error instanceof TypeError ? "The server is not answering. Trying again…" : String(error),
    );
  }
}

order.addEventListener("change", refresh);
refresh();
setInterval(() => document.hidden || refresh(), REFRESH);
