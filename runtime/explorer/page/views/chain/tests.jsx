// The tests below the pictures: their list, and the steps of one.
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, Tool } from "../../widgets/controls.jsx";
import { List } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";

/** @typedef {{id: string, name?: string, steps: number[]}} Test */
/** @typedef {{rows: {feature?: string, action: string, expected: string}[], on: string[], by: string[]}} Step */
/** @typedef {{listed: Test[], total: number, steps: Step[], facts: {label: string, text: string}[]}} Suite */

const MOST_ROWS = 400;

/** @param {{step: Step, part: "action" | "expected"}} props */
const Cell = ({ step, part }) => (
  <td>
    {step.rows.map((row) => (
      <div>
        {row.feature && <span class="badge info">{row.feature}</span>} {row[part]}
      </div>
    ))}
  </td>
);

/**
 * @param {object} props
 * @param {Suite} props.suite
 * @param {import("preact").ComponentChildren} props.scope what the tests are for
 * @param {number} props.test
 * @param {number} props.step -1 for none
 * @param {Set<number>} [props.hits] the steps that the selection is on
 * @param {Set<Test>} [props.through] the tests that cover the selection
 * @param {(test: number, step?: number) => void} props.onPick
 */
export function Tests({ suite, scope, test, step, hits, through, onPick }) {
  const body = useRef(/** @type {HTMLDivElement | null} */ (null));
  const shown = suite.listed[test];
  const numbers = shown?.steps ?? [];
  const marked = step >= 0 ? step : numbers.findIndex((number) => hits?.has(number));
  const first = Math.max(0, marked - (marked % MOST_ROWS));
  useLayoutEffect(() => {
    const row = body.current?.querySelector("tr[aria-selected=true], tr.hit");
    row ? row.scrollIntoView({ block: "nearest" }) : body.current?.scrollTo(0, 0);
  }, [shown, step, hits]);
  /** @param {Test} item one without a name goes by its last steps */
  const ending = ({ steps }) =>
    (steps.length > 2 ? "… " : "") +
    steps
      .slice(-2)
      .map((number) => suite.steps[number].rows[0].action)
      .join(", ");
  /** @param {Test} item */
  const row = (item) => (
    <div class={`test row grow ${through && !through.has(item) ? "aside" : ""}`} title={item.name}>
      <code>{item.id}</code>
      <span class="grow clip">{item.name ?? <span class="hint">{ending(item)}</span>}</span>
      {through?.has(item) && <span class="badge warning" children="covers it" />}
      <span class="hint" title="Steps" children={item.steps.length} />
    </div>
  );
  return (
    <section class="suite">
      <div class="test-list">
        <header class="row">
          <h2>{count(suite.total, "test")}</h2>
          {suite.total > suite.listed.length && <span class="hint clip">the first {suite.listed.length} here</span>}
          {scope}
        </header>
        <List label="Tests" items={suite.listed} height={28} row={row} current={test} onPick={(at) => onPick(at)} />
      </div>
      <div class="step-list">
        <header class="row">
          <h2 class="clip grow">{shown && (shown.name ? `${shown.id}: ${shown.name}` : shown.id)}</h2>
          <span class="hint">{step < 0 ? count(numbers.length, "step") : `Step ${step + 1} of ${numbers.length}`}</span>
          <Tool icon="left" title="Previous step" keys="←" disabled={step < 0} onClick={() => onPick(test, step - 1)} />
          <Tool
            icon="right"
            title="Next step"
            keys="→"
            disabled={step + 1 >= numbers.length}
            onClick={() => onPick(test, step + 1)}
          />
        </header>
        <div class="scroll grow" ref={body}>
          <table class="grid">
            <thead>
              <tr>
                <th>#</th>
                <th>Action</th>
                <th>Expected result</th>
              </tr>
            </thead>
            <tbody>
              {numbers.slice(first, first + MOST_ROWS).map((number, offset) => (
                <tr
                  class={hits?.has(number) ? "hit" : ""}
                  aria-selected={first + offset === step}
                  onClick={() => onPick(test, first + offset)}
                >
                  <td>{first + offset + 1}</td>
                  <Cell step={suite.steps[number]} part="action" />
                  <Cell step={suite.steps[number]} part="expected" />
                </tr>
              ))}
            </tbody>
          </table>
          {first + MOST_ROWS < numbers.length && (
            <Button kind="quiet" onClick={() => onPick(test, first + MOST_ROWS)} children="Later steps" />
          )}
        </div>
      </div>
    </section>
  );
}
