// How one part of the graph looks. Whatever has a colour has a word or a kind of line too.
import { PALETTE, SERIES } from "../../canvas/palette.js";
import { edgeData, nodeData } from "../../canvas/shapes.js";

/** @typedef {import("./document.js").Graph} Graph */
/** @typedef {import("./document.js").State} State */
/** @typedef {import("./document.js").Action} Action */
/** @typedef {import("../../canvas/shapes.js").Tag} Tag */
/** @typedef {import("../../canvas/shapes.js").CanvasNode} CanvasNode */
/** @typedef {import("../../canvas/shapes.js").CanvasEdge} CanvasEdge */

export const SWITCHES = {
  edges: "Actions",
  names: "Names of states",
  labels: "Names of actions",
  guards: "Guards",
  weights: "Weight gauges",
  coverage: "Coverage gauges",
  dependencies: "Dependencies",
  excluded: "What is excluded",
  legend: "Legend",
};
/** @typedef {Record<keyof typeof SWITCHES, boolean>} Visible */

export const MARKS = /** @type {const} */ ([
  {
    flag: "start",
    label: "Start",
    key: "S",
    tag: "START",
    colour: PALETTE.green,
    wash: PALETTE.greenWash,
    help: "Tests may begin here",
  },
  {
    flag: "final",
    label: "End",
    key: "E",
    tag: "END",
    colour: PALETTE.red,
    wash: PALETTE.redWash,
    help: "Tests end here",
  },
  {
    flag: "include",
    label: "In every test",
    key: "I",
    tag: "EVERY TEST",
    colour: PALETTE.accent,
    wash: PALETTE.accentWash,
    help: "Every test passes here",
  },
  {
    flag: "exclude",
    label: "Excluded",
    key: "X",
    tag: "EXCLUDED",
    colour: PALETTE.grey,
    wash: PALETTE.greyWash,
    help: "No test passes here",
  },
]);

export const RULES = {
  notIf: { words: "is never in a test with", node: "NEVER", other: "IF" },
  alsoIf: { words: "is also in each test with", node: "ALSO", other: "IF" },
  onlyAfter: { words: "comes only after", node: "LATER", other: "FIRST" },
};

const ENTRY_ROOM = 100;

/**
 * The two tags of a dependency: one colour and one number, filled for the cause and hollow for the effect.
 * @param {import("./document.js").Dependency} dependency
 * @param {number} index
 * @returns {{node: Tag, other: Tag}}
 */
export function pairOf({ rule }, index) {
  const colour = SERIES[index % SERIES.length];
  return {
    node: { text: `${index + 1}: ${RULES[rule].node}`, colour, hollow: true },
    other: { text: `${index + 1}: ${RULES[rule].other}`, colour },
  };
}

/**
 * @param {Graph} graph
 * @param {import("./planning.js").Figures | undefined} plan
 * @param {Visible} visible
 * @returns {(element: State | Action) => import("../../canvas/shapes.js").Gauge[]}
 */
function gauger(graph, plan, visible) {
  const weights = new Map(graph.nodes.map((node) => [node.id, node.weight ?? 1]));
  const meanOf = (/** @type {Action} */ edge) =>
    ((weights.get(edge.source ?? "") ?? 1) + (weights.get(edge.target) ?? 1)) / 2;
  for (const edge of graph.edges) weights.set(edge.id, edge.weight ?? meanOf(edge));
  const heaviest = [...weights.values()].reduce((most, weight) => Math.max(most, weight), 0);
  const hasWeights = visible.weights && new Set(weights.values()).size > 1;
  return ({ id }) => [
    ...(hasWeights ? [{ letter: "W", share: (weights.get(id) ?? 0) / heaviest, colour: PALETTE.purple }] : []),
    ...(plan && visible.coverage
      ? [{ letter: "C", share: (plan.passes[id] ?? 0) / (plan.total || 1), colour: PALETTE.green }]
      : []),
  ];
}

