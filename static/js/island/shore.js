/** The grid worlds: an island at night, with its berries, its storms and its graves. */

import { scatter } from "../drawing.js";
import { TAU } from "../numbers.js";
import { disc, glow, HEADROOM, label, paintPlayers } from "./figures.js";
import { colourOf } from "./show.js";

/** @typedef {import("./figures.js").Stage} Stage @typedef {import("./figures.js").Point} Point */

const BEACH = 1.7; // cells of sand and surf around the grid

/** The same scatter every time. @type {(a: number, b: number) => number} */
const noise = (a, b) => scatter(127.1 * a + 311.7 * b);

/** @param {Stage} stage */
export function paintShore(stage) {
  const { context, width, height, show, figures, time, chosen } = stage;
  const { world } = show;
  const cell = Math.min(width / (world.width + 2 * BEACH), (height - HEADROOM) / (world.height + 2 * BEACH));
  const [across, down] = [cell * world.width, cell * world.height];
  const [left, top] = [(width - across) / 2, (height + HEADROOM - down) / 2];
  /** @type {(x: number, y: number) => Point} */
  const centre = (x, y) => ({ x: left + (x + 0.5) * cell, y: top + (y + 0.5) * cell });

  paintSea(stage);
  /** @param {number} reach in cells, beyond the grid @param {number} drift */
  const coast = (reach, drift) => {
    context.beginPath();
    for (let step = 0; step < 240; step++) {
      const angle = (TAU * step) / 240;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const square = (cos ** 16 + sin ** 16) ** (-1 / 16);
      const waves = Math.sin(7 * angle + world.seed + drift) + 0.6 * Math.sin(17 * angle - drift);
      const out = cell * (reach + 0.1 * waves * Math.abs(Math.cos(2 * angle)));
      const [x, y] = [cos * square * (0.515 * across + out), sin * square * (0.515 * down + out)];
      context.lineTo(left + across / 2 + x, top + down / 2 + y);
    }
    context.closePath();
  };
  for (const [reach, colour] of /** @type {const} */ ([
    [1.5, "#08212b"],
    [1.05, "#0b303a"],
    [0.6, "#5a5740"],
    [0.22, "#143024"],
  ])) {
    coast(reach, reach > 1 ? reach + 0.3 * time : 0);
    context.fillStyle = colour;
    context.fill();
  }
  coast(0.78 + 0.08 * Math.sin(time), 0.2 * time);
  context.strokeStyle = "rgb(190 240 235 / 25%)";
  context.stroke();

  for (let y = 0; y < world.height; y++) {
    for (let x = 0; x < world.width; x++) {
      context.fillStyle = `rgb(120 200 130 / ${0.025 + 0.055 * noise(x, y)})`;
      context.beginPath();
      context.roundRect(left + (x + 0.04) * cell, top + (y + 0.04) * cell, 0.92 * cell, 0.92 * cell, 0.16 * cell);
      context.fill();
    }
  }
  for (const { id, x, y } of show.players.filter((player) => !player.alive)) {
    label(context, "✕", centre(x, y), 0.45 * cell, colourOf(id, 0.5));
  }
  const fury = figures.ease("storm", Number(world.storming && !show.sitting), 0.5);
  context.fillStyle = `rgb(8 8 30 / ${0.3 * fury})`;
  context.fillRect(0, 0, width, height);
  for (const [x, y] of world.storms) paintStorm(stage, centre(x, y), cell, fury, noise(x + 0.5, y));
  for (const [x, y] of world.food) paintBerries(context, centre(x, y), cell, TAU * noise(y, x));

  figures.place(
    show,
    show.players.map(({ x, y }) => centre(x, y)),
    0.34 * cell,
  );
  context.fillStyle = `rgb(3 8 12 / ${0.6 * figures.ease("dusk", Number(show.sitting || show.over), 0.5)})`;
  context.fillRect(0, 0, width, height);
  paintPlayers(stage);

  if (chosen !== null && show.players[chosen].alive && !show.sitting) {
    const { x, y } = figures.all[chosen];
    context.beginPath();
    context.rect(0, 0, width, height);
    context.roundRect(x - 2.5 * cell, y - 2.5 * cell, 5 * cell, 5 * cell, 0.2 * cell);
    context.fillStyle = "rgb(3 8 12 / 72%)";
    context.fill("evenodd");
  }
}

/** @param {Stage} stage */
function paintSea({ context, width, height, time }) {
  context.fillStyle = "#06161f";
  context.fillRect(0, 0, width, height);
  for (let wave = 0; wave < 110; wave++) {
    const swell = Math.sin(0.7 * time + wave);
    const [x, y] = [width * noise(wave, 1) + 5 * swell, height * noise(wave, 2)];
    context.strokeStyle = `rgb(150 215 230 / ${0.07 + 0.06 * swell})`;
    context.beginPath();
    context.moveTo(x - 9, y);
    context.bezierCurveTo(x - 2, y - 5, x + 2, y + 5, x + 9, y);
    context.stroke();
  }
}

/** @param {CanvasRenderingContext2D} context @param {Point} place @param {number} cell @param {number} turn */
function paintBerries(context, { x, y }, cell, turn) {
  for (let berry = 0; berry < 3; berry++) {
    const angle = turn + (TAU * berry) / 3;
    const place = { x: x + 0.1 * cell * Math.cos(angle), y: y + 0.1 * cell * Math.sin(angle) };
    disc(context, place, 0.078 * cell, berry ? "#9bbd4f" : "#cfe57c");
  }
}

/**
 * A scorched patch in calm weather; a cloud with rain when it is active.
 * @param {Stage} stage
 * @param {Point} place
 * @param {number} cell
 * @param {number} fury from 0 to 1
 * @param {number} own its own random number
 */
function paintStorm({ context, time }, { x, y }, cell, fury, own) {
  context.beginPath();
  context.roundRect(x - 0.46 * cell, y - 0.46 * cell, 0.92 * cell, 0.92 * cell, 0.16 * cell);
  context.fillStyle = `rgb(140 120 255 / ${0.13 + 0.22 * fury})`;
  context.fill();
  if (fury < 0.02) return;
  context.globalAlpha = fury;
  glow(context, { x, y }, 1.1 * cell, `rgb(160 150 255 / ${0.22 + 0.1 * Math.sin(2.5 * time + TAU * own)})`);
  context.strokeStyle = "#c4d4ff";
  context.lineWidth = Math.max(0.03 * cell, 0.8);
  context.beginPath();
  for (let drop = 0; drop < 4; drop++) {
    const fallen = (1.8 * time + own + 0.37 * drop) % 1;
    const [dropX, dropY] = [x + cell * (0.15 * drop - 0.17 - 0.1 * fallen), y + cell * (0.36 * fallen - 0.08)];
    context.moveTo(dropX, dropY);
    context.lineTo(dropX - 0.035 * cell, dropY + 0.12 * cell);
  }
  context.stroke();
  for (const [across, up, size] of [
    [-0.2, 0.17, 0.12],
    [0.2, 0.17, 0.12],
    [0.07, 0.2, 0.15],
    [-0.06, 0.24, 0.18],
  ]) {
    disc(context, { x: x + across * cell, y: y - up * cell }, size * cell, "#a59ee0");
  }
  context.globalAlpha = 1;
}
