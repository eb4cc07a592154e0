// A small map of the whole graph, with a frame around what is in sight. It shows only while some of it is not.
import { paintOutline } from "./outline.js";

const MOST = { w: 260, h: 130 };
const LEAST = 44;
const MARGIN = 6;

export class Overview {
  #fit = { scale: 1, x: 0, y: 0 };
  #bounds = { x1: 0, y1: 0, x2: 0, y2: 0, w: 0, h: 0 };

  /**
   * @param {import("cytoscape").Core} cy
   * @param {HTMLElement} parent
   */
  constructor(cy, parent) {
    this.cy = cy;
    this.box = Object.assign(document.createElement("div"), { className: "floating overview", hidden: true });
    this.map = this.box.appendChild(document.createElement("canvas"));
    this.frame = this.box.appendChild(document.createElement("div"));
    this.box.onpointerdown = (event) => (this.box.setPointerCapture(event.pointerId), this.#panTo(event));
    this.box.onpointermove = (event) => this.box.hasPointerCapture(event.pointerId) && this.#panTo(event);
    parent.append(this.box);
    cy.on("viewport resize", () => this.#placeFrame());
  }

  /** @param {PointerEvent} event */
  #panTo({ clientX, clientY }) {
    const [{ cy }, { left, top }, { scale, x, y }] = [this, this.map.getBoundingClientRect(), this.#fit];
    const factor = cy.zoom() / scale;
    cy.pan({ x: cy.width() / 2 - (clientX - left - x) * factor, y: cy.height() / 2 - (clientY - top - y) * factor });
  }

  #placeFrame() {
    const [seen, all, { scale, x, y }] = [this.cy.extent(), this.#bounds, this.#fit];
    this.box.hidden =
      this.cy.nodes().empty() || (seen.x1 <= all.x1 && seen.x2 >= all.x2 && seen.y1 <= all.y1 && seen.y2 >= all.y2);
    const [left, top, width, height] = [seen.x1 * scale + x, seen.y1 * scale + y, seen.w * scale, seen.h * scale].map(
      (size) => `${size}px`,
    );
    Object.assign(this.frame.style, { left, top, width, height });
  }

  /** For when the graph or its lit path has changed. */
  paint() {
    const { cy, map } = this;
    const { x1, y1, w, h } = (this.#bounds = cy.nodes().boundingBox({ includeLabels: false, includeOverlays: false }));
    const scale = Math.min(MOST.w / (w || 1), MOST.h / (h || 1), 0.15);
    const [width, height] = [w, h].map((size) => Math.round(Math.max(size * scale + 2 * MARGIN, LEAST)));
    const { x, y } = (this.#fit = { scale, x: width / 2 - (x1 + w / 2) * scale, y: height / 2 - (y1 + h / 2) * scale });
    Object.assign(map, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(map.style, { width: `${width}px`, height: `${height}px` });
    const context = /** @type {CanvasRenderingContext2D} */ (map.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(x, y);
    context.scale(scale, scale);
    paintOutline(cy, context, scale, 0.35);
    this.#placeFrame();
  }
}
