// What keys and tools do to the selected object. Each takes its turn, and acts on the selection as it is by then.
import { useState } from "preact/hooks";
import { ClassChooser } from "./choosers.jsx";
import { titleOf } from "./nodes.js";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {import("./editor.js").Model} Model */

const FIRST_CONTROLS = ["[aria-label=name]", "input[type=text], textarea", "input, select, button:enabled"];

function enterForm() {
  const controls = FIRST_CONTROLS.map((selector) => document.querySelector(`.form :is(${selector})`));
  const first = /** @type {HTMLElement | undefined} */ (controls.find(Boolean));
  first?.focus();
  if (first instanceof HTMLInputElement) first.select();
}

/**
 * The sibling that a node changes places with.
 * @param {Model} model
 * @param {number} step
 */
export function beside({ tree, place: { node } }, step) {
  const siblings = node?.parent?.children ?? tree.roots;
  const other = node && siblings[siblings.indexOf(node) + step];
  return other?.containment === node?.containment ? other : undefined;
}

/**
 * @param {import("./editor.js").ModelApp} app
 * @param {import("./editor.js").Editor} editor
 */
export function useCommands(app, { make, next, whenShown, toField }) {
  const [clipboard] = useState(/** @type {{held?: {kind: string, object: string}}} */ ({}));
  /** @param {(node: Node, model: Model) => unknown} work */
  const withNode = (work) => next((model) => model.place.node && work(model.place.node, model));
  /** @param {string} verb @param {string} kind @param {Node} node @param {object} [more] */
  const act = (verb, kind, node, more) => make(`${verb} ${titleOf(node)}`, { kind, object: node.id, ...more });

  /** @param {string | undefined} parent @param {import("./choosers.jsx").Addition} addition */
  const add = (parent, addition) =>
    toField(async () => {
      const before = app.document;
      await make(`Add ${addition.class}`, { kind: "add", parent, ...addition });
      if (app.document !== before) await whenShown("properties", enterForm);
    });
  return {
    cut: clipboard.held?.kind === "move" ? clipboard.held.object : undefined,
    add,
    chooseClass: () =>
      toField(({ place: { node }, properties }) => {
        const additions = properties.result?.additions ?? [];
        if (node && !additions.length) return app.notify(`Nothing can be added inside ${titleOf(node)}.`);
        const title = node ? `Add inside ${titleOf(node)}` : "Choose the model's root";
        app.show(<ClassChooser app={app} title={title} additions={additions} onChoose={(one) => add(node?.id, one)} />);
      }),
    edit: () => toField(enterForm),
    remove: () => withNode((node) => act("Delete", "delete", node)),
    duplicate: () => withNode((node) => act("Duplicate", "copy", node, { target: node.id, place: "after" })),
    /** @param {number} step */
    shift: (step) =>
      withNode((node, model) => {
        const other = beside(model, step);
        return other && act("Move", "move", node, { target: other.id, place: step < 0 ? "before" : "after" });
      }),
    /** @param {"move" | "copy"} kind */
    take: (kind) =>
      withNode((node) => {
        clipboard.held = { kind, object: node.id };
        app.notify(`${kind === "move" ? "Cut" : "Copied"} ${titleOf(node)}. Ctrl+V pastes it.`);
      }),
    paste: () =>
      withNode(async (node) => {
        const [{ held }, before] = [clipboard, app.document];
        if (held) await make("Paste", { ...held, target: node.id, place: "into" });
        if (held?.kind === "move" && app.document !== before) clipboard.held = undefined;
      }),
    // Later edits name objects by the numbers of earlier ones, so each leaves a blank.
    dropFailed: () =>
      next(({ outline }) =>
        app.edit("Drop edits", ({ edits }) => {
          for (const number of outline.result.failed) edits[number - 1] = { kind: "blank" };
        }),
      ),
    /** @param {(place: Model["place"], at: number, node: Node) => unknown} go is given the selected row */
    walk: (go) => withNode((node, { place }) => go(place, place.rows.indexOf(node), node)),
    nextProblem: () =>
      withNode((node, { tree: { all }, place }) => {
        const faulty = [...all.slice(all.indexOf(node) + 1), ...all].find(({ problems }) => problems.length > 0);
        if (faulty) place.visit(faulty.id);
      }),
  };
}
