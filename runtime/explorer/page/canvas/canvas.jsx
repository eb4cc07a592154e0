// A graph to look at and to edit. It draws what it is given and reports what the user does; it keeps no model.
import "./canvas.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Tool } from "../widgets/controls.jsx";
import { Renamer } from "../widgets/fields.jsx";
import { Icon } from "../widgets/icons.jsx";
import { Painter } from "./painter.js";
import { layOut, onGrid } from "./layout.js";

/** @typedef {import("./shapes.js").Point} Point */

/**
 * @typedef {object} Props each kind of editing is there only if its handler is
 * @property {import("../shell/app.js").App} app
 * @property {import("./shapes.js").CanvasNode[]} nodes keep both arrays the same until they change (useMemo)
 * @property {import("./shapes.js").CanvasEdge[]} edges
 * @property {string} [scene] what is drawn; when it changes, the view is fitted again
 * @property {string} [home] where to look first, if the whole is too large to read
 * @property {string[]} [sought] each new array is brought into sight; an empty one takes the first look again
 * @property {string[]} [selection]
 * @property {Set<string>} [lit] a path to light up; all else fades
 * @property {Map<string, string>} [numbers] shown on edges, such as the steps of that path
 * @property {string[]} [current] marked more strongly still, and kept in sight
 * @property {{id: string, text: string, check?: (text: string) => string | false}} [renaming] shows a Renamer over it
 * @property {boolean} [connecting] dragging from anywhere on a node draws an edge, not only from its handle
 * @property {{current: Painter | null}} [handle] gets the Painter: for `fit`, `places`, `nodeAt` and `toSvg`
 * @property {(ids: string[]) => void} [onSelect]
 * @property {(id: string | undefined, point: Point) => void} [onClick]
 * @property {(id: string | undefined, point: Point) => void} [onDoubleClick]
 * @property {(places: Map<string, Point>) => void} [onMove] gets the places of all nodes
 * @property {(source: string, target: string | undefined, point: Point) => void} [onConnect]
 * @property {(text: string | undefined) => unknown} [onRename] that Renamer's `onDone`
 * @property {import("preact").ComponentChildren} [children] laid over it, such as a legend
 */

const ZOOM_STEP = 1.3;

/** @param {Props} props */
export function Canvas(props) {
  const { selection = [], lit, numbers, current = [], sought, renaming } = props;
  const [surface, overlay] = [useRef(/** @type {any} */ (null)), useRef(/** @type {any} */ (null))];
  const [painter, setDrawing] = useState(/** @type {Painter | undefined} */ (undefined));
  const latest = useRef(props);
  latest.current = props;
  useLayoutEffect(() => {
    const created = new Painter(surface.current, overlay.current);
    listen(created, latest);
    if (props.handle) props.handle.current = created;
    setDrawing(created);
    return () => created.destroy();
  }, []);
  const shown = useShown(painter, props);
  useLayoutEffect(() => {
    painter?.cy.autoungrabify(!props.onMove).boxSelectionEnabled(!!props.onMove);
    painter?.cy.$(":selected").difference(painter.elements(selection)).unselect();
    painter?.elements(selection).select();
  }, [shown, selection.join()]);
  useLayoutEffect(() => {
    painter?.cy.batch(() => {
      painter.classify("lit", (id) => !!lit?.has(id));
      painter.classify("dim", (id) => !!lit && !lit.has(id));
    });
    painter?.cy.edges().forEach((edge) => void (edge.scratch().number = numbers?.get(edge.id())));
    painter?.overview.paint();
    painter?.paintMarks();
  }, [shown, lit, numbers]);
  useLayoutEffect(
    () => sought && (sought.length ? painter?.reveal(sought) : painter?.begin(props.home)),
    [shown?.scene, sought],
  );
  useLayoutEffect(() => painter?.classify("current", (id) => current.includes(id)), [shown, current.join()]);
  useLayoutEffect(() => painter?.reveal(current), [shown?.scene, current.join()]);
  return (
    <div class="canvas">
      <div class="surface" ref={surface} />
      <canvas class="overlay" ref={overlay} />
      {painter && props.onConnect && (
        <Connector painter={painter} whole={props.connecting} onConnect={props.onConnect} />
      )}
      {painter && renaming && <Naming key={renaming.id} painter={painter} {...renaming} onDone={props.onRename} />}
      {props.children}
      <div class="zoom floating">
        <Tool icon="minus" title="Zoom out" onClick={() => painter?.zoomBy(1 / ZOOM_STEP)} />
        <Tool icon="plus" title="Zoom in" onClick={() => painter?.zoomBy(ZOOM_STEP)} />
        <Tool icon="fit" title="Fit to the window" onClick={() => painter?.fit()} />
      </div>
    </div>
  );
}

/**
 * @param {Painter} painter
 * @param {{current: Props}} latest
 */
function listen(painter, latest) {
  const { cy } = painter;
  /** @param {import("cytoscape").EventObject} event */
  const subjectOf = ({ target, position }) =>
    /** @type {const} */ ([
      target === cy ? undefined : target.id(),
      { x: Math.round(position.x), y: Math.round(position.y) },
    ]);
  // Cytoscape selects after it has told of the click, and tells of each node that a drag has moved.
  const reportSelection = () => latest.current.onSelect?.(cy.$(":selected").map((element) => element.id()));
  cy.on("tapstart", () => /** @type {HTMLElement} */ (document.activeElement)?.blur());
  cy.on("boxend", () => queueMicrotask(reportSelection));
  cy.on("tap", (event) => queueMicrotask(() => (reportSelection(), latest.current.onClick?.(...subjectOf(event)))));
  // The browser counts a mouse's clicks at the user's own pace, and Cytoscape those of a finger.
  cy.on("tap dbltap", (event) => {
    const clicks = event.originalEvent.detail;
    const isDouble = event.type === "tap" ? clicks > 0 && clicks % 2 === 0 : clicks === 0;
    if (isDouble) queueMicrotask(() => latest.current.onDoubleClick?.(...subjectOf(event)));
  });
  cy.on("dragfreeon", () => latest.current.onMove?.(painter.places()));
}

