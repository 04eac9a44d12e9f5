/** The island's page: agents that forage, talk and vote. */

import { find, Surface, stillness } from "../dom.js";
import { offerNewWorld } from "../new-world.js";
import { typedSeed } from "../numbers.js";
import { Page } from "../page.js";
import { paintCamp } from "./camp.js";
import { Episodes } from "./episodes.js";
import { Figures } from "./figures.js";
import { Readings } from "./readings.js";
import { paintShore } from "./shore.js";

const SETTLING = 1500; // milliseconds after a change in which figures may still be gliding

/** @type {import("./show.js").Show | undefined} */
export let show;
/** @type {number | null} */
let chosen = null;
let changed = 0;

export const figures = new Figures();
const canvas = find("world", HTMLCanvasElement);
const surface = new Surface(canvas, () => {
  changed = performance.now();
});
const readings = new Readings(
  (player) => choose(player === chosen ? null : player),
  () => choose(chosen),
);

const episodes = new Episodes(
  (episode) => page.link.command("ending", { episode }),
  () => choose(chosen),
);

/** @type {Page} */
export const page = new Page("island", {
  scale: { unit: "beat", rates: [0.5, 1, 2, 4, 8, 15, 30, 60, 200] },
  absorb(view) {
    episodes.absorb(view, chosen !== null || readings.browsing);
    show = episodes.shown;
    if (chosen !== null && chosen >= view.world.players.length) chosen = null;
  },
  paint(now, fresh) {
    if (!show) return;
    if (fresh) choose(chosen);
    const { width, height } = surface;
    if (!width || now > changed + SETTLING) return;
    figures.begin(now, `${show.episode} ${width} ${height}`);
    const time = stillness.matches ? 0 : now / 1000;
    const paint = show.world.deeds ? paintCamp : paintShore;
    paint({ context: surface.begin(), width, height, time, show, figures, chosen });
    if (!page.run.paused && !stillness.matches) changed = Math.max(changed, now - SETTLING / 2);
  },
  shortcuts: [
    { label: "N", does: "The next living player's point of view", keys: { n: chooseNext } },
    { label: "Esc", does: "The whole world, and then the episode being played", keys: { escape: back } },
  ],
  async take() {
    if (show?.view.live) throw new Error("Nothing can be loaded while your agents are playing.");
    return false;
  },
});

/** @param {number | null} player */
function choose(player) {
  chosen = player;
  changed = performance.now();
  show = episodes.shown;
  if (show && episodes.now) readings.show(show, chosen, episodes.now);
}

function back() {
  if (chosen === null) episodes.turnTo(0);
  else choose(null);
}

function chooseNext() {
  choose(show?.living.find(({ id }) => chosen === null || id > chosen)?.id ?? null);
}

canvas.addEventListener("click", ({ offsetX, offsetY }) => choose(figures.at(offsetX, offsetY)));

const [env, cast] = ["env", "cast"].map((id) => find(id, HTMLSelectElement));
const [count, seed] = ["count", "seed"].map((id) => find(id, HTMLInputElement));
offerNewWorld(
  () =>
    page.link.command("new", {
      env: env.value,
      cast: cast.value.split(" "),
      players: count.valueAsNumber,
      seed: typedSeed(seed.value),
    }),
  () => {
    if (!show) return;
    env.value = show.world.env;
    count.valueAsNumber = show.players.length;
    cast.value = [...new Set(show.view.agents)].sort().join(" ");
  },
);
