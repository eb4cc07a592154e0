import { useEffect, useState } from "preact/hooks";
import { unanswered } from "./server.js";

const SETTLE_MS = 150;

/**
 * The outcome of a call that is made again whenever the document or the parameters have changed and settled.
 * The last outcome stays while the next is pending.
 * @param {import("./app.js").App} app
 * @param {string} name
 * @param {object | false | undefined} parameters without them, no call is made
 * @param {string} [label] makes the work show in the status line, where it can be cancelled
 * @param {unknown} [basis] the part of the document that the outcome depends on
 * @returns {Partial<import("./server.js").Outcome> & {pending: boolean}}
 */
export function useAnswer(app, name, parameters, label, basis = app.document) {
  const key = JSON.stringify(parameters || null);
  const [answer, setAnswer] = useState(/** @type {{outcome?: object, key?: string, basis?: any}} */ ({}));
  useEffect(() => {
    if (!parameters) return;
    const asked = { key, basis };
    let isWanted = true;
    const ask = async () => {
      const outcome = await app.request(name, parameters, label);
      if (isWanted) setAnswer({ ...asked, outcome: outcome ?? unanswered("Cancelled.") });
    };
    const timer = setTimeout(ask, answer.outcome ? SETTLE_MS : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
      app.jobs.get(name)?.controller.abort();
    };
  }, [basis, key]);
  if (!parameters) return { pending: false };
  return { ...answer.outcome, pending: answer.key !== key || answer.basis !== basis };
}
