/** Asking the server over HTTP. Every failure is an error with a sentence for the person. */

import { withToken } from "./token.js";

const SILENT = "The server is not answering.";

/** @param {string} path @param {RequestInit} [options] */
export async function request(path, options) {
  const response = await fetch(withToken(path), options).catch(() => null);
  if (response?.ok) return response;
  const reason = (await response?.json().catch(() => null))?.error ?? SILENT;
  throw Object.assign(new Error(reason), { status: response?.status });
}

/**
 * JSON both ways.
 * @param {string} path @param {object} [body] @param {string} [method]
 * @param {number} [patience] milliseconds after which it gives up
 * @returns {Promise<any>}
 */
export async function call(path, body, method = body ? "POST" : "GET", patience = 0) {
  const giving = new AbortController();
  const timer = patience && setTimeout(() => giving.abort(), patience);
  try {
    const response = await request(path, { method, body: body && JSON.stringify(body), signal: giving.signal });
    return await response.json().catch(() => Promise.reject(new Error(SILENT)));
  } finally {
    clearTimeout(timer);
  }
}
