/** The tags on the field: each object's name with five bars of judgment, and what the creature pressed. */

import { clamp } from "../numbers.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const NAMED_FROM = 560; // px of canvas; on a narrower one only the chosen object is named
const LONGEST = 26; // characters
const HEIGHT = 20;
const BAR = 6;
const graphemes = new Intl.Segmenter();

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./model.js").Model} model
 * @param {Map<string, [number, number]>} places of the creature and each object, on the canvas
 * @param {{width: number, height: number, clearance: number}} room
 */
export function drawTags(context, model, places, room) {
  const { pen, decision } = model.shown;
  const side = 1.4 * room.clearance;
  const taken = [...places.values()].map(([x, y]) => ({ x: x - side / 2, y: y - side / 2, width: side, height: side }));
  context.font = "11px Inter, system-ui, sans-serif";
  context.textBaseline = "middle";

  /** @param {string} id @param {string} text @param {number} bars @param {string} ink */
  function tag(id, text, bars, ink) {
    const words = text ? context.measureText(text).width + (bars ? 6 : 0) : 0;
    const box = clearest(places.get(id) ?? [0, 0], words + bars * BAR + 11, id === "creature", taken, room);
    taken.push(box);
    context.beginPath();
    context.roundRect(box.x, box.y, box.width, box.height, 6);
    context.fillStyle = "#03080cb8";
    context.fill();
    context.fillStyle = ink;
    context.fillText(text, box.x + 6, box.y + HEIGHT / 2 + 0.5);
    return [box.x + 6 + words, box.y + HEIGHT - 4];
  }

  for (const thing of pen.things) {
    const judgments = model.judgments(thing.id);
    const text = room.width >= NAMED_FROM || thing.id === model.chosen ? shortened(thing.text) : "";
    if (!text && !judgments.length) continue;
    const [left, foot] = tag(thing.id, text, judgments.length, "#cfe2e0");
    for (const [index, { share, colour }] of judgments.entries()) {
      context.fillStyle = `${colour}26`;
      context.fillRect(left + index * BAR, foot, BAR - 2, 8 - HEIGHT);
      context.fillStyle = colour;
      context.fillRect(left + index * BAR, foot, BAR - 2, (8 - HEIGHT) * share);
    }
  }
  context.font = "600 12px Inter, system-ui, sans-serif";
  const doing = pen.creature.diedOf ? "dead" : decision?.fault ? "skipped" : decision?.control;
  if (doing) tag("creature", doing, 0, "#6fe8bd");
}

/** @param {string} text */
function shortened(text) {
  if (text.length <= LONGEST) return text;
  const letters = Array.from(graphemes.segment(text), ({ segment }) => segment);
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : text;
}

/**
 * The side of a body on which a tag covers least.
 * @param {[number, number]} centre
 * @param {number} width
 * @param {boolean} above whether it would rather be above than below
 * @param {Box[]} taken
 * @param {{width: number, height: number, clearance: number}} room
 * @returns {Box}
 */
function clearest([x, y], width, above, taken, room) {
  const gap = room.clearance;
  const upright = [y + gap, y - gap - HEIGHT].map((top) => [x - width / 2, top]);
  const sideways = [x + 1.4 * gap, x - 1.4 * gap - width].map((left) => [left, y - HEIGHT / 2]);
  const boxes = [...(above ? upright.reverse() : upright), ...sideways].map(([left, top]) => ({
    x: clamp(left, 2, room.width - width - 2),
    y: clamp(top, 2, room.height - HEIGHT - 2),
    width,
    height: HEIGHT,
  }));
  const covered = boxes.map((box) => taken.reduce((sum, other) => sum + overlap(box, other), 0));
  return boxes[covered.indexOf(Math.min(...covered))];
}

/** @param {Box} one @param {Box} other */
function overlap(one, other) {
  const across = Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x);
  const down = Math.min(one.y + one.height, other.y + other.height) - Math.max(one.y, other.y);
  return Math.max(across, 0) * Math.max(down, 0);
}
