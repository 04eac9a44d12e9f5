/** What the server sends, and what follows from it. A council's ballots are read out one to a beat. */

/**
 * @typedef {object} Council
 * @property {number} tick
 * @property {(number | null)[]} votes
 * @property {number[]} tally
 * @property {number} eliminated
 *
 * @typedef {{player: number, type: string, target?: number, text?: string, present: number[]}} Deed
 *
 * @typedef {object} Result
 * @property {number} seed
 * @property {number} steps
 * @property {boolean} won
 * @property {number} player
 * @property {string} agent
 * @property {number} reward
 * @property {number[]} [best] everyone who won or earned most; an older save does not say
 *
 * @typedef {object} View
 * @property {any} world as `Environment.frame()` gives it
 * @property {string[]} agents
 * @property {number[]} returns
 * @property {number} ballots how many were just cast
 * @property {number} beat within this moment
 * @property {number} episode
 * @property {Result[]} results
 * @property {{episodes: number, ending: string | null}} [live] when the agents are the person's own
 */

/** @param {number} player */
export const hueOf = (player) => (160 + 137.5 * player) % 360;

/** @type {(player: number, alpha?: number) => string} */
export const colourOf = (player, alpha = 1) => `hsl(${hueOf(player)} 85% 72% / ${alpha})`;

export class Show {
  /** @param {View} view */
  constructor(view) {
    const { world, ballots, beat } = view;
    this.view = view;
    this.world = world;
    /** @type {Council | null} the one that has just voted */
    this.council = ballots ? world.councils.at(-1) : null;
    this.counting = beat < ballots;
    const cast = this.council?.votes.flatMap((to, from) => (to === null ? [] : [{ from, to }])) ?? [];
    this.ballots = cast.slice(0, beat + 1);
    this.sitting = world.phase === "council" || Boolean(this.council);
    this.over = world.phase === "done" && !this.counting;
    /** @type {Council[]} those whose verdict is known */
    this.councils = this.counting ? world.councils.slice(0, -1) : world.councils;
    /** @type {any[]} */
    this.players = world.players.map((/** @type {any} */ player) =>
      this.counting && player.id === this.council?.eliminated ? { ...player, alive: true, fate: null } : player,
    );
    this.living = this.players.filter((player) => player.alive);
    /** @type {number | null} */
    this.winner = this.over ? world.winner : null;
    /** @type {Deed[][]} by day. A day lasts until its council's verdict has been shown. */
    this.days = world.deeds ? [...world.earlier, world.deeds] : [];
    if (this.council && world.phase !== "done") this.days.pop();
    this.deeds = this.days.at(-1) ?? [];
    this.episode = `${world.env} ${world.seed} ${view.episode} ${this.players.length}`;
  }

  /** One line on what is happening. */
  get caption() {
    const { world, council, living } = this;
    if (this.counting) return `The council votes: ${this.ballots.length} of ${this.view.ballots} ballots`;
    if (this.winner !== null) return `Player ${this.winner} wins`;
    if (this.over) return `${living.length || "None"} of ${this.players.length} left after ${world.tick} steps`;
    if (council) return `Player ${council.eliminated} is voted out${wasTied(council) ? ", by lot" : ""}`;
    if (this.sitting) return "A council is called";
    if (world.deeds) return `Day ${world.day}, round ${world.round} of ${world.config.rounds}`;
    const every = world.config.council_every;
    const weather = world.storming ? "Storm" : world.storms?.length ? "Calm" : `Step ${world.tick}`;
    return every ? `${weather} · council in ${every - (world.tick % every)}` : weather;
  }
}

/** @param {Council} council */
export const wasTied = ({ tally, eliminated }) => tally.filter((votes) => votes === tally[eliminated]).length > 1;
