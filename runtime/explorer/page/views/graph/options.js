// From the planner's settings and ticks to the options of `weft paths`.

/** @typedef {Record<string, string | number | boolean | string[] | undefined>} Options by their names */
/** @typedef {"minNodes" | "maxNodes" | "maxStates" | "maxPaths" | "sample" | "size" | "clusters" | "seed"} Numeric */

export const DEFAULTS = {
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
  .../** @type {Partial<Record<Numeric, number>>} */ ({}),
};
export const [SAMPLE, TESTS] = [1000, 10];
const SIZED_PICKS = ["diverse", "uniform", "random"];

/**
 * @param {typeof DEFAULTS} settings
 * @returns {Options}
 */
export function optionsOf(settings) {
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
    pick: [...SIZED_PICKS, "clusters"].includes(keep) && keep,
    size: [...SIZED_PICKS, "number"].includes(keep) && (settings.size ?? TESTS),
    sort: sort !== "length" && sort,
    clusters: settings.clusters ?? (keep === "clusters" && TESTS),
    seed: settings.seed,
    tester: String(settings.testers)
      .split(",")
      .flatMap((name) => name.trim() || []),
    category: settings.category || undefined,
    phase: settings.phase || undefined,
    automated: settings.automated,
  };
}

/**
 * The options that keep only these tests. An id is the test's place in the whole list, so it can stand in for any
 * other `--pick`. With an earlier plan there are other ids too, and no place for the tests that are kept.
 * @param {Options} options
 * @param {Set<string>} ids
 * @param {boolean} hasEarlier
 * @returns {Options}
 */
export function withPicks(options, ids, hasEarlier) {
  const isNumbered = (/** @type {string} */ id) => /^P[1-9]\d{0,8}$/.test(id);
  const has = (/** @type {number} */ number) => ids.has(`P${number}`);
  const ranges = [...ids]
    .flatMap((id) => (isNumbered(id) ? +id.slice(1) : []))
    .filter((number) => !has(number - 1) || !has(number + 1))
    .sort((a, b) => a - b)
    .map((end) => `${has(end - 1) ? "-" : ","}${hasEarlier ? "P" : ""}${end}`);
  const others = [...ids].flatMap((id) => (isNumbered(id) ? [] : `,${id}`));
  return { ...options, pick: [...ranges, ...others].join("").slice(1), size: !options.pick && options.size };
}
