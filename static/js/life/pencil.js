/** Drawing, erasing, panning and zooming with a pointer. */

import { byId } from "../dom.js";
import { listenForGestures } from "../gestures.js";
import { complain } from "../toasts.js";

/** @typedef {[number, number]} Cell */

const TOOL_OF_BUTTON = [null, "pan", "erase"];

/** Every cell along a stroke, however fast it was. @param {Cell} from @param {Cell} to @returns {Cell[]} */
function line([x, y], [toX, toY]) {
  const steps = Math.max(Math.abs(toX - x), Math.abs(toY - y));
  return Array.from({ length: steps + 1 }, (_, step) => {
    const share = steps && step / steps;
    return [Math.round(x + (toX - x) * share), Math.round(y + (toY - y) * share)];
  });
}

/** @param {import("./viewport.js").Viewport} viewport @param {import("../page.js").Page} page */
export function takePencil(viewport, { link, run }) {
  const stage = byId("stage");
  const buttons = [...document.querySelectorAll("button")].filter((button) => button.dataset.tool);
  let tool = "pan";
  /** @type {Cell} */
  let last = [0, 0];

  for (const button of buttons) {
    button.addEventListener("click", () => {
      stage.dataset.tool = button.dataset.tool;
      for (const other of buttons) other.ariaPressed = String(other === button);
    });
  }

  /** @param {number} x @param {number} y */
  function stroke(x, y) {
    if (tool === "pan") return false;
    const next = viewport.cellAt(x, y);
    const cells = line(last, next).filter((cell) => viewport.holds(cell));
    last = next;
    if (cells.length) link.command("cells", { [tool === "draw" ? "alive" : "dead"]: cells }).catch(complain);
    return true;
  }

  stage.addEventListener("contextmenu", (event) => event.preventDefault());
  listenForGestures(stage, {
    rightButton: true,
    pan: (dx, dy) => viewport.pan(dx, dy),
    zoom: (factor, x, y) => viewport.zoomAt(factor, x, y),
    brush: stroke,
    press({ button, clientX, clientY }) {
      tool = run.inControl ? (TOOL_OF_BUTTON[button] ?? stage.dataset.tool ?? "draw") : "pan";
      last = viewport.cellAt(clientX, clientY);
      return () => stroke(clientX, clientY);
    },
  });
}
