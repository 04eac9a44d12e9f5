/** The pen's page. */

import { byId, find, make, setText } from "../dom.js";
import { offerNewWorld } from "../new-world.js";
import { typedSeed, whole } from "../numbers.js";
import { Page } from "../page.js";
import { BrainControl } from "./brain.js";
import { DecisionPanel } from "./decision.js";
import { Field } from "./field.js";
import { History } from "./history.js";
import { ASPECTS, brainLabel, Model } from "./model.js";
import { ObjectsPanel } from "./objects.js";
import { ReportPanel } from "./report.js";

export const model = new Model();
/** @type {Page} */
export const page = new Page("pen", {
  scale: { rates: [0.2, 0.5, 1, 2, 3, 5, 10, 20], unit: "step" },
  absorb: (frame) => model.absorb(frame),
  paint,
  onOpen: () => brain.forget(),
  async take({ name }) {
    if (!/\.jsonl$/i.test(name)) return false;
    throw new Error(`${name} is a log. To browse it here, make a save of it: terrarium pen replay LOG --save FILE`);
  },
  shortcuts: [
    {
      label: "← →",
      does: "An earlier or a later decision",
      keys: { arrowleft: () => history.shift(-1), arrowright: () => history.shift(1) },
    },
    { label: "Esc", does: "Back to now", keys: { escape: () => letGo() } },
    { label: "D", does: "Drop something", keys: { d: () => byId("drop-text").focus() } },
  ],
});
export const link = page.link;
export const field = new Field(model, choose);
const brain = new BrainControl(model, page);
const history = new History(model, link);
const decision = new DecisionPanel(model);
const objects = new ObjectsPanel(model, page, choose, () => history.go(null));
const report = new ReportPanel(model, link);
const tabs = [...byId("tabs").querySelectorAll("button")];
const judge = make("span");
let shownAs = "";

/** @param {number} now */
function paint(now) {
  field.paint(now);
  brain.attend();
  if (!byId("report").hidden) report.refresh(now);
  const state = `${model.revision} ${page.run.inControl}`;
  if (state === shownAs) return;
  shownAs = state;
  const { about, past, shown } = model;
  const { species, seed, step } = shown.pen;
  const time = step % about.day >= about.dusk ? "night" : "day";
  setText(byId("world-line"), `${species} · ${past ? "back at " : ""}step ${whole(step)} · ${time} · seed ${seed}`);
  setText(judge, `As judged by ${brainLabel(shown.decision?.brain ?? model.mind.brain)}:`);
  for (const part of [brain, history, decision, objects]) part.show();
}

/** @param {string} name */
function showTab(name) {
  for (const tab of tabs) {
    tab.ariaPressed = String(tab.dataset.tab === name);
    byId(tab.dataset.tab ?? "").hidden = tab.dataset.tab !== name;
  }
}

/** @param {string | null} id */
function choose(id) {
  showTab("objects");
  model.change({ chosen: id });
}

function letGo() {
  history.go(null);
  model.change({ chosen: null, spot: null });
}

for (const tab of tabs) tab.addEventListener("click", () => showTab(tab.dataset.tab ?? ""));

byId("bar-key").append(
  judge,
  ...Object.entries(ASPECTS).map(([aspect, colour]) => {
    const swatch = make("i");
    swatch.style.background = colour;
    return make("span", {}, swatch, aspect);
  }),
);

const species = find("species", HTMLSelectElement);
offerNewWorld(
  () => link.command("new", { species: species.value, seed: typedSeed(find("seed", HTMLInputElement).value) }),
  () => {
    species.replaceChildren(...Object.keys(model.about.species).map((name) => make("option", {}, name)));
    species.value = model.pen.species;
    describeSpecies();
  },
);
species.addEventListener("change", describeSpecies);

function describeSpecies() {
  const { diet, speed, fears } = model.about.species[species.value];
  setText(
    byId("species-note"),
    `Diet: ${diet.join(", ")}. Speed: ${speed / 100} m a step. Fears: ${fears.join(", ")}.`,
  );
}
