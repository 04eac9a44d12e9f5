/** What the page knows of its world, kept up to date from frames. */

import { unknownRun } from "../run.js";
import { Flock } from "./flock.js";
import { lawsOf } from "./looks.js";
import { NO_PLANTS, plantsAfter } from "./plant-list.js";

/**
 * @typedef {import("../run.js").Run} Run
 *
 * @typedef {object} About
 * @property {string} world differs between any two worlds
 * @property {string} epoch differs after a rewind too
 * @property {string} preset
 * @property {number} seed
 * @property {number} width
 * @property {number} height
 * @property {Record<string, number>} rules
 * @property {number} usualGrowth
 * @property {number} usualFloor
 * @property {number} usualMutation
 * @property {string[]} senses
 * @property {string[]} muscles
 * @property {Part[]} parts what the world's own laws declare, other than knobs
 * @property {string[]} charted the columns of the history
 * @property {Gene[]} genes those in which its creatures can differ
 * @property {{name: string, sentence: string, smallestScale: number, largestScale: number}[]} presets
 *
 * @typedef {{name: string, meaning: string, unit: string, low: number, high: number, wraps: boolean, added: boolean}} Gene
 * @typedef {{kind: string, name: string, meaning: string, unit: string, colour: string}} Part
 * @typedef {{columns: number, cells: ArrayBuffer}} Ground a byte a cell, row by row: its zone, plus 4 for rock
 *
 * @typedef {{number: number, tick: number, until: number, kind: string, text: string, subject: string, source: string}} WorldEvent
 *
 * @typedef {object} Ghost a future that the world is not in
 * @property {number | null} forked the tick at which it was left; null for one that playing on would repeat
 * @property {import("../chart.js").Columns} columns
 * @property {WorldEvent[]} events
 *
 * @typedef {object} Frame
 * @property {Partial<Run>} run what has changed
 * @property {About} [about]
 * @property {number[]} [counts] missing until the world is built
 * @property {number[]} now the present, as a row of the history
 * @property {number[]} window the left, top, width and height that 16-bit places span
 * @property {ArrayBuffer} ids
 * @property {ArrayBuffer} places
 * @property {ArrayBuffer} looks
 * @property {ArrayBuffer} [marks] a byte a creature, with a bit for each mark
 * @property {ArrayBuffer} plants
 * @property {ArrayBuffer} sorts
 * @property {ArrayBuffer} [plantsKept] a bit for each plant held; `plants` and `sorts` are then only the new ones
 * @property {number} [oneIn] if there are more than the pixels can show, it holds one in this many
 * @property {Ground} [ground]
 * @property {Ground[]} [fields] a byte a cell, for each field that shows
 * @property {[number, string][]} [names]
 * @property {ArrayBuffer} [kills]
 * @property {{first: number, columns: import("../chart.js").Columns}} [history]
 * @property {WorldEvent[]} [events]
 * @property {Ghost[]} [ghosts]
 * @property {import("./selection.js").Facts} [selected]
 * @property {ArrayBuffer} [weights]
 * @property {ArrayBuffer} [births] the id of each child, then of its mother, then of its sire
 */

const MAX_EVENTS = 500;
const NO_MARKS = new ArrayBuffer(0);

export class Model {
  run = unknownRun();
  /** @type {About | null} */
  about = null;
  counts = { tick: 0, pop: 0, food: 0, grazers: 0, hunters: 0, earliest: 0, latest: 0, rewound: 0, firstEvent: 0 };
  /** The one source of every count on the page, by the history's names. @type {Record<string, number>} */
  now = {};
  laws = lawsOf({});
  /** @type {Ground | null} */
  ground = null;
  /** @type {Ground[]} */
  fields = [];
  /** A byte for each of the flock; none in a world without marks. */
  marks = new Uint8Array(0);
  /** Of creatures, by id. @type {[number, string][]} */
  names = [];
  /** @type {import("../chart.js").Columns} */
  history = { tick: [] };
  /** @type {WorldEvent[]} */
  events = [];
  /** @type {Ghost[]} */
  ghosts = [];
  flock = new Flock();
  /** The flock and the plants are one in this many of those in view. */
  oneIn = 1;
  /** Every x, then every y; the youngest last. */
  plants = new Float32Array(0);
  /** A byte for each of those; none where they are all alike. */
  sorts = new Uint8Array(0);
  #packedPlants = NO_PLANTS;

  /** The history, ending with the present. @returns {import("../chart.js").Columns} */
  get charted() {
    return Object.fromEntries(
      Object.entries(this.now).map(([name, value]) => [name, [...(this.history[name] ?? []), value]]),
    );
  }

  /**
   * @param {Frame} frame
   * @param {number} now
   * @returns {{newWorld: boolean, happened: WorldEvent[]}}
   */
  absorb(frame, now) {
    Object.assign(this.run, frame.run);
    const newWorld = Boolean(frame.about && frame.about.world !== this.about?.world);
    const jumped = Boolean(frame.about && frame.about.epoch !== this.about?.epoch);
    this.about = frame.about ?? this.about;
    this.ghosts = frame.ghosts ?? this.ghosts;
    this.ground = frame.ground ?? this.ground;
    this.fields = frame.fields ?? this.fields;
    this.names = frame.names ?? this.names;
    if (frame.about) this.laws = lawsOf(frame.about.rules);
    if (jumped) {
      this.flock = new Flock();
      this.events = [];
    }
    if (!frame.counts || !this.about) return { newWorld, happened: [] };

    const [tick, pop, food, grazers, hunters, earliest, latest, rewound, firstEvent] = frame.counts;
    this.counts = { tick, pop, food, grazers, hunters, earliest, latest, rewound, firstEvent };
    this.now = Object.fromEntries(this.about.charted.map((name, index) => [name, frame.now[index]]));
    this.marks = new Uint8Array(frame.marks ?? NO_MARKS);
    this.oneIn = frame.oneIn ?? 1;
    this.#packedPlants = plantsAfter(this.#packedPlants, frame);
    this.sorts = this.#packedPlants.sorts;
    this.plants = locate(this.#packedPlants.places, frame.window);
    const places = locate(new Uint16Array(frame.places), frame.window);
    const [ids, looks] = [new Uint32Array(frame.ids), new Uint8Array(frame.looks)];
    this.flock.update({ ids, looks, places, tick }, this.about, now);
    if (frame.history) this.#extendHistory(frame.history);
    const happened = this.#extendEvents(frame.events ?? []);
    return { newWorld, happened: jumped ? [] : happened };
  }

  /** @param {NonNullable<Frame["history"]>} history */
  #extendHistory({ first, columns }) {
    for (const [name, values] of Object.entries(columns)) {
      this.history[name] = first ? this.history[name].slice(0, first).concat(values) : values;
    }
  }

  /** @param {WorldEvent[]} events these replace any from the first one's number on */
  #extendEvents(events) {
    if (!events.length) return [];
    const known = this.events.at(-1)?.number ?? 0;
    this.events = [...this.events.filter((event) => event.number < events[0].number), ...events].slice(-MAX_EVENTS);
    return events.filter((event) => event.number > known);
  }
}

/**
 * World coordinates from 16-bit ones.
 * @param {Uint16Array} steps
 * @param {number[]} window
 */
function locate(steps, [left, top, width, height]) {
  const places = new Float32Array(steps.length);
  const count = steps.length / 2;
  for (let index = 0; index < count; index++) {
    places[index] = left + ((steps[index] + 0.5) * width) / 65536;
    places[count + index] = top + ((steps[count + index] + 0.5) * height) / 65536;
  }
  return places;
}
