/** The selected creature: picking it, keeping up with it, and passing on to its kin. */

/**
 * @typedef {object} Facts
 * @property {number} id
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
 * @property {number} founder
 * @property {string} species
 * @property {boolean} steered
 * @property {Record<keyof Thought, ArrayBuffer>} [thought]
 * @property {{cause: string, tick?: number, killer?: number}} [death]
 * @property {{id: number, relation: string} | null} [kin]
 *
 * @typedef {{senses: Float32Array, memory: Float32Array, hidden: Float32Array, outputs: Float32Array}} Thought
 */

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

  /**
   * @param {import("./model.js").Model} model
   * @param {import("../camera.js").Camera} camera
   * @param {(message: object) => void} tell
   */
  constructor(model, camera, tell) {
    super();
    this.model = model;
    this.camera = camera;
    this.tell = tell;
    document.addEventListener("visibilitychange", () => this.announce());
  }

  /** @param {number | null} id */
  choose(id) {
    Object.assign(this, { id, facts: null, thought: null, weights: new Float32Array(0) });
    this.following &&= id !== null;
    this.announce();
  }

  /** Tells the server and the page. A hidden tab does not slow the world for anyone. */
  announce() {
    this.tell({ type: "select", id: this.id, slow: this.slow && !document.hidden });
    this.dispatchEvent(new Event("change"));
  }

  /**
   * The creature shown nearest a point on screen, if any is within reach.
   * @param {number} x
   * @param {number} y
   * @param {number} reach in CSS pixels, beyond its body
   */
  nearest(x, y, reach) {
    const { camera, model } = this;
    const { flock } = model;
    let [found, best] = [-1, reach];
    for (let index = 0; index < flock.count; index++) {
      const distance = Math.hypot(camera.screenX(flock.x[index]) - x, camera.screenY(flock.y[index]) - y);
      const gap = distance - flock.radius[index] * flock.radiusUnit * camera.zoom;
      if (gap < best) [found, best] = [index, gap];
    }
    return found < 0 ? null : flock.ids[found];
  }

  /** For the keyboard: the next younger creature in view, or at first the one nearest the middle. */
  next() {
    const { flock } = this.model;
    const index = this.id === null ? -1 : flock.find(this.id);
    const { width, height } = this.camera;
    this.choose(index < 0 ? this.nearest(width / 2, height / 2, Infinity) : flock.ids[(index + 1) % flock.count]);
  }

  /** @param {boolean} following */
  follow(following) {
    if (following && this.id === null) this.next();
    this.following = following && this.id !== null;
    const pose = this.pose();
    if (this.following && pose) this.camera.glide(pose.x, pose.y, Math.max(this.camera.zoom, 2.5));
    this.dispatchEvent(new Event("change"));
  }

  /** Selects a creature that may be out of sight, and goes to it. @param {number} id */
  seek(id) {
    this.choose(id);
    if (this.model.flock.find(id) < 0) this.follow(true);
  }

  /** @param {import("./model.js").Frame} frame */
  absorb({ selected, weights }) {
    if (!selected || this.id === null || selected.id >>> 0 !== this.id >>> 0) return;
    this.facts = selected;
    if (weights) this.weights = new Float32Array(weights);
    if (selected.thought) {
      const { senses, memory, hidden, outputs } = selected.thought;
      const [a, b, c, d] = [senses, memory, hidden, outputs].map((buffer) => new Float32Array(buffer));
      this.thought = { senses: a, memory: b, hidden: c, outputs: d };
    }
    if (selected.kin && this.bloodline) this.seek(selected.kin.id);
  }

  /** Where it is shown, or else was last known to be. */
  pose() {
    const { flock } = this.model;
    const index = this.id === null ? -1 : flock.find(this.id);
    if (index >= 0) return { x: flock.x[index], y: flock.y[index], heading: flock.heading[index] };
    return this.facts?.x === undefined ? null : this.facts;
  }
}
