// Keeps a Cytoscape graph, and the layer of marks above it, in step with plain nodes and edges.
import cytoscape from "cytoscape";
import { marksOf, paint } from "./marks.js";
import { paintOutline } from "./outline.js";
import { Overview } from "./overview.js";
import { DARK, PALETTE, shade } from "./palette.js";
import { route } from "./routes.js";
import { edgeData, nodeData } from "./shapes.js";
import { stylesheet } from "./style.js";

/** @typedef {import("./shapes.js").Point} Point */

const PADDING = 36;
/** Pixels that floating controls may hide. */
const COVERED = { top: 50, bottom: 100 };
const FIT_ZOOM = 1.25;
const READABLE_ZOOM = 0.8;
const LEGIBLE_ZOOM = 0.5;
const MARKS_ZOOM = 0.35;
const OUTLINE_ZOOM = 0.12;

export class Painter {
  /** @type {{from: Point, to: Point} | undefined} the edge that is being drawn */
  sketch;
  /** Whether the view is as `fit` left it, and so follows the window's size. */
  #fitted = false;
  #routed = "";

  /**
   * @param {HTMLElement} container
   * @param {HTMLCanvasElement} overlay
   */
  constructor(container, overlay) {
    this.cy = cytoscape({ container, style: stylesheet(), minZoom: 0.003, maxZoom: 3, layout: { name: "preset" } });
    this.overlay = overlay;
    this.overview = new Overview(this.cy, /** @type {HTMLElement} */ (container.parentElement));
    this.cy.on("render", () => this.paintMarks());
    this.cy.on("viewport grab tap", () => (this.#fitted = false));
    this.observer = new ResizeObserver(() => {
      this.cy.resize();
      if (this.#fitted) this.fit();
    });
    this.observer.observe(container);
    DARK.addEventListener("change", this.#recolour);
  }

  #recolour = () => {
    this.cy.style(stylesheet());
    this.overview.paint();
  };

  destroy() {
    DARK.removeEventListener("change", this.#recolour);
    this.observer.disconnect();
    this.cy.destroy();
  }

  /**
   * @param {import("./shapes.js").CanvasNode[]} nodes
   * @param {import("./shapes.js").CanvasEdge[]} edges
   * @param {Map<string, Point>} places
   */
  show(nodes, edges, places) {
    const { cy } = this;
    const boxes = new Map(nodes.map((node) => [node.id, { ...nodeData(node), x: 0, y: 0, ...places.get(node.id) }]));
    const links = edges.filter((edge) => boxes.has(edge.source) && boxes.has(edge.target));
    const routes = this.#route(boxes, links.map(edgeData));
    const wanted = new Map([...nodes, ...links].map((shown) => [shown.id, /** @type {any} */ (shown)]));
    cy.batch(() => {
      cy.remove(
        cy.elements().filter((element) => {
          const shown = wanted.get(element.id());
          return !shown || shown.source !== element.data("source") || shown.target !== element.data("target");
        }),
      );
      const entries = [
        ...nodes.map((node) => ({ data: nodeData(node), position: { x: 0, y: 0, ...places.get(node.id) } })),
        ...links.map((edge) => ({ data: { ...edgeData(edge), ...routes.get(edge.id) }, position: undefined })),
      ];
      cy.add(entries.filter(({ data }) => !cy.hasElementWithId(data.id)));
      for (const { data, position } of entries) {
        const element = cy.getElementById(data.id);
        const changed = Object.entries(data).filter(([key, value]) => element.data(key) !== value);
        if (changed.length) element.data(Object.fromEntries(changed));
        if (position && (position.x !== element.position().x || position.y !== element.position().y))
          element.position(position);
        // Setting it through scratch() would restyle the element.
        element.scratch().shown = wanted.get(data.id);
      }
    });

    this.paintMarks();
  }

  /** @type {typeof route} routes again only if the geometry has changed */
  #route = (boxes, edges) => {
    const geometry = JSON.stringify([[...boxes.values()], edges], ["id", "source", "target", "x", "y", "w", "h"]);
    if (geometry !== this.#routed || !this.routes) this.routes = route(boxes, edges);
    this.#routed = geometry;
    return this.routes;
  };

  /**
   * Gives a class to just these elements.
   * @param {string} name
   * @param {(id: string) => boolean} has
   */
  classify(name, has) {
    const wrong = this.cy.elements().filter((element) => element.hasClass(name) !== has(element.id()));
    if (wrong.nonempty()) wrong.toggleClass(name);
  }

  /** @param {string[]} ids */
  elements(ids) {
    return ids.reduce((all, id) => all.merge(this.cy.getElementById(id)), this.cy.collection());
  }

  fit() {
    const elements = this.cy.elements();
    const { x1, y1, w, h } = elements.boundingBox();
    const zoom = Math.min((this.cy.width() - 2 * PADDING) / w, (this.cy.height() - 2 * PADDING) / h, FIT_ZOOM);
    this.#look({ x: x1 + w / 2, y: y1 + h / 2 }, elements.empty() ? 1 : Math.max(zoom, this.cy.minZoom()));
    this.#fitted = elements.nonempty();
  }

  /**
   * The first look: the whole graph if it can be read, and else what is around `home`.
   * @param {string} [home]
   */
  begin(home) {
    const { cy } = this;
    this.fit();
    if (!home || !cy.hasElementWithId(home) || cy.zoom() >= LEGIBLE_ZOOM) return;
    const [all, box] = [cy.elements().boundingBox(), cy.getElementById(home).boundingBox()];
    /** @type {(middle: number, from: number, to: number, room: number) => number} */
    const within = (middle, from, to, room) => {
      const half = (room / 2 - PADDING) / READABLE_ZOOM;
      return to - from < 2 * half ? (from + to) / 2 : Math.min(Math.max(middle, from + half), to - half);
    };
    const centre = {
      x: within(box.x1 + box.w / 2, all.x1, all.x2, cy.width()),
      y: within(box.y1 + box.h / 2, all.y1, all.y2, cy.height()),
    };
    this.#look(centre, READABLE_ZOOM);
  }

  /**
   * Brings elements into sight at a size that can be read; if not all fit, the last.
   * @param {string[]} ids
   */
  reveal(ids) {
    const [all, zoom] = [this.elements(ids), this.cy.zoom() < LEGIBLE_ZOOM ? READABLE_ZOOM : this.cy.zoom()];
    if (all.empty()) return;
    const fits =
      all.boundingBox().w * zoom < this.cy.width() - PADDING && all.boundingBox().h * zoom < this.cy.height() - PADDING;
    const [box, seen] = [(fits ? all : all.last()).boundingBox(), this.cy.extent()];
    const [top, bottom] = [seen.y1 + COVERED.top / zoom, seen.y2 - COVERED.bottom / zoom];
    const isSeen = box.x1 > seen.x1 && box.x2 < seen.x2 && box.y1 > top && box.y2 < bottom;
    if (!isSeen || zoom !== this.cy.zoom()) this.#look({ x: box.x1 + box.w / 2, y: box.y1 + box.h / 2 }, zoom);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.cy.zoom({
      level: this.cy.zoom() * factor,
      renderedPosition: { x: this.cy.width() / 2, y: this.cy.height() / 2 },
    });
  }

  /**
   * @param {Point} centre
   * @param {number} zoom
   */
  #look({ x, y }, zoom) {
    this.cy.viewport({ zoom, pan: { x: this.cy.width() / 2 - x * zoom, y: this.cy.height() / 2 - y * zoom } });
  }

  /** @param {{clientX: number, clientY: number}} event */
  pointOf({ clientX, clientY }) {
    const [{ left, top }, pan, zoom] = [this.overlay.getBoundingClientRect(), this.cy.pan(), this.cy.zoom()];
    return { x: Math.round((clientX - left - pan.x) / zoom), y: Math.round((clientY - top - pan.y) / zoom) };
  }

  /**
   * @param {Point} point
   * @param {number} [slack]
   * @returns {string | undefined}
   */
  nodeAt({ x, y }, slack = 0) {
    const hits = this.cy.nodes().filter((node) => {
      const [place, { w, h }] = [node.position(), node.data()];
      return !node.data("fixed") && Math.abs(place.x - x) <= w / 2 + slack && Math.abs(place.y - y) <= h / 2 + slack;
    });
    return hits.last().id();
  }

  /** @returns {Map<string, Point>} */
  places() {
    return new Map(
      this.cy
        .nodes()
        .map((node) => [node.id(), { x: Math.round(node.position().x), y: Math.round(node.position().y) }]),
    );
  }

  paintMarks() {
    const { cy, overlay, sketch } = this;
    const [zoom, pan, seen, ratio] = [cy.zoom(), cy.pan(), cy.extent(), devicePixelRatio];
    const context = /** @type {CanvasRenderingContext2D} */ (overlay.getContext("2d"));
    const [width, height] = [Math.round(cy.width() * ratio), Math.round(cy.height() * ratio)];
    if (overlay.width !== width || overlay.height !== height) Object.assign(overlay, { width, height });
    context.reset();
    context.setTransform(zoom * ratio, 0, 0, zoom * ratio, pan.x * ratio, pan.y * ratio);
    if (zoom < OUTLINE_ZOOM) paintOutline(cy, context, zoom, 0.6);
    for (const element of zoom < MARKS_ZOOM ? [] : [...cy.edges().toArray(), ...cy.nodes().toArray()]) {
      const { x, y } = element.isNode() ? element.position() : element.midpoint();
      if (!(x > seen.x1 - 200 && x < seen.x2 + 200 && y > seen.y1 - 60 && y < seen.y2 + 60)) continue;
      for (const mark of marksOf(element)) {
        context.globalAlpha = element.hasClass("dim") && mark.fill !== PALETTE.paper ? 0.35 : 1;
        paint(context, mark);
      }
    }
    if (!sketch) return;
    Object.assign(context, { globalAlpha: 1, strokeStyle: shade(PALETTE.accent), lineWidth: 2 / zoom });
    context.setLineDash([6 / zoom, 4 / zoom]);
    context.stroke(new Path2D(`M${sketch.from.x} ${sketch.from.y}L${sketch.to.x} ${sketch.to.y}`));
  }
}
