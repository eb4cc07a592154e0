// What a Canvas draws, and the size of each thing.
import { FONT, PALETTE } from "./palette.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {w: number, h: number}} Box by its centre */
/** @typedef {{text: string, colour: string, hollow?: boolean}} Tag a pill above a node */
/** @typedef {{letter: string, share: number, colour: string}} Gauge a rectangle that is filled from 0 to 1 */

/**
 * @typedef {object} CanvasNode
 * @property {string} id unique among nodes and edges
 * @property {string} label
 * @property {number} [x] of its centre; unless all nodes have a place, the canvas lays them out
 * @property {number} [y]
 * @property {"round-rectangle" | "ellipse"} [shape]
 * @property {number} [width] by default, to fit the label
 * @property {number} [height]
 * @property {string} [fill]
 * @property {string} [stroke]
 * @property {"solid" | "dashed" | "double"} [line]
 * @property {boolean} [fixed] it cannot be selected, moved or connected
 * @property {Tag[]} [tags]
 * @property {Gauge[]} [gauges]
 */

/**
 * @typedef {object} CanvasEdge
 * @property {string} id
 * @property {string} source
 * @property {string} target
 * @property {string} [label]
 * @property {string} [stroke]
 * @property {"solid" | "dashed" | "dotted"} [line]
 * @property {boolean} [hidden] it still counts for the layout
 * @property {Gauge[]} [gauges]
 */

export const NODE_TEXT = 13;
export const EDGE_TEXT = 12;
export const LINE_HEIGHT = 1.15;
export const GAUGE = { w: 30, h: 6, gap: 4 };

const [NODE_WRAP, EDGE_WRAP, MOST_LINES] = [130, 96, 4];
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/**
 * @param {string} text
 * @param {number} size
 */
export function widthOf(text, size) {
  ruler.font = `100px ${FONT}`;
  return (ruler.measureText(text).width * size) / 100;
}

/** @type {Map<string, {text: string, w: number, h: number}>} */
const wrapped = new Map();

/**
 * Breaks a label into a few lines, and cuts what is left.
 * @param {string} label
 * @param {number} size
 * @param {number} limit
 */
function wrap(label, size, limit) {
  const key = `${size} ${label}`;
  const known = wrapped.get(key);
  if (known) return known;
  const lines = [];
  for (const paragraph of label.slice(0, 400).split("\n")) {
    lines.push("");
    for (const word of paragraph.match(/\s*\S{1,32}/gu) ?? []) {
      const last = lines.length - 1;
      if (lines[last] && widthOf(lines[last] + word, size) > limit) lines.push(word.trim());
      else lines[last] += word;
    }
  }
  const shown = lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES - 1), `${lines[MOST_LINES - 1]}…`] : lines;
  const w = Math.max(...shown.map((line) => widthOf(line, size)));
  const block = { text: shown.join("\n"), w, h: label ? shown.length * size * LINE_HEIGHT : 0 };
  wrapped.set(key, block);
  return block;
}

/**
 * Cytoscape's data for a node.
 * @param {CanvasNode} node
 */
export function nodeData(node) {
  const { text, w, h } = wrap(node.label, NODE_TEXT, NODE_WRAP);
  const { id, shape = "round-rectangle", fill = PALETTE.paper, stroke = PALETTE.outline, line = "solid" } = node;
  const size = {
    w: node.width ?? Math.round(Math.max(w + 24, 84)),
    h: node.height ?? Math.round(Math.max(h, 15) + 24),
  };
  const lift = node.gauges?.length ? 1 - GAUGE.h : 1;
  const border = line === "double" ? 5 : 1.5;
  return { id, fixed: !!node.fixed, text, shape, fill, stroke, line, ...size, lift, border };
}

/**
 * Cytoscape's data for an edge; `w` and `h` are those of its label.
 * @param {CanvasEdge} edge
 */
export function edgeData(edge) {
  const { text, w, h } = wrap(edge.label ?? "", EDGE_TEXT, EDGE_WRAP);
  const { id, source, target, stroke = PALETTE.outline, line = "solid" } = edge;
  return { id, source, target, text, stroke, line, w, h, hidden: !!edge.hidden };
}
