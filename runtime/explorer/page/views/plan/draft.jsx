// The plan as the page shows it, and the two ways to change it: in the page, and by the server.
import { useMemo, useRef } from "preact/hooks";
import { Dialog } from "../../widgets/panels.jsx";
import { Index } from "./nodes.js";

/** @typedef {import("./nodes.js").Plan} Plan */
/** @typedef {import("../../shell/app.js").App<Plan>} App */

/**
 * @param {App} app
 * @param {string} sideEffect
 * @returns {Promise<boolean>}
 */
function agreesTo(app, sideEffect) {
  return new Promise((resolve) =>
    app.show(
      <Dialog
        app={app}
        title="This move changes tests"
        action="Move anyway"
        onSubmit={() => (resolve(true), app.show())}
      >
        <p ref={(shown) => void (shown || resolve(false))}>{sideEffect}</p>
        <p class="hint">What is moved keeps what it has, and gains what its new place gives. References follow.</p>
      </Dialog>,
    ),
  );
}

/** @param {App} app */
export function useDraft(app) {
  const { schema } = app.facts;
  // Edits that wait for the server's answer to an earlier one are shown at once, so that keys find what they are for.
  const ahead = useRef(/** @type {Plan | undefined} */ (undefined));
  const shown = ahead.current ?? app.document;
  const index = useMemo(() => new Index(shown, schema), [shown]);

  /**
   * @param {string} label
   * @param {(draft: Index) => void} change may run twice, and so makes no new id
   * @param {string} [merge] as for `app.edit`
   */
  function edit(label, change, merge) {
    /** @param {Plan} plan */
    const apply = (plan) => (change(new Index(plan, schema)), plan);
    /** @type {Plan | undefined} */
    let foreseen;
    let isDone = false;
    app.inTurn(() => {
      isDone = true;
      if (ahead.current === foreseen) ahead.current = undefined;
      app.edit(label, apply, merge);
    });
    if (!isDone) ahead.current = foreseen = apply(structuredClone(ahead.current ?? app.document));
  }

  /**
   * An edit that the server makes, so that every reference keeps its meaning (runtime/explorer/views/plan/edits.lua).
   * @param {"Rename" | "Move" | "Paste"} label
   * @param {object} parameters
   * @param {string} [merge]
   * @returns {Promise<string | undefined>} why it is refused
   */
  const ask = (label, parameters, merge) =>
    app.inTurn(async () => {
      const { result, error } = (await app.request(label.toLowerCase(), parameters, "Following the references")) ?? {};
      if (result?.side_effect && !(await agreesTo(app, result.side_effect))) return;
      if (result) app.edit(label, () => result.document, merge);
      return error;
    });

  return { index, edit, ask };
}
