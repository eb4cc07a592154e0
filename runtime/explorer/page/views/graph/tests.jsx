// The plan: its tests, what it misses, and the steps of one test.
import { useState } from "preact/hooks";
import { SERIES } from "../../canvas/palette.js";
import { Segmented, Tool } from "../../widgets/controls.jsx";
import { Empty, List } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { Pill } from "./constraints.jsx";
import { badgeOf, Changes, Coverage } from "./coverage.jsx";

/** @typedef {import("./planning.js").Figures} Figures */
/** @typedef {{editor: import("./editor.js").Editor, planning: import("./planning.js").Planning, walk: import("./walk.js").Walk}} Props */

const clusterTag = (/** @type {number} */ number) => ({
  text: `C${number}`,
  colour: SERIES[(number - 1) % SERIES.length],
});

/** @param {Props} props */
export function Tests(props) {
  const { planning, walk } = props;
  const { listed, plan, error } = planning;
  const [tab, setTab] = useState("tests");
  if (error) return <Empty icon="warning" title="There is no plan" children={error} />;
  if (!plan || !listed)
    return <Empty icon="play" title="No tests yet" children="Generate lists them here, with what they cover." />;
  const misses = plan.goal.total - plan.goal.covered;
  const showsMisses = tab === "misses" || !listed.total;
  return (
    <>
      <Coverage {...props} plan={plan} />
      {listed.total > 0 && (
        <Segmented
          tabs
          label="Results"
          value={tab}
          choices={[
            ["tests", "Tests"],
            ["misses", `Not covered (${misses.toLocaleString("en")})`],
          ]}
          onChange={setTab}
        />
      )}
      {showsMisses ? <Misses {...props} plan={plan} /> : <TestList {...props} />}
      {!showsMisses && walk.test ? <Steps {...props} /> : <Changes listed={listed} />}
    </>
  );
}

/** @param {Props & {plan: Figures}} props */
function Misses({ editor, plan }) {
  return (
    <div class="grow scroll misses">
      {plan.misses.map(({ name, reason, element }) => (
        <button type="button" onClick={() => element && editor.goTo(element)}>
          {name}
          <div class="hint">{reason}</div>
        </button>
      ))}
      {plan.misses.length > 0 && plan.misses.length < plan.goal.total - plan.goal.covered && (
        <p class="hint padded">An exported plan lists the rest.</p>
      )}
    </div>
  );
}

/** @param {Props} props */
function TestList({ planning, walk }) {
  const { listed, picks, settings } = planning;
  const { canTick, ticks } = picks;
  const isTicked = (/** @type {{id: string}} */ { id }) => !ticks || ticks.has(id);
  const moves = listed?.moves ?? [];
  /** @param {{sort: string, children: string}} props */
  const sorter = ({ sort, children }) => (
    <button
      type="button"
      class="figure"
      title={`Sort by ${sort}`}
      aria-pressed={settings.sort === sort}
      onClick={() => planning.change({ sort })}
      children={children}
    />
  );
  /** @param {typeof walk.tests[0]} test */
  const row = (test) => (
    <>
      <input
        type="checkbox"
        aria-label="Keep this test"
        checked={isTicked(test)}
        disabled={!canTick}
        onClick={(event) => (event.stopPropagation(), picks.tick(test))}
      />
      <b class="id">{test.id}</b>
      <span class="grow clip" title={planning.plan?.testers[test.id]}>
        to {moves[test.path[test.path.length - 1] - 1].target}
      </span>
      {test.change && badgeOf(test.change === "kept" && !isTicked(test) ? "dropped" : test.change)}
      {!!test.cluster && <Pill tag={clusterTag(test.cluster)} />}
      <span class="figure">{test.path.length}</span>
      <span class="figure">{+test.weight.toFixed(1)}</span>
    </>
  );
  return (
    <div
      class="tests"
      style={{
        flexBasis: walk.test ? `min(28%, ${walk.tests.length * 30 + (walk.clusters.length ? 72 : 30)}px)` : "100%",
      }}
    >
      {walk.clusters.length > 0 && (
        <div class="row clusters">
          {[0, ...walk.clusters].map((number) => (
            <button
              type="button"
              class="chip"
              aria-pressed={number === walk.cluster}
              onClick={() => walk.showCluster(number)}
            >
              {number ? <Pill tag={clusterTag(number)} /> : "All clusters"}
            </button>
          ))}
        </div>
      )}
      <header class="row">
        <input
          type="checkbox"
          aria-label="Keep all tests"
          checked={!ticks}
          indeterminate={!!ticks?.size}
          disabled={!canTick}
          onChange={() => picks.setTicks(ticks ? undefined : new Set())}
        />
        <span class="grow clip">
          {listed && listed.total > listed.tests.length ? `First ${listed.tests.length.toLocaleString("en")}` : "Test"}
        </span>
        {sorter({ sort: "length", children: "Steps" })}
        {sorter({ sort: "weight", children: "Weight" })}
      </header>
      <List
        label="Tests"
        items={walk.tests}
        height={30}
        current={walk.index}
        row={row}
        onPick={(index) => (index === walk.index ? walk.leave() : walk.toTest(index))}
      />
    </div>
  );
}

/** @param {Props} props */
function Steps({ walk }) {
  const { test, moves, step } = walk;
  /** @type {(move: import("./planning.js").Move, index: number) => import("preact").ComponentChildren} */
  const row = (move, index) => (
    <>
      <span class="number">{index + 1}</span>
      <div class="grow" title={[move.action, move.expected, move.notes].filter(Boolean).join("\n")}>
        <div class="clip">{move.action || `go to ${move.target}`}</div>
        <div class="hint clip">{move.expected}</div>
      </div>
    </>
  );
  return (
    <div class="steps">
      <header class="row">
        <b class="grow clip">
          {test?.id}, from {moves[0].source}
        </b>
        <Tool icon="close" title="Leave the test" keys="Esc" onClick={walk.leave} />
      </header>
      <List label="Steps" items={moves} height={44} current={step} row={row} onPick={walk.toStep} />
    </div>
  );
}

/** @param {{walk: import("./walk.js").Walk}} props the buttons for stepping, over the canvas */
export function Stepper({ walk }) {
  const { tests, test, index, moves, step } = walk;
  return (
    <div class="floating stepper">
      <Tool icon="first" title="Previous test" keys="↑" disabled={index <= 0} onClick={() => walk.toTest(index - 1)} />
      <Tool
        icon="left"
        title="Previous step"
        keys="←"
        disabled={index <= 0 && step <= 0}
        onClick={() => walk.toStep(step - 1)}
      />
      <Tool
        icon={walk.playing ? "pause" : "play"}
        title={walk.playing ? "Pause" : "Play"}
        keys="P"
        onClick={walk.play}
      />
      <Tool
        icon="right"
        title="Next step"
        keys="→"
        disabled={index === tests.length - 1 && step === moves.length - 1}
        onClick={() => walk.toStep(step + 1)}
      />
      <Tool
        icon="last"
        title="Next test"
        keys="↓"
        disabled={index === tests.length - 1}
        onClick={() => walk.toTest(index + 1)}
      />
      <output>
        {test
          ? `${test.id}: ${step < 0 ? count(moves.length, "step") : `step ${step + 1} of ${moves.length}`}`
          : "Step through"}
      </output>
    </div>
  );
}
