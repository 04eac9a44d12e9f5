/** What has happened in the world, the latest first, each with a way back to just before it. */

import { byId, find, make } from "../../dom.js";
import { whole } from "../../numbers.js";
import { complain } from "../../toasts.js";
import { colourOf, isRoutine } from "../charts.js";

export class Feed {
  #withSpecies = find("feed-species", HTMLInputElement);
  #listed = "";

  /** @param {import("../model.js").Model} model @param {import("./scrubber.js").Scrubber} scrubber */
  constructor(model, scrubber) {
    this.model = model;
    this.scrubber = scrubber;
    this.#withSpecies.addEventListener("change", () => this.show());
  }

  show() {
    const { events, counts, run } = this.model;
    const shown = events.filter((event) => this.#withSpecies.checked || !isRoutine(event)).reverse();
    const state = JSON.stringify([shown, counts.firstEvent, run.inControl]);
    if (state === this.#listed) return;
    this.#listed = state;
    byId("feed").replaceChildren(
      ...shown.map((event) => {
        const button = make("button", { className: "link", title: "Rewind to just before this" }, whole(event.tick));
        button.disabled = !run.inControl || event.number < counts.firstEvent;
        button.addEventListener("click", () => this.scrubber.rewind(event.tick, true).catch(complain));
        const item = make(
          "li",
          {},
          button,
          make("span", {}, event.text, event.source ? ` (From: ${event.source}.)` : ""),
        );
        item.style.borderColor = colourOf(event);
        return item;
      }),
    );
  }
}
