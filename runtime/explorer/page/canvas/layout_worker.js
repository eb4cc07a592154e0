// Runs dagre off the page's thread, where it can be cancelled.
import dagre from "@dagrejs/dagre";
import { LOOP_HEIGHT, loopRoom } from "./routes.js";

/** @typedef {import("./layout.js").Problem} Problem */
/** @typedef {{source: string, target: string, width: number, height: number}} Link with the room for its labels */

/** With more links than this beyond a tree's, dagre may take minutes, and gets only the tree. */
const MOST_CROSS_LINKS = 90;
const MOST_STRETCH = 8;
const MOST_LABEL_ROOM = 300;

/**
 * Parallel edges are one link.
 * @param {Problem["edges"]} edges
 * @returns {Link[]}
 */
function linksOf(edges) {
  const links = new Map();
  for (const { source, target, w, h } of edges) {
    const pair = JSON.stringify([source, target]);
    const { width = 0, height = 0 } = links.get(pair) ?? {};
    links.set(pair, { source, target, width: Math.max(width, w), height: Math.min(height + h + 12, MOST_LABEL_ROOM) });
  }
  return [...links.values()];
}

/**
 * The links by which a breadth-first search reaches each node, from those that nothing leads to and then from any.
 * @param {string[]} ids
 * @param {Link[]} links
 */
function treeOf(ids, links) {
  const leaving = new Map(ids.map((id) => [id, /** @type {Link[]} */ ([])]));
  for (const link of links) leaving.get(link.source)?.push(link);
  const [entered, seen, tree] = [new Set(links.map((link) => link.target)), new Set(), /** @type {Link[]} */ ([])];
  for (const root of [...ids.filter((id) => !entered.has(id)), ...ids]) {
    const queue = seen.has(root) ? [] : [root];
    seen.add(root);
    for (const id of queue) {
      for (const link of leaving.get(id) ?? []) {
        if (seen.has(link.target)) continue;
        seen.add(link.target);
        queue.push(link.target);
        tree.push(link);
      }
    }
  }
  return tree;
}

/** @param {MessageEvent<Problem>} message */
onmessage = ({ data: { nodes, edges } }) => {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 56, edgesep: 20, ranksep: 44 });
  for (const { id, w, h } of nodes) graph.setNode(id, { width: w, height: h });
  const drawn = edges.filter((edge) => graph.hasNode(edge.source) && graph.hasNode(edge.target));
  // A loop is mostly drawn above its node, which is made taller by as much.
  for (const edge of drawn)
    if (edge.source === edge.target) graph.node(edge.source).height += loopRoom(edge) + LOOP_HEIGHT / 2;
  const links = linksOf(drawn.filter((edge) => edge.source !== edge.target));
  const tree = treeOf(
    nodes.map(({ id }) => id),
    links,
  );
  const isTangled = links.length - tree.length > MOST_CROSS_LINKS;
  for (const { source, target, ...room } of isTangled ? tree : links)
    graph.setEdge(source, target, { ...room, labelpos: "c" });
  dagre.layout(graph);
  // The layers of a wide tree move apart, or their edges would run side by side.
  const { width = 1, height: extent = 1 } = graph.graph();
  const stretch = Math.min(Math.max(extent / width / 2, 1), MOST_STRETCH);
  postMessage(
    nodes.map(({ id, h }) => {
      const { x, y, height } = graph.node(id);
      return [id, { x: Math.round(x * stretch), y: Math.round(y + (height - h) / 2) }];
    }),
  );
};
