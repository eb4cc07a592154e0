// Tests by their paths, so that they keep their meaning when the graph or the list changes: the picks, or a plan to
// compare with. The server follows them through edits; see runtime/explorer/views/graph/trails.lua.

/** @typedef {import("./planning.js").Test} Test */
/** @typedef {{id: string}} EdgeRecord the rest is the server's */
/**
 * @typedef {object} Snapshot
 * @property {EdgeRecord[]} edges
 * @property {Pick<Test, "id" | "path" | "tester" | "category" | "phase" | "automated">[]} tests
 */

/**
 * @param {EdgeRecord[]} edges as the server has just given them
 * @param {Snapshot["tests"]} tests
 * @returns {Snapshot}
 */
export const snapshotOf = (edges, tests) => ({
  edges,
  tests: tests.map(({ id, path, tester, category, phase, automated }) => {
    return { id, path, tester, category, phase, automated: automated || undefined };
  }),
});

/** @param {Snapshot} snapshot as `--previous` takes it */
export const jsonLinesOf = ({ edges, tests }) =>
  tests
    .map(({ path, ...fields }) => `${JSON.stringify({ ...fields, edges: path.map((edge) => edges[edge - 1].id) })}\n`)
    .join("");
