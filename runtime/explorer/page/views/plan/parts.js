// The tree of parts: the document's own at once, and what they reuse or derive as the last survey found it.
import { isPart } from "./kinds.js";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {{id: string, name: string, class: string, derived?: boolean, reused?: string, children: Surveyed[]}} Surveyed */
/**
 * A reused part appears at each place that reuses it.
 * @typedef {object} Part
 * @property {string} key
 * @property {Node} node
 * @property {string} [path] in the plan's own project
 * @property {"reused" | "derived"} [borrowed] it is not written here
 * @property {string} [reused] the id of what it reuses
 * @property {Part} [parent]
 * @property {Part[]} children
 */

/**
 * @param {import("./nodes.js").Index} index
 * @param {Surveyed[]} surveyed
 */
export function partsOf(index, surveyed) {
  /** @type {Map<string, Part>} */
  const byKey = new Map();
  /**
   * @param {Node} node
   * @param {Surveyed | undefined} known
   * @param {Part} [parent]
   * @param {Part["borrowed"]} [borrowed]
   */
  function build(node, known, parent, borrowed) {
    const isMain = parent ? parent.path !== undefined : index.lineage(node.id)[0] === index.files[0];
    const path = !isMain ? undefined : !parent ? "" : parent.parent ? `${parent.path}/${node.name}` : node.name;
    const key = borrowed ? `${parent?.key}/${node.id}/${borrowed === "derived" ? node.name : ""}` : node.id;
    /** @type {Part} */
    const part = { key, node, path, parent, borrowed, reused: node.reuses && known?.reused, children: [] };
    byKey.set(key, part);
    const own = borrowed ? [] : index.children(node).filter(isPart);
    const ownIds = new Set(own.map(({ id }) => id));
    const found = new Map(known?.children.map((child) => [child.id, child]));
    for (const child of borrowed || node.reuses || node.from ? (known?.children ?? []) : []) {
      if (ownIds.has(child.id)) continue;
      const written = child.derived ? undefined : index.find(child.id);
      const other = written ?? { id: child.id, class: child.class, name: child.name };
      part.children.push(build(other, child, part, child.derived ? "derived" : "reused"));
    }
    for (const child of own) part.children.push(build(child, found.get(child.id), part));
    return part;
  }
  const projects = index.roots("Project").map((node) =>
    build(
      node,
      surveyed.find(({ id }) => id === node.id),
    ),
  );
  return { projects, byKey };
}

/**
 * @param {Part | undefined} part
 * @returns {Part[]} the project first
 */
export const ancestry = (part) => (part ? [...ancestry(part.parent), part] : []);

/**
 * The paths by which a part can name others of some classes.
 * @param {import("./editor.js").Editor} editor
 * @param {Node} node
 * @param {string[]} classes
 */
export function pathsFrom(editor, node, classes) {
  const home = ancestry(editor.parts.get(node.id))[0];
  return [...editor.parts.values()]
    .filter((part) => classes.includes(part.node.class) && part !== home)
    .map(ancestry)
    .filter((line) => !line.some((part) => part.node === node))
    .map((line) => line.slice(Number(line[0] === home)).map((part) => part.node.name))
    .map((names) => names.join("/"));
}
