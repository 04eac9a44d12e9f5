/** New world, Save, Load, and bringing back a world that was replaced. */

import { byId, find, make, setText } from "../dom.js";
import { whole } from "../numbers.js";
import { complain, toast } from "../toasts.js";
import { withToken } from "../token.js";
import { readCreature, release } from "./creatures.js";

const MAX_FILE = 2 * 2 ** 30;

export class Worlds {
  #dialog = find("new-dialog", HTMLDialogElement);
  #newestKept = NaN;

  /** @param {import("./model.js").Model} model @param {import("../link.js").Link} link @param {import("../camera.js").Camera} camera */
  constructor(model, link, camera) {
    this.camera = camera;
    this.model = model;
    this.link = link;
    byId("new-world").addEventListener("click", () => this.#openDialog());
    byId("new-form").addEventListener("submit", (event) => this.#create(event));
    byId("save").addEventListener("click", () => make("a", { href: "/api/world", download: "" }).click());

    const picker = find("file", HTMLInputElement);
    byId("load").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.#load(picker.files?.[0]).catch(complain);
      picker.value = "";
    });
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        byId("drop").hidden = type !== "dragover";
        if (type === "drop") this.#load(event.dataTransfer.files[0]).catch(complain);
      });
    }
  }

  /** Call when the list of kept worlds has changed. */
  showKept() {
    const { kept, inControl } = this.model.run;
    byId("kept").hidden = !kept.length;
    byId("kept-list").replaceChildren(
      ...kept.map(({ number, label, tick }) => {
        const name = `${label.replace("-seed-", ", seed ")}, tick ${whole(tick)}`;
        const button = make("button", { onclick: () => this.#bringBack(number), ariaLabel: `Bring back ${name}` });
        button.append("Bring back");
        return make("li", {}, name, button);
      }),
    );
    const newest = kept[0]?.number ?? 0;
    if (newest > this.#newestKept && inControl) {
      toast("The world as it was has been kept.", { action: ["Bring it back", () => this.#bringBack(newest)] });
    }
    this.#newestKept = newest;
  }

  #openDialog() {
    find("preset", HTMLSelectElement).value = this.model.about?.preset ?? "wild";
    setText(byId("new-error"), "");
    this.#dialog.showModal();
  }

  /** @param {Event} event */
  async #create(event) {
    event.preventDefault();
    const typed = find("seed", HTMLInputElement).value.replace(/[\s,_]/g, "");
    try {
      if (!/^\d*$/.test(typed) || !Number.isSafeInteger(Number(typed))) {
        throw new Error("The seed must be a whole number of up to 15 digits, or empty for a random one.");
      }
      await this.link.command("new", {
        preset: find("preset", HTMLSelectElement).value,
        scale: Number(find("scale", HTMLSelectElement).value),
        seed: typed ? Number(typed) : null,
      });
      this.#dialog.close();
    } catch (error) {
      setText(byId("new-error"), error instanceof Error ? error.message : String(error));
    }
  }

  /** @param {number} number */
  #bringBack(number) {
    this.#dialog.close();
    this.link.command("bringBack", { number }).catch(complain);
  }

  /** @param {File | undefined} file */
  async #load(file) {
    if (!file) return;
    if (file.size > MAX_FILE) throw new Error(`${file.name} is too large: the limit is 2,048 MiB.`);
    const creature = await readCreature(file).catch(() => null);
    if (creature) return release(this.link, this.camera, creature, 10);
    toast(`Loading ${file.name}…`, { topic: "load" });
    const response = await fetch(withToken("/api/world"), { method: "PUT", body: file }).catch(() => null);
    if (response?.ok) return toast(`Loaded ${file.name}.`, { topic: "load" });
    const reason = (await response?.json().catch(() => null))?.error ?? "It could not be sent to the server.";
    toast(`${file.name} was not loaded. ${reason}`, { topic: "load", tone: "error" });
  }
}
