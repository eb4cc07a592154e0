// The plan: its coverage, its tests, and the steps of one.
import { useMemo, useState } from "preact/hooks";
import { SERIES } from "../../canvas/palette.js";
import { Segmented, Tool } from "../../widgets/controls.jsx";
import { Empty, List, Meter, Notice } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { Pill } from "./constraints.jsx";

/** @typedef {import("./planning.js").Plan} Plan */
/** @typedef {{editor: import("./editor.js").Editor, planning: import("./planning.js").Planning, walk: import("./walk.js").Walk}} Props */

const clusterTag = (/** @type {number} */ number) => ({
  text: `C${number}`,
  colour: SERIES[(number - 1) % SERIES.length],
});

/** @param {Props} props */
export function Tests(props) {
  const { planning, walk } = props;
  const { plan, error } = planning;
  const [tab, setTab] = useState("tests");
  if (error) return <Empty icon="warning" title="There is no plan" children={error} />;
  if (!plan)
    return <Empty icon="play" title="No tests yet" children="Generate lists them here, with what they cover." />;
  const misses = plan.misses.length && plan.goal.total - plan.goal.covered;
  const showsMisses = misses > 0 && (tab === "misses" || !plan.total);
  return (
    <>
      <Coverage {...props} plan={plan} />
      {misses > 0 && plan.total > 0 && (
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
      {!showsMisses && walk.test && <Steps {...props} />}
    </>
  );
}

/** @param {Props & {plan: Plan}} props */
function Coverage({ editor: { graph, app }, planning, plan }) {
  const passed = useMemo(
    () => [graph.nodes, graph.edges].map((elements) => elements.filter(({ id }) => plan.passes[id]).length),
    [graph, plan],
  );
  const { noun, covered, total } = plan.goal;
  const [headline, changes] = plan.summary;
  const verdict = [headline?.replace(/.*; /, ""), changes].filter(Boolean).join("; ");
  return (
    <div class="stack padded coverage">
      {planning.isStale && !app.jobs.has("plan") && (
        <Notice kind="warning">
          This plan is out of date.{" "}
          <button type="button" class="link" onClick={planning.generate} children="Generate again" />
        </Notice>
      )}
      <div>
        <h2>
          {count(plan.total, "test")}, {count(plan.steps, "step")}
        </h2>
        <p class="hint">{headline && !plan.total ? "No legal test covers anything." : verdict}</p>
      </div>
      {noun !== "edge" && noun !== "node" && (
        <Meter label={`${noun[0].toUpperCase()}${noun.slice(1)}s`} value={covered} total={total} />
      )}
      <Meter
        label="Actions"
        {...(noun === "edge" ? { value: covered, total } : { value: passed[1], total: graph.edges.length })}
      />
      <Meter
        label="States"
        {...(noun === "node" ? { value: covered, total } : { value: passed[0], total: graph.nodes.length })}
      />
    </div>
  );
}

/** @param {Props & {plan: Plan}} props */
function Misses({ editor, plan }) {
  return (
    <div class="grow scroll misses">
      {plan.misses.map(({ name, reason, element }) => (
        <button type="button" onClick={() => element && editor.goTo(element)}>
          {name}
          <div class="hint">{reason}</div>
        </button>
      ))}
      {plan.misses.length < plan.goal.total - plan.goal.covered && (
        <p class="hint padded">An exported plan lists the rest.</p>
      )}
    </div>
  );
}

/** @param {Props} props */
function TestList({ planning, walk }) {
  const { listed, canTick, ticks, settings } = planning;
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
      {canTick && (
        <input
          type="checkbox"
          aria-label="Keep this test"
          checked={planning.isTicked(test)}
          disabled={!test.position}
          onClick={(event) => (event.stopPropagation(), planning.tick(test))}
        />
      )}
      <b class="id">{test.id || "–"}</b>
      <span class="grow clip" title={test.tester}>
        to {moves[test.path[test.path.length - 1] - 1].target}
      </span>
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
        {canTick && (
          <input
            type="checkbox"
            aria-label="Keep all tests"
            checked={!ticks}
            indeterminate={!!ticks?.size}
            onChange={() => planning.setTicks(ticks ? undefined : new Set())}
          />
        )}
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
          {test?.id || "Not kept"}, from {moves[0].source}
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
          ? `${test.id || "Not kept"}: ${step < 0 ? count(moves.length, "step") : `step ${step + 1} of ${moves.length}`}`
          : "Step through"}
      </output>
    </div>
  );
}
