// Saving, and the dialog for when the file cannot simply be replaced.
import { useState } from "preact/hooks";
import { Button, TextField } from "../widgets/controls.jsx";
import { Dialog, Notice } from "../widgets/panels.jsx";

/** @typedef {import("./app.js").App} App */
/** @typedef {{name: string, fault?: string, conflict?: string}} Refusal */

/**
 * @param {App} app
 * @param {string} [name] of a new file
 */
export function save(app, name) {
  return app.inTurn(() => write(app, name));
}

/** @param {App} app @param {string} [name] */
async function write(app, name) {
  const document = app.document;
  const outcome = await app.request("save", { name });
  app.report(outcome?.log ?? []);
  const result = outcome?.result;
  if (result && !result.file) {
    return app.show(<SaveDialog key={JSON.stringify(result)} app={app} refusal={result} />);
  }
  app.show();
  if (!result) return app.notify(`Not saved. ${outcome?.error}`, "error");
  Object.assign(app, { file: result.file, versions: result.versions, saved: document });
  app.log(`Saved ${app.file}.`);
  app.notify(`Saved ${app.name}`);
}

/** @param {App} app */
export function saveAs(app) {
  const name = `${app.stem}-copy.${app.opened.extensions[0]}`;
  app.show(<SaveDialog app={app} refusal={{ name }} />);
}

/** @param {{app: App, refusal: Refusal}} props */
function SaveDialog({ app, refusal }) {
  const [name, setName] = useState(refusal.name);
  const { conflict, fault } = refusal;
  const title = conflict ? "The file has changed on disk" : "Save as";
  return (
    <Dialog app={app} title={title} action="Save as new file" onSubmit={() => save(app, name)}>
      {conflict && (
        <Notice kind="warning">
          {conflict} was changed after this page read it, and is left as it is. Save your work as a new file, or reload
          the page to drop your edits.
        </Notice>
      )}
      {fault && <Notice kind="warning">{fault}</Notice>}
      <TextField label="New file" value={name} onInput={setName} autofocus />
      <p class="hint">It goes beside the old one, and may end in .{app.opened.extensions.join(", .")}.</p>
    </Dialog>
  );
}
