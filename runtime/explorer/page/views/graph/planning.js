// The settings of `weft paths`, and the plan that the server makes of them.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSetting } from "../../shell/settings.js";
import { wordsOf } from "../../widgets/words.js";
import { substanceOf } from "./document.js";

/** @typedef {{edge: string, from?: string, to: string, source: string, target: string, action: string, expected: string, notes?: string}} Move */
/**
 * @typedef {object} Test
 * @property {string} id
 * @property {number} [position] what --pick calls it; a test that was kept from the previous plan has none
 * @property {number[]} path its moves, counted from 1
 * @property {number} weight
 * @property {number} [cluster]
 * @property {string} [tester]
 */
/**
 * @typedef {object} Plan
 * @property {Test[]} tests the first of `total`
 * @property {number} total
 * @property {number} steps
 * @property {Move[]} moves
 * @property {Record<string, number>} passes by state and action, how many tests pass it
 * @property {{noun: string, covered: number, total: number}} goal
 * @property {{name: string, reason: string, element?: string}[]} misses
 * @property {string[]} summary
 */
/** @typedef {Record<string, string | number | boolean | string[] | undefined>} Options as the command line names them */
/** @typedef {ReturnType<typeof usePlanning>} Planning */

const SETTLE_MS = 350;
const DEFAULTS = {
  method: "solve",
  keep: "all",
  cover: "edge",
  minimise: "tests",
  sort: "length",
  testers: "",
  category: "",
  phase: "",
  automated: false,
  areaPath: "",
  assignedTo: "",
  .../** @type {Partial<Record<"minNodes" | "maxNodes" | "maxStates" | "maxPaths" | "sample" | "size" | "clusters" | "seed", number>>} */ ({}),
};
export const [SAMPLE, TESTS] = [1000, 10];

/**
 * @param {typeof DEFAULTS} settings
 * @returns {Options}
 */
function optionsOf(settings) {
  const { method, keep, cover, minimise, sort } = settings;
  const solves = method === "solve";
  const covers = solves ? cover !== "edge" : ["cover", "weighted", "number"].includes(keep);
  return {
    all: method === "all",
    sample: method === "sample" && (settings.sample ?? SAMPLE),
    cover: covers && cover,
    minimise: solves && minimise !== "tests" && minimise,
    "min-nodes": settings.minNodes,
    "max-nodes": settings.maxNodes,
    "max-states": settings.maxStates,
    "max-paths": method === "all" && settings.maxPaths,
    weighted: keep === "weighted",
    pick: (keep === "uniform" || keep === "random") && keep,
    size: ["number", "uniform", "random"].includes(keep) && (settings.size ?? TESTS),
    sort: sort !== "length" && sort,
    clusters: settings.clusters,
    seed: settings.seed,
    tester: String(settings.testers)
      .split(",")
      .flatMap((name) => name.trim() || []),
    category: settings.category || undefined,
    phase: settings.phase || undefined,
    automated: settings.automated,
  };
}

/** @param {number[]} positions to "1,4-6" */
function rangesOf(positions) {
  const has = new Set(positions);
  const ends = positions
    .toSorted((a, b) => a - b)
    .filter((position) => !has.has(position - 1) || !has.has(position + 1));
  return ends.map((end, index) => (index === 0 ? "" : has.has(end - 1) ? "-" : ",") + end).join("");
}

/** @param {Test} test */
export const keyOf = (test) => test.path.join();

