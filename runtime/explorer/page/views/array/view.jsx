// A combinatorial model: Weft's array, the user's own tests with their coverage and alerts, and the levels.
import "./array.css";
import { useMemo, useRef, useState } from "preact/hooks";
import { Frame } from "../../shell/frame.jsx";
import { useAnswer } from "../../shell/hooks.js";
import { diagnosticsIn, textOf } from "../../shell/server.js";
import { ExportMenu, Segmented, Select } from "../../widgets/controls.jsx";
import { Empty, Section } from "../../widgets/panels.jsx";
import { count, wordsOf } from "../../widgets/words.js";
import { useColumns } from "./grid.jsx";
import { Levels, Parameters, Suggestions } from "./levels.jsx";
import { Source } from "./source.jsx";
import { Designs, OwnTests, rowOf } from "./tests.jsx";
import { Verdict } from "./verdict.jsx";

/** @typedef {import("./tests.jsx").Row} Row */
/** @typedef {{text: string, tests: Record<string, Row[]>}} Document */
/** @typedef {import("../../shell/app.js").App<Document>} ArrayApp */
/** @typedef {{strength?: number, effort?: string, level?: string, operation?: string}} Choice */

const STRENGTHS = ["Single values", "Pairs", "Triples", "4-tuples", "5-tuples", "6-tuples"];
const EFFORTS = [
  ["low", "Low effort"],
  ["", "Usual effort"],
  ["high", "High effort"],
];
const EXPORTS = {
  xlsx: "Excel",
  csv: "CSV",
  tsv: "TSV",
  md: "Markdown",
  jsonl: "JSON lines",
  feature: "Gherkin",
  py: "pytest",
};
const SHORTCUTS = [
  ["Click, or Tab and Space", "Pick a row of Weft's array"],
  ["Tab, ↑ ↓", "Go through the cells of your tests, and change one"],
];
/** @type {Row[]} */ const NONE = [];

/**
 * Rows keep their ids where those are free, and otherwise get the next number.
 * @param {Row[]} rows
 * @param {Row[]} added
 */
function joined(rows, added) {
  const taken = new Set(rows.map((row) => row.id));
  let number = rows.length;
  const named = added.map(({ id, cells }) => {
    while (!id || taken.has(id)) id = `T${(number += 1)}`;
    taken.add(id);
    return { id, cells };
  });
  return [...rows, ...named];
}

/** @param {ArrayApp} app @param {any} subject @param {Choice} choice @returns {import("./tests.jsx").Own} */
function ownTests(app, subject, choice) {
  /** @param {string} label @param {(rows: Row[]) => Row[]} change */
  async function edit(label, change) {
    // A level's tests need a line in its text that names their file.
    const { text, file: key } = subject.key
      ? { text: undefined, file: subject.key }
      : ((await app.call("attach", choice)) ?? {});
    if (!key) return;
    app.edit(label, (draft) => {
      draft.text = text ?? draft.text;
      draft.tests[key] = change(draft.tests[key] ?? []);
    });
  }
  return {
    rows: app.document.tests[subject?.key] ?? NONE,
    parameters: subject?.parameters ?? [],
    replace: (label, rows) => edit(label, () => rows),
    add: (label, added) => edit(label, (rows) => joined(rows, added)),
  };
}

/** @param {ArrayApp} app @param {any} subject @param {Choice} choice @param {boolean} hasTests @param {string} tab */
function commandOf(app, subject, { strength, effort }, hasTests, tab) {
  const several = subject?.subjects.filter((/** @type {any} */ other) => other.level === subject.level).length > 1;
  const place = { level: subject?.level, operation: several ? subject.operation : undefined };
  const isSuggesting = tab === "suggestions" && subject?.above;
  const design = { strength, effort, seed: app.opened.seed, tests: !app.facts.has_levels && hasTests && subject.file };
  const action = app.facts.has_levels ? ["refine", isSuggesting ? "suggest" : "tests"] : ["combine"];
  return [...action, app.file, ...wordsOf({ ...place, ...(isSuggesting ? {} : design) })];
}

/**
 * @param {import("../../shell/server.js").Diagnostic} diagnostic
 * @param {string} shown the file whose lines the page can show
 * @returns {import("./verdict.jsx").Alert}
 */
function alertOf({ severity, file, line, message }, shown) {
  // A narrow panel has no room for the indentation and the place of each further line.
  return { severity, message: message.replace(/\n\s+(.*?:\d+: )?/g, "\n"), line: file === shown ? line : undefined };
}

