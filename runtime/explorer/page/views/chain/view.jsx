// A diagram's chain: what is drawn, its activity, its state machine and its tests, linked by the trace.
import "./chain.css";
import { useMemo, useState } from "preact/hooks";
import { Frame } from "../../shell/frame.jsx";
import { useAnswer } from "../../shell/hooks.js";
import { useKeys } from "../../shell/keys.js";
import { diagnosticsIn, headline } from "../../shell/server.js";
import { useSetting } from "../../shell/settings.js";
import { Check, ExportMenu, Select } from "../../widgets/controls.jsx";
import { Empty, Notice, Section } from "../../widgets/panels.jsx";
import { count, wordsOf } from "../../widgets/words.js";
import { Stage } from "./picture.jsx";
import { nameOf, ProductChooser, sentence } from "./product.jsx";
import { Tests } from "./tests.jsx";
import { follow } from "./trace.js";

/** @typedef {{diagram: string, product?: string[], method?: string, sut?: string, black_box?: boolean, interleave?: boolean, ignore_guards?: boolean}} Choices */
/** @typedef {{key: string, name: string, group?: string, kind: string, lifelines: string[]}} Diagram */
/** @typedef {import("../../shell/app.js").App<Choices>} ChainApp */

const STAGES = { sequence: "Sequence", state: "State diagram", activity: "Activity", machine: "Mealy machine" };
const METHODS = [
  ["", "HSI (default)"],
  ["shortest", "Shortest"],
  ["w", "W"],
  ["wp", "Wp"],
  ["tour", "Transition tour"],
];
const EXPORTS = {
  xlsx: "Excel",
  html: "Report with diagrams",
  csv: "CSV",
  md: "Markdown",
  jsonl: "JSON lines",
  feature: "Gherkin",
};
const SHORTCUTS = [
  ["Click", "Find an element in the other pictures and in the tests"],
  ["↑ ↓", "Previous and next test; with a selection, of those that cover it"],
  ["← →", "Previous and next step"],
  ["Drag, Ctrl+wheel", "Pan and zoom a picture"],
];

/**
 * @param {ChainApp} app
 * @param {boolean} isInvalid the product; the page then shows the tests of the whole line
 */
function commandOf({ file, document, facts }, isInvalid) {
  const { diagram, method, sut, black_box, interleave, ignore_guards } = document;
  const product = !isInvalid && document.product?.join();
  const subject = { diagram: facts.diagrams.length > 1 && diagram, features: facts.features, product };
  const flags = { "black-box": black_box, interleave, "ignore-guards": ignore_guards };
  return ["tests", file, ...wordsOf({ ...subject, method, sut, ...flags })];
}

