/** The teacher's dialogs. */

import { make, once, showDialog, showText } from "../dom.js";
import { call } from "../request.js";
import { withToken } from "../token.js";

/**
 * @typedef {import("./main.js").Overview} Overview
 * @typedef {import("./main.js").Choices} Choices
 * @typedef {[label: string, act: () => Promise<unknown>]} Act
 */

/** @param {string} text */
const quiet = (text) => make("p", { className: "quiet" }, text);
/** @param {string} text @param {HTMLElement} control */
const labelled = (text, control) => make("label", { className: "field" }, text, control);
/** @param {string} text @param {string} path */
const inNewTab = (text, path) => make("a", { href: withToken(path).href, target: "_blank" }, text);

/**
 * A dialog that closes when one of its acts succeeds, and says why if it does not. The last act is the usual one.
 * @param {string} title @param {HTMLElement[]} parts @param {Act[]} acts
 */
function ask(title, parts, acts) {
  const trouble = make("p", { className: "error-text", role: "alert", hidden: true });
  const buttons = acts.map(([label, act], index) => {
    const onclick = once(() =>
      act().then(
        () => dialog.close(),
        (error) => showText(trouble, error.message),
      ),
    );
    return make("button", { onclick, className: index === acts.length - 1 ? "primary" : "" }, label);
  });
  const dialog = showDialog(title, [...parts, trouble], buttons);
}

/** @param {{address: string, code: string, qr: string}} way */
const wayIn = ({ address, code, qr }) => [
  make("p", { className: "address" }, address),
  make("p", { className: "code" }, code),
  make("img", { src: qr, alt: "The same, as a QR code" }),
];

/** @param {string} title @param {HTMLElement[]} parts */
const showInvitation = (title, parts) => showDialog(title, parts, [], "Close").classList.add("invitation");

/** @param {Overview} overview @param {() => Promise<Choices>} loadChoices */
export async function invite({ code, joining }, loadChoices) {
  const { address, addresses, qr } = await loadChoices();
  const way = make("div", {}, ...wayIn({ address, code, qr }));
  const options = Object.entries(addresses).map(([each, name]) => new Option(`${each} (${name})`, each));
  const others = make("select", {}, ...options);
  others.value = address;
  const trouble = make("p", { className: "error-text", role: "alert", hidden: true });
  others.onchange = () =>
    call("/api/class", { address: others.value }, "PATCH")
      .then(loadChoices)
      .then((choices) => way.replaceChildren(...wayIn({ ...choices, code })))
      .catch((error) => showText(trouble, error.message));
  const words = quiet(joining ? "Scan it, or type the address and the code." : "Joining is closed.");
  const choice = options.length > 1 ? [labelled("If pupils cannot reach it, try another address", others)] : [];
  showInvitation("Join the class", [way, words, ...choice, trouble]);
}

/** @param {Choices} choices */
export function handOut({ lessons, knobs }) {
  const what = make("select");
  for (const { name, title, error, aloneOnly } of lessons) {
    what.append(new Option(error ? `${name} (broken)` : `Lesson: ${title}${aloneOnly ? " (too large)" : ""}`, name));
  }
  what.append(new Option("My own world, as it is now", ""));
  const luck = make(
    "select",
    {},
    new Option("Different for each pupil", ""),
    new Option("The same for all: exact twins", "same"),
  );
  const about = make("p");

  /** @type {{name: HTMLInputElement, knob: HTMLSelectElement, value: HTMLInputElement}[]} */
  const rows = [];
  const more = make("button", {}, "Add a treatment group");
  const groups = make("div", { className: "groups" }, more);
  more.onclick = () => {
    const name = make("input", {
      value: rows.length ? `Group ${rows.length + 1}` : "Control",
      ariaLabel: "Group's name",
    });
    const knob = make("select", { ariaLabel: "Knob" }, new Option("no change", ""));
    knob.append(...Object.entries(knobs).map(([key, title]) => Object.assign(new Option(key), { title })));
    const value = make("input", { type: "number", step: "any", placeholder: "value", ariaLabel: "Value" });
    rows.push({ name, knob, value });
    more.before(make("div", { className: "row" }, name, knob, value));
    more.hidden = rows.length >= 6;
  };
  const describe = () => {
    const lesson = lessons.find(({ name }) => name === what.value);
    const fault = lesson?.error ?? lesson?.aloneOnly;
    about.className = fault ? "error-text" : "quiet";
    const words = fault ?? (lesson && `${lesson.summary} Groups: ${lesson.groups.join(", ")}.`);
    about.replaceChildren(words ?? inNewTab("Look at it, or choose another", "/world"));
    groups.hidden = Boolean(lesson);
  };
  what.onchange = describe;
  describe();

  const send = async () => {
    if (what.value) return call("/api/class/handout", { lesson: what.value, sameLuck: Boolean(luck.value) });
    const treatments = rows.map(({ name, knob, value }) => {
      if (knob.value && Number.isNaN(value.valueAsNumber)) throw new Error(`Give ${knob.value} a value.`);
      return { name: name.value, knobs: knob.value ? { [knob.value]: value.valueAsNumber } : {} };
    });
    return call("/api/class/handout", { groups: treatments, sameLuck: Boolean(luck.value) });
  };
  const warning = quiet("It replaces every pupil's world, paused. Their results and answers so far are kept.");
  ask(
    "Hand out a world",
    [labelled("What", what), about, groups, labelled("Luck", luck), warning],
    [["Hand it out", send]],
  );
}

