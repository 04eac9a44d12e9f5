/** The page's line to its world: frames down, commands up, and back by itself after a break. */

import { decode } from "./msgpack.js";
import { withToken } from "./token.js";

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #ref = 0;
  #unacknowledged = 0;
  #delay = 200;

  /**
   * @param {string} path
   * @param {{onFrame: (frame: any) => void, onOpen: () => void, onClose: (reason: string) => void}} handlers
   */
  constructor(path, handlers) {
    this.path = path;
    this.handlers = handlers;
    this.#connect();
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
    socket.onopen = () => this.handlers.onOpen();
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
    if (message.type === "frame") {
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
