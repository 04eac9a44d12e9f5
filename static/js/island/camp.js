/** social-v1: players round a fire, who draw aside to talk. */

import { clamp, TAU } from "../numbers.js";
import { arrow, disc, glow, HEADROOM, INK, paintPlayers, WARM } from "./figures.js";
import { colourOf } from "./show.js";
import { knows, phrase } from "./talk.js";

/** @typedef {import("./figures.js").Stage} Stage @typedef {import("./figures.js").Point} Point */

/** @type {(centre: Point, reach: number, angle: number) => Point} */
const toward = ({ x, y }, reach, angle) => ({ x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) });

/** @param {Stage} stage */
export function paintCamp(stage) {
  const { context, width, height, show, figures, chosen } = stage;
  const { world, players } = show;
  const [size, fire] = [Math.min(width, height - HEADROOM) / 2, { x: width / 2, y: (height + HEADROOM) / 2 }];
  const radius = size * (players.length > 10 ? 0.052 : 0.068);
  /** @param {number} player */
  const bearing = (player) => TAU * (player / players.length - 0.25);

  context.fillStyle = "#050f14";
  context.fillRect(0, 0, width, height);
  glow(context, fire, 1.5 * size, "rgb(40 90 70 / 0.45)");
  paintFire(stage, fire, size);

  // Conversations and loners share the ring, each taking the room that it needs.
  /** @type {number[][]} */
  const circles = world.conversations.map((/** @type {any} */ { members }) => members);
  const groups = show.living.flatMap(({ id }) => {
    const members = circles.find((circle) => circle.includes(id)) ?? [id];
    return members[0] === id ? [members] : [];
  });
  /** @param {number[]} members */
  const spread = ({ length }) => (length > 1 ? (1.5 * radius) / Math.sin(Math.PI / length) : 0);
  const room = groups.reduce((sum, members) => sum + spread(members) + 2 * radius, 0);
  const places = players.map(({ id }) => toward(fire, (show.sitting ? 0.6 : 0.78) * size, bearing(id)));
  let angle = bearing(0);
  for (const [number, members] of circles.length ? groups.entries() : []) {
    const arc = (TAU * (spread(members) + 2 * radius)) / room;
    angle += number ? arc / 2 : 0;
    const middle = toward(fire, Math.min(0.78 * size, 0.96 * size - spread(members) - 1.8 * radius), angle);
    angle += arc / 2;
    for (const [seat, id] of members.entries()) {
      places[id] = toward(middle, spread(members), TAU * (seat / members.length + 0.5));
    }
  }
  figures.place(show, places, radius, 0.4);

  for (const members of circles) paintCircle(stage, members, chosen === null || members.includes(chosen));
  // Invitations to those who are busy pile up, so the audience sees only those that could be taken.
  const open = world.invitations.filter((/** @type {any} */ { to }) => chosen !== null || !circles.flat().includes(to));
  for (const { from, to } of [...open, ...world.requests]) {
    if (chosen === null || chosen === from || chosen === to) arrow(stage, from, to, true);
  }
  for (const { id } of players.filter((player) => !player.alive && !circles.length)) {
    disc(context, figures.all[id], 0.25 * radius, colourOf(id, 0.3));
  }
  paintPlayers(stage);
  for (const { target } of world.proposals) {
    if (chosen !== null && !circles.some((circle) => circle.includes(chosen) && circle.includes(target))) continue;
    context.strokeStyle = WARM;
    context.setLineDash([4, 4]);
    disc(context, figures.all[target], 1.35 * radius);
    context.stroke();
    context.setLineDash([]);
  }
  const deed = show.deeds.at(-1);
  if (deed && !show.sitting && knows(chosen, deed)) {
    paintBubble(stage, deed.player, deed.text ?? phrase(deed).join(""), deed.type === "say");
  }
}

/** @param {Stage} stage @param {Point} fire @param {number} size */
function paintFire({ context, time, show, figures }, fire, size) {
  const blaze = size * figures.ease("blaze", show.sitting ? 1.35 : 1, 0.3);
  glow(context, fire, blaze * (0.75 + 0.015 * Math.sin(5 * time)), "rgb(255 150 70 / 0.24)");
  for (let stone = 0; stone < 11; stone++) {
    disc(context, toward(fire, 0.105 * size, (TAU * stone) / 11), size * (0.017 + 0.002 * (stone % 3)), "#5b4d44");
  }
  context.globalCompositeOperation = "lighter";
  for (let flame = 0; flame < 36; flame++) {
    const age = (0.55 * time + flame / 36) % 1;
    const sway = 0.055 * (1 - 0.7 * age) * Math.sin(2.4 * flame + 3 * age);
    const place = { x: fire.x + blaze * sway, y: fire.y + blaze * (0.03 - 0.21 * age) };
    const heat = 0.55 * Math.min(8 * age, 1 - age);
    glow(context, place, blaze * (0.065 - 0.045 * age), `rgb(255 ${Math.round(170 - 130 * age)} 50 / ${heat})`);
  }
  context.globalCompositeOperation = "source-over";
}

/** A pool of light under those who can hear each other. @param {Stage} stage @param {number[]} members */
function paintCircle({ context, figures }, members, /** @type {boolean} */ audible) {
  const standing = members.map((id) => figures.all[id]);
  const [x, y] = /** @type {const} */ (["x", "y"]).map(
    (axis) => standing.reduce((sum, one) => sum + one[axis], 0) / members.length,
  );
  const reach = Math.max(...standing.map((one) => Math.hypot(one.x - x, one.y - y))) + 1.7 * figures.radius;
  context.globalAlpha = audible ? 1 : 0.25;
  disc(context, { x, y }, reach, "rgb(111 232 189 / 8%)");
  context.strokeStyle = "rgb(111 232 189 / 35%)";
  context.lineWidth = 1;
  context.stroke();
  context.globalAlpha = 1;
}

/** @param {Stage} stage @param {number} speaker @param {string} text @param {boolean} aloud */
function paintBubble({ context, width, figures }, speaker, text, aloud) {
  const [size, widest, pad] = [width < 500 ? 11 : 14, Math.min(260, 0.6 * width), 9];
  context.font = `${aloud ? "500" : "italic"} ${size}px Inter, system-ui, sans-serif`;
  const lines = [""];
  for (const word of text.replace(/\s+/g, " ").match(/ ?[^ ]{1,16}/gu) ?? []) {
    if (context.measureText(lines.at(-1) + word).width > widest) lines.push(word.trim());
    else lines[lines.length - 1] += word;
  }
  const across = Math.max(...lines.map((line) => context.measureText(line).width)) + 2 * pad;
  const down = 1.3 * size * lines.length + pad;
  const { x, y } = figures.all[speaker];
  const side = y - down - 2 * figures.radius < HEADROOM + 10 ? 1 : -1;
  const [left, near] = [clamp(x - across / 2, 4, width - across - 4), y + side * (figures.radius + 10)];
  const top = side > 0 ? near : near - down;
  context.fillStyle = aloud ? INK : "#17303a";
  context.beginPath();
  context.roundRect(left, top, across, down, 10);
  context.fill();
  context.beginPath();
  context.lineTo(x - 6, near + side);
  context.lineTo(x, near - 7 * side);
  context.lineTo(x + 6, near + side);
  context.fill();
  context.fillStyle = aloud ? "#04141a" : INK;
  context.textAlign = "left";
  context.textBaseline = "middle";
  for (const [row, line] of lines.entries())
    context.fillText(line, left + pad, top + pad / 2 + 1.3 * size * (row + 0.5));
}
