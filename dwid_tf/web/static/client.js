// Calls to the server's API. Whatever goes wrong becomes a refusal that names its cause.

import { askForToken, storedToken } from "./token.js";

const PATIENCE = 120_000; // milliseconds
const NO_ANSWER = "The server cannot be reached. Check the connection, and that the server is running.";
const TOO_SLOW = "The server took too long to answer. Try again.";
const BY_STATUS = {
  401: "This server needs its token.",
  409: "Nobody is enrolled yet. Enrol someone first.",
  413: "That is more than the server takes at once.",
  500: "Something went wrong on the server. Try again, and tell whoever runs it if this goes on.",
};

export class Refusal extends Error {
  /** The status is 0 if there was no answer. */
  constructor(cause, status = 0) {
    super(cause);
    this.status = status;
  }

  /** Whether it is about what was sent, so that other requests may still succeed. */
  get isAboutInput() {
    return [404, 413, 422].includes(this.status);
  }
}

/**
 * The content of the answer. If the server wants a token, this asks for it and tries again.
 *
 * A body that is neither a form nor a blob goes as JSON. With a `signal`, there is no time limit.
 */
export async function call(method, path, { query = {}, body, signal } = {}) {
  if (body?.constructor === Object) body = asJson(body);
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const address = `api/${path}?${new URLSearchParams(given)}`;
  const attempt = () => send(address, { method, body, signal: signal ?? AbortSignal.timeout(PATIENCE) });
  try {
    return await attempt();
  } catch (error) {
    if (error.status === 401 && (await askForToken(isAccepted))) return attempt();
    throw error;
  }
}

export const asJson = (content) => new Blob([JSON.stringify(content)], { type: "application/json" });

async function isAccepted(token) {
  try {
    return Boolean(await send("api/limits", {}, token));
  } catch (error) {
    if (error.status === 401) return false;
    throw error;
  }
}

async function send(address, options, token = storedToken()) {
  let response, content;
  try {
    response = await fetch(address, { ...options, headers: token ? { Authorization: `Bearer ${token}` } : {} });
    const isJson = response.headers.get("Content-Type") === "application/json";
    content = await (isJson ? response.json() : response.blob());
  } catch (error) {
    if (options.signal?.reason?.name === "AbortError") throw options.signal.reason;
    throw new Refusal(options.signal?.aborted ? TOO_SLOW : NO_ANSWER);
  }
  if (response.ok) return content;
  const { status } = response;
  // A proxy's refusal has no detail. The server's own calls ink without a file "the strokes".
  const otherwise = `The server is not answering properly (status ${status}). Try again in a moment.`;
  throw new Refusal(BY_STATUS[status] ?? content.detail?.replace(/^the strokes: /, "This writing ") ?? otherwise, status);
}

let limits;

/** The extensions of ink files, and the largest requests that the server takes. */
export async function serverLimits() {
  return (limits ??= await call("GET", "limits"));
}

/** A browser that is cut off while it sends too much reports only a lost connection. */
export function checkSize(bytes, limit, what) {
  const megabytes = (size) => `${Math.ceil(size / 2 ** 20)} MB`;
  if (bytes <= limit) return;
  throw new Refusal(`${what} is ${megabytes(bytes)}, and the server takes ${megabytes(limit)} at most.`, 413);
}
