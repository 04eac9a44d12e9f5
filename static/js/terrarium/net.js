/** A brain at work: senses, mind and muscles, with each link as bright as the signal that it carries. */

import { QUIET, Surface, setText } from "../dom.js";
import { clamp, percent, TAU } from "../numbers.js";
import { working } from "./wiring.js";

/**
 * @typedef {{x: number, y: number, name: string, value: number}} Neuron
 * @typedef {{from: Neuron, to: Neuron, signal: number}} Synapse
 * @typedef {import("./selection.js").Thought} Thought
 * @typedef {import("./wiring.js").Wire} Wire
 */

export const EXCITING = "#ffc766";
export const INHIBITING = "#5db4ff";
const LEVELS = 6;
const EYES = 24;
const CHANNELS = 4;
const LABELS = 112;
const TOP = 24;
/** Pixels that a label needs. With less for each sense they stand in a grid, a row for each eye, and not in one column. */
const LINE = 9.5;
const HINT = "Amber excites, blue inhibits. Pick a neuron.";
/** @type {Record<string, [layers: number, neurons: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Float32Array} outputs @param {string[]} names @returns {[string, number, string][]} each muscle's name, value and doing */
export function muscles(outputs, names) {
  return names.map((name, index) => {
    const raw = outputs[index];
    const [turn, effort] = [Math.tanh(raw), 1 / (1 + Math.exp(-raw))];
    if (name === "turn") return [name, turn, `${turn < 0 ? "left" : "right"} ${percent(Math.abs(turn))}`];
    return name === "bite" ? [name, raw > 0 ? 1 : 0, raw > 0 ? "yes" : "no"] : [name, effort, percent(effort)];
  });
}

export class Net {
  /** @type {{x: number, y: number} | null} */
  #pointer = null;
  /** The neuron that the keyboard is on. @type {{layer: number, index: number} | null} */
  #cursor = null;
  /** As last drawn. @type {Neuron[][]} */
  #layers = [];
  #tall = true;
  /** @type {string[]} */
  #muscles = [];
  /** @type {{names: string[], thought: Thought, weights: Float32Array, wires: Wire[] | null} | null} */
  #brain = null;