/** @param {{app: ArrayApp}} props */
export default function ArrayView({ app }) {
  const [asked, ask] = useState(/** @type {Choice} */ ({}));
  const [tab, setTab] = useState("tests");
  const [sought, seek] = useState(/** @type {{line: number} | undefined} */ (undefined));
  const { text, tests } = app.document;
  const model = useAnswer(app, "model", asked, undefined, JSON.stringify([app.versions, text]));
  const known = useRef(/** @type {any} */ (undefined));
  const subject = (known.current = model.result?.subjects ? model.result : known.current);
  const faults = model.failure ? [alertOf(model.failure, app.file)] : (model.result?.faults ?? []);
  const choice = { ...asked, level: subject?.level, operation: subject?.operation };
  const sound = !!subject && !faults.length && choice;
  // The array stays as it is while rows are picked from it.
  const basis = useMemo(
    () => JSON.stringify([text, { ...tests, [subject?.key]: undefined }]),
    [text, tests, subject?.key],
  );
  const array = useAnswer(app, "array", sound, "Designing the array", basis);
  const check = useAnswer(app, "check", sound);
  const own = ownTests(app, subject, choice);
  const { columns, pager } = useColumns(own.parameters);

  /** @type {import("./levels.jsx").Decide} */
  async function decide({ above: conjunct, decision }, verdict) {
    const outcome = await app.request("decide", { ...choice, conjunct, decision, verdict });
    if (outcome?.result) app.edit("Decide", (draft) => ({ ...draft, text: outcome.result }));
    return outcome?.failure?.message;
  }
  async function complete() {
    const added = await app.call("completion", choice, "Completing your tests");
    if (!added) return;
    const rows = added.map((/** @type {any} */ test) => rowOf(own, test));
    own.add("Complete the tests", rows);
    app.notify(added.length ? `Added ${count(added.length, "test")}` : "Your tests need no more");
  }
  /** @param {{name: string, base64: string}} file */
  async function take(file) {
    const rows = await app.call("import", { ...choice, file }, "Importing");
    if (rows) own.add("Import tests", rows);
  }
  /** @param {string} extension */
  const exportAs = (extension) => app.export(`${app.stem}-plan.${extension}`, choice);

  const undecided = subject?.undecided ? ` (${subject.undecided})` : "";
  const tabs = [
    ["tests", "Tests"],
    ...(app.facts.has_levels ? [["suggestions", `Suggestions${undecided}`]] : []),
    ["source", "Model"],
  ];
  const tools = (
    <div class="array-tools row">
      <Segmented label="Show" value={tab} choices={tabs} onChange={(next) => (setTab(next), seek(undefined))} />
      <Select
        label="Strength"
        value={`${asked.strength ?? subject?.strength ?? 2}`}
        choices={STRENGTHS.map((name, index) => [`${index + 1}`, name])}
        onChange={(strength) => ask({ ...choice, strength: Number(strength) })}
        bare
      />
      <Select
        label="Effort"
        value={asked.effort}
        choices={EFFORTS}
        onChange={(effort) => ask({ ...choice, effort: effort || undefined })}
        bare
      />
      <ExportMenu formats={EXPORTS} disabled={!sound} onExport={exportAs} />
    </div>
  );
  const left = app.facts.has_levels && subject && (
    <>
      <Levels
        subjects={subject.subjects}
        current={subject}
        onChoose={({ level, operation }) => ask({ ...asked, level, operation })}
      />
      <Section title="Constraints here" setting="array.constraints">
        {subject.constraints.map((/** @type {string} */ constraint) => (
          <code class="formula">{constraint}</code>
        ))}
        {!subject.constraints.length && <span class="hint">None: every combination is valid.</span>}
      </Section>
      <Section title="Parameters" setting="array.parameters">
        <Parameters parameters={own.parameters} />
      </Section>
    </>
  );
  const alerts = check.failure ? [alertOf(check.failure, app.file)] : faults;
  const warned = diagnosticsIn([...(model.log ?? []), ...(array.log ?? [])], "warning");
  const warnings = [...new Map(warned.map((warning) => [textOf(warning), alertOf(warning, app.file)])).values()];
  /** @param {number} line */
  const onLine = (line) => (setTab("source"), seek({ line }));
  const { verdicts = [], coverage } = check.result ?? {};
  const isInvalid = verdicts.some((/** @type {any} */ verdict) => verdict.fault);
  const status = faults.length
    ? "Mend the model's text."
    : tab === "source"
      ? "The model is checked as you type."
      : subject?.undecided && (tab === "suggestions" || !own.rows.length)
        ? "Accept or correct this level's suggestions, then pick rows."
        : !own.rows.length
          ? "Export Weft's array, or pick rows to make a plan of your own."
          : isInvalid
            ? "Correct or remove the invalid tests."
            : coverage?.covered < coverage?.total
              ? "Pick more rows, or let Complete add what is missing."
              : "Your tests are valid and cover all that is possible. Save or export them.";

  return (
    <Frame
      app={app}
      tools={tools}
      left={left}
      right={<Verdict {...{ app, choice, own, alerts, warnings, onLine }} check={check.result} />}
      status={status}
      summary={
        subject && `${count(own.parameters.length, "parameter")}, ${count(subject.constraints.length, "constraint")}`
      }
      command={commandOf(app, subject, choice, own.rows.length > 0, tab)}
      shortcuts={SHORTCUTS}
    >
      <div class="array" data-pending={model.pending || array.pending || check.pending}>
        {tab === "source" || faults.length > 0 ? (
          <div class="editor" onFocusIn={() => setTab("source")}>
            <Source
              text={text}
              sought={sought}
              onInput={(next) => app.edit("Edit the model", (draft) => ({ ...draft, text: next }), "text")}
            />
          </div>
        ) : !subject ? (
          <Empty title="Reading the model…" />
        ) : tab === "suggestions" ? (
          <div class="editor" inert={model.pending}>
            <Suggestions app={app} subject={subject} decide={decide} />
          </div>
        ) : (
          <>
            {pager}
            <div class="half" inert={array.pending || model.pending}>
              <Designs answer={array} own={own} columns={columns} above={subject.above} />
            </div>
            <div class="half" inert={model.pending}>
              <OwnTests
                own={own}
                columns={columns}
                verdicts={verdicts}
                file={subject.file}
                onComplete={own.rows.length > 0 && !!coverage && complete}
                onImport={take}
              />
            </div>
          </>
        )}
      </div>
    </Frame>
  );
}
