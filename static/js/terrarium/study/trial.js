/** An experiment that the server runs on copies of the world, watched until it is done. */

const POLL = 400;

export class Trial {
  /** The latest results, for whoever wants to look. @type {any} */
  results = null;
  #run = 0;

  /** @param {import("../../link.js").Link} link @param {HTMLProgressElement} progress */
  constructor(link, progress) {
    this.link = link;
    this.progress = progress;
  }

  /** Ends when it is done or dropped. @param {string} type @param {object} details @param {(results: any) => void} show */
  async run(type, details, show) {
    this.drop();
    const run = this.#run;
    Object.assign(this.progress, { hidden: false, value: 0 });
    try {
      const number = await this.link.command(type, details);
      while (this.progress.value < 1) {
        await new Promise((resolve) => setTimeout(resolve, POLL));
        const results = run === this.#run && (await this.link.command("trial", { number }));
        if (run !== this.#run) return;
        this.results = results;
        this.progress.value = results.progress;
        if (results.progress) show(results);
      }
    } finally {
      if (run === this.#run) this.progress.hidden = true;
    }
  }

  /** The server lets a trial rest once nobody asks after it. */
  drop() {
    this.#run++;
    this.results = null;
    this.progress.hidden = true;
  }
}

/** The mean, least and greatest of each list, as three columns of a chart. @param {string} key @param {number[][]} lists */
export const banded = (key, lists) => ({
  [key]: lists.map((values) => values.reduce((sum, value) => sum + value, 0) / values.length),
  [`${key} low`]: lists.map((values) => Math.min(...values)),
  [`${key} high`]: lists.map((values) => Math.max(...values)),
});

/** @param {string} key @returns {[string, string]} */
export const bandOf = (key) => [`${key} low`, `${key} high`];
