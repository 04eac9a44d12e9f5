/** Patterns in and out: typed, pasted, dropped and exported. The server reads them. */

import { byId, find, make } from "../dom.js";
import { download, textOf } from "../files.js";
import { whole } from "../numbers.js";
import { complain, toast } from "../toasts.js";

/** Characters. A longer pattern would not fit in a command, so it gets a board of its own. */
const MOST_STAMPED = 400_000;
const GZIP = "\x1f";
/** A word such as "bob" is RLE too, so a paste needs more: RLE's marks, a header, or rows. */
const LIKE_A_PATTERN = /[\dbo]!|[bo]\d*\$|^#|^x\s*=|^[.*O]+\s*$/m;
const CLASSICS = {
  Glider: "bob$2bo$3o!",
  Spaceship: "bo2bo$o$o3bo$4o!",
  "R-pentomino": "b2o$2o$bo!",
  Acorn: "bo$3bo$2o2b3o!",
  "Glider gun": "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
};

export class Patterns {
  /** Where the pointer last was, if that was over the board. @type {[number, number] | null} */
  #pointer = null;

  /** @param {import("./viewport.js").Viewport} viewport @param {import("../page.js").Page} page */
  constructor(viewport, page) {
    this.viewport = viewport;
    this.page = page;
    const dialog = find("pattern-dialog", HTMLDialogElement);
    /** @param {string} text */
    const choose = (text) => {
      dialog.close();
      this.#pointer = null;
      this.place(text);
    };
    byId("show-patterns").addEventListener("click", () => dialog.showModal());
    byId("place").addEventListener("click", () => choose(find("pattern", HTMLTextAreaElement).value));
    byId("classics").append(
      ...Object.entries(CLASSICS).map(([name, rle]) => make("button", { onclick: () => choose(rle) }, name)),
    );
    byId("export").addEventListener("click", () => this.#export().catch(complain));
    for (const type of /** @type {const} */ (["pointermove", "dragover"])) {
      addEventListener(type, ({ target, clientX, clientY }) => {
        this.#pointer = target === byId("stage") ? [clientX, clientY] : null;
      });
    }
    addEventListener("paste", ({ clipboardData }) => {
      const text = clipboardData?.getData("text");
      if (!text || document.querySelector("dialog[open]")) return;
      if (LIKE_A_PATTERN.test(text.trim())) this.place(text);
      else toast("What you pasted does not look like a pattern, so nothing was placed. RLE ends with “!”.");
    });
  }

  /** A dropped pattern joins the board. Anything else, or anything given to Load, replaces it. @type {import("../files.js").Take} */
  async take(file, dropped) {
    const text = dropped && file.size <= MOST_STAMPED ? await textOf(file, { comments: true }) : "{";
    if (text.trimStart().startsWith("{") || text.startsWith(GZIP)) return false;
    await this.place(text, file);
    return true;
  }

  /** Under the pointer, or else in the middle of the view. @param {string} rle */
  async place(rle, file = new File([rle], "The pattern")) {
    const { link, files } = this.page;
    const alone = () => files.upload(file);
    if (rle.length > MOST_STAMPED) return alone();
    const clearing = this.viewport.clearing();
    const [x, y] = this.viewport.cellAt(
      ...(this.#pointer ?? [clearing.x + clearing.width / 2, clearing.y + clearing.height / 2]),
    );
    try {
      const command = { type: "place", rle, x, y, centred: true };
      const { placed, note } = await link.command("undoably", { command });
      toast(`Added ${whole(placed.cells)} cells to the board.`, { topic: "placed" });
      if (note) toast(note, { action: ["Open it on its own board", alone] });
    } catch (error) {
      if (!(error instanceof Error && /this (\S+ )?board/.test(error.message))) return complain(error);
      toast(error.message, { tone: "error", action: ["Open it on its own board", alone] });
    }
  }

  async #export() {
    const { name, text } = await this.page.link.command("export");
    download(name, new Blob([text], { type: "text/plain" }));
  }
}
