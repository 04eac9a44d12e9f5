/** A control that the pointer is aiming at must stay where it is, so whatever would redraw it waits. */

/** Milliseconds after which a pointer that has not moved is only resting. */
const RESTING = 4000;

/** @type {Element | null} */
let aimed = null;
/** @type {Element | null} */
let clicked = null;
let timer = 0;
const aims = new EventTarget();

/** @param {Element} holder */
export const isAimedAt = (holder) => holder.contains(aimed);

/** Settles once no control in it is aimed at. @param {Element} holder */
export async function unaimed(holder) {
  while (isAimedAt(holder)) await new Promise((resolve) => aims.addEventListener("change", resolve, { once: true }));
}

/** @param {Element | null} control */
function aim(control) {
  clearTimeout(timer);
  if (control === aimed) return;
  aimed = control;
  aims.dispatchEvent(new Event("change"));
}

/** @param {PointerEvent} event */
function follow({ target, buttons }) {
  const control = target instanceof Element ? target.closest("button, a, summary, select") : null;
  if (buttons || control !== clicked) clicked = null;
  aim(clicked ? null : control);
  if (aimed && !buttons) timer = setTimeout(aim, RESTING, null);
}

addEventListener("pointermove", follow);
addEventListener("pointerdown", follow);
addEventListener("pointerup", () => {
  clicked = aimed;
  timer = setTimeout(aim, 50, null); // after the click, which a touch sends late
});
for (const type of ["click", "pointercancel", "keydown", "change"]) addEventListener(type, () => aim(null), true);
