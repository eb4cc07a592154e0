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
/** @typedef {{id: string, node: string, rule: "notIf" | "alsoIf" | "onlyAfter", other: string}} Dependency */
/** @typedef {{id: string, name: string, script?: string, file?: string}} Part `file` is set if it is a linked one */
/** @typedef {{parts: Part[], nodes: State[], edges: Action[], dependencies: Dependency[], sources: unknown}} Graph */

/** @param {Graph} graph */
const entriesOf = (graph) =>
  /** @type {Record<string, any>[]} */ ([...graph.parts, ...graph.nodes, ...graph.edges, ...graph.dependencies]);

/**
 * The highest number in an id or a key of the form that new ones have.
 * @param {Graph} graph
 */
export const highestNumber = (graph) =>
  entriesOf(graph)
    .flatMap(({ id, key }) => [id, key])
    .reduce((most, text) => Math.max(most, +(/^[pned](\d{1,9})$/.exec(text)?.[1] ?? 0)), 0);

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
  for (const element of entriesOf(graph)) {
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
  graph.dependencies = graph.dependencies.filter((rule) => stays(rule.id, rule.node, rule.other));
}

/**
 * A place that is the same to the pixel stays as the file spells it.
 * @param {Graph} graph
 * @param {Map<string, {x: number, y: number}>} places
 */
export function place(graph, places) {
  for (const node of graph.nodes) {
    const point = places.get(node.id);
    for (const axis of /** @type {const} */ (["x", "y"])) {
      if (point && Math.round(point[axis]) !== Math.round(node[axis] ?? NaN)) node[axis] = point[axis];
    }
  }
}

/**
 * All that a plan depends on.
 * @param {Graph} graph
 */
export const substanceOf = (graph) =>
  JSON.stringify(graph, (key, value) => (["x", "y", "sources"].includes(key) ? undefined : value));

/**
 * Why a state or a graph cannot have this name, or an element this id.
 * @param {Graph} graph
 * @param {string} id
 * @param {string} feature
 * @param {string} text
 */
export function faultOf(graph, id, feature, text) {
  const noun = { name: "name", key: "id" }[feature];
  if (!noun) return false;
  const all = entriesOf(graph);
  const subject = all.find((element) => element.id === id);
  if (!subject || (subject[feature] ?? "") === text.trim()) return false;
  if (!text.trim()) return feature === "name" && "It needs its name.";
  const isTaken = all.some((other) => other.part === subject.part && other[feature] === text.trim());
  return isTaken && `The ${noun} “${text.trim()}” is taken.`;
}

/** @param {State | Action} element */
export const labelOf = (element) => ("target" in element ? (element.action ?? "") : element.name);
