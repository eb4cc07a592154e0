// Where states are drawn that the file gives no place. Only moving or arranging puts that into the document.

/** @typedef {import("./document.js").Graph} Graph */
/** @typedef {import("./document.js").State} State */
/** @typedef {import("../../canvas/shapes.js").Point} Point */

export const SPACING = { x: 230, y: 90 };

/**
 * @param {State} node
 * @returns {node is State & Point}
 */
export const isPlaced = (node) => node.x !== undefined && node.y !== undefined;

/**
 * Gives each of the others a free cell of a grid: beside a neighbour, or else below all.
 * @param {Map<string, Point>} places not empty
 * @param {State[]} others
 * @param {import("./document.js").Action[]} edges
 */
function placeOthers(places, others, edges) {
  const taken = new Set();
  const corner = { x: Infinity, y: -Infinity };
  for (const { x, y } of places.values()) {
    for (const column of [Math.floor(x / SPACING.x), Math.ceil(x / SPACING.x)]) {
      for (const row of [Math.floor(y / SPACING.y), Math.ceil(y / SPACING.y)]) taken.add(`${column} ${row}`);
    }
    Object.assign(corner, { x: Math.min(corner.x, x - SPACING.x), y: Math.max(corner.y, y) });
  }
  const neighbours = new Map(others.map(({ id }) => [id, /** @type {string[]} */ ([])]));
  for (const { source = "", target } of edges) {
    neighbours.get(target)?.push(source);
    neighbours.get(source)?.push(target);
  }
  for (const { id } of others) {
    const [anchor = corner] = (neighbours.get(id) ?? []).flatMap((other) => places.get(other) ?? []);
    const column = Math.round(anchor.x / SPACING.x) + 1;
    let row = Math.round(anchor.y / SPACING.y);
    while (taken.has(`${column} ${row}`)) row++;
    taken.add(`${column} ${row}`);
    places.set(id, { x: column * SPACING.x, y: row * SPACING.y });
  }
}

/**
 * The graph with a place for each state of a part, unless none has one: then the canvas lays them all out.
 * @param {Graph} graph
 * @param {string} part
 * @param {Map<string, Point>} drawn where states have been drawn so far
 * @returns {Graph}
 */
export function withPlaces(graph, part, drawn) {
  const nodes = graph.nodes.filter((node) => node.part === part);
  /** @type {Map<string, Point>} */
  const places = new Map();
  for (const node of nodes) {
    const point = isPlaced(node) ? { x: node.x, y: node.y } : drawn.get(node.id);
    if (point) places.set(node.id, point);
  }
  if (!places.size || nodes.every(isPlaced)) return graph;
  const others = nodes.filter(({ id }) => !places.has(id));
  placeOthers(places, others, graph.edges);
  return { ...graph, nodes: graph.nodes.map((node) => ({ ...node, ...places.get(node.id) })) };
}
