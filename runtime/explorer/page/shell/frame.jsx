// The page around every view: toolbar, side panels, console and status line.
import "./frame.css";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Button, Segmented, Tool } from "../widgets/controls.jsx";
import { Icon } from "../widgets/icons.jsx";
import { Dialog } from "../widgets/panels.jsx";
import { refusals } from "../widgets/typing.js";
import { useKeys } from "./keys.js";
import { showDownloads } from "./downloads.jsx";
import { save, saveAs, switchView } from "./saving.jsx";
import { useSetting } from "./settings.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {import("preact").ComponentChildren} Children */
/** @typedef {{open: boolean, width: number}} Side */

const NARROWEST = 220;
const TOAST_MS = { info: 2500, command: 2500, warning: 6000, error: 9000 };
const SHORTCUTS = [
  ["Ctrl+S", "Save"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"],
  ["Esc", "Cancel the work that is running"],
];

/**
 * @param {object} props
 * @param {App} props.app
 * @param {Children} props.children the middle of the page
 * @param {Children} [props.tools] in the toolbar
 * @param {Children} [props.left] a side panel
 * @param {boolean} [props.isLeftNarrow] at first
 * @param {Children} [props.right]
 * @param {string} props.status what to do next
 * @param {string} [props.summary] at the other end of the status line, such as counts
 * @param {(string | number)[]} [props.command] the words after `weft` that give the same result
 * @param {string[][]} [props.shortcuts] keys and what they do, for the help
 */
export function Frame({ app, children, tools, left, isLeftNarrow, right, status, summary, command, shortcuts = [] }) {
  const width = innerWidth > 1700 ? 360 : innerWidth > 1200 ? 296 : 270;
  const [leftSide, setLeft] = useSetting(`${app.opened.view}.left`, {
    open: true,
    width: width - (isLeftNarrow ? 70 : 0),
  });
  const [rightSide, setRight] = useSetting(`${app.opened.view}.right`, { open: true, width });
  const help = () => app.show(<Help app={app} shortcuts={[...shortcuts, ...SHORTCUTS]} />);
  const job = [...app.jobs.values()].find((job) => job.label);
  refusals.tell = (text) => app.notify(text, "warning");
  useKeys({
    "Ctrl+S": app.canSave && (() => save(app)),
    "Ctrl+Shift+S": app.canSave && (() => saveAs(app)),
    "Ctrl+Z": () => app.undo(),
    "Ctrl+Shift+Z": () => app.redo(),
    "Ctrl+Y": () => app.redo(),
    Escape: job && (() => app.cancel()),
    "?": help,
  });
  return (
    <div class={`frame view-${app.opened.view}`} aria-busy={app.isBusy}>
      <header class="toolbar">
        <FileTools app={app} />
        <div class="tools">{tools}</div>
      </header>
      <div class="workspace">
        {left && <Panel name="left" side={leftSide} onChange={setLeft} children={left} />}
        <main>{children}</main>
        {right && <Panel name="right" side={rightSide} onChange={setRight} children={right} />}
      </div>
      <Console app={app} command={command && app.command(command)}>
        <ViewSwitch app={app} />
        {left && <SideSwitch name="left" side={leftSide} onChange={setLeft} />}
        {right && <SideSwitch name="right" side={rightSide} onChange={setRight} />}
        <Tool icon="help" title="Keys and mouse" keys="?" onClick={help} />
      </Console>
      <footer class="status">
        <Toast app={app} />
        {job && <span class="spinner" />}
        <span role="status">{job ? `${job.label}…` : status}</span>
        {job && <Button onClick={() => app.cancel()}>Cancel</Button>}
        <span class="summary">{summary}</span>
      </footer>
      {app.dialog}
    </div>
  );
}

/** @param {{app: App}} props */
function FileTools({ app }) {
  const [undone, redone] = [app.past.at(-1), app.future.at(-1)];
  return (
    <>
      <span class="logo" title="Weft">
        <Icon name="logo" />
      </span>
      <h1 title={app.file}>{app.name}</h1>
      {app.canSave && <span class={`saved ${app.edited ? "unsaved" : ""}`}>{app.edited ? "Unsaved" : ""}</span>}
      <span class="divider" />
      {app.canSave && <Tool icon="save" title="Save" keys="Ctrl+S" onClick={() => save(app)} />}
      {app.canSave && <Tool icon="saveAs" title="Save as" keys="Ctrl+Shift+S" onClick={() => saveAs(app)} />}
      {app.canSave && <Tool icon="download" title="Download your work" onClick={() => showDownloads(app)} />}
      <Tool
        icon="undo"
        title="Undo"
        keys={undone ? `${undone.label}; Ctrl+Z` : "Ctrl+Z"}
        disabled={!undone}
        onClick={() => app.undo()}
      />
      <Tool
        icon="redo"
        title="Redo"
        keys={redone ? `${redone.label}; Ctrl+Y` : "Ctrl+Y"}
        disabled={!redone}
        onClick={() => app.redo()}
      />
      <span class="divider" />
    </>
  );
}

/** @param {{app: App}} props */
function ViewSwitch({ app }) {
  const { views, view } = app.opened;
  const switchTo = (/** @type {string} */ name) => switchView(app, name);
  const choices = views.map((row) => [row.name, row.title]);
  return views.length > 1 && <Segmented label="View" value={view} choices={choices} onChange={switchTo} />;
}

/** @param {{name: "left" | "right", side: Side, onChange: (side: Side) => void}} props */
function SideSwitch({ name, side, onChange }) {
  const title = `${side.open ? "Hide" : "Show"} the ${name} panel`;
  return <Tool icon={`${name}Panel`} title={title} onClick={() => onChange({ ...side, open: !side.open })} />;
}

/** @param {{name: "left" | "right", side: Side, onChange: (side: Side) => void, children: Children}} props */
function Panel({ name, side, onChange, children }) {
  /** @param {import("preact").TargetedPointerEvent<HTMLElement>} event */
  function resize(event) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const width = name === "left" ? event.clientX : innerWidth - event.clientX;
    onChange({ ...side, width: Math.round(Math.max(width, NARROWEST)) });
  }
  return (
    <aside class={`panel ${name}`} style={{ width: `${Number(side.width)}px` }} hidden={!side.open}>
      <div class="contents">{children}</div>
      <div
        class="grip"
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={resize}
      />
    </aside>
  );
}

