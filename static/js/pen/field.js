/** The pen from above, with the brain's judgments beside each object. */

import { find, Surface, stillness } from "../dom.js";
import { at, scatter } from "../drawing.js";
import { clamp, mix, shortWay, TAU } from "../numbers.js";
import { drawAnimal, drawThing, glow } from "./figures.js";
import { drawTags } from "./tags.js";

/** @typedef {{x: number, y: number, heading: number}} Pose */

const BORDER = 70; // cm of ground beyond the fence
const EASE = 160; // ms
const TUFTS = 260;

export class Field {
  /** Where each body is drawn, on its way to where it is. @type {Map<string, Pose>} */
  #poses = new Map();
  #view = { zoom: 1, left: 0, top: 0 };
  #darkness = 0;
  #then = 0;
  #drawn = -1;
  #world = "";

  /** @param {import("./model.js").Model} model @param {(id: string) => void} choose */
  constructor(model, choose) {
    this.model = model;
    this.surface = new Surface(find("pen", HTMLCanvasElement), () => model.change({}));
    this.surface.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const { zoom, left, top } = this.#view;
      const [x, y] = [(offsetX - left) / zoom, (offsetY - top) / zoom];
      /** @param {{x: number, y: number}} thing */
      const gap = (thing) => Math.hypot(thing.x - x, thing.y - y);
      const [nearest] = model.shown.pen.things.toSorted((one, other) => gap(one) - gap(other));
      if (nearest && gap(nearest) < Math.max(80, 18 / zoom)) return choose(nearest.id);
      const { width, height } = model.about;
      model.change({ spot: { x: Math.round(clamp(x, 0, width)), y: Math.round(clamp(y, 0, height)) }, chosen: null });
    });
  }

  /** @param {{x: number, y: number}} place @returns {[number, number]} in the canvas's CSS pixels */
  onScreen({ x, y }) {
    const { zoom, left, top } = this.#view;
    return [left + x * zoom, top + y * zoom];
  }

  /** @param {number} now */
  paint(now) {
    const { about, shown, revision, spot, chosen } = this.model;
    const { width, height } = this.surface;
    if (!width || (revision === this.#drawn && (stillness.matches || now - this.#then < 30))) return;
    const fresh = about.world !== this.#world;
    const pull = stillness.matches || fresh ? 1 : 1 - Math.exp((this.#then - now) / EASE);
    [this.#drawn, this.#then, this.#world] = [revision, now, about.world];
    const time = stillness.matches ? 0 : now / 1000;
    const { pen, decision } = shown;
    this.#ease(pen, pull, decision?.control === "flee" ? null : (decision?.target ?? null));
    this.#darkness = mix(this.#darkness, Number(pen.step % about.day >= about.dusk), pull < 1 ? pull / 5 : 1);

    const zoom = Math.min(width / (about.width + 2 * BORDER), height / (about.height + 2 * BORDER));
    this.#view = { zoom, left: (width - about.width * zoom) / 2, top: (height - about.height * zoom) / 2 };
    const context = this.surface.begin();
    context.save();
    context.translate(this.#view.left, this.#view.top);
    context.scale(zoom, zoom);
    this.#drawGround(context);
    const me = this.#pose("creature");
    const target = this.#poses.get(decision?.target ?? "");
    if (target) drawAim(context, me, target, decision?.control === "flee" ? "#ff8672" : "#6fe8bd");
    const size = Math.max(1, 0.2 / zoom); // life size is too small on a phone
    for (const { id, properties } of pen.things) {
      const pose = this.#pose(id);
      at(context, pose, size, () => {
        if (id === chosen) ring(context, 58 + 24 * Number(properties.water || properties.shelter), "#e2f1ee");
        drawThing(context, properties, pose.heading, time + Number(id.slice(1)));
      });
    }
    at(context, me, 1, () => ring(context, about.reach, "#6fe8bd40"));
    at(context, me, size, () => drawCreature(context, pen, me.heading, time));
    if (spot) at(context, spot, size, () => drawSpot(context));
    context.restore();

    const places = new Map([...this.#poses].map(([id, pose]) => [id, this.onScreen(pose)]));
    drawTags(context, this.model, places, { width, height, clearance: 58 * size * zoom });
  }

  /** @param {string} id */
  #pose(id) {
    return /** @type {Pose} */ (this.#poses.get(id));
  }

  /**
   * @param {import("./model.js").Pen} pen
   * @param {number} pull the share of the way to go in this frame
   * @param {string | null} faced the id of what the creature turns to
   */
  #ease(pen, pull, faced) {
    const bodies = [{ ...pen.creature, id: "creature" }, ...pen.things];
    this.#poses = new Map(
      bodies.map(({ id, x, y }) => {
        const pose = this.#poses.get(id) ?? { x, y, heading: 0 };
        const aim = (id === "creature" && pen.things.find((thing) => thing.id === faced)) || { x, y };
        const [across, down] = [aim.x - pose.x, aim.y - pose.y];
        const turn = Math.hypot(across, down) > 4 ? shortWay(Math.atan2(down, across) - pose.heading, TAU) : 0;
        const heading = pose.heading + turn * Math.min(2 * pull, 1);
        return [id, { x: mix(pose.x, x, pull), y: mix(pose.y, y, pull), heading }];
      }),
    );
  }

  /** @param {CanvasRenderingContext2D} context */
  #drawGround(context) {
    const { width, height } = this.model.about;
    const dark = this.#darkness;
    context.beginPath();
    context.roundRect(-BORDER / 2, -BORDER / 2, width + BORDER, height + BORDER, 60);
    context.fillStyle = `rgb(${mix(13, 5, dark)} ${mix(37, 13, dark)} ${mix(33, 28, dark)})`;
    context.fill();
    context.strokeStyle = "#96d7d22e";
    context.lineWidth = 3;
    context.stroke();
    context.lineCap = "round";
    context.setLineDash([0, 110]); // the posts
    context.strokeStyle = "#4d7572";
    context.lineWidth = 14;
    context.stroke();
    context.setLineDash([]);

    context.beginPath();
    for (let tuft = 1; tuft <= TUFTS; tuft++) {
      const [x, y] = [scatter(12.9898 * tuft) * width, 20 + scatter(12.9898 * (tuft + TUFTS)) * (height - 20)];
      for (const lean of [-8, 0, 9]) {
        context.moveTo(x + lean / 3, y);
        context.lineTo(x + lean, y - 18 + Math.abs(lean) / 2);
      }
    }
    context.strokeStyle = `rgb(120 200 150 / ${mix(0.13, 0.07, dark)})`;
    context.lineWidth = 2.5;
    context.stroke();
  }
}

/** @param {CanvasRenderingContext2D} context @param {number} radius @param {string} colour */
function ring(context, radius, colour) {
  context.beginPath();
  context.arc(0, 0, radius, 0, TAU);
  context.strokeStyle = colour;
  context.lineWidth = 3;
  context.stroke();
}

/** @param {CanvasRenderingContext2D} context @param {Pose} from @param {Pose} to @param {string} colour */
function drawAim(context, from, to, colour) {
  context.beginPath();
  context.moveTo(from.x, from.y);
  context.lineTo(to.x, to.y);
  context.setLineDash([2, 20]);
  context.strokeStyle = colour;
  context.lineWidth = 5;
  context.stroke();
  context.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} context */
function drawSpot(context) {
  ring(context, 8, "#f5cf7a");
  context.setLineDash([12, 12]);
  ring(context, 46, "#f5cf7a");
}

/** @param {CanvasRenderingContext2D} context @param {import("./model.js").Pen} pen @param {number} heading @param {number} time */
function drawCreature(context, { creature, species }, heading, time) {
  if (creature.drives.pain > 250) glow(context, 150, "#ff4a3c66");
  if (creature.echo > 4 && !creature.diedOf)
    for (const lag of [0, 0.5]) ring(context, 70 + 150 * ((time + lag) % 1), "#f5cf7a44");
  if (creature.hidden) context.scale(0.7, 0.7);
  context.globalAlpha = creature.diedOf ? 0.35 : creature.hidden ? 0.6 : 1;
  drawAnimal(context, species, heading, creature.diedOf ? 0 : time);
}
