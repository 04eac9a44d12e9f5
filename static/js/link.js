/** The page's line to its world: frames down, commands up, and back by itself after a break. */

import { decode } from "./msgpack.js";
import { withToken } from "./token.js";

/** Milliseconds between checks. After two silent ones it asks whether the server is there, and after three it says not. */
const PATIENCE = 2000;
const HUNG = "The server is not answering, though the line is open. It may be stopped, or very busy.";

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #ref = 0;
  #unacknowledged = 0;
  #delay = 200;
  /** Checks since the server last said anything. */
  #silence = 0;
  /** How the world was last said to be run. @type {Partial<import("./run.js").Run>} */
  #run = {};

  /**
   * @param {string} path
   * @param {{onFrame: (frame: any) => void, onOpen: () => void, onClose: (reason: string) => void}} handlers
   */
  constructor(path, handlers) {
    this.path = path;
    this.handlers = handlers;
    this.#connect();
    setInterval(() => this.#listen(), PATIENCE);
  }

  get answering() {
    return this.#socket?.readyState === WebSocket.OPEN && this.#silence < 3;
  }

  /** A paused world sends nothing, so silence alone says nothing. */
  #listen() {
    if (this.#socket?.readyState !== WebSocket.OPEN || !this.#run.ready) return;
    if (++this.#silence === 2) this.command("ping").catch(() => {});
    if (this.#silence === 3) this.handlers.onClose(HUNG);
  }

  /**
   * Sends a message that has no reply.
   * @param {object} message
   */
  tell(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /**
   * @param {string} type
   * @param {object} [details]
   * @returns {Promise<any>} the result, or a rejection with the server's sentence
   */
  command(type, details) {
    const ref = ++this.#ref;
    if (!this.tell({ type, ref, ...details })) return Promise.reject(new Error("The server is not connected."));
    return new Promise((resolve, reject) => this.#waiting.set(ref, { resolve, reject }));
  }

  /** Call it when painting: a hidden tab never paints, so it is sent nothing more. */
  acknowledge() {
    for (; this.#unacknowledged > 0; this.#unacknowledged--) this.tell({ type: "ack" });
  }

  #connect() {
    const socket = new WebSocket(withToken(this.path).href.replace(/^http/, "ws"));
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#silence = 0;
      this.handlers.onOpen();
    };
    socket.onmessage = (event) => this.#receive(decode(event.data));
    socket.onclose = (event) => {
      for (const { reject } of this.#waiting.values()) reject(new Error("The connection to the server was lost."));
      this.#waiting.clear();
      this.#unacknowledged = 0;
      this.handlers.onClose(event.reason);
      setTimeout(() => this.#connect(), this.#delay);
      this.#delay = Math.min(this.#delay * 1.5, 1500);
    };
  }

  /** @param {any} message */
  #receive(message) {
    this.#delay = 200;
    if (this.#silence >= 3) this.handlers.onFrame({ run: { inControl: this.#run.inControl } });
    this.#silence = 0;
    if (message.type === "frame") {
      Object.assign(this.#run, message.run);
      this.#unacknowledged++;
      this.handlers.onFrame(message);
      return;
    }
    const waiting = this.#waiting.get(message.ref);
    this.#waiting.delete(message.ref);
    if (!waiting) console.error(message.error);
    else if ("error" in message) waiting.reject(new Error(message.error));
    else waiting.resolve(message.result);
  }
}
