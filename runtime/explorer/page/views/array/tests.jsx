// The two tables: Weft's array to pick from, and the user's own tests to edit.
import { useMemo } from "preact/hooks";
import { Button, FilePicker, Tool } from "../../widgets/controls.jsx";
import { Icon } from "../../widgets/icons.jsx";
import { Empty } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { Grid } from "./grid.jsx";

/** @typedef {{id?: string, cells: Record<string, string>}} Row */
/** @typedef {{id: string, values: string[], refines?: string}} Designed */
/** @typedef {{row: number, fault?: string, refines?: string}} Verdict */
/**
 * @typedef {object} Own the user's tests of the subject that is shown
 * @property {Row[]} rows
 * @property {import("./grid.jsx").Parameter[]} parameters
 * @property {(label: string, rows: Row[]) => void} replace
 * @property {(label: string, rows: Row[]) => void} add
 */

/** @param {Own} own @param {Designed} test @returns {Row} */
export const rowOf = (own, { id, values }) => ({
  id,
  cells: Object.fromEntries(own.parameters.map(({ name }, index) => [name, values[index]])),
});

/** @param {Row} row @param {string} name */
const cellOf = (row, name) => (Object.hasOwn(row.cells, name) ? row.cells[name] : "");

/** @param {{answer: {result?: any, error?: string}, own: Own, columns: import("./grid.jsx").Column[], above?: string}} props */
export function Designs({ answer: { result, error }, own, columns, above }) {
  /** @type {Designed[]} */ const tests = result?.rows ?? [];
  const keys = useMemo(
    () => own.rows.map((row) => JSON.stringify(own.parameters.map(({ name }) => cellOf(row, name)))),
    [own.rows, own.parameters],
  );
  const picked = new Set(keys);
  /** @param {Designed} test */
  const isPicked = (test) => picked.has(JSON.stringify(test.values));
  /** @param {Designed[]} some @param {boolean} isOn */
  function pick(some, isOn) {
    const dropped = new Set(some.map((test) => JSON.stringify(test.values)));
    if (isOn)
      own.add(
        "Pick tests",
        some.filter((test) => !isPicked(test)).map((test) => rowOf(own, test)),
      );
    else
      own.replace(
        "Drop tests",
        own.rows.filter((_, index) => !dropped.has(keys[index])),
      );
  }
  /** @param {Designed} test */
  const row = (test) => (
    <tr key={test.id} aria-selected={isPicked(test)} onClick={() => pick([test], !isPicked(test))}>
      <th>
        <div class="row">
          <input type="checkbox" aria-label={`Pick ${test.id}`} checked={isPicked(test)} />
          {test.id}
        </div>
      </th>
      {columns.map(({ index }) => (
        <td class={test.values[index]?.startsWith("~") ? "negative" : ""} title={test.values[index]}>
          {test.values[index]}
        </td>
      ))}
      <td class="hint">{above && (test.refines ?? "new")}</td>
    </tr>
  );
  const isAll = tests.length > 0 && picked.size > 0 && tests.every(isPicked);
  const corner = (
    <div class="row">
      <input type="checkbox" aria-label="Pick all" checked={isAll} onClick={() => pick(tests, !isAll)} />
      Test
    </div>
  );
  return (
    <section class="designs">
      <header class="row">
        <h2>Weft's array</h2>
        {result?.tuples && (
          <span class="hint clip">
            {count(result.total, "test covers", "tests cover")} all {result.tuples} that are possible
            {result.total > tests.length && `; the first ${tests.length} are shown`}
          </span>
        )}
        {result?.size && (
          <span
            class={`badge ${result.size === "optimal" ? "good" : ""}`}
            title={
              result.size === "optimal"
                ? "No smaller array exists"
                : "No array is smaller than that, which may be out of reach"
            }
          >
            {result.size}
          </span>
        )}
      </header>
      {error || (result && !tests.length) ? (
        <Empty icon="warning" title="There is no array" children={error ?? "No test is valid."} />
      ) : (
        <Grid
          label="Weft's array"
          {...{ columns, corner, row }}
          items={tests}
          remark={above ? `Refines, on ${above}` : ""}
        />
      )}
    </section>
  );
}

/**
 * @param {object} props
 * @param {Own} props.own
 * @param {import("./grid.jsx").Column[]} props.columns
 * @param {Verdict[]} props.verdicts
 * @param {string} [props.file]
 * @param {(() => void) | false} props.onComplete
 * @param {(file: {name: string, base64: string}) => void} props.onImport
 */
export function OwnTests({ own, columns, verdicts, file, onComplete, onImport }) {
  const { rows } = own;
  const verdictOf = new Map(verdicts.map((verdict) => [verdict.row, verdict]));
  /** @param {number} at @param {string} name @param {string} value */
  function set(at, name, value) {
    const cells = Object.fromEntries(Object.entries({ ...rows[at].cells, [name]: value }).filter(([, text]) => text));
    own.replace(`Set ${name}`, rows.with(at, { ...rows[at], cells }));
  }
  /** @param {Row} test @param {number} at */
  function row(test, at) {
    const [verdict, id] = [verdictOf.get(at), test.id ?? `Row ${at + 1}`];
    return (
      <tr key={at} class={verdict?.fault ? "invalid" : ""}>
        <th>
          <div class="row">
            <Tool
              icon="close"
              title={`Remove ${id}`}
              onClick={() => own.replace("Remove a test", rows.toSpliced(at, 1))}
            />
            <span class="clip" title={id} children={id} />
            {verdict?.fault && <Icon name="warning" />}
          </div>
        </th>
        {columns.map(({ name, values }) => {
          const value = cellOf(test, name);
          return (
            <td>
              <select
                aria-label={`${name} of ${id}`}
                class={!value ? "open" : value.startsWith("~") ? "negative" : ""}
                value={value}
                onChange={(event) => set(at, name, event.currentTarget.value)}
              >
                <option value="">any</option>
                {(value && !values.includes(value) ? [value, ...values] : values).map((choice) => (
                  <option value={choice}>{choice}</option>
                ))}
              </select>
            </td>
          );
        })}
        <td class="verdict" title={verdict?.fault}>
          {verdict?.fault
            ? `Invalid: ${verdict.fault}`
            : verdict && `Valid${verdict.refines ? `, refines ${verdict.refines}` : ""}`}
        </td>
      </tr>
    );
  }
  return (
    <section class="own">
      <header class="row">
        <h2>Your tests</h2>
        <span class="hint clip grow" title={file}>
          {rows.length > 0 && `${count(rows.length, "test")}; their file is ${file?.replace(/.*\//, "")}`}
        </span>
        <Button icon="plus" onClick={() => own.add("Add a test", [{ cells: {} }])} children="Add a test" />
        <FilePicker label="Import" accept=".csv,.tsv,.xlsx,.txt" onPick={onImport} />
        <Button
          kind="primary"
          title="Add the tests that full coverage needs"
          disabled={!onComplete}
          onClick={onComplete || undefined}
        >
          Complete
        </Button>
      </header>
      {rows.length ? (
        <Grid label="Your tests" columns={columns} items={rows} corner="Test" remark="Verdict" row={row} follows />
      ) : (
        <Empty title="No tests of your own yet">Pick rows above, add a test, or import a table.</Empty>
      )}
    </section>
  );
}
