/** The keyboard keeps its place when the control that it is on is rebuilt, removed or hidden. */

/** The focused control, and then what holds it. @type {HTMLElement[]} */
let trail = [];

/** @param {Element} element */
const isGone = (element) => !element.isConnected || Boolean(element.closest("[hidden]"));
/** @param {Element} element */
const nameOf = (element) =>
  element.id || `${element.ariaLabel} ${element.textContent} ${element.closest("li")?.textContent}`;

const watcher = new MutationObserver(() => {
  const [control] = trail;
  if (!isGone(control) || ![control, document.body].some((each) => each === document.activeElement)) return;
  const holder = trail.find((each) => !isGone(each));
  if (!holder || holder instanceof HTMLDialogElement) return;
  const twins = [...holder.querySelectorAll(control.localName)].filter(
    (each) => !isGone(each) && nameOf(each) === nameOf(control),
  );
  const heir = twins.length === 1 && twins[0] instanceof HTMLElement ? twins[0] : holder;
  if (heir.tabIndex < 0) heir.tabIndex = -1;
  heir.focus({ preventScroll: true });
});

addEventListener("focusin", (event) => {
  watcher.disconnect();
  trail = event.composedPath().filter((each) => each instanceof HTMLElement);
  if (!trail[0]?.matches(":focus-visible")) return;
  watcher.observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden"] });
});
addEventListener("pointerdown", () => watcher.disconnect());
