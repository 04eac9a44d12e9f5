/** The New world dialog. */

import { byId, find, once, setText } from "./dom.js";

/**
 * @param {() => Promise<unknown>} create sends the form's command; what it throws is shown in the form
 * @param {() => void} [prepare] fills the form as it opens
 */
export function offerNewWorld(create, prepare) {
  const dialog = find("new-dialog", HTMLDialogElement);
  byId("new-world").addEventListener("click", () => {
    prepare?.();
    setText(byId("new-error"), "");
    dialog.showModal();
  });
  byId("new-form").addEventListener(
    "submit",
    once(async () => {
      try {
        await create();
        dialog.close();
      } catch (error) {
        setText(byId("new-error"), error instanceof Error ? error.message : String(error));
      }
    }),
  );
}
