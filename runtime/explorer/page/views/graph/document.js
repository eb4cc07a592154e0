// The graph as the page holds it: metamodels/graph.ecore, flat, with ids in place of references.

/**
 * @typedef {object} Element
 * @property {string} id
 * @property {string} part
 * @property {string} [key]
 * @property {number} [weight]
 * @property {boolean} [start]
 * @property {boolean} [exclude]
 * @property {string} [expected]
 * @property {string} [notes]
 * @property {string[]} [requirements]
 * @property {string} [script]
 */
/** @typedef {Element & {name: string, final?: boolean, include?: boolean, shared?: string, x?: number, y?: number}} State */
/** @typedef {Element & {action?: string, source?: string, target: string, guard?: string, calls?: string}} Action */
/** @typedef {{id: string, part: string, node: string, rule: "notIf" | "alsoIf" | "onlyAfter", other: string}} Dependency */
/** @typedef {{id: string, name: string, script?: string}} Part */
/** @typedef {{parts: Part[], nodes: State[], edges: Action[], dependencies: Dependency[]}} Graph */

let made = 0;

/** No id is used twice, so an old plan cannot point at a new element. */
export const newId = () => `new${++made}`;

/**
 * @param {string} stem
 * @param {{name: string}[]} others
 */
export function freeName(stem, others) {
  const taken = new Set(others.map((other) => other.name));
  let number = others.length + 1;
  while (taken.has(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

/**
 * @param {Graph} graph
 * @param {string[]} ids of anything in it
 * @param {Record<string, unknown>} values an empty or false one is unset
 */
export function assign(graph, ids, values) {
  const wanted = new Set(ids);
  for (const element of /** @type {Record<string, any>[]} */ (Object.values(graph).flat())) {
    for (const [name, value] of wanted.has(element.id) ? Object.entries(values) : []) {
      if (value === undefined || value === "" || value === false) delete element[name];
      else element[name] = value;
    }
  }
}

/**
 * Removes these, and all that cannot be without them.
 * @param {Graph} graph
 * @param {string[]} ids
 */
export function remove(graph, ids) {
  /** @type {Set<string | undefined>} */
  const gone = new Set(ids);
  const stays = (/** @type {(string | undefined)[]} */ ...needed) => !needed.some((id) => gone.has(id));
  for (const node of graph.nodes) if (gone.has(node.part)) gone.add(node.id);
  for (const edge of graph.edges) if (gone.has(edge.calls)) delete edge.calls;
  graph.parts = graph.parts.filter((part) => stays(part.id));
  graph.nodes = graph.nodes.filter((node) => stays(node.id));
  graph.edges = graph.edges.filter((edge) => stays(edge.id, edge.part, edge.source, edge.target));
  graph.dependencies = graph.dependencies.filter((rule) => stays(rule.id, rule.part, rule.node, rule.other));
}

/**
 * @param {Graph} graph
 * @param {Map<string, {x: number, y: number}>} places
 */
export function place(graph, places) {
  for (const node of graph.nodes) Object.assign(node, places.get(node.id));
}

/**
 * All that a plan depends on.
 * @param {Graph} graph
 */
export const substanceOf = (graph) =>
  JSON.stringify(graph, (key, value) => (key === "x" || key === "y" ? undefined : value));

/** @param {State | Action} element */
export const labelOf = (element) => ("target" in element ? (element.action ?? "") : element.name);
