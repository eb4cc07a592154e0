// Talking to `weft explore`.

/** @typedef {{result?: any, error?: string, log: string[]}} Outcome */

const TOKEN = new URLSearchParams(location.search).get("token") ?? "";
const TOO_LARGE = 413;

/** @param {string} path */
export const addressOf = (path) => `${path}?token=${encodeURIComponent(TOKEN)}`;

/**
 * Aborting hangs up, which stops the work on the server.
 * @param {string} name
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Outcome>}
 */
export async function post(name, body, signal) {
  /** @param {string} error */
  const failure = (error) => ({ error, log: [`weft: error: ${error}`] });
  try {
    const response = await fetch(addressOf(`api/${name}`), { method: "POST", body: JSON.stringify(body), signal });
    if (!response.ok) {
      return failure(
        response.status === TOO_LARGE ? "The request is over the limit of 32 MiB." : await response.text(),
      );
    }
    const answer = await response.json();
    /** @type {string[]} */
    const log = answer.log.split("\n").filter(Boolean);
    const error = log.findLast((line) => line.includes("error: ")) ?? "The work failed.";
    return "result" in answer ? { result: answer.result, log } : { error: error.replace(/^weft: error: /, ""), log };
  } catch {
    return failure("weft explore does not answer. Is it still running?");
  }
}
