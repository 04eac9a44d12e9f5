/** The selected creature: picking it, keeping up with it, and passing on to its kin. */

/**
 * @typedef {object} Facts
 * @property {number} id
 * @property {boolean} [seated] whether an agent drives it
 * @property {number} x
 * @property {number} y
 * @property {number} heading
 * @property {number} radius
 * @property {number} diet
 * @property {number} hue
 * @property {number} fov
 * @property {number} range
 * @property {number} energy
 * @property {number} capacity
 * @property {number} age
 * @property {number} lifespan
 * @property {number} generation
 * @property {number} offspring
 * @property {number} kills
 * @property {number} parent
 * @property {number} sire or 0
 * @property {number} founder
 * @property {string} species
 * @property {number} speciesId
 * @property {string} name that a person gave it, or ""
 * @property {number} level
 * @property {boolean} steered
 * @property {Record<keyof Thought, ArrayBuffer>} [thought]
 * @property {{cause: string, tick?: number, killer?: number}} [death]
 * @property {{id: number, relation: string} | null} [kin]
 *
 * @typedef {{senses: Float32Array, memory: Float32Array, hidden: Float32Array, outputs: Float32Array}} Thought
 */

const CLOSE_ZOOM = 2.5;

export class Selection extends EventTarget {
  /** @type {number | null} */
  id = null;
  /** @type {Facts | null} */
  facts = null;
  /** @type {Thought | null} */
  thought = null;
  weights = new Float32Array(0);
  slow = true;
  bloodline = false;
  /** Whether the camera goes with it. */
  following = false;
  /** Whether the camera keeps it in view, which it does until the viewer looks elsewhere. */
  kept = false;

  /**
   * @param {import("./model.js").Model} model
   * @param {import("./framing.js").Framing} framing
   * @param {(message: object) => void} tell
   */
  constructor(model, framing, tell) {
    super();
    this.model = model;
    this.framing = framing;
    this.camera = framing.camera;
    this.tell = tell;
    document.addEventListener("visibilitychange", () => this.announce());
  }

  /** @param {number | null} id */
  choose(id) {
    Object.assign(this, { id, kept: true, facts: null, thought: null, weights: new Float32Array(0) });
    this.following &&= id !== null;
    this.announce();
  }

  /** Tells the server and the page. A hidden tab, or a dead creature, does not slow the world for anyone. */
  announce() {
    this.tell({ type: "select", id: this.id, slow: this.slow && !document.hidden && !this.facts?.death });
    this.dispatchEvent(new Event("change"));
  }

  /**
   * The creature shown nearest a point on screen, if any is within reach.
   * @param {number} x
   * @param {number} y
   * @param {number} reach in CSS pixels, beyond its body
   * @param {(index: number) => boolean} [counts] by its place in the flock
   */
  nearest(x, y, reach, counts) {
    const { camera, model } = this;
    const { flock } = model;
    let [found, best] = [-1, reach];
    for (let index = 0; index < flock.count; index++) {
      const distance = Math.hypot(camera.screenX(flock.x[index]) - x, camera.screenY(flock.y[index]) - y);
      const gap = distance - flock.radius[index] * flock.radiusUnit * camera.zoom;
      if (gap < best && (!counts || counts(index))) [found, best] = [index, gap];
    }
    return found < 0 ? null : flock.ids[found];
  }

  /** For the keyboard: the next younger creature that no panel hides, or at first the one nearest the middle. */
  next() {
    const { camera, framing } = this;
    const { clearing, middle } = framing;
    const { flock } = this.model;
    const index = this.id === null ? -1 : flock.find(this.id);
    for (let step = 1; index >= 0 && step < flock.count; step++) {
      const other = (index + step) % flock.count;
      if (framing.shows(camera.screenX(flock.x[other]), camera.screenY(flock.y[other]), { clearing }))
        return this.choose(flock.ids[other]);
    }
    this.choose(this.nearest(middle.x, middle.y, Infinity));
  }

  /** @param {boolean} following */
  follow(following) {
    if (following && this.id === null) this.next();
    this.following = following && this.id !== null;
    if (this.following) this.camera.glide(this.camera.x, this.camera.y, Math.max(this.camera.goalZoom, CLOSE_ZOOM));
    this.dispatchEvent(new Event("change"));
  }

  /** The viewer has moved the camera by hand. */
  release() {
    this.kept = false;
    if (this.following) this.follow(false);
  }

  /** Selects a creature that may be out of sight, and goes with it. @param {number} id */
  seek(id) {
    this.choose(id);
    this.follow(true);
  }

  /** At each animation frame. */
  frame() {
    const pose = this.pose();
    if (pose && this.following) this.framing.centre(pose);
    else if (pose && this.kept) this.framing.keep(pose);
  }

  /** @param {import("./model.js").Frame} frame */
  absorb({ selected, weights }) {
    if (!selected || this.id === null || selected.id >>> 0 !== this.id >>> 0) return;
    const turned = Boolean(selected.death) !== Boolean(this.facts?.death);
    this.facts = selected;
    if (weights) this.weights = new Float32Array(weights);
    const { thought } = selected;
    this.thought = thought
      ? {
          senses: new Float32Array(thought.senses),
          memory: new Float32Array(thought.memory),
          hidden: new Float32Array(thought.hidden),
          outputs: new Float32Array(thought.outputs),
        }
      : null;
    if (selected.kin && this.bloodline) this.choose(selected.kin.id);
    else if (turned) this.announce();
  }

  /** Where it is shown, or else was last known to be. */
  pose() {
    const { flock } = this.model;
    const index = this.id === null ? -1 : flock.find(this.id);
    if (index >= 0) return { x: flock.x[index], y: flock.y[index], heading: flock.heading[index] };
    return this.facts?.x === undefined ? null : this.facts;
  }
}