  /** @param {HTMLCanvasElement} canvas @param {HTMLElement} note */
  constructor(canvas, note) {
    this.note = note;
    this.surface = new Surface(canvas, () => this.#draw());
    for (const type of /** @type {const} */ (["pointermove", "pointerdown", "pointerleave"])) {
      canvas.addEventListener(type, (event) => {
        const gone = type === "pointerleave";
        if (gone && event.pointerType === "touch") return;
        this.#pointer = gone ? null : { x: event.offsetX, y: event.offsetY };
        this.#cursor = null;
        this.#draw();
      });
    }
    canvas.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key] || !this.#layers.length) return;
      event.preventDefault();
      this.#moveCursor(...ARROWS[event.key]);
    });
    canvas.addEventListener("blur", () => {
      this.#cursor = null;
      this.#draw();
    });
  }

  /** The first press lands on the first sense. @param {number} across @param {number} down */
  #moveCursor(across, down) {
    const layers = this.#layers;
    const layer = this.#cursor ? clamp(this.#cursor.layer + across, 0, layers.length - 1) : 0;
    const index = this.#cursor ? clamp(this.#cursor.index + down, 0, layers[layer].length - 1) : 0;
    this.#cursor = { layer, index };
    this.#draw();
    const neurons = layers.flat();
    Object.assign(this.surface.canvas, {
      ariaValueMax: neurons.length,
      ariaValueNow: neurons.indexOf(layers[layer][index]) + 1,
      ariaValueText: this.note.textContent,
    });
  }

  /** @param {import("./model.js").About | null} about @param {import("./selection.js").Selection} selection */
  show(about, { thought, weights, wires }) {
    this.#muscles = about?.muscles ?? [];
    this.#brain = null;
    if (about && thought && weights.length) {
      const shown = wires && working(wires, about, thought.hidden.length);
      this.#brain = { names: about.senses, thought, weights, wires: shown };
    }
    this.#draw();
  }

  #draw() {
    const context = this.surface.begin();
    if (!this.#brain || !this.surface.width) return;
    const { names, thought, weights, wires } = this.#brain;
    const every = this.#layOut(names, thought, Boolean(wires));
    const all = wires ? wiredSynapses(every.flat(), thought.memory, wires) : synapses(every, thought.memory, weights);
    const layers = wires ? this.#onlyWired(every, all) : every;
    const neurons = layers.flat();
    this.#layers = layers.filter((layer) => layer.length);
    const cursor = this.#cursor;
    const alone = cursor ? this.#layers[cursor.layer]?.[cursor.index] : this.#hovered(neurons, this.#layers[0]);
    const shown = alone ? all.filter(({ from, to }) => from === alone || to === alone) : all;
    drawSynapses(context, shown, Boolean(alone || wires));
    for (const neuron of neurons) drawNeuron(context, neuron, layers[0].includes(neuron) ? 3.5 : 5.5, neuron === alone);
    this.#label(context, layers, thought, alone);
    setText(this.note, alone ? `${alone.name}: ${alone.value.toFixed(2)}` : HINT);
  }

  /** Spreads out the senses and inner neurons that a wire touches, and leaves out the rest. @param {Neuron[][]} layers @param {Synapse[]} links */
  #onlyWired([senses, mind, outputs], links) {
    const touched = new Set(links.flatMap(({ from, to }) => [from, to]));
    const span = this.surface.height - TOP - 7;
    const [heard, used] = [senses, mind].map((layer) => layer.filter((neuron) => touched.has(neuron)));
    this.#tall = heard.length * LINE <= span;
    for (const layer of this.#tall ? [heard, used] : [used]) {
      for (const [index, neuron] of layer.entries()) neuron.y = TOP + (span * (index + 0.5)) / layer.length;
    }
    if (!this.#tall) return [senses, used, outputs];
    for (const sense of heard) sense.x = LABELS + 8;
    return [heard, used, outputs];
  }

  /** @param {string[]} names @param {Thought} thought @param {boolean} wired its last neurons are then its muscles @returns {Neuron[][]} */
  #layOut(names, { senses, hidden, outputs }, wired) {
    const inner = wired ? hidden.subarray(0, -outputs.length) : hidden;
    const { width, height } = this.surface;
    const [top, span] = [TOP, height - TOP - 7];
    const column = names.length - 1 + (EYES / CHANNELS) * 0.5;
    this.#tall = span / column >= LINE;
    /** In the column, a gap sets each eye apart. @param {number} index */
    const place = (index) =>
      !this.#tall
        ? { x: 62 + 15 * (index % CHANNELS), y: top + (span * (index >> 2)) / ((names.length - 1) >> 2) }
        : { x: LABELS + 8, y: top + (span * (index + 0.5 * (Math.min(index, EYES) >> 2))) / column };
    const [x, last] = [(LABELS + width - 54) / 2, width - 62];
    return [
      names.map((name, index) => ({ ...place(index), name, value: senses[index] })),
      Array.from(inner, (value, index) => {
        const name = wired ? `neuron ${index}` : `mind ${index + 1}`;
        return { x, y: top + (span * (index + 0.5)) / inner.length, name, value };
      }),
      muscles(outputs, this.#muscles).map(([name, value], index) => {
        return { x: last, y: top + (span * (index + 0.5)) / outputs.length, name, value };
      }),
    ];
  }

  /** @param {Neuron[]} neurons @param {Neuron[]} senses pointing at the name of one counts too */
  #hovered(neurons, senses) {
    if (!this.#pointer) return undefined;
    const { x, y } = this.#pointer;
    /** @param {Neuron} neuron */
    const gap = (neuron) => Math.hypot(Math.max(x, senses[0].x) - neuron.x, y - neuron.y);
    const nearest = neurons.reduce((best, neuron) => (gap(neuron) < gap(best) ? neuron : best));
    return gap(nearest) < 18 ? nearest : undefined;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Neuron[][]} layers
   * @param {Thought} thought
   * @param {Neuron | undefined} alone
   */
  #label(context, [senses, mind, outputs], thought, alone) {
    context.textBaseline = "middle";
    context.textAlign = "right";
    for (const [index, { name, value, x, y }] of senses.entries()) {
      context.fillStyle = senses[index] === alone || Math.abs(value) > 0.05 ? "#e2f1ee" : "#7b9699";
      if (this.#tall) context.fillText(name, x - 8, y);
      else if (index % CHANNELS === 0)
        context.fillText(index < EYES ? name.split(", ")[1] : index === EYES ? "itself" : "other", x - 8, y);
    }
    context.fillStyle = QUIET;
    context.fillText("SENSES", LABELS, 7);
    context.textAlign = "center";
    if (mind.length) context.fillText("MIND", mind[0].x, 7);
    context.fillText("MUSCLES", outputs[0].x + 24, 7);
    context.textAlign = "left";
    muscles(thought.outputs, this.#muscles).forEach(([name, , doing], index) => {
      context.fillStyle = "#e2f1ee";
      context.fillText(name, outputs[index].x + 11, outputs[index].y - 6, 50);
      context.fillStyle = QUIET;
      context.fillText(doing, outputs[index].x + 11, outputs[index].y + 7);
    });
  }
}

