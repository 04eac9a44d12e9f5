/** terrarium-v1: the whole terrarium, or the water around the chosen seat. */

import { shortWay, TAU } from "../numbers.js";
import { css, dietColour, fierceness, PLANT, WATER } from "../terrarium/palette.js";
import { disc, glow, HEADROOM, label } from "./figures.js";
import { colourOf } from "./show.js";

const CLOSE_UP = 520; // world units across

/** @param {import("./figures.js").Stage} stage */
export function paintWaters({ context, width, height, show, figures, chosen }) {
  const { world, players } = show;
  const focus = chosen === null ? { x: world.width / 2, y: world.height / 2 } : players[chosen];
  const whole = Math.min(width / world.width, (height - HEADROOM) / world.height);
  const zoom = chosen === null ? whole : Math.max(Math.min(width, height) / CLOSE_UP, whole);
  /** @type {(x: number, y: number) => import("./figures.js").Point} */
  const onScreen = (x, y) => ({
    x: width / 2 + zoom * shortWay(x - focus.x, world.width),
    y: (height + HEADROOM) / 2 + zoom * shortWay(y - focus.y, world.height),
  });

  context.fillStyle = WATER;
  context.fillRect(0, 0, width, height);
  context.fillStyle = PLANT;
  context.globalAlpha = 0.6;
  const speck = Math.max(2.5 * zoom, 1.2);
  for (const [x, y] of world.food) {
    const place = onScreen(x, y);
    context.fillRect(place.x - speck / 2, place.y - speck / 2, speck, speck);
  }
  context.globalAlpha = 1;
  const { x, y, heading, radius, diet } = world.creatures;
  for (let k = 0; k < x.length; k++) {
    const [place, size] = [onScreen(x[k], y[k]), Math.max(radius[k] * zoom, 1.3)];
    context.fillStyle = css(dietColour(fierceness(diet[k])), 0.8);
    context.beginPath();
    context.arc(place.x, place.y, size, heading[k] + 0.9, heading[k] + TAU - 0.9);
    context.lineTo(place.x + 1.7 * size * Math.cos(heading[k]), place.y + 1.7 * size * Math.sin(heading[k]));
    context.fill();
  }

  figures.radius = 10;
  figures.all = players.map((player) => ({ ...onScreen(player.x, player.y), presence: Number(player.alive) }));
  for (const player of players) {
    const [place, { id }] = [figures.all[player.id], player];
    if (!player.alive) {
      label(context, "✕", place, 12, colourOf(id, 0.6));
      continue;
    }
    context.fillStyle = colourOf(id, 0.1);
    context.beginPath();
    context.moveTo(place.x, place.y);
    context.arc(
      place.x,
      place.y,
      player.range * zoom,
      player.heading - player.fov / 2,
      player.heading + player.fov / 2,
    );
    context.fill();
    const ring = player.radius * zoom + 5;
    glow(context, place, 3 * ring, colourOf(id, 0.35));
    context.strokeStyle = colourOf(id);
    disc(context, place, ring);
    context.stroke();
    label(context, String(id), { x: place.x, y: place.y - ring - 8 }, 12, colourOf(id));
  }
}
