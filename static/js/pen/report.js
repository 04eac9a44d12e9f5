/** The report, for each brain that has steered this pen. */

import { byId, facts, make, shape } from "../dom.js";
import { roundUp, short, whole } from "../numbers.js";
import { duration } from "./bars.js";

const REFRESH = 2000; // ms
const [WIDTH, HEIGHT, LEFT, FOOT, PAD] = [340, 132, 38, 28, 10];

/** @param {number} share */
const exactly = (share) => `${(100 * share).toFixed(1)}%`;

export class ReportPanel {
  #covers = "";
  #due = 0;

  /** @param {import("./model.js").Model} model @param {import("../link.js").Link} link */
  constructor(model, link) {
    this.model = model;
    this.link = link;
  }

  /** Call it often while the report is on show. @param {number} now */
  async refresh(now) {
    const { about, pen } = this.model;
    const covers = JSON.stringify([about.world, pen.step, pen.things.map((thing) => [thing.source, thing.properties])]);
    if (covers === this.#covers || now < this.#due) return;
    this.#due = now + REFRESH;
    const report = await this.link.command("report").catch(() => null);
    if (!report) return;
    this.#covers = covers;
    const note = report.brains.length ? `Every decision since step ${whole(report.from)}.` : "No decision yet.";
    byId("report").replaceChildren(make("p", { className: "quiet" }, note), ...report.brains.flatMap(brainSection));
  }
}

/** @param {any} brain */
function brainSection({ brain, label, tokens, latency, judgments, ...counts }) {
  const figures = facts({
    Decisions: whole(counts.decisions),
    "Override rate": counts.overrideRate === null ? "–" : exactly(counts.overrideRate),
    "Skipped, stale": `${whole(counts.skipped)}, ${whole(counts.discarded)}`,
    "Median latency": latency ? duration(latency.medianMs) : "–",
    "95th percentile": latency ? duration(latency.p95Ms) : "–",
    "Tokens in, out": tokens ? `${short(tokens.input)}, ${short(tokens.output)}` : "none",
  });
  return [
    make("h2", { className: brain === "mock" ? "mock-label" : "" }, label),
    make("dl", { className: "facts" }, ...figures),
    ...(latency ? latencySection(brain, latency) : []),
    ...Object.values(judgments).flatMap((standard) => standardSection(brain, standard)),
  ];
}

/** @param {string} brain @param {{bySize: any[], msPerKilobyte: number | null}} latency */
function latencySection(brain, { bySize, msPerKilobyte }) {
  const rows = bySize.map((each) => [
    `${each.fromBytes / 1000} to ${each.toBytes / 1000} kB`,
    whole(each.requests),
    duration(each.medianMs),
    duration(each.p95Ms),
  ]);
  const points = bySize.map((each) => [(each.fromBytes + each.toBytes) / 2000, each.medianMs, each.requests]);
  const tops = [0, 1].map((axis) => roundUp(Math.max(...points.map((point) => point[axis]))));
  const slope =
    msPerKilobyte === null
      ? "Add or remove objects to vary the size."
      : `Least-squares slope: ${msPerKilobyte.toFixed(3)} ms a kB.`;
  return [
    make("h3", {}, `Latency against request size (${brain})`),
    ...(bySize.length > 1 ? [plot("Median ms against kB of request", points, tops, short)] : []),
    table(["request", "count", "median", "p95"], rows),
    make("p", { className: "quiet" }, slope),
  ];
}

/** @param {string} brain @param {any} standard */
function standardSection(brain, { title, aspects, mistakes }) {
  const rows = Object.entries(aspects).map(([aspect, marks]) => [
    aspect,
    whole(marks.judgments),
    exactly(marks.accuracy),
    exactly(marks.majority),
    marks.brier.toFixed(3),
    marks.calibrationError.toFixed(3),
  ]);
  const points = aspects.all.calibration.map((/** @type {any} */ bin) => [bin.predicted, bin.observed, bin.judgments]);
  const curve = plot(`Share true against the probability that ${brain} gave`, points, [1, 1], (at) => `${100 * at}%`);
  curve.prepend(shape("line", { x1: LEFT, y1: HEIGHT - FOOT, x2: WIDTH - 2 * PAD, y2: PAD, class: "ideal" }));
  const slips = mistakes.map((/** @type {any} */ { text, aspect, truth, times }) =>
    make("li", {}, `Judged “${text}” ${truth ? "not " : ""}${aspect}, ${whole(times)} times`),
  );
  return [
    make("h3", {}, title),
    table([brain, "count", "right", "majority", "Brier", "ECE"], rows),
    curve,
    make("ul", { className: "quiet" }, ...slips),
  ];
}

/** @param {string[]} heads @param {string[][]} rows */
function table(heads, rows) {
  const head = make("tr", {}, ...heads.map((text) => make("th", { scope: "col" }, text)));
  const body = rows.map(([name, ...cells]) =>
    make("tr", {}, make("th", { scope: "row" }, name), ...cells.map((text) => make("td", {}, text))),
  );
  return make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
}

/**
 * @param {string} title
 * @param {number[][]} points x, y, and how many cases each stands for
 * @param {number[]} tops of the two axes
 * @param {(value: number) => string} format
 */
function plot(title, points, [right, top], format) {
  /** @param {number} share */
  const across = (share) => LEFT + share * (WIDTH - LEFT - 2 * PAD);
  /** @param {number} share */
  const up = (share) => HEIGHT - FOOT - share * (HEIGHT - FOOT - PAD);
  const most = Math.max(...points.map(([, , count]) => count));
  const axes = [0, 0.5, 1].flatMap((share) => [
    shape("line", { x1: across(0), x2: across(1), y1: up(share), y2: up(share) }),
    shape("text", { x: LEFT - 8, y: up(share) + 3, "text-anchor": "end" }, format(share * top)),
    shape("text", { x: across(share), y: up(0) + 14, "text-anchor": "middle" }, format(share * right)),
  ]);
  const dots = points.map(([x, y, count]) =>
    shape("circle", { cx: across(x / right), cy: up(y / top), r: 2 + 4 * Math.sqrt(count / most) }),
  );
  const caption = shape("text", { x: across(0.5), y: HEIGHT - 2, "text-anchor": "middle" }, title);
  return shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    ...axes,
    ...dots,
    caption,
  );
}
