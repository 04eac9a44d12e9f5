/** The feed of agents' tool calls. It takes no room until there is one, and then a line until it is unfolded. */

import { make, setText } from "./dom.js";
import { Link } from "./link.js";
import { Panel } from "./panels.js";

/** @typedef {{number: number, tool: string, arguments: string, state: string, outcome: string}} Call */

const latest = make("span", { className: "quiet" });
const list = make("ol", { tabIndex: 0, ariaLabel: "Tool calls, newest first" });
const summary = make("summary", {}, make("b", {}, "Agent activity"), latest);
const feed = make("details", { id: "activity", className: "panel", hidden: true }, summary, list);
new Panel(feed);

/** @param {{calls: Call[]}} frame */
function onFrame({ calls }) {
  feed.hidden = !calls.length;
  const newest = calls.at(-1);
  setText(latest, newest ? ` · ${newest.tool}: ${newest.state}` : "");
  list.replaceChildren(
    ...calls.toReversed().map((call) => {
      const asked = make("p", { title: call.arguments }, make("b", {}, call.tool), ` ${call.arguments}`);
      const outcome = make("p", { className: "quiet", title: call.outcome }, `${call.state} · ${call.outcome || "…"}`);
      return make("li", { className: call.state }, asked, outcome);
    }),
  );
}

new Link("/ws/activity", { onFrame, onOpen() {}, onClose() {} });
for (const link of document.querySelectorAll("#worlds a")) {
  if (link instanceof HTMLAnchorElement && link.pathname === location.pathname) link.ariaCurrent = "page";
}
