/** The page where a pupil joins. This browser remembers them, so that a closed tab loses nothing. */

import { byId, find, once, setText, showText } from "../dom.js";
import { call } from "../request.js";
import { recall, remember } from "../storage.js";
import { addressOf, newSecret } from "../token.js";

const KEY = `pupil at ${addressOf("/").pathname}`;
const asked = new URLSearchParams(location.search);
const code = find("code", HTMLInputElement);
const name = find("name", HTMLInputElement);
/** If a reply is lost, the same ticket gets the same place, and not "someone is called that already". */
let ticket = newSecret();

/** @param {string} token */
const enter = (token) => location.assign(addressOf(`/world?token=${encodeURIComponent(token)}`));

code.value = asked.get("code") ?? "";
byId("naming").hidden = asked.has("again");
(code.value ? name : code).focus();
if (asked.has("moved"))
  showText(byId("error"), "Your world was moved to another device, or you were taken off the class.");

byId("join").onsubmit = once(async () => {
  try {
    const form = { code: code.value, key: asked.get("key") ?? "", name: name.value, ticket };
    const { token } = await call("/api/class/join", form, "POST", 30_000);
    ticket = newSecret();
    remember(KEY, token);
    enter(token);
  } catch (error) {
    showText(byId("error"), /** @type {Error} */ (error).message);
  }
});
code.oninput = () => asked.delete("key"); // they mean the code that they type

const remembered = recall(KEY);
if (remembered && !asked.has("again")) {
  const response = await fetch(addressOf("/api/class/me"), { headers: { authorization: `Bearer ${remembered}` } });
  if (response.ok) {
    setText(byId("resume"), `Go on as ${(await response.json()).name}`);
    byId("resume").onclick = () => enter(remembered);
    byId("known").hidden = false;
    byId("resume").focus();
  }
}
