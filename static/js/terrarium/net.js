/** A brain at work. A wire is as bold as it matters to the muscles, and its signal runs along it as beads. */

import { QUIET, Surface, setText, stillness } from "../dom.js";
import { clamp, percent, TAU } from "../numbers.js";
import { diagramOf, gapTo } from "./diagram.js";
import { excites, flips, inWords, mirrorOf, SLIGHT } from "./wiring.js";

/**
 * @typedef {import("./diagram.js").Node} Node
 * @typedef {import("./diagram.js").Link} Link
 * @typedef {import("./selection.js").Thought} Thought
 * @typedef {import("./wiring.js").MindWire} MindWire
 */

export const EXCITING = "#ffc766";
export const INHIBITING = "#5db4ff";
const INK = "#e2f1ee";
const HINT = "Amber: more, or toward. Blue: less, or away.";
/** @type {Record<string, [layers: number, parts: number]>} */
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
  /** The names of the senses that are being pointed at. @type {string[]} */
  pointed = [];
  /** @type {Node | Link | undefined} */
  #picked;
  /** @type {import("./diagram.js").Diagram | null} */
  #diagram = null;
  /** @type {{about: import("./model.js").About, wires: MindWire[], thought: Thought | null, clock: number} | null} */
  #brain = null;

  /** @param {HTMLCanvasElement} canvas @param {HTMLElement} note @param {(wire: MindWire) => void} onChoose */
  constructor(canvas, note, onChoose) {
    this.note = note;
    this.surface = new Surface(canvas, () => this.#layOut());
    const choose = () => this.#picked && "wire" in this.#picked && onChoose(this.#picked.wire);
    for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) {
      canvas.addEventListener(type, ({ offsetX, offsetY }) => this.#pick(this.#partAt(offsetX, offsetY)));
    }
    canvas.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || this.#pick(undefined));
    canvas.addEventListener("blur", () => this.#pick(undefined));
    canvas.addEventListener("click", choose);
    canvas.addEventListener("keydown", (event) => {
      if (event.key === "Enter") choose();
      if (!ARROWS[event.key] || !this.#diagram) return;
      event.preventDefault();
      this.#moveCursor(this.#diagram, ...ARROWS[event.key]);
    });
  }

  /**
   * @param {import("./model.js").About | null} about
   * @param {MindWire[] | undefined} wires
   * @param {Thought | null} thought null once it is dead
   * @param {number} clock the world's
   */
  show(about, wires, thought, clock) {
    const same = wires === this.#brain?.wires;
    this.#brain = about && wires ? { about, wires, thought, clock } : null;
    if (same) this.#draw();
    else this.#layOut();
  }

  #layOut() {
    this.#diagram = this.#brain && diagramOf(this.#brain.wires, this.#brain.about, this.surface);
    this.#pick(undefined);
  }

  /** @param {Node | Link | undefined} part */
  #pick(part) {
    this.#picked = part;
    this.pointed = this.#diagram?.senses.find((node) => node === part)?.names ?? [];
    this.surface.canvas.style.cursor = part && "wire" in part && "wire" in part.wire ? "pointer" : "";
    this.#draw();
    this.surface.canvas.dispatchEvent(new Event("change"));
  }

  /** The first press lands on the first sense. @param {import("./diagram.js").Diagram} diagram @param {number} across @param {number} down */
  #moveCursor({ senses, links, inner, muscles }, across, down) {
    /** @type {(Node | Link)[][]} */
    const layers = [senses, links, inner, muscles].filter((layer) => layer.length);
    const picked = this.#picked;
    const from = picked ? layers.findIndex((layer) => layer.includes(picked)) : 0;
    const layer = layers[picked ? clamp(from + across, 0, layers.length - 1) : 0];
    const part = layer[picked && !across ? clamp(layer.indexOf(picked) + down, 0, layer.length - 1) : 0];
    this.#pick(part);
    Object.assign(this.surface.canvas, {
      ariaValueMax: layers.flat().length,
      ariaValueNow: layers.flat().indexOf(part) + 1,
      ariaValueText: this.note.textContent,
    });
  }

  /** Pointing at a label counts too. @param {number} x @param {number} y */
  #partAt(x, y) {
    if (!this.#diagram) return undefined;
    const { senses, links, inner, muscles } = this.#diagram;
    const across = clamp(x, senses[0]?.x ?? 0, muscles[0].x);
    /** @type {[Node | Link, number][]} */
    const gaps = [...senses, ...inner, ...muscles].map((node) => [node, Math.hypot(across - node.x, y - node.y) - 12]);
    for (const link of links) gaps.push([link, gapTo(link, x, y) - 3 * link.wire.influence]);
    const [part, gap] = gaps.reduce((best, each) => (each[1] < best[1] ? each : best));
    return gap < 10 ? part : undefined;
  }

  #draw() {
    const context = this.surface.begin();
    if (!this.#brain || !this.#diagram || !this.surface.width) return;
    const { about, thought, clock } = this.#brain;
    const { senses, links, inner, muscles: outputs, omitted } = this.#diagram;
    const picked = this.#picked;
    const doings = thought ? muscles(thought.outputs, about.muscles) : [];
    /** @param {string} name */
    const read = (name) => {
      const neuron = /^neuron (\d+)$/.exec(name);
      const muscle = about.muscles.indexOf(name);
      const others = muscle < 0 ? thought?.hidden[Number(neuron?.[1])] : doings[muscle]?.[1];
      return thought?.senses[about.senses.indexOf(name)] ?? others ?? 0;
    };
    for (const link of [...links].reverse()) {
      const { source, target, weight, mirrored } = link.wire;
      // What a muscle's neuron holds is not its effort.
      const muscle = about.muscles.indexOf(source);
      const own = muscle < 0 ? read(source) : (thought?.memory.at(muscle - about.muscles.length) ?? 0);
      const carried = own + (mirrored ? (flips(target) ? -1 : 1) * read(mirrorOf(source)) : 0);
      const involved = picked && [link, link.from, link.to].includes(picked);
      drawLink(context, link, weight * carried, picked ? (involved ? 1 : 0.22) : undefined, clock);
    }
    Object.assign(context, { font: "12px Inter, system-ui, sans-serif", textBaseline: "middle" });
    for (const node of [...senses, ...inner, ...outputs]) {
      const muscle = outputs.indexOf(node);
      const faint = node.influence < SLIGHT && node !== picked;
      drawNode(context, node, node.names.map(read), muscle < 0 ? 6 : 9, node === picked);
      context.fillStyle = faint ? "#7b9699" : INK;
      context.textAlign = muscle < 0 ? "right" : "left";
      if (senses.includes(node)) context.fillText(node.label, node.x - 11, node.y, node.x - 12);
      if (muscle < 0) continue;
      context.fillText(node.label, node.x + 14, node.y - 7, 57);
      context.fillStyle = QUIET;
      context.fillText(doings[muscle]?.[2] ?? "", node.x + 14, node.y + 7, 57);
    }
    const unseen = omitted ? ` ${omitted} left out.` : "";
    if (!picked) setText(this.note, HINT + unseen);
    else if ("wire" in picked) setText(this.note, inWords(picked.wire, about.senses));
    else setText(this.note, picked.names.map((name) => `${name}: ${read(name).toFixed(2)}`).join("; "));
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Link} link
 * @param {number} signal
 * @param {number | undefined} emphasis where something is picked
 * @param {number} clock
 */
