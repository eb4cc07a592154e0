// What the page says about itself: above the view, of kept work; and in its place, of why there is no view.
import "./notices.css";
import { Button, Tool } from "../widgets/controls.jsx";
import { Empty, Notice } from "../widgets/panels.jsx";
import { go } from "./address.js";
import { Downloads } from "./downloads.jsx";
import { discard, leaveFor } from "./saving.jsx";
import { connection } from "./server.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {{name: string, title: string}} ViewRow */

/** @param {import("./records.js").TabRecord} record */
const timeOf = ({ work }) =>
  new Date(work?.time ?? 0).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

/** @param {{kind?: "warning", onClose?: () => void, children: import("preact").ComponentChildren}} props */
const Banner = ({ kind, onClose, children }) => (
  <Notice kind={kind}>
    {children}
    {onClose && <Tool icon="close" title="Hide this notice" onClick={onClose} />}
  </Notice>
);

/** @param {{app: App}} props */
export function Banners({ app }) {
  const { keeper, opened } = app;
  const { restored, others, fault } = keeper;
  const hide = (/** @type {object} */ rest) => () => (Object.assign(keeper, rest), app.redraw());
  const isBehind = Object.entries(opened.versions).some(([path, now]) => (app.versions[path] ?? now) !== now);
  return (
    <div class="banners">
      {fault && <Banner kind="warning">Unsaved work and settings are not kept when weft explore stops. {fault}</Banner>}
      {restored && (
        <Banner kind={isBehind ? "warning" : undefined} onClose={hide({ restored: undefined })}>
          Restored your unsaved work of {timeOf(restored)}.{isBehind && " Its files have changed on disk since."}
          <Button onClick={() => discard(app)}>Discard it</Button>
        </Banner>
      )}
      {others.map((other) => {
        const { id, view, isHeld } = other;
        const title = opened.views.find((row) => row.name === view)?.title ?? view;
        return (
          <Banner key={id} onClose={hide({ others: others.filter((each) => each !== other) })}>
            {isHeld
              ? "Another tab has unsaved work on this file."
              : `Unsaved work of ${timeOf(other)} waits in ${title}.`}
            {!isHeld && <Button onClick={() => leaveFor(app, { view, record: id })}>Open it</Button>}
          </Banner>
        );
      })}
    </div>
  );
}

/** @param {{app: App}} props */
export function NoServer({ app }) {
  const { isUnsaved, keeper } = app;
  if (keeper.isTakenOver)
    return <Empty icon="check" title="Your work goes on in a newer tab" children="Close this one." />;
  const work = keeper.isSafe ? "Your unsaved work is kept." : "Only this tab has your last edits: download them.";
  const isReplaced = connection.state === "replaced";
  return (
    <Empty icon="warning" title={isReplaced ? "weft explore was started anew" : "weft explore is not running"}>
      <div class="stack trouble" role="alert">
        <p>{isUnsaved ? work : `${app.name} has no unsaved edits in this tab.`}</p>
        {keeper.hasMissedTurn && <p>What you did last needed the server, and may not have been done.</p>}
        <p>
          {isReplaced
            ? "Open the address that it printed. If that shows another file, start it for this one:"
            : "Start it again with your options, and open the address that it prints:"}
        </p>
        <code>{app.command(["explore", app.file])}</code>
        {!isReplaced && <p>If only the connection is lost, this page goes on once it is back.</p>}
        {app.canSave && <Downloads app={app} />}
      </div>
    </Empty>
  );
}

/** @param {{title: string, cause?: string, views: ViewRow[], hasWork?: boolean, app?: App}} props `views` are the ways back */
export function NoView({ title, cause, views, hasWork, app }) {
  return (
    <Empty icon="warning" title={title}>
      <div class="stack trouble" role="alert">
        <p>{cause}</p>
        {hasWork && <p>Your unsaved work is kept, and comes back once the file opens.</p>}
        {app?.isUnsaved && <Downloads app={app} />}
        {app?.isUnsaved && <Button kind="danger" onClick={() => discard(app)} children="Discard the unsaved work" />}
        <Button onClick={() => location.reload()}>Try again</Button>
        {views.map((row) => (
          <Button onClick={() => go({ view: row.name })}>{`Open in ${row.title}`}</Button>
        ))}
        {app?.dialog}
      </div>
    </Empty>
  );
}
