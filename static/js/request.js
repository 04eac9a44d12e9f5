/** Asking the server over HTTP. Every failure is an error with a sentence for the person. */

import { withToken } from "./token.js";

/** @param {string} path @param {RequestInit} [options] */
export async function request(path, options) {
  const response = await fetch(withToken(path), options).catch(() => null);
  if (response?.ok) return response;
  const reason = (await response?.json().catch(() => null))?.error ?? "The server is not answering.";
  throw Object.assign(new Error(reason), { status: response?.status });
}

/** JSON both ways. @param {string} path @param {object} [body] @param {string} [method] @returns {Promise<any>} */
export async function call(path, body, method = body ? "POST" : "GET") {
  return (await request(path, { method, body: body && JSON.stringify(body) })).json();
}
