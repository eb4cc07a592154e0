// Talking to `weft explore`.

/**
 * @typedef {{id: string, severity: "error" | "warning", file?: string, line?: number, column?: number,
 *   message: string}} Diagnostic as docs/diagnostics.md describes it
 */
/** @typedef {(Diagnostic | string)[]} Log the diagnostics and the plain lines that a call printed, in order */
/**
 * @typedef {object} Outcome
 * @property {any} [result]
 * @property {Diagnostic} [failure] why there is no result, in one line
 * @property {string} [error] the same as a text, with its place
 * @property {Log} log
 */

export const TOKEN = new URLSearchParams(location.search).get("token") ?? "";
const [FORBIDDEN, TOO_LARGE] = [403, 413];

/** A run that has `replaced` this page's listens on its port, with another token. */
export const connection = { state: /** @type {"up" | "gone" | "replaced"} */ ("up"), onChange() {} };

/** @param {string} path */
export const addressOf = (path) => `${path}?token=${encodeURIComponent(TOKEN)}`;

/** Finds out whether the server is there. */
export async function probe() {
  const response = await fetch(addressOf("alive")).catch(() => undefined);
  const state = response?.ok ? "up" : response?.status === FORBIDDEN ? "replaced" : "gone";
  if (state === connection.state) return;
  connection.state = state;
  connection.onChange();
}

/**
 * As the command line prints it.
 * @param {Diagnostic} diagnostic
 */
export function textOf({ severity, file = "weft", line, column, message }) {
  return `${file.replace(/[\r\n]/g, "?")}${line ? `:${line}:${column}` : ""}: ${severity}: ${message}`;
}

/** @param {Diagnostic} diagnostic */
export const headline = ({ message }) => message.split("\n")[0];

/** @param {Log} log @param {Diagnostic["severity"]} severity */
export const diagnosticsIn = (log, severity) =>
  log.flatMap((entry) => (typeof entry !== "string" && entry.severity === severity ? entry : []));

/**
 * The outcome of a call that failed, by the last error that it printed.
 * @param {Log} log
 * @returns {Outcome}
 */
function failed(log) {
  const last = diagnosticsIn(log, "error").at(-1) ?? ownError("The work failed.");
  const failure = { ...last, message: headline(last) };
  return { failure, error: failure.file ? textOf(failure) : failure.message, log };
}

/** @param {string} message @returns {Diagnostic} */
const ownError = (message) => ({ id: "explorer/request", severity: "error", message });

/**
 * The outcome of a call that no worker answered.
 * @param {string} message
 */
export const unanswered = (message) => failed([ownError(message)]);

/**
 * A worker prints each diagnostic as a line of JSON.
 * @param {string} line
 * @returns {Diagnostic | string}
 */
function entryOf(line) {
  try {
    const record = JSON.parse(line);
    return record.id && record.severity && typeof record.message === "string" ? record : line;
  } catch {
    return line;
  }
}

/**
 * Aborting hangs up, which stops the work on the server.
 * @param {string} name
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Outcome>}
 */
export async function post(name, body, signal) {
  try {
    const response = await fetch(addressOf(`api/${name}`), { method: "POST", body: JSON.stringify(body), signal });
    if (!response.ok) {
      await probe();
      return unanswered(
        response.status === TOO_LARGE ? "The request is over the limit of 32 MiB." : await response.text(),
      );
    }
    const answer = await response.json();
    const log = answer.log.split("\n").filter(Boolean).map(entryOf);
    return "result" in answer ? { result: answer.result, log } : failed(log);
  } catch {
    if (!signal?.aborted) await probe();
    return unanswered("weft explore does not answer. Is it still running?");
  }
}
