/** Save, Load, dropped files, and the ways into the library. */

import { byId, find, make, once } from "./dom.js";
import { WORLDS } from "./kinds.js";
import { whole } from "./numbers.js";
import { request } from "./request.js";
import { recall, remember } from "./storage.js";
import { complain, toast } from "./toasts.js";
import { addressOf, withToken } from "./token.js";

const MAX_FILE = 2 * 2 ** 30;
export const AWAY = "Things changed while you were away. ";

/** @typedef {(file: File, dropped: boolean) => Promise<boolean>} Take Offered each file first; true if it was its own sort. */

export class Files {
  /** @type {Promise<import("./library.js").Library> | undefined} */
  #library;

  /**
   * @param {string} path of the world's save file
   * @param {import("./run.js").Run} run
   * @param {import("./link.js").Link} link
   * @param {Take} [take]
   */
  constructor(path, run, link, take) {
    this.path = path;
    this.world = path.match(/api\/(\w+)\/world/)?.[1] ?? "terrarium";
    this.run = run;
    this.link = link;
    this.take = take;
    byId("save").onclick = once(async () => {
      if (link.answering) make("a", { href: withToken(path).href, download: "" }).click();
      else complain("Nothing was saved: the server is not answering.");
    });
    byId("end-visit").onclick = () => link.command("endVisit").catch(complain);
    for (const button of document.querySelectorAll("[data-library]")) {
      button.addEventListener("click", () => this.#showLibrary().catch(complain));
    }
    offerFile("load", "file", (file) => this.#load(file, false));
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        byId("drop").hidden = type !== "dragover";
        if (type === "drop") this.#drop(event.dataTransfer).catch(complain);
      });
    }
  }

  /** @param {Partial<import("./run.js").Run>} news what a frame says has changed; a connection's first says all */
  absorb(news) {
    if (!("shelved" in news) || !this.run.inControl) return;
    const key = `last shelved at ${addressOf(this.path).pathname}`;
    const [known, latest] = [recall(key), news.shelved?.when ?? ""];
    remember(key, latest);
    // What happened before this page connected is news only to a browser that was here before that.
    if (!news.shelved || ("inControl" in news && (known ?? latest) === latest)) return;
    this.offerBack(news.shelved, "inControl" in news ? AWAY : "");
    const { removed } = news.shelved;
    if (removed.length) {
      const others = removed.length > 2 ? ` and ${removed.length - 2} more` : "";
      toast(`The library was full, and let go of ${removed.slice(0, 2).join(", ")}${others}.`, { tone: "error" });
    }
    this.#library?.then((library) => library.dialog.open && library.refresh());
  }

  /** @param {{id: string, name: string, tick: number}} card */
  offerBack({ id, name, tick }, lead = "") {
    const bringBack = () => this.link.command("open", { id }).catch(complain);
    const text = `${lead}“${name}”, as it was at ${WORLDS[this.world][1]} ${whole(tick)}, is in the library.`;
    toast(text, { topic: "shelved", action: ["Bring it back", bringBack] });
  }

  async #showLibrary() {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    this.#library ??= import("./library.js").then(({ Library }) => new Library(this.world, this.link));
    // An Esc that is pressed while its code is on the way is meant for it.
    const waiting = new AbortController();
    addEventListener("keydown", ({ key }) => key === "Escape" && waiting.abort(), { signal: waiting.signal });
    const library = await this.#library;
    if (waiting.signal.aborted) return;
    waiting.abort();
    await library.open();
  }

  /** @param {DataTransfer} dropped */
  async #drop({ files, items }) {
    if (files.length > 1) throw new Error(`That is ${files.length} files, and none was loaded: drop one at a time.`);
    if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      throw new Error("That is a folder: drop one file from it.");
    }
    if (files.length) await this.#load(files[0], true);
  }

  /** @param {File} file @param {boolean} dropped */
  async #load(file, dropped) {
    if (file.size > MAX_FILE) throw new Error(`${file.name} is too large: the limit is 2,048 MiB.`);
    if (!(await this.take?.(file, dropped))) await this.upload(file);
  }

  /** Puts the file's world in this one's place, paused. @param {File} file @returns {Promise<boolean>} whether it did */
  async upload(file) {
    toast(`Loading ${file.name}…`, { topic: "load" });
    try {
      await request(`${this.path}?paused`, { method: "PUT", body: file });
    } catch (error) {
      toast(`${file.name} was not loaded. ${/** @type {Error} */ (error).message}`, { topic: "load", tone: "error" });
      return false;
    }
    toast(`Loaded ${file.name}. It is paused.`, { topic: "load" });
    return true;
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
