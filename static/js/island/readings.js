/** The column beside the scene: the players, what was said, and how the councils and earlier episodes ended. */

import { byId, facts, find, make, setText, showText } from "../dom.js";
import { percent, whole } from "../numbers.js";
import { colourOf, wasTied } from "./show.js";
import { knows, phrase } from "./talk.js";

/** @typedef {import("./show.js").Show} Show @typedef {(string | number | {loud: string})[]} Line a number is a player */

const FORAGING = "Each step costs energy, which is the ring round a player; berries fill it again.";
const STORMS = "Storms come and go on the violet cells, and wear down health, the red bar.";

/** @type {Record<string, string>} */
const RULES = {
  "legacy-v1": `${FORAGING} Every step alive earns 1.`,
  "survival-v2": `${FORAGING} ${STORMS} Every step alive earns 1, until age ends it.`,
  "island-v1": `${FORAGING} ${STORMS} Each council votes one player out, and the last one wins.`,
  "social-v1":
    "Players take turns to invite, talk and exclude; only those in a conversation hear it. Dashed arrows are" +
    " invitations and requests. A secret vote, which only you see, ends each day. The last player wins.",
};

/** @type {Record<string, string>} */
const FATES = { storm: "killed by a storm" };

/** @param {number} player */
function badge(player) {
  const element = make("span", { className: "badge" }, String(player));
  element.style.setProperty("--colour", colourOf(player));
  return element;
}

/** @param {string} name @param {number} share @param {string} colour */
function bar(name, share, colour) {
  const element = make("span", { className: "bar", role: "img", ariaLabel: `${name} ${percent(share)}` });
  element.style.setProperty("--share", percent(share));
  element.style.setProperty("--colour", colour);
  return element;
}

/** Every ballot, with those against the loser first. @param {import("./show.js").Council} council @returns {Line} */
function verdictOf(council) {
  const { votes, tally, eliminated } = council;
  const others = [...tally.keys()].filter((player) => tally[player] && player !== eliminated);
  const votersFor = (/** @type {number} */ player) =>
    votes.flatMap((target, voter) => (target === player ? [" ", voter] : []));
  return [
    eliminated,
    { loud: wasTied(council) ? " out by lot" : " out" },
    ", on the votes of",
    ...votersFor(eliminated),
    ...others
      .sort((a, b) => tally[b] - tally[a])
      .flatMap((player) => ["\n", player, " had those of", ...votersFor(player)]),
  ];
}

/** @param {import("./show.js").Result} result @returns {Line} */
function outcomeOf({ won, player, agent, reward, steps, best = [] }) {
  if (won) return [player, { loud: ` ${agent}` }, ` won in ${steps} steps`];
  if (best.length === 1) return [player, { loud: ` ${agent}` }, ` earned most, ${reward}`];
  if (!best.length) return [`the most earned was ${reward}`];
  return [...best.flatMap((each) => [each, " "]), { loud: "tied" }, ` for most, ${reward}`];
}

export class Readings {
  /** @type {Map<string, string>} */
  #listed = new Map();
  #day = find("day", HTMLSelectElement);
  #episode = "";

  /** @param {(player: number) => void} choose @param {() => void} showAgain */
  constructor(choose, showAgain) {
    this.choose = choose;
    this.#day.addEventListener("change", showAgain);
  }

  /** Whether someone has turned back to an earlier day's talk. */
  get browsing() {
    return this.#day.selectedIndex > 0;
  }

