/** Small helpers over the DOM. Text always goes in as text, never as markup. */

export const FONT = "10px Inter, system-ui, sans-serif";
export const QUIET = "#93aeb0";
export const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`The page has no ${kind.name} #${id}.`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Like `make`, for SVG. @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Like `replaceChildren`, but those that stay are not touched. @param {Element} list @param {Element[]} items */
export function arrangeChildren(list, items) {
  for (const old of [...list.children]) if (!items.includes(old)) old.remove();
  for (const [index, item] of items.entries()) {
    if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
  }
}

/** The children of a `dl.facts`. @param {Record<string, string>} entries */
export const facts = (entries) =>
  Object.entries(entries).map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value)));

/**
 * Leaves unchanged text alone, which spares a layout and a screen reader.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Shows an element only while it has something to say.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function showText(element, text) {
  setText(element, text);
  element.hidden = !text;
}

/**
 * A handler that acts once for a double click, and not at all while its last act is under way.
 * @param {(event: Event) => Promise<unknown>} act
 */
export function once(act) {
  let busy = false;
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (busy || (event instanceof MouseEvent && event.detail > 1)) return;
    busy = true;
    try {
      await act(event);
    } finally {
      busy = false;
    }
  };
}

/**
 * A dialog that is made for the occasion, and goes when it is closed.
 * @param {string} title @param {HTMLElement[]} parts @param {HTMLElement[]} buttons
 */
export function showDialog(title, parts, buttons, dismissal = "Cancel") {
  const dismiss = make("button", { onclick: () => dialog.close() }, dismissal);
  const foot = make("div", { className: "row wrap" }, dismiss, ...buttons);
  /** @type {HTMLDialogElement} */
  const dialog = make(
    "dialog",
    { className: "panel passing", ariaLabel: title },
    make("h2", {}, title),
    ...parts,
    foot,
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** For a module that is loaded late. @param {string} name of its style sheet */
export function useStyle(name) {
  const link = make("link", { rel: "stylesheet", href: new URL(`../css/${name}.css`, import.meta.url).href });
  document.head.append(link);
  return new Promise((resolve) => Object.assign(link, { onload: resolve, onerror: resolve }));
}

/** A canvas whose pixels follow its size on the page and the screen's density. Draw on it in CSS pixels. */
export class Surface {
  width = 0;
  height = 0;
  density = 1;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onResize
   * @param {CanvasRenderingContext2DSettings} [settings]
   */
  constructor(canvas, onResize, settings) {
    this.canvas = canvas;
    this.context = contextOf(canvas, settings);
    const measure = () => {
      this.width = canvas.clientWidth;
      this.height = canvas.clientHeight;
      this.density = devicePixelRatio;
      if (!this.width) return;
      canvas.width = Math.round(this.width * this.density);
      canvas.height = Math.round(this.height * this.density);
      onResize();
    };
    const watchDensity = () => {
      const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      query.addEventListener("change", measure, { once: true });
      query.addEventListener("change", watchDensity, { once: true });
    };
    new ResizeObserver(measure).observe(canvas);
    watchDensity();
  }

  /** A blank canvas in its default state. */
  begin() {
    this.context.reset();
    this.context.scale(this.density, this.density);
    this.context.font = FONT;
    return this.context;
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function contextOf(canvas, settings) {
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("This browser has no 2D canvas.");
  return context;
}
