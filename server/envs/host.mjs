/** The process in which a JavaScript agent runs; `agent_process.py` describes what it is sent and what it reports. */

import { readFileSync } from "node:fs";
import modules from "node:module";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { seat, watchSeats } from "./watchdog.mjs";

const LONGEST_ANSWER = 2 ** 19; // characters of JSON

const [path] = process.argv.splice(2);
const address = pathToFileURL(path).href;
const agents = new Map();
let createAgent;

const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
process.on("SIGINT", () => {}); // Ctrl-C is for the parent, which ends this process
process.on("uncaughtException", (error) => report("failed", seat.getStore() ?? -1, describe(error)));
watchSeats();

/** What is wrong with the agent, as a clause. */
class Refusal extends Error {}

/** Resolves once the line has left, since an agent that then spins would hold it back. */
function report(...parts) {
  return new Promise((resolve) => write(`\x1e${JSON.stringify(parts)}\n`, resolve));
}

function describe(error) {
  if (error instanceof Refusal) return error.message;
  const line = String(error?.stack).split(`${address}:`)[1]?.match(/^\d+/);
  const what = error instanceof Error ? `${error.name}: ${error.message}` : `it threw ${inspect(error)}`;
  if (!line && error instanceof SyntaxError) return `${what} (node --check ${basename(path)} shows where)`;
  return what.slice(0, 300) + (line ? ` (${basename(path)}, line ${line})` : "");
}

/** Node reads neither UTF-16, as PowerShell saves, nor a name in capitals, so the parent sends the decoded source. */
async function load({ source }) {
  if (source !== readFileSync(path, "utf8") || !path.endsWith(".mjs")) {
    const loaded = { format: "module", source, shortCircuit: true };
    const hook = `export const load = (url, context, next) =>
      url === ${JSON.stringify(address)} ? ${JSON.stringify(loaded)} : next(url, context);`;
    modules.register(`data:text/javascript,${encodeURIComponent(hook)}`);
  }
  ({ createAgent } = await import(address));
  if (typeof createAgent !== "function") throw new Refusal("it must export createAgent({id, seed, observationShape})");
}

function methodOf(player, name) {
  const agent = agents.get(player);
  if (typeof agent?.[name] !== "function") throw new Refusal(`what createAgent() returned has no ${name}() method`);
  return agent[name].bind(agent);
}

async function answer(method, player, given) {
  if (method === "load") return load(given);
  if (method === "create") {
    agents.set(player, await createAgent(given));
    methodOf(player, "act");
    return typeof agents.get(player).learn === "function";
  }
  // Both `learn({transition})` and `learn(transition)` are natural ways to write it.
  const value = await methodOf(player, method)({ ...given.transition, ...given });
  return method === "learn" ? null : plain(value);
}

/** JSON would turn NaN and undefined into null, and the error would then not say what came. */
function plain(value) {
  const refusal = () => new Refusal(`it returned ${inspect(value).slice(0, 100)}, which is not an action or a ballot`);
  const text = JSON.stringify(value, (_, part) => {
    if (typeof part === "bigint" || (typeof part === "number" && !Number.isFinite(part))) throw refusal();
    return ArrayBuffer.isView(part) ? Array.from(part) : part;
  });
  if (text === undefined) throw refusal();
  if (text.length > LONGEST_ANSWER) throw new Refusal(`it returned over ${LONGEST_ANSWER} characters, the limit`);
  return JSON.parse(text);
}

for await (const line of createInterface({ input: process.stdin })) {
  const [method, calls] = JSON.parse(line);
  for (const [player, given] of calls) {
    await report("started", player);
    seat.run(player, answer, method, player, given).then(
      (value) => report("answered", player, value),
      (error) => report("failed", player, describe(error)),
    );
    await new Promise(setImmediate); // a plain method's answer goes out before the next player starts
  }
}
setTimeout(process.exit, 6000).unref(); // its last writes may finish, but it must not outlive its parent for long