  /** @param {Show} show @param {number | null} chosen @param {Show} now which is not `show` while an ending is held */
  show(show, chosen, now) {
    const { world, view } = show;
    const episode = view.live ? `${view.episode} of ${view.live.episodes}` : whole(view.episode);
    document.body.classList.toggle("live", Boolean(view.live));
    setText(byId("world-line"), `${world.env} · seed ${world.seed} · ${view.live ? "your" : "the example"} agents`);
    setText(byId("caption"), show === now ? show.caption : `Episode ${whole(view.episode)} is over: ${show.caption}`);
    setText(byId("rules"), RULES[world.env]);
    setText(byId("hint"), `choose one to ${world.deeds ? "hear what it hears" : "see what it sees"}`);
    setText(byId("command"), `terrarium agent --env ${world.env} --agent FILE --watch`);
    const finished = view.live?.ending === "" && show.over && show === now;
    showText(byId("ending"), finished ? "That was the last episode." : (view.live?.ending ?? ""));
    byId("ending").classList.toggle("error-text", !finished);
    const living = `${show.living.length} of ${show.players.length}`;
    byId("facts").replaceChildren(...facts({ Episode: episode, Step: whole(world.tick), Living: living }));
    this.#showPlayers(show, chosen);
    setText(byId("talk-title"), chosen === null ? "Talk" : `What player ${chosen} knows`);
    const deeds = this.#chosenDay(show).filter((deed) => deed.type !== "pass" && knows(chosen, deed));
    this.#list(
      "talk",
      deeds.map((deed) => [deed.player, " ", ...(deed.text ? [{ loud: `“${deed.text}”` }] : phrase(deed))]),
      Boolean(world.deeds),
    );
    this.#list("councils", show.councils.map(verdictOf));
    const first = now.view.episode - now.view.results.length;
    this.#list(
      "results",
      now.view.results.map((result, index) => [
        `${whole(first + index)}: `,
        ...outcomeOf(result),
        ` · seed ${result.seed}`,
      ]),
    );
  }

  /** The menu keeps its choice as days go by, until the episode ends. @param {Show} show */
  #chosenDay({ days, deeds, episode }) {
    const menu = this.#day;
    if (episode !== this.#episode) menu.replaceChildren(make("option", {}, "Today"));
    this.#episode = episode;
    menu.length = Math.min(menu.length, Math.max(days.length, 1));
    while (menu.length < days.length) menu.append(make("option", {}, `Day ${menu.length}`));
    return days[menu.selectedIndex - 1] ?? deeds;
  }

  /** The buttons stay from frame to frame, so that one keeps its focus. @param {Show} show @param {number | null} chosen */
  #showPlayers({ players, world, view, winner, counting }, chosen) {
    const list = byId("players");
    if (list.children.length !== players.length) {
      const parts = (/** @type {number} */ id) => [badge(id), make("span"), make("span"), make("span")];
      list.replaceChildren(
        ...players.map(({ id }) => make("li", {}, make("button", { onclick: () => this.choose(id) }, ...parts(id)))),
      );
    }
    for (const [id, button] of list.querySelectorAll("button").entries()) {
      const [player, [, name, state, reward]] = [players[id], button.children];
      button.ariaPressed = String(id === chosen);
      button.classList.toggle("gone", !player.alive);
      setText(name, view.agents[id].split(/[\\/]/).at(-1) ?? "");
      setText(reward, view.returns[id] && !counting ? whole(view.returns[id]) : "");
      const company = world.conversations?.find((/** @type {any} */ { members }) => members.includes(id))?.members;
      if (!player.alive || id === winner) state.replaceChildren(FATES[player.fate] ?? player.fate ?? "the winner");
      else if (world.deeds)
        state.replaceChildren(company ? `with ${company.toSpliced(company.indexOf(id), 1).join(", ")}` : "alone");
      else {
        state.replaceChildren(bar("energy", player.energy / world.config.energy, "var(--accent)"));
        if (world.config.health) state.append(bar("health", player.health / world.config.health, "var(--warm)"));
      }
    }
  }

  /** Newest first. @param {string} id @param {Line[]} lines */
  #list(id, lines, shown = lines.length > 0) {
    byId(`${id}-section`).hidden = !shown;
    const key = JSON.stringify(lines);
    if (this.#listed.get(id) === key) return;
    this.#listed.set(id, key);
    /** @param {Line[number]} part */
    const node = (part) =>
      typeof part === "number" ? badge(part) : typeof part === "string" ? part : make("b", {}, part.loud);
    byId(id).replaceChildren(...lines.toReversed().map((line) => make("li", {}, ...line.map(node))));
  }
}
