/** Reports whose code is holding up the event loop. That takes a second thread, since the first is then stuck. */

import { AsyncLocalStorage, createHook } from "node:async_hooks";
import { writeSync } from "node:fs";
import { isMainThread, Worker, workerData } from "node:worker_threads";

const GLANCE = 100; // milliseconds
const NOBODY = -1;

/** The player for whom the running code was started, through any number of awaits and timers. */
export const seat = new AsyncLocalStorage();

export function watchSeats() {
  const running = new Int32Array(new SharedArrayBuffer(4)).fill(NOBODY);
  createHook({ before: () => Atomics.store(running, 0, seat.getStore() ?? NOBODY) }).enable();
  setInterval(() => {}, GLANCE / 2).unref(); // it is nobody's, so it clears the mark whenever the loop is free
  new Worker(new URL(import.meta.url), { workerData: running }).unref();
}

/** @param {Int32Array} running */
function look(running) {
  let reported = NOBODY;
  setInterval(() => {
    const holder = Atomics.load(running, 0);
    if (holder !== reported) writeSync(1, `\x1e${JSON.stringify(["holding", holder === NOBODY ? null : holder])}\n`);
    reported = holder;
  }, GLANCE);
}

if (!isMainThread) look(workerData);
