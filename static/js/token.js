/** The token that lets this tab change things on a server that is open to the network. */

import { recall, remember, showAddress } from "./storage.js";

/** It leaves the address bar, so that sharing the address shares only the view. */
function takeToken() {
  const address = new URL(location.href);
  const given = address.searchParams.get("token");
  if (given) {
    remember("token", given, "sessionStorage");
    address.searchParams.delete("token");
    showAddress(address);
  }
  return recall("token", "sessionStorage");
}

export const newSecret = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(16).padStart(8, "0")).join("");

const token = takeToken();
/** Whose world a teacher is looking in on. */
const pupil = new URLSearchParams(location.search).get("pupil");

/** A path with a leading slash is from the server's root, wherever a proxy has put that. @param {string} path */
export function addressOf(path) {
  return path.startsWith("/") ? new URL(`../..${path}`, import.meta.url) : new URL(path, location.href);
}

/** @param {string} path */
export function withToken(path) {
  const address = addressOf(path);
  if (pupil) address.searchParams.set("pupil", pupil);
  if (token) address.searchParams.set("token", token);
  return address;
}
