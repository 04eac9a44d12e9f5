/** The queue of short messages. One shows at a time, in the layout's place for notices. */

import { isAimedAt } from "./aim.js";
import { byId, make } from "./dom.js";

/**
 * @typedef {object} Toast
 * @property {HTMLElement} pill
 * @property {string} topic
 * @property {boolean} offers an action, and so comes back after any that goes before it
 * @property {boolean} weighty an error or an offer, which is never cut short
 * @property {boolean} awaited it is not pushed back before it has been read
 * @property {number} shown for how many milliseconds, so far
 */

const MOST = 4;
const BEAT = 250;
/** Milliseconds on show: to count as read, while others wait, alone, and for a weighty one. */
const TIMES = { read: 1500, hurried: 3000, plain: 7000, weighty: 12000 };

/** The first is on show. @type {Toast[]} */
let queue = [];
let timer = 0;

/**
 * A reply to what the person did goes to the front, and the world's own drama waits its turn.
 * @param {string} text
 * @param {{tone?: "error" | "dramatic", topic?: string, action?: [string, () => void], awaited?: boolean}} [options]
 *   A toast replaces any other on its topic.
 */
export function toast(text, { tone, topic = text, action, awaited = false } = {}) {
  const pill = make("p", { className: `pill ${tone ?? ""}` }, make("span", {}, text));
  const offers = Boolean(action);
  const fresh = { pill, topic, offers, weighty: offers || tone === "error", awaited, shown: 0 };
  if (action) pill.append(make("button", { onclick: action[1] }, action[0]));
  pill.append(make("button", { className: "plain dismiss", ariaLabel: "Dismiss" }));
  for (const button of pill.querySelectorAll("button")) button.addEventListener("click", () => withdraw(topic));

  const stays = (/** @type {Toast} */ first) => isHeld(first) || (first.awaited && first.shown < TIMES.read);
  const held = queue.slice(0, 1).filter((first) => first.topic !== topic && stays(first));
  const rest = queue.slice(held.length).filter((other) => other.topic !== topic);
  const unread = rest.filter((other) => other.shown < TIMES.read || other.offers);
  show([...held, ...(tone === "dramatic" ? [...rest, fresh] : [fresh, ...unread])].slice(0, MOST));
}

/** @param {string} topic */
export function withdraw(topic) {
  show(queue.filter((other) => other.topic !== topic));
}

/** @param {unknown} error */
export function complain(error) {
  toast(error instanceof Error ? error.message : String(error), { tone: "error" });
}

/** @param {Toast} toast */
const isHeld = ({ pill }) => isAimedAt(pill) || pill.contains(document.activeElement);

/** @param {Toast[]} next */
function show(next) {
  for (const gone of queue) if (!next.includes(gone)) gone.pill.remove();
  queue = next;
  for (const [place, { pill }] of queue.entries()) {
    pill.hidden = place > 0;
    if (!pill.isConnected) byId("toasts").append(pill);
  }
  clearInterval(timer);
  if (queue.length) timer = setInterval(age, BEAT);
}

function age() {
  const [first, ...waiting] = queue;
  if (document.hidden || isHeld(first)) return;
  first.shown += BEAT;
  if (first.shown >= (first.weighty ? TIMES.weighty : waiting.length ? TIMES.hurried : TIMES.plain)) show(waiting);
}
