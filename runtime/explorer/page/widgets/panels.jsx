// What holds and presents: sections, notices, dialogs, meters, tables and long lists.
import "./panels.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSetting } from "../shell/settings.js";
import { Button } from "./controls.jsx";
import { Icon } from "./icons.jsx";

/** @typedef {import("preact").ComponentChildren} Children */

/**
 * A part of a panel that folds away. With a `setting`, whether it is open is remembered.
 * @param {{title: string, setting?: string, closed?: boolean, extra?: Children, children: Children}} props
 */
export function Section({ title, setting, closed, extra, children }) {
  const [open, setOpen] = setting ? useSetting(setting, !closed) : useState(!closed);
  return (
    <section class="section">
      <header>
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name={open ? "down" : "right"} />
          {title}
        </button>
        {extra}
      </header>
      {open && <div class="stack">{children}</div>}
    </section>
  );
}

/** @param {{kind?: "info" | "good" | "warning" | "error", children: Children}} props */
export function Notice({ kind = "info", children }) {
  return (
    <div class={`notice ${kind}`}>
      <Icon name={kind === "info" ? "info" : kind === "good" ? "check" : "warning"} />
      <div>{children}</div>
    </div>
  );
}

/** @param {{title: string, icon?: import("./icons.jsx").IconName, children?: Children}} props in place of content */
export function Empty({ title, icon, children }) {
  return (
    <div class="empty">
      {icon && <Icon name={icon} />}
      <h2>{title}</h2>
      <div>{children}</div>
    </div>
  );
}

/** @param {{label: string, value: number, total: number}} props a share, as a bar and in figures */
export function Meter({ label, value, total }) {
  const percent = total ? Math.floor((100 * value) / total) : 0;
  return (
    <div class="meter" role="meter" aria-label={label} aria-valuenow={value} aria-valuemax={total}>
      <span class="clip">{label}</span>
      <span class="hint">
        {value.toLocaleString("en")} of {total.toLocaleString("en")}
      </span>
      <b>{percent}%</b>
      <div>
        <div style={{ width: `${percent}%` }} />
      </div>
    </div>
  );
}

/** @param {{heads: string[], rows: Children[][], class?: string}} props */
export function Table({ heads, rows, class: look = "" }) {
  /** @type {(Cell: "th" | "td", cells: Children[]) => Children} */
  const line = (Cell, cells) => (
    <tr>
      {cells.map((cell) => (
        <Cell>{cell}</Cell>
      ))}
    </tr>
  );
  return (
    <table class={`grid ${look}`}>
      <thead>{line("th", heads)}</thead>
      <tbody>{rows.map((row) => line("td", row))}</tbody>
    </table>
  );
}

/**
 * For `app.show`. Enter submits it, and Esc closes it.
 * @param {object} props
 * @param {import("../shell/app.js").App} props.app
 * @param {string} props.title
 * @param {string} [props.action] on the button that submits it; without one, it can only be closed
 * @param {boolean} [props.disabled] that button
 * @param {Children} [props.extra] before the buttons
 * @param {() => void} [props.onSubmit]
 * @param {Children} props.children
 */
export function Dialog({ app, title, action, disabled, extra, onSubmit, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => app.show();
  return (
    <dialog ref={dialog} aria-label={title} onClose={close}>
      <form class="stack" onSubmit={(event) => (event.preventDefault(), onSubmit?.())}>
        <h2>{title}</h2>
        {children}
        <footer class="row">
          {extra}
          <Button onClick={close}>{action ? "Cancel" : "Close"}</Button>
          {action && <Button kind="primary" submit disabled={disabled} children={action} />}
        </footer>
      </form>
    </dialog>
  );
}

/**
 * A list of any length, of which only the rows in sight are drawn. It fills its parent, a flex column.
 * @template T
 * @param {object} props
 * @param {string} props.label
 * @param {T[]} props.items
 * @param {number} props.height of a row, in pixels
 * @param {(item: T, index: number) => Children} props.row
 * @param {number} [props.current] is marked, and kept in sight
 * @param {(index: number) => void} [props.onPick]
 */
export function List({ label, items, height, row, current = -1, onPick }) {
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [scrolled, setScrolled] = useState(0);
  useLayoutEffect(() => {
    const list = box.current;
    if (!list || current < 0) return;
    list.scrollTop = Math.min(current * height, Math.max(list.scrollTop, (current + 2) * height - list.clientHeight));
    setScrolled(list.scrollTop);
  }, [current, items]);
  const rows = Math.ceil(innerHeight / height) + 4;
  const first = Math.max(0, Math.min(Math.floor(scrolled / height) - 2, items.length - rows));
  return (
    <div
      class="list"
      role="listbox"
      aria-label={label}
      ref={box}
      onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
    >
      <div style={{ height: `${items.length * height}px`, paddingTop: `${first * height}px` }}>
        {items.slice(first, first + rows).map((item, offset) => (
          <div
            key={first + offset}
            role="option"
            aria-selected={first + offset === current}
            style={{ height: `${height}px` }}
            onClick={() => onPick?.(first + offset)}
          >
            {row(item, first + offset)}
          </div>
        ))}
      </div>
    </div>
  );
}
