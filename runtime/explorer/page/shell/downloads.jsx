// Getting work out of the page and back in, with or without the server.
import { useLayoutEffect, useState } from "preact/hooks";
import { Button, FilePicker } from "../widgets/controls.jsx";
import { Dialog, Notice } from "../widgets/panels.jsx";
import { commitFields } from "../widgets/typing.js";
import { go } from "./address.js";
import { bytesOf } from "./app.js";
import { buffer, newId, parseRecord, store } from "./records.js";
import { connection } from "./server.js";

/** @typedef {import("./app.js").App} App */

/** @param {App} app */
export function showDownloads(app) {
  commitFields();
  app.show(
    <Dialog app={app} title="Download your work">
      <Downloads app={app} />
      <FilePicker label="Take back a work file" accept=".weft-work" onPick={(file) => takeBack(app, file)} />
    </Dialog>,
  );
}

/**
 * It becomes a record of this file, so whatever is unsaved now is kept beside it.
 * @param {App} app
 * @param {{name: string, base64: string}} file
 */
async function takeBack(app, { name, base64 }) {
  const found = parseRecord(new TextDecoder().decode(bytesOf(base64)));
  const { owner } = app.keeper;
  app.show();
  if (!found || !app.opened.views.some((row) => row.name === found.view)) {
    return app.notify(`${name} holds no work for ${app.name}.`, "error");
  }
  const record = { ...found, id: newId(), replaces: [] };
  const fault = await store(owner, record);
  if (fault && !buffer(owner, record)) return app.notify(fault, "error");
  go({ view: record.view, record: record.id });
}

/** @param {{app: App}} props the work file waits for nothing, since the server may hang */
export function Downloads({ app }) {
  const { keeper } = app;
  const { copy, copyFault } = keeper;
  const isUp = connection.state === "up";
  const [answers, setAnswers] = useState(0);
  useLayoutEffect(() => {
    keeper.onCopy = () => setAnswers((count) => count + 1);
    if (isUp) app.inTurn(() => keeper.makeCopy(0));
  }, []);
  const isWriting = isUp && answers === 0;
  const isCurrent = copy?.document === app.document;
  const files = isWriting ? [] : (copy?.files ?? []);
  const workFile = () => ({ name: `${app.name}.weft-work`, text: JSON.stringify(keeper.record) });
  return (
    <div class="stack downloads">
      {isWriting && <Button disabled>Writing the file…</Button>}
      {isUp && copyFault && <Notice kind="warning" children={copyFault} />}
      {files.map((file) => (
        <Button icon="download" kind={isCurrent ? "primary" : undefined} onClick={() => app.download(file)}>
          {`Download ${file.name}${isCurrent ? "" : ", without the last edits"}`}
        </Button>
      ))}
      <Button icon="download" onClick={() => app.download(workFile())}>
        Download a work file
      </Button>
      <p class="hint">
        A work file has all your edits, picks and settings. The explorer takes it back under “Download your work”.
      </p>
    </div>
  );
}
