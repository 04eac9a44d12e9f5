/** The ways into lessons and shared links from the terrarium's page. Each is loaded only when it is wanted. */

import { byId, find, make } from "./dom.js";
import { complain } from "./toasts.js";

const asked = new URLSearchParams(location.search);
/** @param {string} [name] */
const showLessons = (name) => import("./class/alone.js").then((module) => module.showLessons(name)).catch(complain);

/** @param {string} name @param {string} note @param {() => unknown} act */
function offer(name, note, act) {
  const button = make("button", {}, name, make("small", {}, note));
  button.onclick = () => {
    find("worlds", HTMLDialogElement).close();
    act();
  };
  button.dataset.control = "";
  return make("li", {}, button);
}

byId("world-list").prepend(
  offer("Lessons", "Predict, run, look, explain", () => showLessons()),
  offer("Share this world", "A link to the very same one", () =>
    import("./sharing.js").then((module) => module.offerLink()).catch(complain),
  ),
);
if (asked.has("lesson")) showLessons(asked.get("lesson") ?? "");
else if (asked.has("seed") || asked.has("preset")) {
  import("./sharing.js").then((module) => module.followLink(location.search.slice(1))).catch(complain);
}
