/** Where the parts of a brain go in its picture. A sense and its mirror image share one row. */

import { causeOf, mirrorOf, pairName, SLIGHT, sideOf } from "./wiring.js";

/**
 * @typedef {object} Node
 * @property {number} x
 * @property {number} y
 * @property {string} label
 * @property {string[]} names its own; or of a sense with two sides, the left one and the right one
 * @property {number} influence of its strongest wire
 *
 * @typedef {{wire: import("./wiring.js").MindWire, from: Node, to: Node, curve: number[]}} Link its four control points
 * @typedef {{senses: Node[], links: Link[], inner: Node[], muscles: Node[], omitted: number}} Diagram
 */

/** Pixels for each row: the least, and what there must be for junk to get a row of its own. */
const [LEAST_ROW, ROOMY_ROW] = [16, 30];
const [LABELS, DOINGS, MARGIN] = [128, 72, 4];

/**
 * @param {import("./wiring.js").MindWire[]} wires the most influential first
 * @param {Pick<import("./model.js").About, "senses" | "muscles">} names
 * @param {{width: number, height: number}} size
 * @returns {Diagram}
 */
export function diagramOf(wires, { senses, muscles }, { width, height }) {
  /** @type {Map<string, Node>} */
  const nodes = new Map();
  /** @param {string} name */
  const keyOf = (name) => (senses.includes(name) ? pairName(name) : name);
  /** @param {string} name @param {string} label */
  const nodeFor = (name, label = name) => {
    const side = senses.includes(mirrorOf(name)) ? sideOf(name) : 0;
    const names = side ? [name, mirrorOf(name)].sort() : [name];
    const node = nodes.get(keyOf(name)) ?? { x: 0, y: 0, label, names, influence: 0 };
    if (node.label !== label && side) node.label = pairName(name);
    nodes.set(keyOf(name), node);
    return node;
  };
  const outputs = muscles.map((name) => nodeFor(name));
  const isSense = (/** @type {Node} */ { names }) => senses.includes(names[0]);
  /** @type {Link[]} */
  const links = [];
  for (const wire of wires) {
    const { source, target, influence } = wire;
    const rows = [...nodes.values()].filter(isSense).length + Number(!nodes.has(keyOf(source)));
    const junk = influence < SLIGHT;
    if (senses.includes(source) && !nodes.has(keyOf(source)) && rows * (junk ? ROOMY_ROW : LEAST_ROW) > height)
      continue;
    if (junk && [source, target].some((name) => !senses.includes(name) && !nodes.has(name))) continue;
    const from = nodeFor(source, senses.includes(source) ? causeOf(wire, senses) : source);
    const to = nodeFor(target);
    for (const node of [from, to]) node.influence = Math.max(node.influence, influence);
    links.push({ wire, from, to, curve: [] });
  }
  // A creature that an agent drives has no wires, and still senses.
  for (const name of wires.length ? [] : senses) {
    if (nodes.size - outputs.length < height / LEAST_ROW - 1) nodeFor(name, pairName(name)).influence = 1;
  }
  const inputs = [...nodes.values()].filter(isSense);
  const inner = [...nodes.values()].filter((node) => !isSense(node) && !outputs.includes(node));
  const [left, right] = [LABELS, width - DOINGS];
  spread(outputs, right, height);
  spread(byTargets(inner, links), (left + right) / 2, height);
  spread(byTargets(inputs, links), left, height);
  for (const link of links) link.curve = curveOf(link);
  return { senses: inputs, links, inner, muscles: outputs, omitted: wires.length - links.length };
}

/** @param {Node[]} nodes @param {number} x @param {number} height */
function spread(nodes, x, height) {
  for (const [row, node] of nodes.entries()) {
    Object.assign(node, { x, y: MARGIN + ((height - 2 * MARGIN) * (row + 0.5)) / nodes.length });
  }
}

/** Each stands level with where it mostly leads, so that few wires cross. @param {Node[]} nodes @param {Link[]} links */
function byTargets(nodes, links) {
  /** @param {Node} node */
  const level = (node) => {
    const onward = links.filter(({ from, to }) => from === node && to.y);
    const pull = (/** @type {Link} */ { wire }) => wire.influence + 1e-3;
    const total = onward.reduce((sum, link) => sum + pull(link), 1e-9);
    return Math.round(onward.reduce((sum, link) => sum + link.to.y * pull(link), 0) / total);
  };
  return nodes.sort((a, b) => level(a) - level(b) || a.label.localeCompare(b.label));
}

/** One that stays in its column bows out to the left. @param {Link} link */
function curveOf({ from, to }) {
  const middle = from.x === to.x ? from.x - 42 : (from.x + to.x) / 2;
  const loop = from === to ? 26 : 0;
  return [from.x, from.y, middle, from.y - loop, middle, to.y + loop, to.x, to.y];
}

/** From a point to the nearest part of a wire. @param {Link} link @param {number} x @param {number} y */
export function gapTo({ curve }, x, y) {
  const gaps = Array.from({ length: 33 }, (_, step) => {
    const [t, rest] = [step / 32, 1 - step / 32];
    const shares = [rest ** 3, 3 * rest * rest * t, 3 * rest * t * t, t ** 3];
    const [across, down] = [0, 1].map((axis) => shares.reduce((sum, each, at) => sum + each * curve[2 * at + axis], 0));
    return Math.hypot(across - x, down - y);
  });
  return Math.min(...gaps);
}
