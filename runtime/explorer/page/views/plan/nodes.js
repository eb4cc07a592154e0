// The document: the files of a plan as trees of nodes (runtime/explorer/views/plan/nodes.lua), and ways to change them.

/** @typedef {{name: string, value?: string, text?: string}} Pair */
/** @typedef {{id: string, class: string, name?: string, [feature: string]: any}} Node */
/** @typedef {{files: Node[]}} Plan */
/** @typedef {Record<string, Record<string, string[]>>} Schema by class, the classes that each containment takes */
/** @typedef {{node: Node, parent?: Entry, feature: string}} Entry */
/** @typedef {{owner: string, feature: string, index: number}} Place */
/** @typedef {"before" | "after" | "into"} Zone */

// Lists that take a node only when they are asked for by name.
const SIDE_LISTS = ["setUp", "tearDown", "afterwards", "holds", "otherwise"];

// A restored document has the ids of earlier pages.
const PAGE = Date.now().toString(36);
let made = 0;
export const newId = () => `new-${PAGE}-${++made}`;

/** The nodes of a plan by id. Its methods that change something are for the draft inside `app.edit`. */
export class Index {
  /** @type {Map<string, Entry>} */ entries = new Map();

  /**
   * @param {Plan} plan
   * @param {Schema} schema
   */
  constructor(plan, schema) {
    this.files = plan.files;
    this.schema = schema;
    for (const file of plan.files) this.#add({ node: file, feature: "" });
  }

  /** @param {Entry} entry */
  #add(entry) {
    this.entries.set(entry.node.id, entry);
    for (const feature of Object.keys(this.schema[entry.node.class])) {
      for (const node of entry.node[feature] ?? []) this.#add({ node, parent: entry, feature });
    }
  }

  /** @param {string | undefined} id */
  find = (id) => this.entries.get(id ?? "")?.node;

  /** @param {string} id of a node that exists */
  get = (id) => /** @type {Node} */ (this.find(id));

  /**
   * The file, and then each node down to this one.
   * @param {string | undefined} id
   */
  lineage(id) {
    const nodes = [];
    for (let entry = this.entries.get(id ?? ""); entry; entry = entry.parent) nodes.unshift(entry.node);
    return nodes;
  }

  /**
   * What stands at the top of any file.
   * @param {string} name of a class
   * @returns {Node[]}
   */
  roots = (name) => this.files.flatMap((file) => file.roots ?? []).filter((node) => node.class === name);

  /**
   * @param {Node} node
   * @returns {Node[]}
   */
  children = (node) => Object.keys(this.schema[node.class]).flatMap((feature) => node[feature] ?? []);

  /**
   * @param {string} id
   * @returns {Place | undefined}
   */
  placeOf(id) {
    const { parent, feature, node } = this.entries.get(id) ?? {};
    if (parent && feature) return { owner: parent.node.id, feature, index: parent.node[feature].indexOf(node) };
  }

  /**
   * Whether a node may go there: the list takes its class, and is not inside it. A pool's group stays in a pool.
   * @param {Place} place
   * @param {Node} node
   */
  takes({ owner, feature }, node) {
    const fits = feature !== "holds" && this.schema[this.get(owner).class][feature]?.includes(node.class);
    const leavesPools = this.entries.get(node.id)?.feature === "elements" && feature !== "elements";
    return fits && !leavesPools && node.class !== "Project" && !this.lineage(owner).some(({ id }) => id === node.id);
  }

  /**
   * @param {string} id
   * @param {Zone} zone
   * @param {Node} node
   * @returns {Place | undefined}
   */
  placeBy(id, zone, node) {
    const [own, target] = [this.placeOf(id), this.get(id)];
    const inside = Object.keys(this.schema[target.class])
      .filter((feature) => !SIDE_LISTS.includes(feature))
      .map((feature) => ({ owner: id, feature, index: target[feature]?.length ?? 0 }));
    const places = zone === "into" ? inside : own ? [{ ...own, index: own.index + Number(zone === "after") }] : [];
    return places.find((place) => this.takes(place, node));
  }

  /**
   * The nearest place for a node: in this one, after it, or the same further up.
   * @param {string | undefined} id
   * @param {Node} node
   */
  placeNear(id, node) {
    for (const near of this.lineage(id).reverse()) {
      const [into, after] = [this.placeBy(near.id, "into", node), this.placeBy(near.id, "after", node)];
      if (into || after) return into ?? after;
    }
  }

  /**
   * The others of its class in a list.
   * @param {Place} place
   * @param {Node} node
   * @returns {Node[]}
   */
  peers({ owner, feature }, node) {
    const all = feature === "roots" ? this.roots(node.class) : this.children(this.get(owner));
    return all.filter((other) => other.id !== node.id && (other.class === node.class || feature === "elements"));
  }

  /**
   * @param {Place} place
   * @param {Node} node
   */
  insert({ owner, feature, index }, node) {
    (this.get(owner)[feature] ??= []).splice(index, 0, node);
  }

  /** @param {string} id */
  remove(id) {
    const place = this.placeOf(id);
    if (place) this.get(place.owner)[place.feature].splice(place.index, 1);
  }

  /**
   * Puts a node elsewhere in its own list.
   * @param {string} id
   * @param {string | undefined} successor what is to follow it
   */
  reorder(id, successor) {
    const place = /** @type {Place} */ (this.placeOf(id));
    this.remove(id);
    const index = this.placeOf(successor ?? "")?.index ?? this.get(place.owner)[place.feature].length;
    this.insert({ ...place, index }, this.get(id));
  }

  /**
   * A copy with that id, from which those of the nodes in it are made.
   * @param {Node} node
   * @param {string} id
   */
  copy(node, id) {
    const copied = { ...structuredClone(node), id };
    let count = 0;
    /** @param {Node} each */
    const renew = (each) => {
      each.id = `${id}-${++count}`;
      this.children(each).forEach(renew);
    };
    this.children(copied).forEach(renew);
    return copied;
  }
}

/**
 * @param {string} name
 * @param {(string | undefined)[]} taken
 */
export function freeName(name, taken) {
  const [, stem, number] = name.match(/^(.*?)(\d+)$/s) ?? [name, `${name} `, "1"];
  let free = name;
  for (let next = Number(number) + 1; taken.includes(free); next++) free = stem + next;
  return free;
}

/** @param {string} name */
const keyOf = (name) => name.toLowerCase().replace(/[\s_-]/g, "");

/** @param {string} one @param {string} other letter case, spaces, `_` and `-` do not count */
export const isSameName = (one, other) => keyOf(one) === keyOf(other);

/**
 * The pair that gives an input its value.
 * @param {Pair[] | undefined} pairs
 * @param {string} name
 */
export const pairFor = (pairs, name) => pairs?.find((pair) => isSameName(pair.name, name));

/**
 * The pairs with another value for that name, or with none.
 * @param {Pair[] | undefined} pairs
 * @param {string} name
 * @param {string | undefined} value
 */
export function withValue(pairs = [], name, value) {
  const old = pairFor(pairs, name);
  if (value === undefined) return pairs.filter((pair) => pair !== old);
  return old ? pairs.map((pair) => (pair === old ? { ...pair, value } : pair)) : [...pairs, { name, value }];
}
