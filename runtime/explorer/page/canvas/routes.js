// The course of each edge, so that it misses other nodes and its label misses other labels. Only the nodes' places go
// in, so a saved graph looks the same when it is opened again.

/** @typedef {import("./shapes.js").Box} Box */
/** @typedef {{id: string, source: string, target: string, w: number, h: number}} Edge with the size of its label */
/** @typedef {{bend: number, turn: string, shift: number, lift: number}} Route a loop's direction; its label's offset */

const STEP = 32;
const SAMPLES = { least: 16, most: 64 };
/** Edges times all elements; in a larger graph only parallel edges bend. */
const SEARCH_LIMIT = 60000;
const COST = { throughNode: 7, throughLabel: 1.5, labelOnNode: 12, labelOnLabel: 9, step: 0.45 };
/** Cytoscape puts the middle of a loop this far from the node's centre, for each unit of bend. */
const LOOP_REACH = 1.27;
const GAUGE_ROOM = { w: 66, h: 12 };
/** Up, down, right, left. */
const SIDES = [
  { x: 0, y: -1, degrees: 0 },
  { x: 0, y: 1, degrees: 180 },
  { x: 1, y: 0, degrees: 90 },
  { x: -1, y: 0, degrees: -90 },
];
const STRAIGHT = { bend: 0, turn: "0deg", shift: 0, lift: 0 };

export const LOOP_HEIGHT = 22;

/** @param {{h: number}} edge the height that a loop adds for its label and gauges */
export const loopRoom = (edge) => edge.h + GAUGE_ROOM.h + 6;

/**
 * @param {Box} a
 * @param {Box} b
 */
const overlaps = (a, b) => Math.abs(a.x - b.x) * 2 < a.w + b.w && Math.abs(a.y - b.y) * 2 < a.h + b.h;

/**
 * How many of the boxes touch any of the others.
 * @param {Box[]} boxes
 * @param {Box[]} others
 */
const hits = (boxes, others) => boxes.filter((box) => others.some((other) => overlaps(box, other))).length;

/**
 * A point of the curve that Cytoscape draws for this bend.
 * @param {Box} from
 * @param {Box} to
 * @param {number} bend
 * @param {number} t
 */
function along(from, to, bend, t) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const aside = (2 * t * (1 - t) * bend) / (Math.hypot(dx, dy) || 1);
  return { x: from.x + t * dx - aside * dy, y: from.y + t * dy + aside * dx, w: 16, h: 16 };
}

/**
 * @param {Box} from
 * @param {Box} to
 * @param {number} bend
 */
function pointsOf(from, to, bend) {
  const count = Math.min(Math.max(Math.hypot(to.x - from.x, to.y - from.y) / 30, SAMPLES.least), SAMPLES.most);
  return Array.from({ length: count }, (_, index) => along(from, to, bend, index / count));
}

class Router {
  /** @type {Box[]} */ labels = [];
  /** @type {Map<string, number>} the room that is used between two nodes, or on one side of a node */
  taken = new Map();

  /**
   * @param {Map<string, Box>} boxes
   * @param {Edge[]} edges
   */
  constructor(boxes, edges) {
    this.nodes = [...boxes.values()];
    this.ends = (/** @type {Edge} */ edge) => /** @type {Box[]} */ ([boxes.get(edge.source), boxes.get(edge.target)]);
    this.searches = edges.length * (edges.length + boxes.size) <= SEARCH_LIMIT;
    this.lines = this.searches ? edges.filter((edge) => edge.source !== edge.target).map(this.ends) : [];
  }

  /** @param {Box} label */
  costOf(label) {
    return COST.labelOnNode * hits(this.nodes, [label]) + COST.labelOnLabel * hits(this.labels, [label]);
  }

  /**
   * On the side of its node that is most free.
   * @param {Edge} edge
   * @returns {Route}
   */
  loop(edge) {
    const [node] = this.ends(edge);
    const [w, h] = [Math.max(edge.w, GAUGE_ROOM.w) + 8, loopRoom(edge)];
    const lines = this.lines.filter((ends) => ends.includes(node)).map(([from, to]) => pointsOf(from, to, 0));
    const options = SIDES.slice(0, this.searches ? 4 : 1).map(({ x, y, degrees }, rank) => {
      const side = `${degrees} ${edge.source}`;
      const before = this.taken.get(side) ?? 0;
      // Cytoscape would enlarge a second loop with the very same direction.
      const turn = `${degrees + before / 1000}deg`;
      const reach = (x ? node.w : node.h) / 2 + LOOP_HEIGHT + before;
      const label = { x: node.x + x * (reach + w / 2), y: node.y + y * (reach + h / 2), w, h };
      const route = { bend: reach / LOOP_REACH, turn, shift: (x * w) / 2, lift: (y * h - GAUGE_ROOM.h) / 2 };
      const crossings = lines.filter((points) => hits([label], points)).length;
      return {
        route,
        label,
        side,
        used: before + (x ? w : h),
        cost: this.searches ? rank + (before ? 2 : 0) + 2 * crossings + this.costOf(label) : 0,
      };
    });
    const [best] = options.sort((a, b) => a.cost - b.cost);
    this.taken.set(best.side, best.used);
    this.labels.push(best.label);
    return best.route;
  }

  /**
   * @param {Edge} edge
   * @returns {Route}
   */
  search(edge) {
    const [from, to] = this.ends(edge);
    const others = this.nodes.filter((node) => node !== from && node !== to);
    const labelAt = (/** @type {number} */ bend) => ({
      ...along(from, to, bend, 0.5),
      w: Math.max(edge.w, GAUGE_ROOM.w) + 6,
      h: edge.h + 2 * GAUGE_ROOM.h,
    });
    let best = { bend: 0, cost: Infinity };
    for (let steps = 0; steps * COST.step < Math.min(best.cost, COST.labelOnNode); steps++) {
      for (const bend of steps ? [-steps * STEP, steps * STEP] : [0]) {
        const points = pointsOf(from, to, bend);
        const cost =
          steps * COST.step +
          COST.throughNode * hits(others, points) +
          COST.throughLabel * hits(this.labels, points) +
          this.costOf(labelAt(bend));
        if (cost < best.cost) best = { bend, cost };
      }
    }
    this.labels.push(labelAt(best.bend));
    return { ...STRAIGHT, bend: best.bend };
  }

  /**
   * Parallel edges go to either side in turn.
   * @param {Edge} edge
   * @returns {Route}
   */
  fan({ source, target }) {
    const pair = JSON.stringify([source, target].sort());
    const before = this.taken.get(pair) ?? 0;
    this.taken.set(pair, before + 1);
    return { ...STRAIGHT, bend: Math.ceil(before / 2) * 2 * STEP * (before % 2 ? 1 : -1) * (source < target ? 1 : -1) };
  }
}

/**
 * @param {Map<string, Box>} boxes of the nodes
 * @param {Edge[]} edges
 * @returns {Map<string, Route>}
 */
export function route(boxes, edges) {
  const router = new Router(boxes, edges);
  const lengthOf = (/** @type {Box[]} */ [from, to]) => Math.hypot(to.x - from.x, to.y - from.y);
  const shortestFirst = edges.toSorted((a, b) => lengthOf(router.ends(a)) - lengthOf(router.ends(b)));
  return new Map(
    shortestFirst.map((edge) => [
      edge.id,
      router[edge.source === edge.target ? "loop" : router.searches ? "search" : "fan"](edge),
    ]),
  );
}
