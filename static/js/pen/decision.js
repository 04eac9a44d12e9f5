/** The creature's drives, and the decision on show: every control's probability, and what code made of them. */

import { byId, facts, make, setText } from "../dom.js";
import { percent, whole } from "../numbers.js";
import { Bar, duration } from "./bars.js";
import { brainLabel } from "./model.js";

export class DecisionPanel {
  /** @type {Record<string, Bar>} */
  #vitals = {};
  /** @type {Record<string, Bar>} */
  #controls = {};

  /** @param {import("./model.js").Model} model */
  constructor(model) {
    this.model = model;
  }

  show() {
    const { about, shown } = this.model;
    if (!this.#vitals.health) {
      this.#vitals = barsIn("vitals", { health: "It dies at 0", ...about.drives });
      this.#controls = barsIn("controls", about.controls);
    }
    const { health, drives } = shown.pen.creature;
    for (const [name, level] of Object.entries({ health, ...drives })) {
      const high = name !== "health" && level >= about.high;
      this.#vitals[name].show(level / about.full, percent(level / about.full), high ? "high" : "");
    }
    const events = shown.pen.events.map(({ step, what }) => make("li", {}, `Step ${whole(step)}: ${what}`));
    byId("events").replaceChildren(...events.reverse());
    this.#showControls(shown.decision);
    this.#showWords(shown.decision);
  }

  /** @param {import("./model.js").Decision | null} decision */
  #showControls(decision) {
    const odds = decision?.answers.control?.probabilities;
    const overruled = decision?.override?.split("; ").map((reason) => reason.split(":")[0]) ?? [];
    for (const [name, bar] of Object.entries(this.#controls)) {
      const tone = name === decision?.control ? "pressed" : overruled.includes(name) ? "overruled" : "";
      bar.show(odds?.[name] ?? 0, odds ? percent(odds[name]) : "–", tone);
    }
  }

  /** @param {import("./model.js").Decision | null} decision */
  #showWords(decision) {
    byId("show-line").hidden = !decision;
    const title = decision ? `Step ${whole(decision.step)}, by ${brainLabel(decision.brain)}` : "No decision yet";
    setText(byId("decision-title"), title);
    byId("decision-title").classList.toggle("mock-label", decision?.brain === "mock");
    setText(byId("cost"), decision ? costOf(decision) : "");
    byId("verdict").replaceChildren(...(decision ? verdictOf(decision) : []));
    const { drive, danger, mood } = decision?.answers ?? {};
    byId("feelings").replaceChildren(
      ...facts({
        "Most pressing": drive ? `${drive.choice} ${percent(drive.probabilities[drive.choice])}` : "–",
        "In danger": danger ? percent(danger.noul) : "–",
        Mood: mood ? this.model.about.levels.mood[Math.round(mood.score)] : "–",
      }),
    );
  }
}

/** @param {string} id @param {Record<string, string>} hints by label */
function barsIn(id, hints) {
  const bars = Object.fromEntries(Object.entries(hints).map(([label, hint]) => [label, new Bar(label, hint)]));
  byId(id).append(...Object.values(bars).map((bar) => bar.element));
  return bars;
}

/** @param {import("./model.js").Decision} decision */
function costOf({ brain, model, latencyMs, requestBytes, tokens }) {
  const spent = tokens.input === null ? "no tokens" : `${whole(tokens.input + (tokens.output ?? 0))} tokens`;
  const parts = [model !== brain && model, duration(latencyMs), `${(requestBytes / 1000).toFixed(1)} kB`, spent];
  return parts.filter(Boolean).join(" · ");
}

/** @param {import("./model.js").Decision} decision */
function verdictOf({ control, target, override, fault, truth }) {
  if (fault) return [make("span", {}, override ?? fault)];
  const aim = target && truth[target] ? `: ${truth[target].text}` : "";
  const pressed = ["Pressed ", make("b", {}, control), `${aim}. `];
  return override ? [...pressed, make("span", {}, `Overruled ${override}.`)] : pressed;
}