/**
 * Weights run in rows by source: senses, mind and a bias into the mind; then mind and a bias into the muscles.
 * @param {Neuron[][]} layers
 * @param {Float32Array} memory what the mind held a tick ago, which is what its recurrent links carry
 * @param {Float32Array} weights
 */
function synapses([senses, mind, outputs], memory, weights) {
  /** @type {Synapse[]} */
  const found = [];
  let next = 0;
  /** @param {Neuron} from @param {number} value @param {Neuron[]} layer */
  const connect = (from, value, layer) => {
    for (const to of layer) found.push({ from, to, signal: value * weights[next++] });
  };
  for (const sense of senses) connect(sense, sense.value, mind);
  for (const [index, neuron] of mind.entries()) connect(neuron, memory[index], mind);
  next += mind.length;
  for (const neuron of mind) connect(neuron, neuron.value, outputs);
  return found;
}

/** @param {Neuron[]} neurons the senses, then the mind and the muscles @param {Float32Array} memory @param {Wire[]} wires @returns {Synapse[]} */
function wiredSynapses(neurons, memory, wires) {
  const senses = neurons.length - memory.length;
  /** @param {number} source @param {number} target @param {number} weight */
  const link = (source, target, weight) => {
    const carried = source < senses ? neurons[source].value : memory[source - senses];
    // A silent wire keeps the colour of its weight.
    return { from: neurons[source], to: neurons[senses + target], signal: weight * (carried || 1e-9) };
  };
  return wires.flatMap(({ source, twin, sign, target, weight }) => [
    link(source, target, weight),
    ...(sign ? [link(twin, target, sign * weight)] : []),
  ]);
}

/** @param {CanvasRenderingContext2D} context @param {Synapse[]} shown @param {boolean} isolated */
function drawSynapses(context, shown, isolated) {
  const typical = shown.reduce((sum, { signal }) => sum + Math.abs(signal), 0) / (shown.length || 1) + 1e-3;
  const paths = Array.from({ length: 2 * LEVELS }, () => new Path2D());
  for (const { from, to, signal } of shown) {
    const strength = Math.tanh(Math.abs(signal) / (typical * (isolated ? 2 : 6)));
    if (strength < 0.12 && !isolated) continue;
    const path = paths[2 * Math.min(Math.floor(strength * LEVELS), LEVELS - 1) + (signal < 0 ? 1 : 0)];
    path.moveTo(from.x, from.y);
    if (from.x !== to.x) {
      path.lineTo(to.x, to.y);
    } else if (from === to) {
      path.arc(from.x + 7, from.y, 7, Math.PI, 3 * Math.PI);
    } else {
      // Recurrent links bow to the right going down, and to the left going up.
      const bow = Math.sign(to.y - from.y) * (16 + Math.abs(to.y - from.y) * 0.16);
      path.quadraticCurveTo(from.x + bow, (from.y + to.y) / 2, to.x, to.y);
    }
  }
  paths.forEach((path, index) => {
    const strength = (Math.floor(index / 2) + 1) / LEVELS;
    context.strokeStyle = index % 2 ? INHIBITING : EXCITING;
    context.globalAlpha = isolated ? 0.1 + 0.9 * strength : 0.75 * strength ** 1.5;
    context.lineWidth = isolated ? 0.6 + strength : 1;
    context.stroke(path);
  });
  context.globalAlpha = 1;
}

/** @param {CanvasRenderingContext2D} context @param {Neuron} neuron @param {number} radius @param {boolean} alone */
function drawNeuron(context, { x, y, value }, radius, alone) {
  context.beginPath();
  context.arc(x, y, radius, 0, TAU);
  context.fillStyle = "#0b1a21";
  context.fill();
  context.globalAlpha = clamp(Math.abs(value), 0, 1);
  context.fillStyle = value < 0 ? INHIBITING : EXCITING;
  context.fill();
  context.globalAlpha = 1;
  context.lineWidth = alone ? 2 : 1;
  context.strokeStyle = alone ? "#fff" : "#4a6a70";
  context.stroke();
}
