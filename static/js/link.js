/** The page's line to its world: frames down, commands up, and back by itself after a break. */

import { decode } from "./msgpack.js";
import { withToken } from "./token.js";

/** Milliseconds between checks. After two silent ones it asks whether the server is there, and after three it says not. */
const PATIENCE = 2000;
/** Checks without even an echo, after which a line is taken for dead, as after a closed lid. A slow one gets more. */
const LIFE = { least: 6, most: 15 };
const DISMISSED = 1008;
const HUNG = "The server is not answering. It may be very busy, or the network may be down.";

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #ref = 0;
  #unacknowledged = 0;
  #delay = 200;
  /** Checks since the world last said anything, and since anything at all came down the line. */
  #silence = 0;
  #stillness = 0;
  #life = LIFE.least;
  /** Why the server sent this page away. It stands until the page is let in again. */
  #farewell = "";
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
    if (!this.#socket) return;
    if (++this.#stillness === 2) this.tell({ type: "echo" });
    if (this.#stillness >= this.#life) {
      this.#life = Math.min(this.#life + 1, LIFE.most);
      this.#drop("");
    }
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
    this.#stillness = 0;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#silence = this.#stillness = 0;
      this.handlers.onOpen();
    };
    socket.onmessage = (event) => this.#receive(decode(event.data));
    socket.onclose = ({ code, reason }) => {
      if (code === DISMISSED) this.#farewell = reason;
      this.#drop(reason);
    };
  }

  /** A dead line never says that it has closed, so this does not wait to hear. @param {string} reason */
  #drop(reason) {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
    for (const { reject } of this.#waiting.values()) reject(new Error("The connection to the server was lost."));
    this.#waiting.clear();
    this.#unacknowledged = 0;
    this.handlers.onClose(reason || this.#farewell);
    setTimeout(() => this.#connect(), this.#delay);
    this.#delay = Math.min(this.#delay * 1.5, 1500);
  }

  /** @param {any} message */
  #receive(message) {
    this.#delay = 200;
    this.#stillness = 0;
    this.#life = LIFE.least;
    this.#farewell = "";
    if (message.type === "echo") return;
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
