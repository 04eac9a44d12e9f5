/** All that a smaller world's page has in common: its link, dock, files, keys and notices. */

import { Files } from "./files.js";
import { listenForKeys } from "./keys.js";
import { Link } from "./link.js";
import { CONNECTING, RECONNECTING, showRun, unknownRun } from "./run.js";
import { toast } from "./toasts.js";
import { Transport } from "./transport.js";

/**
 * @typedef {object} World
 * @property {import("./transport.js").Scale} scale
 * @property {(frame: any) => void} absorb Takes each frame that holds a view of the world.
 * @property {(now: number, fresh: boolean) => void} paint
 *   Called at each animation frame once there is a world; `fresh` says whether anything has come since the last.
 * @property {import("./keys.js").Shortcut[]} [shortcuts]
 * @property {() => void} [onOpen] The server has a new encoder for this page, so send any view commands again.
 * @property {import("./files.js").Take} [take]
 */

export class Page {
  run = unknownRun();
  #offline = CONNECTING;
  #seen = false;
  #fresh = false;

  /** @param {string} name the world's, in its addresses @param {World} world */
  constructor(name, world) {
    this.world = world;
    this.link = new Link(`/ws/${name}`, {
      onFrame: (frame) => this.#absorb(frame),
      onOpen: () => world.onOpen?.(),
      onClose: (reason) => {
        this.#offline = reason || RECONNECTING;
        this.run.inControl = false;
        this.#fresh = true;
      },
    });
    this.transport = new Transport(this.run, this.link, world.scale);
    this.files = new Files(`/api/${name}/world`, this.run, this.link, world.take);
    listenForKeys([...this.transport.shortcuts(), ...(world.shortcuts ?? [])]);
    requestAnimationFrame((now) => this.#animate(now));
    setInterval(() => this.transport.show(), 500); // a slider that was just let go shows the server's value again
  }

  /** @param {any} frame */
  #absorb(frame) {
    const { type, run, ...view } = frame;
    Object.assign(this.run, run);
    this.files.absorb(run);
    if (run.notice) toast(run.notice, { tone: "error" });
    if (Object.keys(view).length) {
      this.world.absorb(view);
      this.#seen = true;
    }
    this.#offline = "";
    this.#fresh = true;
  }

  /** @param {number} now */
  #animate(now) {
    requestAnimationFrame((next) => this.#animate(next));
    this.link.acknowledge();
    const fresh = this.#fresh;
    this.#fresh = false;
    if (this.#seen) this.world.paint(now, fresh);
    if (!fresh) return;
    const banner = this.run.inControl ? "" : "You are a visitor: you may watch";
    showRun(this.run, this.#offline, this.#seen, { starting: "Starting this world…", banner });
    this.transport.show();
  }
}
