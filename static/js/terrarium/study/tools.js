/** The Tools page's buttons: culls, releases and exports. */

import { byId, find } from "../../dom.js";
import { download } from "../../files.js";
import { complain, toast } from "../../toasts.js";
import { readCreature, release } from "../creatures.js";

/** @param {import("../../link.js").Link} link @param {{what: string, id?: number}} request */
export async function exportFile(link, request) {
  const { name, text } = await link.command("export", request);
  download(name, new Blob([text]));
}

/** @param {import("./study.js").Page} page */
export function wireTools({ model, link, camera, stage }) {
  for (const button of byId("tools").querySelectorAll("button")) {
    const { guild, export: what } = button.dataset;
    if (what) button.addEventListener("click", () => exportFile(link, { what }).catch(complain));
    if (guild) {
      button.addEventListener("click", () => {
        link.command("cull", { guild }).then((count) => toast(`Culled ${count} ${guild}.`), complain);
      });
    }
  }
  byId("export-view").addEventListener("click", () => {
    stage.surface.canvas.toBlob((image) => image && download(`terrarium-tick-${model.counts.tick}.png`, image));
  });

  const picker = find("creature-file", HTMLInputElement);
  byId("release").addEventListener("click", () => {
    const copies = find("copies", HTMLInputElement);
    if (copies.checkValidity()) picker.click();
    else complain("Copies must be a whole number from 1 to 1,000.");
  });
  picker.addEventListener("change", () => {
    const [file, count] = [picker.files?.[0], find("copies", HTMLInputElement).valueAsNumber];
    if (file)
      readCreature(file)
        .then((creature) => release(link, camera, creature, count))
        .catch(complain);
    picker.value = "";
  });
}
