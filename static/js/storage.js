/** What a page keeps in the browser. Where a school blocks site data, the tab's history keeps it through a reload. */

/** @type {Record<string, any>} */
const held = history.state ?? {};

/** @typedef {"localStorage" | "sessionStorage"} Area */

/** @param {string} key @param {Area} [area] @returns {string | null} */
export function recall(key, area = "localStorage") {
  try {
    return held[key] ?? window[area].getItem(key);
  } catch {
    return null;
  }
}

/** @param {string} key @param {string} text @param {Area} [area] */
export function remember(key, text, area = "localStorage") {
  try {
    window[area].setItem(key, text);
    if (!(key in held)) return;
    delete held[key];
  } catch {
    held[key] = text;
  }
  try {
    showAddress(location.href);
  } catch {
    // Safari rations changes to the history. The next one will carry this too.
  }
}

/** Changes the address bar, and not the page. @param {string | URL} address */
export function showAddress(address) {
  history.replaceState(held, "", address);
}