/** @param {{app: ChainApp, answer: Partial<import("../../shell/server.js").Outcome>}} props */
function Settings({ app, answer: { result, log = [] } }) {
  /** @type {Diagram[]} */ const diagrams = app.facts.diagrams;
  const choices = app.document;
  /** @param {string} label @param {Partial<Choices>} change */
  const choose = (label, change) => app.edit(label, (draft) => ({ ...draft, ...change }));
  const { lifelines = [], kind } = diagrams.find(({ key }) => key === choices.diagram) ?? {};
  const summary = (result?.summary ?? []).map((/** @type {string} */ line) => <p class="hint remark">{line.trim()}</p>);
  // A picture that is left out says why in its own place.
  const shown = diagnosticsIn(log, "warning").filter(({ id }) => id !== "suite/figure-omitted");
  const warnings = new Set(shown.map(headline));
  return (
    <>
      <div class="stack padded choice">
        <Select
          label={diagrams.length > 1 ? `Diagram, of ${diagrams.length}` : "Diagram"}
          value={choices.diagram}
          choices={diagrams.map(({ key, name, kind, group }) => [
            key,
            `${group && group !== name ? `${group}: ` : ""}${name} (${kind})`,
          ])}
          onChange={(diagram) =>
            choose("Choose a diagram", { diagram, sut: undefined, black_box: undefined, interleave: undefined })
          }
        />
      </div>
      {app.facts.line && (
        <Section title="Product" setting="chain.product">
          <ProductChooser
            line={app.facts.line}
            product={choices.product}
            answer={result}
            onChange={(product) => choose("Choose a product", { product })}
          />
        </Section>
      )}
      <Section title="Options" setting="chain.options" closed={!!app.facts.line}>
        <Select
          label="Method"
          value={choices.method}
          choices={METHODS}
          onChange={(method) => choose("Choose a method", { method: method || undefined })}
        />
        {lifelines.length > 1 && (
          <Select
            label="Under test"
            value={choices.sut}
            choices={[["", "The whole system"], ...lifelines]}
            onChange={(sut) => choose("Choose a lifeline", { sut: sut || undefined, black_box: undefined })}
          />
        )}
        <Check
          label="Only what people do and see"
          disabled={kind !== "sequence"}
          value={choices.black_box}
          onChange={(black_box) => choose("Change an option", { black_box, sut: undefined })}
        />
        <Check
          label="Try every order of parallel branches"
          disabled={kind === "state"}
          value={choices.interleave}
          onChange={(interleave) => choose("Change an option", { interleave })}
        />
        <Check
          label="Allow contradicting guards"
          value={choices.ignore_guards}
          onChange={(ignore_guards) => choose("Change an option", { ignore_guards })}
        />
      </Section>
      {(result?.summary || warnings.size > 0) && (
        <Section title="About these tests" setting="chain.about">
          {result?.tests?.facts
            .filter((/** @type {any} */ fact) => fact.label !== "Product")
            .map((/** @type {any} */ { label, text }) => (
              <p class="remark">
                <b>{label}:</b> {text}
              </p>
            ))}
          {summary.slice(0, 2)}
          {summary.length > 2 && (
            <details class="remarks">
              <summary>More</summary>
              {summary.slice(2)}
            </details>
          )}
          {[...warnings].slice(0, 20).map((text) => (
            <Notice kind="warning">{text}</Notice>
          ))}
        </Section>
      )}
    </>
  );
}

/** @param {any} chain the test, step and element that the user is at, and how the pictures show that */
function usePlace(chain) {
  const start = { chain, test: 0, step: -1, key: /** @type {string | undefined} */ (undefined) };
  const [kept, setPlace] = useState(start);
  const place = kept.chain === chain ? kept : start;
  /** @type {import("./tests.jsx").Suite | undefined} */ const suite = chain?.tests;
  const inMachine = useMemo(() => new Set(chain?.pictures.machine[0]?.svg?.match(/(?<=id=")e\d+(?=")/g)), [chain]);
  /** @param {string} key */
  const traced = (key) => follow(chain.trace, suite, key, (other) => inMachine.has(other));
  const found = useMemo(() => (place.key ? traced(place.key) : undefined), [chain, place.key]);
  const test = suite?.listed[place.test];
  const marks = useMemo(() => {
    const steps = test?.steps.map((number) => /** @type {any} */ (suite).steps[number]) ?? [];
    const walked = place.step < 0 ? steps : steps.slice(0, place.step + 1);
    const taken = new Set(walked.flatMap((step) => [...step.on, ...step.by]));
    const current = place.step < 0 ? (found?.related ?? new Set()) : new Set(steps[place.step].on);
    return { taken, current, absent: new Set(/** @type {string[]} */ (chain?.absent)) };
  }, [chain, test, place.step, found]);
  /** @param {number} index @param {number} [step] */
  const pick = (index, step = -1) => setPlace({ chain, test: index, step, key: step < 0 ? place.key : undefined });
  return {
    ...place,
    found,
    marks,
    pick,
    /** @param {string} [key] */
    select(key) {
      const through = key ? traced(key).through : undefined;
      const first = test && through?.has(test) ? -1 : (suite?.listed.findIndex((other) => through?.has(other)) ?? -1);
      setPlace({ chain, test: first < 0 ? place.test : first, step: -1, key });
    },
    /** @param {number} direction */
    nextTest(direction) {
      const offered = suite?.listed.flatMap((other, at) =>
        !found?.through.size || found.through.has(other) ? [at] : [],
      );
      const next = direction > 0 ? offered?.find((at) => at > place.test) : offered?.findLast((at) => at < place.test);
      if (next !== undefined) pick(next);
    },
    /** @param {number} direction */
    nextStep: (direction) =>
      test && pick(place.test, Math.max(-1, Math.min(place.step + direction, test.steps.length - 1))),
  };
}

