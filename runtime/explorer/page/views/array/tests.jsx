// The two tables: Weft's array to pick from, and the user's own tests to edit.
import { useMemo } from "preact/hooks";
import { Button, FilePicker, Tool } from "../../widgets/controls.jsx";
import { TextField } from "../../widgets/fields.jsx";
import { Icon } from "../../widgets/icons.jsx";
import { Empty } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { Grid, MOST_COLUMNS } from "./grid.jsx";
import { OPEN, put, tagOf } from "./table.js";

/** @typedef {import("./editor.js").Designed} Designed */
/** @typedef {import("./table.js").Row} Row */
/** @typedef {{row: number | string, fault?: string, refines?: string}} Verdict */
/**
 * @typedef {object} Shared
 * @property {import("./table.js").Table} own the user's tests of the subject that is shown
 * @property {import("./editor.js").Editor} editor
 * @property {import("./grid.jsx").Column[]} columns
 */

/** @param {import("./table.js").Table} own @param {number} at */
export const nameOfRow = (own, at) => own.id(own.rows[at]) ?? `Row ${at + 1}`;

/** @param {Verdict} verdict */
const textOf = ({ fault, refines }) => (fault ? `Invalid: ${fault}` : `Valid${refines ? `, refines ${refines}` : ""}`);

/** @param {Shared & {answer: {result?: any, error?: string}, subject: any}} props */
export function Designs({ answer, subject: { above, signature }, own, editor, columns }) {
  const { error } = answer;
  const result = answer.result?.signature === signature ? answer.result : undefined;
  /** @type {Designed[]} */ const tests = result?.rows ?? [];
  const picked = useMemo(() => new Set(own.rows.map((row) => own.key(row))), [own]);
  /** @param {Designed} test */
  const isPicked = (test) => picked.has(JSON.stringify(test.cells));
  /** @param {Designed[]} some @param {boolean} isOn */
  const pick = (some, isOn) => (isOn ? editor.pick(some) : editor.drop(some));
  /** @param {Designed} test */
  const row = (test) => (
    <tr key={test.id} aria-selected={isPicked(test)} onClick={() => pick([test], !isPicked(test))}>
      <th>
        <div class="row">
          <input type="checkbox" aria-label={`Pick ${test.id}`} checked={isPicked(test)} />
          {test.id}
        </div>
      </th>
      {columns.map(({ index }) => {
        const value = (test.shown ?? test.cells)[index];
        return <td class={value.startsWith("~") ? "negative" : ""} title={value} children={value} />;
      })}
      <td class="hint" title={above && `On ${above}`}>
        {above && (test.refines ?? "new")}
      </td>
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
        <Grid label="Weft's array" {...{ columns, corner, row }} items={tests} remark={above ? "Refines" : ""} />
      )}
    </section>
  );
}

/** @param {Shared & {verdicts: Verdict[], file?: string, canComplete: boolean}} props */
export function OwnTests({ own, editor, columns, verdicts, file, canComplete }) {
  const { rows } = own;
  /** @type {Map<unknown, Verdict>} */
  const verdictOf = new Map(verdicts.map((verdict) => [verdict.row, verdict]));
  const further = useMemo(
    () =>
      own.further
        .slice(0, MOST_COLUMNS)
        .map((column) => ({ ...column, values: rows.map(({ cells }) => cells[column.index] ?? "") })),
    [own],
  );
  /** @param {Row} test @param {string} name @param {string} value */
  const set = (test, name, value) => editor.editRow(`Set ${name}`, test, (row, table) => table.set(row, name, value));
  /** @param {Row} test @param {import("./grid.jsx").Column} column @param {string} text */
  const write = (test, { name, index }, text) =>
    editor.editRow(`Set ${name}`, test, (row) => put(row, index, text.trim()));
  /** @param {Row} test */
  const remove = (test) =>
    editor.editTests("Remove a test", (table) => table.remove((row) => tagOf(row) === tagOf(test)));
  /** @param {Row} test @param {number} at */
  function row(test, at) {
    const [verdict, id] = [verdictOf.get(tagOf(test)), nameOfRow(own, at)];
    const remark = own.isBlank(test) ? "No values yet" : verdict && textOf(verdict);
    return (
      <tr key={tagOf(test)} class={verdict?.fault ? "invalid" : ""}>
        <th>
          <div class="row">
            <Tool icon="close" title={`Remove ${id}`} onClick={() => remove(test)} />
            <span class="clip" title={id} children={id} />
            {verdict?.fault && <Icon name="warning" />}
          </div>
        </th>
        {columns.map(({ name, values }) => {
          const value = own.value(test, name);
          return (
            <td>
              <select
                aria-label={`${name} of ${id}`}
                class={value === OPEN ? "open" : value.startsWith("~") ? "negative" : ""}
                value={value}
                onChange={(event) => set(test, name, event.currentTarget.value)}
              >
                <option value={OPEN}>any</option>
                {(value !== OPEN && !values.includes(value) ? [value, ...values] : values).map((choice) => (
                  <option value={choice}>{choice}</option>
                ))}
              </select>
            </td>
          );
        })}
        {further.map((column) => (
          <td class="further">
            <TextField
              label={`${column.name} of ${id}`}
              value={test.cells[column.index]}
              onChange={(text) => write(test, column, text)}
              bare
            />
          </td>
        ))}
        <td class={verdict ? "verdict" : "hint"} title={remark} children={remark} />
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
        <Button icon="plus" onClick={() => editor.add({})} children="Add a test" />
        <FilePicker label="Import" accept=".csv,.tsv,.xlsx,.txt" onPick={editor.take} />
        <Button
          kind="primary"
          title="Fill in the open cells, and add the tests that full coverage needs"
          disabled={!rows.length || !canComplete}
          onClick={editor.complete}
        >
          Complete
        </Button>
      </header>
      {rows.length ? (
        <Grid
          label="Your tests"
          columns={[...columns, ...further]}
          items={rows}
          corner="Test"
          remark="Verdict"
          row={row}
          follows
        />
      ) : (
        <Empty title="No tests of your own yet">Pick rows above, add a test, or import a table.</Empty>
      )}
    </section>
  );
}