/** @param {Overview} overview @param {Choices} choices */
export function lockKnobs({ locked }, { knobs }) {
  const boxes = Object.keys(knobs).map((value) =>
    make("input", { type: "checkbox", value, checked: locked.includes(value) }),
  );
  const rows = boxes
    .toSorted((one, other) => Number(other.checked) - Number(one.checked))
    .map((box) => make("label", {}, box, ` ${box.value} `, make("span", { className: "quiet" }, knobs[box.value])));
  /** @param {boolean} checked */
  const all = (checked) => () => {
    for (const box of boxes) box.checked = checked;
  };
  const quick = [make("button", { onclick: all(true) }, "All"), make("button", { onclick: all(false) }, "None")];
  const send = () =>
    call("/api/class", { locked: boxes.filter((box) => box.checked).map((box) => box.value) }, "PATCH");
  const parts = [make("div", { className: "row" }, ...quick), make("div", { className: "knob-list" }, ...rows)];
  ask("Knobs that pupils cannot change", parts, [["Lock these", send]]);
}

/** @param {import("./wall.js").Pupil} pupil @param {Overview} overview */
export function showPupil({ id, name, group, words }, { groups, lesson }) {
  const path = `/api/class/pupils/${id}`;
  const naming = make("input", { value: name });
  const grouping = make("select", {}, ...groups.map((each, index) => new Option(each, "", false, index === group)));
  const links = [
    inNewTab("Open their world", `/world?pupil=${id}`),
    inNewTab("Project it", `/world?pupil=${id}&project`),
  ];
  const asked = lesson ? ["Prediction", ...lesson.explain.questions] : [];
  const work = asked.flatMap((question, index) => [
    quiet(question),
    make("p", { className: "written" }, words[index] || "–"),
  ]);
  const regroup =
    groups.length > 1
      ? [
          labelled("Group", grouping),
          quiet("A pupil who changes group starts again. Their results so far stay with the old group."),
        ]
      : [];

  const remove = async () => {
    if (confirm(`Remove ${name}, with their world and their answers?`)) await call(path, undefined, "DELETE");
  };
  const reunite = async () => {
    const way = wayIn(await call(`${path}/reunite`, {}));
    showInvitation(`${name}’s world`, [...way, quiet("They type this code on their new device. It works once.")]);
  };
  ask(
    name,
    [make("div", { className: "row links" }, ...links), labelled("Name", naming), ...regroup, ...work],
    [
      ["Remove", remove],
      ["Reunite", reunite],
      ["Save", () => call(path, { name: naming.value, group: grouping.selectedIndex }, "PATCH")],
    ],
  );
}

/** @param {(deleted: boolean) => void} onEnd */
export function endClass(onEnd) {
  /** @param {boolean} deleted */
  const end = (deleted) => () => call("/api/class/end", { delete: deleted }).then(() => onEnd(deleted));
  const results = make(
    "a",
    { href: withToken("/api/class/results.xlsx").href, download: "" },
    "Download the results first",
  );
  const words =
    "The server stops. If you keep the class, the same command resumes it. Deleting it removes every pupil's name, answers and world for good, and puts your own world in the library.";
  ask(
    "End the class",
    [make("p", {}, words), results],
    [
      ["End, and delete its data", end(true)],
      ["End, and keep it", end(false)],
    ],
  );
}
