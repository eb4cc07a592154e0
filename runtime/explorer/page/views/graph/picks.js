// The tests that are ticked by hand, and what they cover. They are remembered as paths, never as rows.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSetting } from "../../shell/settings.js";
import { withPicks } from "./options.js";
import { snapshotOf } from "./snapshot.js";

/** @typedef {import("./planning.js").Figures} Figures */
/** @typedef {import("./planning.js").Listing} Listing */
/** @typedef {import("./planning.js").Made} Made */
/** @typedef {import("./snapshot.js").Snapshot} Snapshot */

/**
 * @param {Listing} listed
 * @returns {Figures} those of no test at all
 */
function nothingOf({ goal, states, actions, changes }) {
  const none = (/** @type {typeof states} */ { total }) => ({ covered: 0, total });
  const shares = { goal: { ...goal, covered: 0 }, states: none(states), actions: none(actions) };
  const dropped = changes && { changes: { kept: 0, added: 0, dropped: changes.kept + changes.dropped } };
  return {
    total: 0,
    steps: 0,
    passes: {},
    misses: [],
    testers: {},
    verdict: "No test is ticked.",
    ...shares,
    ...dropped,
  };
}

/** @param {Listing | undefined} listed is ticked whole if it has none of the picks, while the user decides on those */
function ticksOf(listed) {
  const picks = listed?.picks;
  return picks && (picks.found.length || !picks.lost.length) ? new Set(picks.found) : undefined;
}

/**
 * @param {import("../../shell/app.js").App} app
 * @param {Made | undefined} made
 * @param {boolean} isStale
 */
export function usePicks(app, made, isStale) {
  const [remembered, remember] = useSetting("graph.picks", /** @type {Snapshot | undefined} */ (undefined));
  const [changed, setChanged] = useState(/** @type {{of?: Made, ticks?: Set<string>}} */ ({}));
  const [measured, setMeasured] = useState(/** @type {{ticks?: Set<string>, result?: Figures, error?: string}} */ ({}));
  const listed = made?.listed;
  const isWhole = !!listed && listed.tests.length === listed.total;
  const isUntouched = changed.of !== made;
  const lost = (isUntouched && listed?.picks?.lost) || [];
  /** The ids of the ticked tests, unless all are. */
  const ticks = useMemo(() => {
    const wanted = isUntouched ? ticksOf(listed) : changed.ticks;
    return wanted?.size === listed?.total ? undefined : wanted;
  }, [made, changed]);
  const options = useMemo(() => made && ticks && withPicks(made.options, ticks, !!listed?.changes), [ticks]);
  const isAnswered = !ticks?.size || measured.ticks === ticks;

  useLayoutEffect(() => {
    if (!made || !ticks?.size || isStale || isAnswered) return;
    let isWanted = true;
    app
      .request("measure", { options, earlier: made.earlier, past: made.past }, "Measuring the picked tests")
      .then((outcome) => {
        if (outcome || isWanted) setMeasured({ ticks, ...(outcome ?? { error: "Measuring was cancelled." }) });
      });
    return () => void (isWanted = false);
  }, [ticks, isStale]);

  const figures = useMemo(() => {
    if (!listed || !ticks) return listed;
    return !ticks.size ? nothingOf(listed) : isAnswered ? measured.result : undefined;
  }, [listed, ticks, measured]);
  // While ticks are measured, the last figures hold the rows and the picture in place.
  const last = useRef({ listed, figures });
  if (figures || last.current.listed !== listed) last.current = { listed, figures: figures ?? listed };
  /** Testers are dealt among the ticked tests alone. */
  const tests = useMemo(() => {
    const ticked = listed?.tests.filter(({ id }) => !ticks || ticks.has(id)) ?? [];
    return ticked.map((test) => ({ ...test, tester: (figures ?? listed)?.testers[test.id] }));
  }, [listed, ticks, figures]);

  useLayoutEffect(() => {
    if (listed && !lost.length && (ticks || remembered)) remember(ticks ? snapshotOf(listed.edges, tests) : undefined);
  }, [tests, lost.length]);

  /** Unless the plan on screen is empty, or too long for the page to hold. */
  const isComparable = isWhole && tests.length > 0;
  const setTicks = (/** @type {Set<string> | undefined} */ next) => setChanged({ of: made, ticks: next });
  return {
    remembered,
    /** The ids that remembered picks had, which the list lacks. They stay remembered until the user decides. */
    lost,
    ticks,
    options,
    figures: last.current.figures,
    /** Whether they are those of the ticked tests yet. */
    isMeasured: !!figures,
    failure: ticks?.size && isAnswered ? measured.error : undefined,
    tests,
    isComparable,
    snapshot: () => (listed && isComparable ? snapshotOf(listed.edges, tests) : undefined),
    canTick: isWhole && !isStale && !lost.length && !app.jobs.has("plan"),
    setTicks,
    tick(/** @type {{id: string}} */ { id }) {
      const next = new Set(ticks ?? listed?.tests.map((test) => test.id));
      if (!next.delete(id)) next.add(id);
      setTicks(next);
    },
  };
}