/** @param {{app: ChainApp}} props */
export default function ChainView({ app }) {
  const answer = useAnswer(app, "chain", {}, "Deriving the tests");
  const chain = answer.result;
  // While new tests are derived, the old ones fade, and nothing beside the new choices speaks of them.
  /** @type {Partial<typeof answer>} */ const current = answer.pending ? {} : answer;
  const place = usePlace(chain);
  const [wide, setWide] = useState("");
  const [height, setHeight] = useSetting("chain.tests", innerHeight > 900 ? 28 : 35);
  useKeys({
    ArrowDown: () => place.nextTest(1),
    ArrowUp: () => place.nextTest(-1),
    ArrowRight: () => place.nextStep(1),
    ArrowLeft: () => place.nextStep(-1),
    Escape: !!place.key && (() => place.select()),
  });
  const stages = Object.entries(STAGES).filter(([name]) => chain?.pictures[name].length);
  const shown = stages.some(([name]) => name === wide) ? stages.filter(([name]) => name === wide) : stages;
  /** @param {string} extension */
  const exportAs = (extension) => app.export(`tests.${extension}`);
  const tools = (
    <ExportMenu formats={EXPORTS} disabled={!current.result?.tests || !!chain.invalid} onExport={exportAs} />
  );
  /** @param {import("preact").TargetedPointerEvent<HTMLElement>} event */
  function resize({ currentTarget, pointerId, clientY }) {
    const box = currentTarget.hasPointerCapture(pointerId) && currentTarget.parentElement?.getBoundingClientRect();
    if (box) setHeight(Math.round(Math.max(12, Math.min(80, (100 * (box.bottom - clientY)) / box.height))));
  }
  const scope = answer.pending ? (
    <span class="badge warning">Out of date</span>
  ) : (
    app.facts.line && (
      <span class={`badge clip ${chain?.invalid ? "error" : chain?.product ? "good" : ""}`}>
        {chain?.product ? nameOf(chain.product) : chain?.invalid ? "Whole line: the product is invalid" : "Whole line"}
      </span>
    )
  );
  const through = place.found?.through.size;
  const status = current.result?.invalid
    ? `${sentence(chain.invalid)} Change its features.`
    : through === undefined
      ? "Click an element to follow the trace, or step through a test with ← and →."
      : through
        ? `${count(through, "test covers", "tests cover")} this element; ↑ and ↓ go through them.`
        : `No test ${chain.tests?.total > chain.tests?.listed.length ? "shown here " : ""}covers this element.`;
  return (
    <Frame
      app={app}
      tools={tools}
      left={<Settings app={app} answer={current} />}
      status={status}
      summary={current.result?.tests && count(chain.tests.total, "test")}
      command={commandOf(app, !!current.result?.invalid)}
      shortcuts={SHORTCUTS}
    >
      {current.error && <Empty icon="warning" title="There is nothing to show" children={current.error} />}
      {chain && (
        <div class="chain" data-pending={answer.pending} style={{ "--tests": `${Number(height)}%` }}>
          <div class="stages">
            {shown.map(([name, title]) => (
              <Stage
                key={`${name} ${chain.pictures[name][0].name}`}
                title={title}
                pictures={chain.pictures[name]}
                marks={place.marks}
                isWide={wide === name}
                onWiden={() => setWide(wide === name ? "" : name)}
                onSelect={place.select}
              />
            ))}
          </div>
          <div
            class="splitter"
            onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
            onPointerMove={resize}
          />
          {chain.tests ? (
            <Tests
              suite={chain.tests}
              scope={scope}
              test={place.test}
              step={place.step}
              {...place.found}
              onPick={place.pick}
            />
          ) : (
            <section class="suite">
              <Empty
                icon="info"
                title="No tests"
                children={chain.failure ?? "This product has none of the diagram's steps."}
              />
            </section>
          )}
        </div>
      )}
    </Frame>
  );
}
