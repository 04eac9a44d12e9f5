/** A camera that finds for itself what is worth watching. */

const SCENE = 9000;
const ZOOM = 2.6;

export class Director {
  /** Whom it is watching, and why. @type {{id: number, x: number, y: number, why: string} | null} */
  subject = null;
  on = false;
  #turn = 0;
  #due = 0;
  #seen = false;

  /** @param {import("./model.js").Model} model @param {import("../link.js").Link} link @param {import("./framing.js").Framing} framing */
  constructor(model, link, framing) {
    this.model = model;
    this.link = link;
    this.framing = framing;
  }

  /** @param {boolean} on */
  set(on) {
    this.on = on;
    this.subject = null;
    this.#due = 0;
  }

  /** At each animation frame. @param {number} now */
  frame(now) {
    if (!this.on) return;
    const { flock } = this.model;
    const index = this.subject ? flock.find(this.subject.id) : -1;
    if (this.subject && index >= 0) Object.assign(this.subject, { x: flock.x[index], y: flock.y[index] });
    if (this.subject) this.framing.centre(this.subject, ZOOM);
    // It lingers for a moment where a creature has died.
    if (this.#seen && index < 0) this.#due = Math.min(this.#due, now + 1500);
    this.#seen = index >= 0;
    if (now < this.#due) return;
    this.#due = now + SCENE;
    this.link.command("spectacle", { turn: this.#turn++ }).then(
      (subject) => {
        this.subject = this.on ? subject : null;
        this.#seen = false;
      },
      () => {}, // the line is down, which the page says already
    );
  }
}
