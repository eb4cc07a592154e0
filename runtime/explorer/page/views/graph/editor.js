// What is selected and shown of the graph, and the edits that mouse, keys and panels share.
import { useMemo, useRef, useState } from "preact/hooks";
import { layOut } from "../../canvas/layout.js";
import { assign, freeName, labelOf, newId, place, remove } from "./document.js";

/** @typedef {import("./document.js").Graph} Graph */
/** @typedef {import("./document.js").State} State */
/** @typedef {import("./document.js").Action} Action */
/** @typedef {import("../../canvas/shapes.js").Point} Point */
/** @typedef {"start" | "final" | "include" | "exclude"} Flag */
/** @typedef {ReturnType<typeof useEditor>} Editor */

const SPACING = { x: 230, y: 90 };

/** @param {import("../../shell/app.js").App<Graph>} app */
export function useEditor(app) {
  const graph = app.document;
  const painter = useRef(/** @type {import("../../canvas/painter.js").Painter | null} */ (null));
  const [chosen, select] = useState(/** @type {string[]} */ ([]));
  const [tool, setTool] = useState(/** @type {"select" | "state" | "action"} */ ("select"));
  const [partId, showPart] = useState(
    () => [...graph.nodes, ...graph.edges].find((element) => element.start && !element.exclude)?.part,
  );
  const [naming, setNaming] = useState(/** @type {{ids: string[], step?: string}} */ ({ ids: [] }));
  const [sought, seek] = useState(/** @type {string[] | undefined} */ (undefined));
  const byId = useMemo(
    () => new Map([...graph.nodes, ...graph.edges].map((element) => [element.id, element])),
    [graph],
  );
  const part = graph.parts.find(({ id }) => id === partId) ?? graph.parts[0];
  const selected = chosen.flatMap((id) => byId.get(id) ?? []).filter((element) => element.part === part.id);
  const selection = selected.map(({ id }) => id);
  const renamed = byId.get(naming.ids[0]);

  /**
   * An edit also fixes the states where they are drawn, so that the layout does not jump.
   * @param {string} label
   * @param {(draft: Graph) => unknown} change
   * @param {string} [merge]
   */
  function edit(label, change, merge) {
    const unplaced = app.document.nodes.some(
      (node) => node.part === part.id && (node.x === undefined || node.y === undefined),
    );
    app.edit(
      label,
      (draft) => {
        if (unplaced && painter.current) place(draft, painter.current.places());
        change(draft);
      },
      merge,
    );
  }

  /**
   * Adds a state at `point`, an action, or an action to a new state; and asks for their names.
   * @param {{source?: string, target?: string, point?: Point}} what
   */
  function add({ source, target, point }) {
    const [state, action] = [target ? undefined : newId(), source && newId()];
    const ids = [state, action].flatMap((id) => id || []);
    edit(
      action ? "Add action" : "Add state",
      (draft) => {
        const isFirst = !draft.nodes.some((node) => node.part === part.id);
        if (state)
          draft.nodes.push({
            id: state,
            part: part.id,
            name: freeName("State", draft.nodes),
            ...(point ?? freePoint(source)),
          });
        if (state && isFirst) assign(draft, [state], { start: true });
        if (action) draft.edges.push({ id: action, part: part.id, source, target: target ?? state ?? "" });
      },
      ids[0],
    );
    select([ids[0]]);
    if (!point && state) seek([state]);
    setNaming({ ids, step: ids[0] });
  }

  /** @param {string} [beside] */
  function freePoint(beside) {
    const [anchor, seen] = [painter.current?.places().get(beside ?? ""), painter.current?.cy.extent()];
    const middle = { x: Math.round(seen ? seen.x1 + seen.w / 3 : 0), y: Math.round(seen ? seen.y1 + seen.h / 2 : 0) };
    const point = anchor ? { x: anchor.x + SPACING.x, y: anchor.y } : middle;
    while (painter.current?.nodeAt(point, SPACING.y / 2)) point.y += SPACING.y;
    return point;
  }

  /** @param {string | undefined} text */
  function finishNaming(text) {
    const name = text?.trim();
    if (renamed && name !== undefined && name !== labelOf(renamed) && (name || "target" in renamed)) {
      edit(
        "Rename",
        (draft) => assign(draft, [renamed.id], { ["target" in renamed ? "action" : "name"]: name }),
        naming.step,
      );
    }
    setNaming({ ...naming, ids: text === undefined ? [] : naming.ids.slice(1) });
  }

  /** @param {Flag} flag */
  const markable = (flag) =>
    selected.filter((element) => !("target" in element) || flag === "exclude" || (flag === "start" && element.source));

  /** @param {Flag} flag */
  function toggle(flag) {
    const fitting = markable(flag);
    const value = !fitting.every((element) => flag in element);
    const ids = fitting.map(({ id }) => id);
    if (ids.length) edit("Mark", (draft) => assign(draft, ids, { [flag]: value }));
  }

  /** @param {{nodes: import("../../canvas/shapes.js").CanvasNode[], edges: import("../../canvas/shapes.js").CanvasEdge[]}} picture */
  async function arrange({ nodes, edges }) {
    const places = await app.track("arrange", "Laying out", (signal) => layOut(nodes, edges, signal));
    if (!places) return;
    app.edit("Arrange", (draft) => place(draft, places));
    seek([]);
  }

  return {
    app,
    graph,
    part,
    byId,
    selected,
    selection,
    tool,
    painter,
    sought,
    renaming: renamed && { id: renamed.id, text: labelOf(renamed) },
    select,
    setTool,
    showPart,
    edit,
    add,
    finishNaming,
    markable,
    toggle,
    arrange,
    rename: (/** @type {string} */ id) => byId.has(id) && setNaming({ ids: [id] }),
    remove: (ids = selection) => ids.length && edit("Delete", (draft) => remove(draft, ids)),
    /** Typing in one field is one step of undo. */
    set: (/** @type {string[]} */ ids, /** @type {string} */ name, /** @type {unknown} */ value) =>
      edit(`Change ${name}`, (draft) => assign(draft, ids, { [name]: value }), `${ids} ${name}`),
    /** Selects an element and brings it into sight. */
    goTo(/** @type {string} */ id) {
      showPart(byId.get(id)?.part ?? part.id);
      select([id]);
      seek([id]);
    },
    nameOf: (/** @type {string | undefined} */ id) => /** @type {State | undefined} */ (byId.get(id ?? ""))?.name ?? "",
  };
}
