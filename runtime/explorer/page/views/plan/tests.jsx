// The concrete tests that the plan expands to, and the filters that choose among them.
import { useMemo, useState } from "preact/hooks";
import { useAnswer } from "../../shell/hooks.js";
import { useKeys } from "../../shell/keys.js";
import { Check, ExportMenu, Select } from "../../widgets/controls.jsx";
import { Empty, List, Notice, Table } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { useEditor } from "./editor.js";
import { Verdict } from "./marks.jsx";

/** @typedef {{suite?: string[], tag?: string[], requirement?: string[], pairwise?: boolean}} Selection */
/** @typedef {{selection: Selection, onSelect: (change: Selection) => void}} Choosing */
/** @typedef {import("./changes.js").Test} Test */

const EXPORTS = { xlsx: "Excel workbook", csv: "CSV", txt: "List as text", jsonl: "JSON lines" };
const TONES = { kept: "", new: "good", dropped: "warning" };

/**
 * What `--suite` calls a part, and no namesake further down.
 * @param {string | undefined} path
 */
export const suiteAt = (path) => (path ? [`/${path}`] : undefined);

/** @param {string} [time] as a platform gave it, which keeps its zone */
export const toTheMinute = (time) => time?.replace(/T?(\d\d:\d\d):\d\d([.,]\d+)?/, " $1 ");

/** @param {Choosing & {children: import("preact").ComponentChildren}} props */
export function FilterBar({ selection, onSelect, children }) {
  const { parts, survey } = useEditor();
  const tags = [
    ...new Set([...parts.values()].flatMap((part) => (part.path === undefined ? [] : (part.node.tags ?? [])))),
  ];
  /**
   * @param {"tag" | "requirement"} name
   * @param {string} label
   * @param {string[]} names
   */
  const filter = (name, label, names) =>
    (names.length > 0 || selection[name]) && (
      <Select
        label={label}
        bare
        value={selection[name]?.[0]}
        choices={[["", `Any ${name}`], ...names]}
        onChange={(value) => onSelect({ [name]: value ? [value] : undefined })}
      />
    );
  return (
    <div class="plan-bar">
      {filter("tag", "Tag", tags)}
      {filter("requirement", "Requirement", survey.requirements)}
      <Check
        label="Pairwise"
        title="Cover every pair of choices, not every combination"
        value={selection.pairwise}
        onChange={(pairwise) => onSelect({ pairwise })}
      />
      <span class="grow" />
      {children}
    </div>
  );
}

/** @param {{answer: {error?: string}}} props in place of what could not be made */
export function Unavailable({ answer }) {
  const { survey, checked } = useEditor();
  const isFaulty = checked.error || survey.findings.some(({ severity }) => severity === "error");
  if (!answer.error && !checked.error) return <Empty title="Working…" />;
  if (isFaulty)
    return (
      <Empty icon="warning" title="The plan has errors">
        Mend the findings below first. Click one to go there.
      </Empty>
    );
  return <Empty icon="info" title="There is nothing to show" children={answer.error} />;
}

/** @param {{test: Test, selection: Selection}} props */
function Detail({ test, selection }) {
  const { app, rereads } = useEditor();
  const { result } = useAnswer(app, "test", {
    id: test.id,
    selection: { ...selection, suite: suiteAt(test.path) },
    rereads,
  });
  if (!result) return <div class="plan-detail" />;
  const steps = result.steps.map((/** @type {any} */ { input, output }, /** @type {number} */ at) => [
    at + 1,
    input,
    output,
  ]);
  return (
    <div class="plan-detail stack padded" aria-busy={result.id !== test.id}>
      <header class="row">
        <h2 class="grow">{test.path.split("/").join(" › ")}</h2>
        <code class="hint">{result.id}</code>
      </header>
      {result.executions.map((/** @type {any} */ { engine, number, verdict, time, messages }) => (
        <Notice kind={verdict === "pass" ? "good" : verdict === "fail" || verdict === "error" ? "error" : "warning"}>
          <b>{verdict}</b> on {engine}, in run {number}
          {time && `, ${toTheMinute(time)}`}
          {messages.map((/** @type {string} */ message) => (
            <pre>{message}</pre>
          ))}
        </Notice>
      ))}
      <div class="plan-chips">
        {result.values.map((/** @type {any} */ { name, value }) => (
          <span class="plan-datum">
            <span class="hint">{name}</span> {value}
          </span>
        ))}
      </div>
      <Table class="plan-script" heads={["", "Do", "Expect"]} rows={steps} />
    </div>
  );
}

/** @param {{tests: Test[]}} props */
function Changes({ tests }) {
  if (!tests[0]?.change) return null;
  const counts = Object.keys(TONES).map((word) => {
    const { length } = tests.filter(({ change }) => change === word);
    return `${length.toLocaleString("en")} ${word}`;
  });
  return <span class="hint" title="Against what this list showed before your edits" children={counts.join(", ")} />;
}

/** @param {Choosing & {listings: import("./changes.js").Listings}} props */
export function Tests({ selection, onSelect, listings }) {
  const { app, rereads, openKey } = useEditor();
  const answer = useAnswer(app, "tests", { selection, rereads }, "Expanding");
  const [id, setId] = useState("");
  // The open part stands for its path, which an edit may change.
  const list = JSON.stringify([openKey, selection.tag, selection.requirement, selection.pairwise]);
  /** @type {Test[]} */
  const tests = useMemo(() => (answer.result ? listings.show(list, app.document, answer.result) : []), [answer.result]);
  const total = answer.result?.count ?? 0;
  const at = Math.max(
    0,
    tests.findIndex((test) => test.id === id),
  );
  /** @param {number} index */
  const pick = (index) => tests[index] && setId(tests[index].id);
  useKeys({ ArrowRight: () => pick(at + 1), ArrowLeft: () => pick(at - 1) });
  /** @param {string} extension */
  const exportAs = (extension) => app.export(`${app.stem}-tests.${extension}`, { selection });
  /** @param {Test} test */
  const row = (test) => (
    <>
      <div class="grow" title={test.path}>
        <div class="clip">{test.path.split("/").slice(-2).join(" › ")}</div>
        <div class="clip hint">{test.label || test.id}</div>
      </div>
      {test.change && <span class={`badge ${TONES[test.change]}`} children={test.change} />}
      <Verdict verdict={test.verdict} />
    </>
  );
  return (
    <>
      <FilterBar selection={selection} onSelect={onSelect}>
        <Changes tests={tests} />
        {answer.result && (
          <b>
            {total > tests.length && `The first ${tests.length.toLocaleString("en")} of `}
            {count(total, "test")}
          </b>
        )}
        <ExportMenu formats={EXPORTS} disabled={!total} onExport={exportAs} />
      </FilterBar>
      {!answer.result && <Unavailable answer={answer} />}
      {answer.result && !tests.length && (
        <Empty icon="flask" title="No test here" children="Add a case, or loosen the filters." />
      )}
      {tests.length > 0 && (
        <div class="plan-split">
          <List label="Tests" items={tests} height={48} row={row} current={at} onPick={pick} />
          {tests[at].change === "dropped" ? (
            <div class="plan-detail" children={<Empty icon="flask" title="This list no longer has this test" />} />
          ) : (
            <Detail test={tests[at]} selection={selection} />
          )}
        </div>
      )}
    </>
  );
}