/**
 * A start action may come from nowhere; it is drawn from a dot.
 * @param {Action} edge
 * @param {State | undefined} target
 * @returns {CanvasNode}
 */
function dotBefore(edge, target) {
  const half = nodeData({ id: "", label: target?.name ?? "" }).w / 2;
  const length = edgeData({ id: "", source: "", target: "", label: edge.action }).w + ENTRY_ROOM;
  const place = target?.x === undefined ? {} : { x: Math.round(target.x - half - length), y: target.y };
  return {
    id: `before ${edge.id}`,
    label: "",
    shape: "ellipse",
    width: 14,
    height: 14,
    fill: PALETTE.green,
    stroke: PALETTE.green,
    fixed: true,
    ...place,
  };
}

/**
 * @param {Graph} graph
 * @param {string} part
 * @param {import("./planning.js").Figures | undefined} plan
 * @param {Visible} visible
 * @returns {{nodes: CanvasNode[], edges: CanvasEdge[]}}
 */
export function pictureOf(graph, part, plan, visible) {
  const gaugesOf = gauger(graph, plan, visible);
  const isShown = (/** @type {State | Action} */ element) =>
    element.part === part && (visible.excluded || !element.exclude);
  const isMissed = (/** @type {State | Action} */ element) => plan && !plan.passes[element.id] && !element.exclude;
  const pairs = (visible.dependencies ? graph.dependencies : []).map((rule, index) => ({
    rule,
    ...pairOf(rule, index),
  }));

  /** @type {(node: State) => CanvasNode} */
  const drawState = (node) => {
    const marks = MARKS.filter(({ flag }) => node[flag]);
    const mark = node.exclude ? marks.at(-1) : marks[0];
    const tags = [
      ...marks.map(({ tag, colour }) => ({ text: tag, colour })),
      ...(node.shared ? [{ text: "SHARED", colour: PALETTE.grey, hollow: true }] : []),
      ...pairs.flatMap((pair) =>
        /** @type {const} */ (["other", "node"]).flatMap((end) => (pair.rule[end] === node.id ? pair[end] : [])),
      ),
    ];
    return {
      id: node.id,
      label: visible.names ? node.name : "",
      x: node.x,
      y: node.y,
      tags,
      gauges: gaugesOf(node),
      fill: mark?.wash,
      stroke: mark?.colour ?? (isMissed(node) ? PALETTE.red : undefined),
      line: isMissed(node) ? "dashed" : node.final ? "double" : "solid",
    };
  };

  /** @type {(edge: Action) => CanvasEdge} */
  const drawAction = (edge) => {
    const called = graph.parts.find(({ id }) => id === edge.calls);
    const remarks = [
      edge.guard && visible.guards && `[${edge.guard}]`,
      called && `via ${called.name}`,
      edge.start && edge.source && "(start)",
      edge.exclude && "(excluded)",
    ];
    return {
      id: edge.id,
      source: edge.source ?? `before ${edge.id}`,
      target: edge.target,
      gauges: gaugesOf(edge),
      label: visible.labels ? [edge.action, ...remarks].filter(Boolean).join("\n") : "",
      stroke: isMissed(edge) ? PALETTE.red : edge.start && !edge.exclude ? PALETTE.green : undefined,
      line: edge.exclude ? "dotted" : isMissed(edge) ? "dashed" : "solid",
      hidden: !visible.edges,
    };
  };

  const states = new Map(graph.nodes.filter(isShown).map((node) => [node.id, node]));
  const actions = graph.edges.filter(
    (edge) => isShown(edge) && states.has(edge.target) && (!edge.source || states.has(edge.source)),
  );
  const dots = actions.filter((edge) => !edge.source).map((edge) => dotBefore(edge, states.get(edge.target)));
  return { nodes: [...[...states.values()].map(drawState), ...dots], edges: actions.map(drawAction) };
}
