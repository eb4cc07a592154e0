// The server's outline of a model, as a tree.

/**
 * @typedef {object} Node
 * @property {string} id
 * @property {number} depth
 * @property {string} kind its class
 * @property {string} label
 * @property {string} type
 * @property {string} containment the feature that holds it
 * @property {Node} [parent]
 * @property {Node[]} children
 * @property {Problem[]} problems
 * @property {number} below how many problems its descendants have
 */
/** @typedef {{severity: string, message: string, rule: string, object?: string}} Problem */
/** @typedef {{all: Node[], roots: Node[], byId: Map<string, Node>}} Tree */

/**
 * @param {[string, number, string, string, string, string][]} rows
 * @param {Problem[]} problems
 * @returns {Tree}
 */
export function treeOf(rows, problems) {
  /** @type {Node[]} */ const path = [];
  const all = rows.map(([id, depth, kind, label, type, containment]) => {
    const parent = path[depth - 1];
    path[depth] = { id, depth, kind, label, type, containment, parent, children: [], problems: [], below: 0 };
    parent?.children.push(path[depth]);
    return path[depth];
  });
  const byId = new Map(all.map((node) => [node.id, node]));
  for (const problem of problems) {
    const node = byId.get(problem.object ?? "");
    node?.problems.push(problem);
    for (const above of ancestors(node)) above.below += 1;
  }
  return { all, byId, roots: all.filter((node) => !node.parent) };
}

/** @param {Node | undefined} node @returns {Node[]} from the root down */
export function ancestors(node) {
  const found = [];
  for (let above = node?.parent; above; above = above.parent) found.push(above);
  return found.reverse();
}

/**
 * The rows in sight: those below open nodes or, in a search, the matches and the way to them.
 * @param {Tree} tree
 * @param {Set<string>} open
 * @param {string} search
 */
export function visible(tree, open, search) {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  /** @type {Set<Node>} */ const shown = new Set();
  const matches = tree.all.filter((node) => {
    const text = words.length ? `${node.label} ${node.kind}`.toLowerCase() : "";
    return words.length && words.every((word) => text.includes(word));
  });
  for (const match of matches) {
    for (let node = /** @type {Node | undefined} */ (match); node && !shown.has(node); node = node.parent)
      shown.add(node);
  }
  for (const node of tree.all) {
    if (node.parent ? shown.has(node.parent) && open.has(node.parent.id) : !words.length) shown.add(node);
  }
  return { rows: tree.all.filter((node) => shown.has(node)), matches, shown };
}

/** @param {Node} node */
export const titleOf = (node) => node.label || node.kind;
