// Automatic layout, in layers from left to right.
import { addressOf } from "../shell/server.js";
import { edgeData, nodeData } from "./shapes.js";

/** @typedef {import("./shapes.js").Point} Point */
/** @typedef {{nodes: ReturnType<typeof nodeData>[], edges: ReturnType<typeof edgeData>[]}} Problem */

/**
 * @param {import("./shapes.js").CanvasNode[]} nodes
 * @param {import("./shapes.js").CanvasEdge[]} edges
 * @param {AbortSignal} signal
 * @returns {Promise<Map<string, Point> | undefined>} nothing if it was cancelled or failed
 */
export function layOut(nodes, edges, signal) {
  const worker = new Worker(addressOf("layout.js"));
  worker.postMessage({ nodes: nodes.map(nodeData), edges: edges.map(edgeData) });
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(new Map(data));
    worker.onerror = signal.onabort = () => resolve(undefined);
  }).finally(() => worker.terminate());
}

/**
 * Places that cost nothing, for when there is no layout.
 * @param {{id: string}[]} nodes
 * @returns {Map<string, Point>}
 */
export function onGrid(nodes) {
  const rows = Math.ceil(Math.sqrt(nodes.length));
  return new Map(nodes.map(({ id }, index) => [id, { x: 240 * Math.floor(index / rows), y: 120 * (index % rows) }]));
}
