// Stepping through the plan: which test and step the user is at, and what lights up.
import { useEffect, useMemo, useState } from "preact/hooks";

/** @typedef {ReturnType<typeof useWalk>} Walk */

const PLAY_MS = 900;
const NUMBERS_SHOWN = 3;
const [LONG, NEAR] = [60, 8];

/**
 * By action, the numbers of the steps that take it.
 * @param {import("./planning.js").Move[]} moves
 * @param {number} first
 */
function numbersOf(moves, first) {
  const steps = /** @type {Map<string, number[]>} */ (new Map());
  moves.forEach(({ edge }, offset) => steps.get(edge)?.push(first + offset) ?? steps.set(edge, [first + offset]));
  const listed = (/** @type {number[]} */ all) =>
    all.slice(0, NUMBERS_SHOWN).join(", ") + (all.length > NUMBERS_SHOWN ? "…" : "");
  return new Map([...steps].map(([edge, all]) => [edge, listed(all)]));
}

/** @param {import("./planning.js").Planning} planning */
export function useWalk({ listed }) {
  const [at, setAt] = useState({ key: "", step: -1 });
  const [wantedCluster, setCluster] = useState(0);
  const [playing, setPlaying] = useState(false);

  const all = useMemo(() => (listed?.tests ?? []).map((test) => ({ ...test, key: test.path.join() })), [listed]);
  const clusters = useMemo(() => [...new Set(all.flatMap((test) => test.cluster || []))].sort((a, b) => a - b), [all]);
  const cluster = clusters.includes(wantedCluster) ? wantedCluster : 0;
  const tests = useMemo(() => all.filter((test) => !cluster || test.cluster === cluster), [all, cluster]);
  const index = useMemo(() => tests.findIndex((test) => test.key === at.key), [tests, at.key]);
  const test = tests.at(index < 0 ? tests.length : index);
  const movesOf = (/** @type {{path: number[]}} */ { path }) =>
    listed ? path.map((move) => listed.moves[move - 1]) : [];
  const moves = useMemo(() => (test ? movesOf(test) : []), [test]);
  const step = test ? at.step : -1;

  // All of a long test would light all of the graph, so only the steps near the current one do.
  const [from, to] = moves.length > LONG && step >= 0 ? [Math.max(step - NEAR, 0), step + NEAR + 1] : [0, moves.length];
  const lit = useMemo(() => {
    const shown = test ? moves.slice(from, to) : cluster ? tests.flatMap(movesOf) : undefined;
    return shown && new Set(shown.flatMap((move) => [move.from ?? `before ${move.edge}`, move.edge, move.to]));
  }, [moves, tests, from, to]);
  const numbers = useMemo(() => numbersOf(moves.slice(from, to), from + 1), [moves, from, to]);

  /**
   * @param {number} wanted
   * @param {number} [firstStep]
   */
  function toTest(wanted, firstStep = -1) {
    const found = tests[Math.max(0, Math.min(wanted, tests.length - 1))];
    if (found && found !== test) setAt({ key: found.key, step: firstStep });
  }

  /** @param {number} wanted past either end, it goes on in the neighbouring test */
  function toStep(wanted) {
    if (!test || (wanted >= moves.length && index < tests.length - 1)) toTest(index + 1, 0);
    else if (wanted < 0 && index > 0) toTest(index - 1, tests[index - 1].path.length - 1);
    else setAt({ key: test.key, step: Math.max(0, Math.min(wanted, moves.length - 1)) });
  }

  useEffect(() => {
    const isOver = !tests.length || (test && step === moves.length - 1);
    const timer = playing
      ? setTimeout(() => (isOver ? setPlaying(false) : toStep(step + 1)), isOver ? 0 : PLAY_MS)
      : undefined;
    return () => clearTimeout(timer);
  }, [playing, test, step]);

  function leave() {
    setAt({ key: "", step: -1 });
    setPlaying(false);
  }

  return {
    tests,
    test,
    index,
    moves,
    step,
    lit,
    numbers,
    clusters,
    cluster,
    playing,
    toTest,
    toStep,
    leave,
    move: moves.at(step < 0 ? moves.length : step),
    showCluster: (/** @type {number} */ number) => (leave(), setCluster(number)),
    play() {
      if (!playing) toStep(step === moves.length - 1 ? 0 : step + 1);
      setPlaying(!playing);
    },
  };
}
