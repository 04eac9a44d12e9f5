/** Making a link to this world, and opening someone else's. */

import { make, once, setText, showDialog } from "./dom.js";
import { whole } from "./numbers.js";
import { call, request } from "./request.js";
import { showAddress } from "./storage.js";
import { toast } from "./toasts.js";
import { addressOf } from "./token.js";

/**
 * @typedef {object} Link
 * @property {string} preset
 * @property {number} seed
 * @property {number} scale
 * @property {Record<string, number>} knobs
 * @property {[knob: string, steps: [tick: number, value: number][]][]} turns
 * @property {number} tick
 * @property {string} hash
 * @property {string} query
 */

/** @param {Link} link */
function describe({ preset, seed, scale, knobs, turns, tick }) {
  const changes = [
    ...Object.entries(knobs).map(([knob, value]) => `${knob} = ${value}`),
    ...turns.flatMap(([knob, steps]) =>
      steps.slice(-1).map(([at, value]) => `${knob} = ${value} from tick ${whole(at)}`),
    ),
  ];
  const more = changes.length > 6 ? `, and ${changes.length - 6} more` : "";
  const set = changes.length ? `, with ${changes.slice(0, 6).join(", ")}${more}` : "";
  return `${preset}, seed ${seed}${scale === 1 ? "" : `, size ${scale}`}, at tick ${whole(tick)}${set}`;
}

export async function offerLink() {
  /** @type {Link} */
  const link = await call("/api/link");
  const box = make("input", { value: `${addressOf("/")}?${link.query}`, readOnly: true, ariaLabel: "The link" });
  const copy = make("button", { className: "primary", hidden: !navigator.clipboard }, "Copy");
  copy.onclick = () => navigator.clipboard.writeText(box.value).then(() => setText(copy, "Copied"));
  const advice = "If their Terrarium is at another address, they keep everything from the question mark on.";
  const words = make("p", {}, `A friend with Terrarium will see this very world: ${describe(link)}.`);
  showDialog("Share this world", [words, box, make("p", { className: "quiet" }, advice)], [copy], "Close");
  box.select();
}

/** @param {string} query */
export async function followLink(query) {
  showAddress(location.pathname); // a reload must not ask again
  const path = `/api/link?link=${encodeURIComponent(query)}`;
  /** @type {Link} */
  const link = await call(path);
  const progress = make("progress", { max: link.tick || 1, value: 0, hidden: true, ariaLabel: "Growing the world" });
  const trouble = make("p", { className: "error-text", role: "alert" });
  const open = make("button", { className: "primary" }, "Open it");
  const words = make("p", {}, `This link is to ${describe(link)}. It is grown here from its seed.`);
  const kept = make("p", { className: "quiet" }, "Your own world goes to the library.");
  const dialog = showDialog("Open a shared world?", [words, kept, progress, trouble], [open], "Keep mine");
  const giving = new AbortController();
  dialog.addEventListener("close", () => giving.abort());

  open.onclick = once(async () => {
    progress.hidden = false;
    try {
      const { hash } = await grown(await request(path, { method: "POST", signal: giving.signal }), progress);
      dialog.close();
      if (!link.hash) toast("Opened, and paused.");
      else if (hash === link.hash)
        toast("This is the very world that was shared, to the bit. It is paused.", { awaited: true });
      else
        toast(
          "This is not quite the world that was shared: it was changed in a way that a link cannot carry, or your versions differ.",
          { tone: "error", awaited: true },
        );
    } catch (error) {
      setText(trouble, /** @type {Error} */ (error).message);
    }
  });
}

/** @param {Response} response lines of JSON @param {HTMLProgressElement} progress @returns {Promise<{hash: string}>} */
async function grown(response, progress) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    const lines = (text + part.value).split("\n");
    text = lines.pop() ?? "";
    for (const news of lines.map((line) => JSON.parse(line))) {
      if (news.error) throw new Error(news.error);
      if (news.hash) return news;
      progress.value = news.tick;
    }
  }
  throw new Error("The server stopped before the world was ready.");
}