function drawLink(context, { wire, curve }, signal, emphasis, clock) {
  const [x, y, ...rest] = curve;
  const path = new Path2D(`M${x} ${y}C${rest.join(" ")}`);
  const boldness = Math.sqrt(Math.min(wire.influence, 1));
  const width = 0.8 + 5.5 * boldness;
  context.lineCap = "round";
  context.strokeStyle = excites(wire) ? EXCITING : INHIBITING;
  context.globalAlpha = emphasis ?? Math.min(0.14 + 0.75 * boldness, 0.7);
  context.lineWidth = width;
  context.stroke(path);
  if (Math.abs(signal) > 0.02 && wire.influence >= SLIGHT) {
    context.globalAlpha = (emphasis ?? 1) * Math.tanh(0.15 + Math.abs(signal));
    context.strokeStyle = "#fffdf4";
    context.lineWidth = 1.4 + 0.5 * width;
    context.setLineDash([0, 15]);
    context.lineDashOffset = stillness.matches ? 0 : -((3 * clock) % 15);
    context.stroke(path);
    context.setLineDash([]);
  }
  context.globalAlpha = 1;
}

/**
 * A sense with two sides has a half for each.
 * @param {CanvasRenderingContext2D} context @param {Node} node @param {number[]} values @param {number} radius @param {boolean} picked
 */
function drawNode(context, { x, y }, values, radius, picked) {
  for (const [half, value] of values.entries()) {
    const start = TAU * (0.25 + half / 2);
    context.beginPath();
    context.arc(x, y, radius, start, start + TAU / values.length);
    context.closePath();
    context.fillStyle = "#0b1a21";
    context.fill();
    context.globalAlpha = clamp(Math.abs(value), 0, 1);
    context.fillStyle = value < 0 ? INHIBITING : EXCITING;
    context.fill();
    context.globalAlpha = 1;
    context.lineWidth = picked ? 2 : 1;
    context.strokeStyle = picked ? "#fff" : "#5f8288";
    context.stroke();
  }
}
