// Saving, and the dialog for when the file cannot simply be replaced.
import { useState } from "preact/hooks";
import { Button, TextField } from "../widgets/controls.jsx";
import { Dialog, Notice } from "../widgets/panels.jsx";

/** @typedef {import("./app.js").App} App */
/** @typedef {{name?: string, despite_losses?: boolean}} Request */
/** @typedef {{name: string, fault?: string, conflict?: string, losses?: string[]}} Refusal */

/**
 * @param {App} app
 * @param {Request} [request]
 */
export async function save(app, request = {}) {
  if (app.jobs.has("save")) return;
  const document = app.document;
  const outcome = await app.request("save", request);
  app.report(outcome?.log ?? []);
  const result = outcome?.result;
  if (result && !result.file) {
    return app.show(<SaveDialog key={JSON.stringify(result)} app={app} request={request} refusal={result} />);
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

/** @param {{app: App, request?: Request, refusal: Refusal}} props */
function SaveDialog({ app, request, refusal }) {
  const [name, setName] = useState(refusal.name);
  const { conflict, losses, fault } = refusal;
  const anyway = losses && (
    <Button kind="danger" onClick={() => save(app, { ...request, despite_losses: true })}>
      {request?.name ? "Save anyway" : "Overwrite anyway"}
    </Button>
  );
  const title = conflict ? "The file has changed on disk" : losses ? "Saving would lose something" : "Save as";
  return (
    <Dialog app={app} title={title} action="Save as new file" extra={anyway} onSubmit={() => save(app, { name })}>
      {conflict && (
        <Notice kind="warning">
          {conflict} was changed after this page read it, and is left as it is. Save your work as a new file, or reload
          the page to drop your edits.
        </Notice>
      )}
      {losses && (
        <Notice kind="warning">
          {request?.name ? `Saving as ${request.name}` : `Overwriting ${app.name}`} would lose:
          <ul>
            {losses.map((loss) => (
              <li>{loss}</li>
            ))}
          </ul>
        </Notice>
      )}
      {fault && <Notice kind="warning">{fault}</Notice>}
      <TextField label="New file" value={name} onInput={setName} autofocus />
      <p class="hint">It goes beside the old one, and may end in .{app.opened.extensions.join(", .")}.</p>
    </Dialog>
  );
}
