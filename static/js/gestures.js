/** Drag, wheel, pinch and tap on a canvas that fills the window. */

const TAP_SLOP = 7;

/**
 * @typedef {object} Gestures
 * @property {(dx: number, dy: number) => void} pan
 * @property {(x: number, y: number) => boolean} brush Offered a one-pointer drag first. Returns whether it took it.
 * @property {(factor: number, x: number, y: number) => void} zoom
 * @property {boolean} [rightButton] whether that button counts too
 * @property {(event: PointerEvent) => () => void} press
 *   Called as a pointer goes down, while what was aimed at is still there. Returns what to do if it proves a tap.
 */

/**
 * @param {HTMLElement} element
 * @param {Gestures} gestures
 */
export function listenForGestures(element, gestures) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  /** @type {(() => void) | null} */
  let tap = null;

  element.addEventListener("pointerdown", (event) => {
    if (event.button > (gestures.rightButton ? 2 : 1)) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    tap = pointers.size === 1 ? gestures.press(event) : null;
  });

  element.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const [dx, dy] = [event.clientX - last.x, event.clientY - last.y];
    if (tap && Math.hypot(dx, dy) < TAP_SLOP) return;
    tap = null;
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    if (other) {
      const before = Math.hypot(last.x - other.x, last.y - other.y);
      const after = Math.hypot(event.clientX - other.x, event.clientY - other.y);
      gestures.pan(dx / 2, dy / 2);
      if (before && after) gestures.zoom(after / before, (event.clientX + other.x) / 2, (event.clientY + other.y) / 2);
    } else if (!gestures.brush(event.clientX, event.clientY)) {
      gestures.pan(dx, dy);
    }
    Object.assign(last, { x: event.clientX, y: event.clientY });
  });

  for (const ending of /** @type {const} */ (["pointerup", "pointercancel"])) {
    element.addEventListener(ending, (event) => {
      if (pointers.delete(event.pointerId) && ending === "pointerup") tap?.();
      tap = null;
    });
  }

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      // A trackpad's pinch arrives as a wheel with Ctrl held, in much smaller steps.
      gestures.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0016)), event.clientX, event.clientY);
    },
    { passive: false },
  );
}
