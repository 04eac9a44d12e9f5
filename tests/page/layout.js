/** Measures a page against the layout's rule. Each function gives what breaks it, in words. */

const CONTROLS = "button, input, select, textarea, a[href], summary, #net";
const SURFACES = ".frame > header > *, .dock, #timeline, .rail > *, #notices, #middle > .pill, .scene, .scroller";
/** These may never need a scroll. */
const PINNED = `header *, .dock *, #timeline *, .tabs *, #inspector > .row *, #obituary *, #net, .rail > * > summary,
  .rail .actions > [data-close], #drop-form *`;

const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
const nameOf = (element) =>
  element.id || element.ariaLabel || element.textContent.trim().slice(0, 30) || element.className;

/** The part of an element that neither the window nor anything that holds it cuts off. */
function visiblePart(element) {
  let { left, top, right, bottom } = element.getBoundingClientRect();
  let scrolls = false;
  for (let holder = element.parentElement; holder !== document.body; holder = holder.parentElement) {
    const { overflowY } = getComputedStyle(holder);
    if (overflowY === "visible") continue;
    const box = holder.getBoundingClientRect();
    [left, right] = [Math.max(left, box.left), Math.min(right, box.right)];
    [top, bottom] = [Math.max(top, box.top), Math.min(bottom, box.bottom)];
    scrolls ||= overflowY === "auto" && holder.clientHeight >= 32;
  }
  [left, top, right, bottom] = [
    Math.max(left, 0),
    Math.max(top, 0),
    Math.min(right, innerWidth),
    Math.min(bottom, innerHeight),
  ];
  return { left, top, width: right - left, height: bottom - top, scrolls };
}

function controlFault(control) {
  const whole = control.getBoundingClientRect();
  const { left, top, width, height, scrolls } = visiblePart(control);
  if (width < whole.width - 1) return "is cut off at its side";
  if (height < whole.height - 1) return scrolls && !control.matches(PINNED) ? "" : "is cut off above or below";
  for (const across of [0.2, 0.5, 0.8]) {
    const found = document.elementFromPoint(left + across * width, top + height / 2);
    if (!control.contains(found)) return `is under ${found && nameOf(found)}`;
  }
  return "";
}

export function faults() {
  const found = shown(CONTROLS).flatMap((each) => (controlFault(each) ? `${nameOf(each)} ${controlFault(each)}` : []));
  const boxes = shown(SURFACES).map((each) => [nameOf(each), each.getBoundingClientRect()]);
  for (const [index, [name, one]] of boxes.entries()) {
    for (const [otherName, other] of boxes.slice(0, index)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      if (across > 1 && down > 1) found.push(`${name} overlaps ${otherName}`);
    }
  }
  for (const text of shown(".dock .slider span, .census")) {
    if (text.scrollWidth > visiblePart(text).width + 1) found.push(`${nameOf(text)} is cut short`);
  }
  return found;
}

/** The controls that `change` moves or takes away. */
export function movedBy(change, selector = CONTROLS) {
  const placeOf = (control) => ["x", "y"].map((axis) => Math.round(control.getBoundingClientRect()[axis])).join();
  const before = shown(selector).map((control) => [control, placeOf(control)]);
  change();
  return before.filter(([control, place]) => placeOf(control) !== place).map(([control]) => `${nameOf(control)} moved`);
}

export const frame = () => new Promise(requestAnimationFrame);

/** With a toast, and then with a long trouble too. Neither may move a control. */
export async function faultsWithNotices() {
  const { toast, withdraw } = await import("/static/js/toasts.js");
  const trouble = document.getElementById("trouble");
  const found = faults();
  const offer = () =>
    toast("“reef, seed 574725”, as it was at tick 12,584, is in the library.", {
      topic: "test",
      action: ["Bring it back", () => {}],
    });
  const fail = () => Object.assign(trouble, { hidden: false, textContent: "The law failed on line 12. ".repeat(12) });
  const others = `:is(${CONTROLS}):not(#notices *)`;
  found.push(...movedBy(offer, others), ...faults(), ...movedBy(fail, others), ...faults());
  if (visiblePart(trouble).height < 40) found.push("the trouble cannot be read");
  trouble.hidden = true;
  withdraw("test");
  return [...new Set(found)];
}

/** Every choice of the terrarium's panels, with each of them on top in turn. */
export async function faultsOfPanels(T) {
  const click = (selector) => document.querySelector(selector).click();
  const openers = {
    lesson: () => click("#lesson summary"),
    inspector: () => {
      T.selection.next();
      click("#unfold");
    },
    study: () => click("#show-study"),
    charts: () => click("#show-charts"),
    view: () => click("#show-view"),
    feed: () => click("#activity summary"),
  };
  const names = Object.keys(openers);
  const [found, met] = [[], new Set()];
  for (let choice = 0; choice < 2 ** names.length; choice++) {
    const chosen = names.filter((_, bit) => choice & (1 << bit));
    for (const top of chosen.length ? chosen : [""]) {
      const order = [...chosen.filter((name) => name !== top), top].filter(Boolean);
      for (const name of order) openers[name]();
      // Many choices come to the same, since a panel that steps aside takes no room.
      const look = [...document.querySelectorAll(".rail > .unfolded, #inspector:not([hidden])")]
        .map((each) => each.id + each.className)
        .join();
      if (!met.has(look)) {
        met.add(look);
        await frame();
        found.push(
          ...[...(await faultsWithNotices()), ...(await creatureFaults(T))].map((fault) => `${order}: ${fault}`),
        );
      }
      for (const _ of order) dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
      if (document.querySelector(".unfolded")) found.push(`${order}: Esc left a panel open`);
    }
  }
  return found;
}

async function creatureFaults({ selection, camera, framing }) {
  if (selection.id === null) return [];
  for (let frames = 0; frames < 10; frames++) {
    const pose = selection.pose();
    const [x, y] = pose ? [camera.screenX(pose.x), camera.screenY(pose.y)] : [-1, -1];
    if (framing.shows(x, y) && document.elementFromPoint(x, y)?.id === "stage") return [];
    await frame();
  }
  return ["the creature is out of sight"];
}
