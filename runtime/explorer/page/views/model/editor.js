// The model as the server shows it, and changing it. An edit joins the document once the server has made it.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useAnswer } from "../../shell/hooks.js";
import { holdKeys } from "../../widgets/ahead.js";
import { drawNow } from "../../widgets/presses.js";
import { treeOf } from "./nodes.js";
import { usePlace } from "./place.js";

/** @typedef {{kind: string, object?: string, feature?: string, [more: string]: any}} Edit */
/** @typedef {import("../../shell/app.js").App<{edits: Edit[]}>} ModelApp */
/** @typedef {ReturnType<typeof useModel>} Model */

/**
 * What came with the last edit, or else is asked for. The last answer stays while the next is pending, or has failed.
 * @param {ModelApp} app
 * @param {string} name
 * @param {object | undefined} parameters
 * @param {any} known
 */
function useKnown(app, name, parameters, known) {
  const { result, error, pending } = useAnswer(app, name, !known && parameters);
  const last = useRef(known);
  last.current = known || (!pending && result) || last.current;
  return { result: last.current, error, pending };
}

/** @param {ModelApp} app */
function useModel(app) {
  const [made, setMade] = useState(/** @type {{document?: unknown, outline?: any, properties?: any}} */ ({}));
  const known = made.document === app.document ? made : {};
  const outline = useKnown(app, "outline", {}, known.outline);
  const { rows = [], problems } = outline.result ?? {};
  const tree = useMemo(() => treeOf(rows, problems?.listed ?? []), [outline.result]);
  const place = usePlace(tree);
  const object = place.node?.id;
  const isKnown = known.properties?.id === object;
  const properties = useKnown(app, "properties", outline.result && { object }, isKnown && known.properties);
  return { outline, tree, place, properties, setMade };
}

/** @param {ModelApp} app */
export function useEditor(app) {
  const model = useModel(app);
  const live = useRef({ model, onDrawn: () => {} }).current;
  live.model = model;
  useLayoutEffect(() => live.onDrawn());

  /**
   * Makes an edit, and goes to what it has made or moved. It needs the turn.
   * @param {string} label
   * @param {Edit} edit
   * @returns {Promise<string | undefined>} why it is refused
   */
  async function apply(label, edit) {
    const outcome = await app.request("edit", { edit, selected: live.model.place.node?.id });
    const { refused = outcome?.error, outline, properties } = outcome?.result ?? {};
    if (!outline) return `Not done: ${refused?.replace(/\.$/, "")}.`;
    app.edit(label, ({ edits }) => void edits.push(edit));
    model.setMade({ document: app.document, outline, properties });
    if (!outline.result) return;
    drawNow();
    live.model.place.visit(outline.result);
  }

  /**
   * @template T
   * @param {"outline" | "properties"} part
   * @param {(model: Model) => T} work runs once the page shows that part as it is now; at once, if it does
   * @returns {T | Promise<T>}
   */
  function whenShown(part, work) {
    drawNow();
    if (!live.model.outline.pending && !live.model[part].pending) return work(live.model);
    return new Promise((resolve) => (live.onDrawn = () => resolve(undefined))).then(() => whenShown(part, work));
  }

  /** @param {(model: Model) => unknown} work ends with the focus in a field, for which the keys wait */
  function toField(work) {
    const release = holdKeys();
    return app.inTurn(() => whenShown("properties", work)).finally(release);
  }

  /** @param {string | undefined} refusal */
  const tell = (refusal) => void (refusal && app.notify(refusal, "warning"));
  return {
    ...model,
    whenShown,
    toField,
    /** @type {(label: string, edit: Edit) => Promise<void>} the same as `apply`, and shows a refusal */
    make: (label, edit) => apply(label, edit).then(tell),
    /** @type {(label: string, edit: Edit) => Promise<string | undefined>} in its turn, for a field to show a refusal */
    commit: (label, edit) => app.inTurn(() => apply(label, edit)),
    /** @type {(label: string, edit: Edit) => Promise<void>} in its turn */
    perform: (label, edit) => app.inTurn(() => apply(label, edit)).then(tell),
    /** @type {(work: (model: Model) => unknown) => Promise<unknown>} for what depends on the edits before it */
    next: (work) => app.inTurn(() => whenShown("outline", work)),
  };
}

/** @typedef {ReturnType<typeof useEditor>} Editor */
