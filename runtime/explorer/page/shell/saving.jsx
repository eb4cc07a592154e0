// Saving, discarding and changing views, with the dialogs for when the user has to decide.
import { useState } from "preact/hooks";
import { Button } from "../widgets/controls.jsx";
import { TextField } from "../widgets/fields.jsx";
import { Dialog, Notice } from "../widgets/panels.jsx";
import { commitFields } from "../widgets/typing.js";
import { go, mark } from "./address.js";
import { diagnosticsIn, post } from "./server.js";

/** @typedef {import("./app.js").App} App */
/** @typedef {{name: string, fault?: string, conflict?: string}} Refusal */
/** @typedef {{name?: string, then?: () => void}} Order `name` is of a new file; `then` follows once it is saved */

/**
 * @param {App} app
 * @param {Order} [order]
 */
export async function save(app, order = {}) {
  if (await commitFields()) await app.inTurn(() => write(app, order));
}

/** @param {App} app @param {Order} order */
async function write(app, { name, then }) {
  const document = app.document;
  const outcome = await app.request("save", { name });
  app.report(outcome?.log ?? []);
  const result = outcome?.result;
  if (result && !result.file) {
    return app.show(<SaveDialog key={JSON.stringify(result)} app={app} refusal={result} then={then} />);
  }
  app.show();
  if (!result) return app.notify(`Not saved. ${outcome?.error}`, "error");
  Object.assign(app, { versions: result.versions, saved: document });
  // Before the page turns to a new file, so that the old one is left with no unsaved work.
  await app.keeper.notice();
  if (name) {
    app.file = result.file;
    app.opened.key = result.key;
    mark({ file: app.file, view: app.opened.view });
  }
  // The document names the files that go with the original, and the new file has its own.
  if (name && result.written.length > 1) await app.reopen();
  app.log(`Saved ${result.written.join(", ")}.`);
  const warning = name && diagnosticsIn(outcome.log, "warning").find(({ file }) => result.written.includes(file));
  warning ? app.notify(`Saved ${app.name}. ${warning.message}`, "warning") : app.notify(`Saved ${app.name}`);
  offerViews(app).then(then);
}

/** @param {App} app whose file may suit other views than it did */
async function offerViews(app) {
  const { opened, file } = app;
  const { result } = (await app.track("views", undefined, (signal) => post("views", { file }, signal))) ?? {};
  if (!result) return;
  const isOwn = (/** @type {{name: string}} */ row) => row.name === opened.view;
  opened.views = result.some(isOwn) ? result : [...result, ...opened.views.filter(isOwn)];
  app.redraw();
}

/** @param {App} app */
export async function saveAs(app) {
  const { extensions } = app.opened;
  const name = `${app.stem}-copy.${extensions.find((own) => app.name.endsWith(`.${own}`)) ?? extensions[0]}`;
  if (await commitFields()) app.show(<SaveDialog app={app} refusal={{ name }} />);
}

/** @param {{app: App, refusal: Refusal, then?: () => void}} props */
function SaveDialog({ app, refusal, then }) {
  const [name, setName] = useState(refusal.name);
  const { conflict, fault } = refusal;
  const title = conflict ? "The file has changed on disk" : "Save as";
  const drop = conflict && <Button kind="danger" onClick={() => discard(app)} children="Discard my edits" />;
  const submit = () => app.jobs.has("save") || save(app, { name, then });
  return (
    <Dialog app={app} title={title} action="Save as new file" extra={drop} onSubmit={submit}>
      {conflict && (
        <Notice kind="warning">
          {conflict} was changed or removed after your edits began, so it is not saved over.
        </Notice>
      )}
      {fault && <Notice kind="warning">{fault}</Notice>}
      <TextField label="New file" value={name} onInput={setName} autofocus />
      <p class="hint">It goes beside the old one, and may end in .{app.opened.extensions.join(", .")}.</p>
    </Dialog>
  );
}

/** @param {App} app */
export function discard(app) {
  const submit = () => (app.show(), app.inTurn(() => app.reopen()));
  app.show(
    <Dialog key="discard" app={app} title="Discard the unsaved work?" action="Discard" onSubmit={submit}>
      <p>The page will show {app.name} as it is on disk. This cannot be undone.</p>
    </Dialog>,
  );
}

/**
 * @param {App} app
 * @param {import("./address.js").Place} place
 */
export async function leaveFor(app, place) {
  await commitFields();
  await app.inTurn(() => app.keeper.notice());
  go(place);
}

/**
 * @param {App} app
 * @param {string} view
 */
export async function switchView(app, view) {
  if (view === app.opened.view || !(await commitFields())) return;
  const suits = () => app.opened.views.some((row) => row.name === view);
  const then = () =>
    void (suits() ? leaveFor(app, { view }) : app.notify(`That view cannot open ${app.name}.`, "warning"));
  if (!(await app.inTurn(() => app.isUnsaved))) return then();
  const unsaved = <Button onClick={then}>Switch without saving</Button>;
  app.show(
    <Dialog app={app} title="Save first?" action="Save and switch" extra={unsaved} onSubmit={() => save(app, { then })}>
      <p>The other view shows the file as it is saved. Unsaved edits wait in this view until you come back.</p>
    </Dialog>,
  );
}
