/** It runs before a page's modules. It fills small gaps in older browsers, and tells one that is too old. */

{
  /** @param {object} owner @param {string} name @param {(this: any, ...given: any[]) => unknown} value */
  const supply = (owner, name, value) =>
    name in owner || Object.defineProperty(owner, name, { value, configurable: true, writable: true });

  supply(Array.prototype, "toSorted", function (order) {
    return this.slice().sort(order);
  });
  supply(Array.prototype, "toReversed", function () {
    return this.slice().reverse();
  });
  supply(CanvasRenderingContext2D.prototype, "roundRect", CanvasRenderingContext2D.prototype.rect);
  supply(CanvasRenderingContext2D.prototype, "reset", function () {
    Object.assign(this.canvas, { width: this.canvas.width });
  });

  if (!(CSS.supports("selector(:has(a))") && CSS.supports("height: 1dvh"))) {
    const words = document.createElement("p");
    words.className = "too-old";
    words.textContent =
      "This browser is too old for Terrarium. It needs Safari 15.4, Chrome or Edge 108, or Firefox 121.";
    words.style.cssText = "position: fixed; top: 0; left: 0; z-index: 99; width: 100%; height: 100%; margin: 0";
    words.style.cssText += "padding: 20vh 10vw; background: #03080c; font-size: 20px";
    document.body.append(words);
  }
}