/** @param {{app: App, command?: string, children: Children}} props the children go at the end of its bar */
function Console({ app, command, children }) {
  const [open, setOpen] = useSetting("console", false);
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const seen = useRef(/** @type {unknown} */ (undefined));
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [app.lines, open]);
  if (open) seen.current = app.lines.at(-1);
  const unseen = app.lines.slice(app.lines.findIndex((line) => line === seen.current) + 1);
  const alerts = unseen.filter((line) => line.kind === "warning" || line.kind === "error").length;
  const copy = () => navigator.clipboard.writeText(command ?? "").then(() => app.notify("Copied the command"));
  return (
    <section class="console">
      <header>
        <Button kind="quiet" icon={open ? "down" : "up"} pressed={open} onClick={() => setOpen(!open)}>
          Console
        </Button>
        {alerts > 0 && <span class="badge warning" title="New warnings and errors" children={alerts} />}
        {command && <span class="hint">{app.edited && app.canSave ? "Same result, once saved:" : "Same result:"}</span>}
        {command && <code class="command" title={command} children={command} />}
        {command && <Tool icon="copy" title="Copy the command" onClick={copy} />}
        <div class="layout" children={children} />
      </header>
      {open && (
        <div class="lines" role="log" ref={box}>
          {app.lines.map((line) => (
            <div class={line.kind}>
              <time>{line.time.toTimeString().slice(0, 8)}</time>
              {line.text}
            </div>
          ))}
        </div>
      )}
    </section>
  );
}

/** @param {{app: App}} props it is in the status line, where it covers nothing */
function Toast({ app }) {
  const { toast } = app;
  useEffect(() => {
    const timer = toast && setTimeout(() => app.notify(), TOAST_MS[toast.kind]);
    return () => clearTimeout(timer);
  }, [toast]);
  if (!toast) return null;
  return (
    <div class={`toast ${toast.kind}`} role="alert">
      <Icon name={toast.kind === "info" ? "check" : "warning"} />
      {toast.text}
    </div>
  );
}

/** @param {{app: App, shortcuts: string[][]}} props */
function Help({ app, shortcuts }) {
  return (
    <Dialog app={app} title="Keys and mouse">
      <dl class="shortcuts">
        {shortcuts.map(([keys, effect]) => (
          <>
            <dt>{keys}</dt>
            <dd>{effect}</dd>
          </>
        ))}
      </dl>
    </Dialog>
  );
}
