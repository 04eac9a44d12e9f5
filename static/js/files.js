/** Save, Load, dropped files, and bringing back a world that was replaced. */

import { byId, find, make } from "./dom.js";
import { whole } from "./numbers.js";
import { request } from "./request.js";
import { complain, toast } from "./toasts.js";
import { withToken } from "./token.js";

const MAX_FILE = 2 * 2 ** 30;

export class Files {
  #newestKept = NaN;

  /**
   * @param {string} path of the world's save file
   * @param {import("./run.js").Run} run
   * @param {import("./link.js").Link} link
   * @param {(file: File) => Promise<boolean>} [take] Offered each file first. Returns whether it was its own sort.
   */
  constructor(path, run, link, take) {
    this.path = path;
    this.run = run;
    this.link = link;
    this.take = take;
    byId("save").addEventListener("click", () => make("a", { href: path, download: "" }).click());

    offerFile("load", "file", (file) => this.#load(file));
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
    const { kept, inControl } = this.run;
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

  /** @param {number} number */
  #bringBack(number) {
    byId("kept").closest("dialog")?.close();
    this.link.command("bringBack", { number }).catch(complain);
  }

  /** @param {File | undefined} file */
  async #load(file) {
    if (!file) return;
    if (file.size > MAX_FILE) throw new Error(`${file.name} is too large: the limit is 2,048 MiB.`);
    if (!(await this.take?.(file))) await this.upload(file);
  }

  /** Puts the file's world in this one's place. @param {File} file */
  async upload(file) {
    toast(`Loading ${file.name}…`, { topic: "load" });
    const response = await fetch(withToken(this.path), { method: "PUT", body: file }).catch(() => null);
    if (response?.ok) return toast(`Loaded ${file.name}.`, { topic: "load" });
    const reason = (await response?.json().catch(() => null))?.error ?? "It could not be sent to the server.";
    toast(`${file.name} was not loaded. ${reason}`, { topic: "load", tone: "error" });
  }
}

/**
 * In whichever encoding an editor left it.
 * @param {File} file
 * @param {{comments?: boolean}} [options] whether it may hold comments that nobody reads, in some other encoding
 */
export async function textOf(file, { comments } = {}) {
  const response = await request(`/api/text${comments ? "?comments" : ""}`, { method: "POST", body: file }).catch(
    ({ message }) => Promise.reject(new Error(`${file.name} cannot be read. ${message}`)),
  );
  return response.text();
}

/** @param {string} button @param {string} input the id of its hidden file input @param {(file: File) => Promise<unknown>} use */
export function offerFile(button, input, use) {
  const picker = find(input, HTMLInputElement);
  byId(button).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (file) use(file).catch(complain);
  });
}

/** Hands the person a file that the page has made. @param {string} name @param {Blob} content */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