/** @param {import("../../shell/app.js").App<import("./document.js").Graph>} app */
export function usePlanning(app) {
  const [remembered, setSettings] = useSetting("graph.plan", DEFAULTS);
  const [seed, setSeed] = useState(app.opened.seed ?? remembered.seed);
  const [previous, setPrevious] = useState(/** @type {{name: string, base64: string} | undefined} */ (undefined));
  const [made, setMade] = useState(
    /** @type {{plan?: Plan, error?: string, substance: string, asked: string} | undefined} */ (undefined),
  );
  const [ticks, setTicks] = useState(/** @type {Set<string> | undefined} */ (undefined));
  const [picked, setPicked] = useState(/** @type {{from: Plan, pick: string, plan: Plan} | undefined} */ (undefined));
  const settings = { ...remembered, seed };
  const substance = useMemo(() => substanceOf(app.document), [app.document]);
  const base = optionsOf(settings);
  const asked = useMemo(() => JSON.stringify([base, previous]), [remembered, seed, previous]);
  const listed = made?.plan;
  const isStale = !!made && (made.substance !== substance || made.asked !== asked);
  const canTick = !base.pick && !base.size && !base.weighted;
  const isTicked = (/** @type {Test} */ test) => !canTick || !ticks || !test.position || ticks.has(keyOf(test));
  const pick = useMemo(() => {
    const positions =
      canTick && ticks && listed?.tests.flatMap((test) => (test.position && isTicked(test) ? test.position : []));
    return positions ? rangesOf(positions) : undefined;
  }, [listed, ticks, canTick]);
  /** @type {Options} */
  const options = { ...base, pick: pick || base.pick };
  const words = (/** @type {Options} */ more = {}) => [
    "paths",
    app.file,
    ...wordsOf({
      diagram: app.file === app.opened.file && app.facts.diagram,
      ...options,
      previous: previous?.name,
      ...more,
    }),
  ];
  const lastPlan = useRef(/** @type {{substance: string, basis: string} | undefined} */ (undefined));

  async function generate() {
    app.log(`$ ${app.command(words({ pick: base.pick }))}`, "command");
    const outcome = await app.request("plan", { options: base, previous }, "Generating");
    if (!outcome) return;
    app.report(outcome.log);
    // Ticks outlast a change that only orders or labels the same tests.
    const basis = JSON.stringify({ ...base, sort: 0, clusters: 0, tester: 0, category: 0, phase: 0, automated: 0 });
    if (lastPlan.current?.substance !== substance || lastPlan.current.basis !== basis) setTicks(undefined);
    lastPlan.current = { substance, basis };
    setMade({ plan: outcome.result, error: outcome.error, substance, asked });
  }

  // Once there is a plan, it follows the settings. After an edit of the graph, the user says when.
  useEffect(() => {
    const timer = made && (made.asked !== asked || app.jobs.has("plan")) ? setTimeout(generate, SETTLE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [asked]);

  useEffect(() => {
    if (!listed || !pick || isStale) return;
    app.request("plan", { options, previous }, "Measuring the picked tests").then((outcome) => {
      if (outcome?.result) setPicked({ from: listed, pick, plan: outcome.result });
    });
  }, [listed, pick, isStale]);

  /** @type {Plan | undefined} */
  const plan = useMemo(() => {
    if (!listed || pick === undefined) return listed;
    const nothing = {
      ...listed,
      tests: [],
      total: 0,
      steps: 0,
      passes: {},
      misses: [],
      summary: [],
      goal: { ...listed.goal, covered: 0 },
    };
    return pick && picked?.from === listed ? picked.plan : pick ? listed : nothing;
  }, [listed, pick, picked]);

  /**
   * @param {string} name
   * @param {string} [format]
   * @param {Options} [more]
   */
  async function exportAs(name, format, more = {}) {
    app.log(`$ ${app.command([...words({ ...more, format }), "-o", name])}`, "command");
    await app.export(name, { previous, options: { ...options, ...more, format } });
  }

  return {
    settings,
    options,
    previous,
    isStale,
    canTick,
    ticks,
    /** All tests to pick from. */
    listed,
    /** Those that are picked. */
    plan,
    error: made?.error,
    canExport: !!plan?.total && !isStale,
    words,
    generate,
    exportAs,
    setPrevious,
    isTicked,
    setTicks,
    change(/** @type {Partial<typeof DEFAULTS>} */ values) {
      if ("seed" in values) setSeed(values.seed);
      setSettings({ ...remembered, ...values });
    },
    reset() {
      setSeed(undefined);
      setPrevious(undefined);
      setSettings({ ...DEFAULTS });
    },
    tick(/** @type {Test} */ test) {
      const next = new Set(ticks ?? listed?.tests.map(keyOf));
      if (!next.delete(keyOf(test))) next.add(keyOf(test));
      setTicks(next.size === listed?.total ? undefined : next);
    },
  };
}
