// What is selected and shown of the graph, and the edits that mouse, keys and panels share.
import { useMemo, useRef, useState } from "preact/hooks";
import { layOut } from "../../canvas/layout.js";
import { useSetting } from "../../shell/settings.js";
import { assign, faultOf, freeName, highestNumber, labelOf, place, remove } from "./document.js";
import { isPlaced, SPACING, withPlaces } from "./places.js";

/** @typedef {import("./document.js").Graph} Graph */
/** @typedef {import("./document.js").State} State */
/** @typedef {import("./document.js").Action} Action */
/** @typedef {import("../../canvas/shapes.js").Point} Point */
/** @typedef {"start" | "final" | "include" | "exclude"} Flag */
/** @typedef {ReturnType<typeof useEditor>} Editor */

/** @param {State | Action} element */
const nameFeature = (element) => ("target" in element ? "action" : "name");

/**
 * A new element gets a key only among those that have one.
 * @param {string} id
 * @param {{key?: string}[]} others
 */
const identity = (id, others) => (others.some((other) => other.key) ? { id, key: id } : { id });

/** @param {import("../../shell/app.js").App<Graph>} app */
export function useEditor(app) {
  const drawn = useRef(/** @type {Map<string, Point>} */ (new Map())).current;
  const painter = useRef(/** @type {import("../../canvas/painter.js").Painter | null} */ (null));
  const [chosen, select] = useState(/** @type {string[]} */ ([]));
  const [tool, setTool] = useState(/** @type {"select" | "state" | "action"} */ ("select"));
  const { parts, nodes, edges } = app.document;
  const [partId, showPart] = useState(
    () => [...nodes, ...edges].find((element) => element.start && !element.exclude)?.part,
  );
  const [naming, setNaming] = useState(/** @type {{ids: string[], step?: string}} */ ({ ids: [] }));
  const [sought, seek] = useState(/** @type {string[] | undefined} */ (undefined));
  const part = parts.find(({ id }) => id === partId) ?? parts[0];
  const graph = useMemo(() => withPlaces(app.document, part.id, drawn), [app.document, part.id]);
  const byId = useMemo(
    () => new Map([...graph.nodes, ...graph.edges].map((element) => [element.id, element])),
    [graph],
  );
  const selected = chosen.flatMap((id) => byId.get(id) ?? []).filter((element) => element.part === part.id);
  const selection = selected.map(({ id }) => id);
  const renamed = byId.get(naming.ids[0]);

  // The count outlives the page, so that nothing new gets the key of something deleted, which an old plan may use.
  const [counted, setCounted] = useSetting("graph.counted", 0);
  const counter = useRef(0);

  /** @param {number} more */
  function count(more) {
    counter.current = Math.max(counter.current, counted, highestNumber(app.document)) + more;
    setCounted(counter.current);
    return counter.current;
  }

  /** @param {"p" | "n" | "e" | "d"} kind */
  const newId = (kind) => kind + count(1);

  /**
   * The states stay where they are drawn, so that the layout does not jump.
   * @param {string} label
   * @param {(draft: Graph) => unknown} change
   * @param {string} [merge]
   */
  function edit(label, change, merge) {
    const places = painter.current?.places();
    count(0);
    for (const node of app.document.nodes) {
      const point = !isPlaced(node) && places?.get(node.id);
      if (point) drawn.set(node.id, point);
    }
    app.edit(label, (draft) => void change(draft), merge);
  }

  /** @type {(places: Map<string, Point>, merge?: string) => void} */
  const move = (places, merge) => app.edit("Move", (draft) => place(draft, places), merge);

  /** @type {(x: number, y: number) => void} moves the selected states by so much */
  function nudge(x, y) {
    const places = painter.current?.places() ?? new Map();
    const points = selected.flatMap((element) => places.get(element.id) ?? []);
    for (const point of points) Object.assign(point, { x: point.x + x, y: point.y + y });
    if (points.length) move(places, `move ${selection}`);
  }

  /**
   * In a graph whose states have no places, a new one gets none either.
   * @param {Graph} draft
   * @param {string} id
   * @param {Point} point
   */
  function addState(draft, id, point) {
    const others = draft.nodes.filter((node) => node.part === part.id);
    draft.nodes.push({ ...identity(id, draft.nodes), part: part.id, name: freeName("State", draft.nodes) });
    drawn.set(id, point);
    if (!others.length) assign(draft, [id], { start: true });
    if (!others.length || others.some(isPlaced)) assign(draft, [id], point);
  }

  /**
   * Adds a state at `point`, an action, or an action to a new state; and asks for their names.
   * @param {{source?: string, target?: string, point?: Point}} what
   */
  function add({ source, target, point }) {
    const [state, action] = [target ? undefined : newId("n"), source && newId("e")];
    const ids = [state, action].flatMap((id) => id || []);
    edit(
      action ? "Add action" : "Add state",
      (draft) => {
        if (state) addState(draft, state, point ?? freePoint(source));
        if (action)
          draft.edges.push({ ...identity(action, draft.edges), part: part.id, source, target: target ?? state ?? "" });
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

  /** @type {(id: string, feature: string) => (text: string) => string | false} */
  const checker = (id, feature) => (text) => faultOf(app.document, id, feature, text);

  /** @param {string | undefined} text */
  function finishNaming(text) {
    if (renamed && text !== undefined && text !== labelOf(renamed)) {
      edit("Rename", (draft) => assign(draft, [renamed.id], { [nameFeature(renamed)]: text.trim() }), naming.step);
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
    renaming: renamed && { id: renamed.id, text: labelOf(renamed), check: checker(renamed.id, nameFeature(renamed)) },
    select,
    setTool,
    showPart,
    newId,
    edit,
    move,
    nudge,
    add,
    checker,
    finishNaming,
    markable,
    toggle,
    arrange,
    rename: (/** @type {string} */ id) => byId.has(id) && setNaming({ ids: [id] }),
    remove: (ids = selection) => ids.length && edit("Delete", (draft) => remove(draft, ids)),
    set: (/** @type {string[]} */ ids, /** @type {string} */ name, /** @type {unknown} */ value) =>
      edit(`Change ${name}`, (draft) => assign(draft, ids, { [name]: value })),
    /** Selects an element and brings it into sight. */
    goTo(/** @type {string} */ id) {
      showPart(byId.get(id)?.part ?? part.id);
      select([id]);
      seek([id]);
    },
    nameOf: (/** @type {string | undefined} */ id) => /** @type {State | undefined} */ (byId.get(id ?? ""))?.name ?? "",
  };
}
