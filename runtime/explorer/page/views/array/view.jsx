// A combinatorial model: Weft's array, the user's own tests with their coverage and alerts, and the levels.
import "./array.css";
import { useMemo, useRef, useState } from "preact/hooks";
import { Frame } from "../../shell/frame.jsx";
import { useAnswer } from "../../shell/hooks.js";
import { diagnosticsIn, textOf } from "../../shell/server.js";
import { useSetting } from "../../shell/settings.js";
import { ExportMenu, Segmented, Select } from "../../widgets/controls.jsx";
import { Empty, Section } from "../../widgets/panels.jsx";
import { count, wordsOf } from "../../widgets/words.js";
import { editorOf, tableOf } from "./editor.js";
import { useColumns } from "./grid.jsx";
import { Levels, Parameters, Suggestions } from "./levels.jsx";
import { Source } from "./source.jsx";
import { Designs, OwnTests } from "./tests.jsx";
import { Verdict } from "./verdict.jsx";

/** @typedef {import("./editor.js").ArrayApp} ArrayApp */
/** @typedef {import("./editor.js").Choice} Choice */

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
/** @type {import("./grid.jsx").Parameter[]} */ const NONE = [];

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
  const text = message.replace(/\n\s+(.*?:\d+: )?/g, "\n");
  if (file === shown) return { severity, message: text, line };
  return { severity, message: file ? `${file.replace(/.*\//, "")}: ${text}` : text };
}

/** @param {number} tests how many the user has @param {any} check the verdict on them, if there is one */
function adviceOn(tests, check) {
  if (!tests) return "Export Weft's array, or pick rows to make a plan of your own.";
  if (!check?.coverage) return "";
  const { covered, total, unmet } = check.coverage;
  if (check.verdicts.some((/** @type {any} */ verdict) => verdict.fault)) return "Correct or remove the invalid tests.";
  if (covered < total || unmet.length) return "Pick more rows, or let Complete add what is missing.";
  return "Your tests are valid and cover all that is possible. Save or export them.";
}

/** @param {{app: ArrayApp}} props */
export default function ArrayView({ app }) {
  const [asked, ask] = useSetting("array.choice", /** @type {Choice} */ ({}));
  const [tab, setTab] = useState("tests");
  const [sought, seek] = useState(/** @type {{line: number} | undefined} */ (undefined));
  const [typed, setTyped] = useState(/** @type {string | undefined} */ (undefined));
  const { text, tables } = app.document;
  const titles = Object.values(tables).map((table) => table.titles);
  const model = useAnswer(app, "model", { ...asked, typed }, undefined, JSON.stringify([app.versions, text, titles]));
  const known = useRef(/** @type {any} */ (undefined));
  const subject = (known.current = model.result?.subjects ? model.result : known.current);
  const faults = model.failure ? [alertOf(model.failure, app.file)] : (model.result?.faults ?? []);
  const choice = { ...asked, level: subject?.level, operation: subject?.operation };
  const sound = !!subject && !faults.length && choice;
  // The array stays as it is while rows are picked from it.
  const basis = useMemo(
    () => JSON.stringify([text, { ...tables, [subject?.key]: undefined }]),
    [text, tables, subject?.key],
  );
  const array = useAnswer(app, "array", sound, "Designing the array", basis);
  const check = useAnswer(app, "check", sound && { ...sound, typed });
  const own = useMemo(() => tableOf(app.document, subject), [tables, subject]);
  const editor = editorOf(app, subject, choice);
  const parameters = subject?.parameters ?? NONE;
  const { columns, pager } = useColumns(parameters);

  const exported = [app.stem, choice.level, choice.operation, "plan"].filter(Boolean).join("-");
  /** @param {string} extension */
  const exportAs = (extension) => app.export(`${exported}.${extension}`, choice);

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
        <Parameters parameters={parameters} />
      </Section>
    </>
  );
  const ofTable = diagnosticsIn(check.log ?? [], "warning").filter(({ file }) => file === subject.file);
  const alerts = [...faults, ...[check.failure ?? [], ofTable].flat().map((found) => alertOf(found, app.file))];
  const warned = diagnosticsIn([...(model.log ?? []), ...(array.log ?? [])], "warning");
  const warnings = [...new Map(warned.map((warning) => [textOf(warning), alertOf(warning, app.file)])).values()];
  /** @param {number} line */
  const onLine = (line) => (setTab("source"), seek({ line }));
  const { verdicts = [], coverage } = check.result ?? {};
  const status = faults.length
    ? "Mend the fault that the alert names."
    : tab === "source"
      ? "The model is checked as you type."
      : subject?.undecided && (tab === "suggestions" || !own.rows.length)
        ? "Accept or correct this level's suggestions, then pick rows."
        : adviceOn(own.rows.length, check.result);

  return (
    <Frame
      app={app}
      tools={tools}
      left={left}
      isLeftNarrow
      right={<Verdict {...{ app, own, editor, alerts, warnings, onLine }} choice={sound} check={check.result} />}
      status={status}
      summary={
        subject && `${count(parameters.length, "parameter")}, ${count(subject.constraints.length, "constraint")}`
      }
      command={commandOf(app, subject, choice, own.rows.length > 0, tab)}
      shortcuts={SHORTCUTS}
    >
      <div class="array" data-pending={model.pending || array.pending || check.pending}>
        {tab === "source" || faults.length > 0 ? (
          <div class="editor" onFocusIn={() => setTab("source")}>
            <Source text={text} typed={typed} sought={sought} onType={setTyped} onChange={editor.write} />
          </div>
        ) : !subject ? (
          <Empty title="Reading the model…" />
        ) : tab === "suggestions" ? (
          <div class="editor">
            <Suggestions app={app} subject={subject} decide={editor.decide} />
          </div>
        ) : (
          <>
            {pager}
            <div class="half">
              <Designs {...{ subject, own, editor, columns }} answer={array} />
            </div>
            <div class="half">
              <OwnTests {...{ own, editor, columns, verdicts }} file={subject.file} canComplete={!!coverage} />
            </div>
          </>
        )}
      </div>
    </Frame>
  );
}