/**
 * Shows the nodes and edges, after laying them out if need be. The result changes whenever that has been done.
 * @param {Painter | undefined} painter
 * @param {Props} props
 */
function useShown(painter, { app, nodes, edges, scene = "", home }) {
  const [shown, setShown] = useState(/** @type {{scene: string} | undefined} */ (undefined));
  const memory = useRef({
    scene: /** @type {string | undefined} */ (undefined),
    structure: "",
    places: new Map(),
    job: `layout ${Math.random()}`,
  }).current;
  useLayoutEffect(() => {
    if (!painter) return;
    /** @param {Map<string, Point>} places */
    const show = (places) => {
      painter.show(nodes, edges, places);
      if (memory.scene !== scene) painter.begin(home);
      memory.scene = scene;
      setShown({ scene });
    };
    if (nodes.every((node) => node.x !== undefined && node.y !== undefined)) {
      return show(new Map(nodes.map(({ id, x = 0, y = 0 }) => [id, { x, y }])));
    }
    const structure = JSON.stringify([
      scene,
      nodes.map((node) => [node.id, node.label]),
      edges.map((edge) => [edge.source, edge.target]),
    ]);
    if (structure === memory.structure) return show(memory.places);
    let isWanted = true;
    app
      .track(memory.job, "Laying out", (signal) => layOut(nodes, edges, signal))
      .then((places) => {
        if (isWanted) show(Object.assign(memory, { structure, places: places ?? onGrid(nodes) }).places);
      });
    return () => {
      isWanted = false;
      app.jobs.get(memory.job)?.controller.abort();
    };
  }, [painter, nodes, edges, scene]);
  return shown;
}

/**
 * The handle on the node under the pointer, from which an edge is dragged.
 * @param {{painter: Painter, whole?: boolean, onConnect: NonNullable<Props["onConnect"]>}} props
 */
function Connector({ painter, whole, onConnect }) {
  const [source, setSource] = useState(/** @type {string | undefined} */ (undefined));
  const travelled = useRef(false);
  useLayoutEffect(() => {
    const area = painter.overlay.parentElement;
    /** @param {PointerEvent} event */
    const follow = (event) =>
      painter.sketch ||
      setSource(event.buttons ? undefined : painter.nodeAt(painter.pointOf(event), 12 / painter.cy.zoom()));
    area?.addEventListener("pointermove", follow);
    area?.addEventListener("pointerleave", () => painter.sketch || setSource(undefined));
    painter.cy.on("viewport remove position", () => painter.sketch || setSource(undefined));
  }, []);
  const node = painter.cy.getElementById(source ?? "");
  if (!source || node.empty() || node.renderedWidth() < 16) return null;
  /** @param {PointerEvent | undefined} event */
  function aim(event) {
    const point = event && painter.pointOf(event);
    const target = point && painter.nodeAt(point, 6);
    travelled.current ||= !!point && painter.nodeAt(point, 14 / painter.cy.zoom()) !== source;
    painter.sketch = point && { from: node.position(), to: point };
    painter.classify("aimed", (id) => id === target);
    painter.paintMarks();
  }
  /** @param {PointerEvent} event */
  function drop(event) {
    const [point, wasDrawn] = [painter.pointOf(event), painter.sketch && travelled.current];
    aim(undefined);
    if (wasDrawn && source) onConnect(source, painter.nodeAt(point, 6), point);
  }
  const [{ x, y }, w, h] = [node.renderedPosition(), node.renderedWidth(), node.renderedHeight()];
  return (
    <div
      class={`connector ${whole ? "whole" : ""}`}
      title="Drag to connect"
      style={whole ? { left: x, top: y, width: w, height: h } : { left: x + w / 2, top: y }}
      onPointerDown={(event) => (
        event.currentTarget.setPointerCapture(event.pointerId),
        (travelled.current = false),
        aim(event)
      )}
      onPointerMove={(event) => painter.sketch && aim(event)}
      onPointerUp={drop}
      onPointerCancel={() => aim(undefined)}
    >
      {!whole && <Icon name="arrow" />}
    </div>
  );
}

/** @param {{painter: Painter, onDone: Props["onRename"]} & NonNullable<Props["renaming"]>} props */
function Naming({ painter, id, text, check, onDone }) {
  const anchor = useRef(/** @type {any} */ (null));
  useLayoutEffect(() => {
    const place = () => {
      const element = painter.cy.getElementById(id);
      const point = element.group() === "edges" ? element.renderedMidpoint() : element.renderedPosition();
      if (point) Object.assign(anchor.current.style, { left: `${point.x}px`, top: `${point.y}px` });
    };
    place();
    painter.cy.on("render", place);
    return () => void painter.cy.off("render", place);
  }, []);
  return (
    <div class="naming" ref={anchor}>
      <Renamer value={text} check={check} onDone={(name) => onDone?.(name)} />
    </div>
  );
}
