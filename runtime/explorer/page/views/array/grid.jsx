// A table of tests, of which only the rows in sight are drawn.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Tool } from "../../widgets/controls.jsx";
import { TextField } from "../../widgets/fields.jsx";

/** @typedef {{name: string, values: string[]}} Parameter */
/** @typedef {Parameter & {index: number}} Column */
/** @typedef {import("preact").ComponentChildren} Children */

const ROW = 30;
export const MOST_COLUMNS = 40;

/** @param {Parameter[]} parameters of many, a page at a time is shown */
export function useColumns(parameters) {
  const [{ filter, first }, show] = useState({ filter: "", first: 0 });
  const isWide = parameters.length > MOST_COLUMNS;
  const named = useMemo(() => {
    const all = parameters.map((parameter, index) => ({ ...parameter, index }));
    return isWide ? all.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase())) : all;
  }, [parameters, filter]);
  const start = first < named.length ? first : 0;
  const columns = named.slice(start, start + MOST_COLUMNS);
  const end = start + columns.length;
  const pager = isWide && (
    <header class="row">
      <TextField
        label="Columns"
        placeholder="Find parameters by name"
        value={filter}
        onInput={(text) => show({ filter: text, first: 0 })}
        bare
      />
      <span class="hint">{end ? `Parameters ${start + 1} to ${end} of ${named.length}` : "None has that name"}</span>
      <Tool
        icon="left"
        title="Earlier parameters"
        disabled={!start}
        onClick={() => show({ filter, first: start - MOST_COLUMNS })}
      />
      <Tool
        icon="right"
        title="Later parameters"
        disabled={end >= named.length}
        onClick={() => show({ filter, first: end })}
      />
    </header>
  );
  return { columns, pager };
}

/** @param {Column} column wide enough for its usual texts */
const widthOf = ({ name, values }) =>
  Math.min(240, 22 + 8 * values.reduce((widest, value) => Math.max(widest, value.length), Math.max(name.length, 3)));

/**
 * @template T
 * @param {object} props
 * @param {string} props.label
 * @param {Column[]} props.columns
 * @param {T[]} props.items
 * @param {Children} props.corner the head of the first column
 * @param {string} props.remark that of the last
 * @param {(item: T, index: number) => Children} props.row a `tr`
 * @param {boolean} [props.follows] scrolls to rows that are added
 */
export function Grid({ label, columns, items, corner, remark, row, follows }) {
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [scrolled, setScrolled] = useState(0);
  const length = useRef(items.length);
  useLayoutEffect(() => {
    if (follows && items.length > length.current) box.current?.scrollTo({ top: box.current.scrollHeight });
    length.current = items.length;
  }, [items.length]);
  /** @param {{currentTarget: HTMLElement}} event the tables' columns stay above each other */
  function onScroll({ currentTarget: { scrollTop, scrollLeft } }) {
    setScrolled(scrollTop);
    for (const other of box.current?.matches(":hover, :focus-within")
      ? document.querySelectorAll(".sheet-of-tests")
      : []) {
      if (other !== box.current) other.scrollLeft = scrollLeft;
    }
  }
  const most = Math.ceil(innerHeight / ROW) + 4;
  const first = Math.max(0, Math.min(Math.floor(scrolled / ROW) - 2, items.length - most));
  const widths = [100, ...columns.map(widthOf)];
  return (
    <div class="sheet-of-tests" ref={box} onScroll={onScroll}>
      <table
        class="grid"
        aria-label={label}
        style={{ minWidth: `${widths.reduce((sum, width) => sum + width, 70)}px` }}
      >
        <colgroup>
          {widths.map((width) => (
            <col style={{ width: `${width}px` }} />
          ))}
        </colgroup>
        <thead>
          <tr>
            <th>{corner}</th>
            {columns.map(({ name }) => (
              <th title={name}>{name}</th>
            ))}
            <th>{remark}</th>
          </tr>
        </thead>
        <tbody>
          <tr class="gap" style={{ height: `${first * ROW}px` }} />
          {items.slice(first, first + most).map((item, offset) => row(item, first + offset))}
          <tr class="gap" style={{ height: `${Math.max(0, items.length - first - most) * ROW}px` }} />
        </tbody>
      </table>
    </div>
  );
}
