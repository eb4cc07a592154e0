// Opens the tab's file with the work that was left unsaved, and starts its view.
import "./theme.css";
import { render } from "preact";
import { useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import { Empty } from "../widgets/panels.jsx";
import { commitFields } from "../widgets/typing.js";
import { currentPlace, mark } from "./address.js";
import { App } from "./app.js";
import { Banners, NoServer, NoView } from "./notices.jsx";
import { parseRecord, recordsOf } from "./records.js";
import { connection, post, probe } from "./server.js";

/** @typedef {{app: App, View: import("preact").ComponentType<{app: App}>}} Props */

const PROBE_MS = 2000;

/** @param {Props} props */
function Guarded({ app, View }) {
  const [error] = useErrorBoundary((error) => reportError(error));
  useLayoutEffect(() => () => app.endTurns(), [error]);
  if (!error) return <View app={app} />;
  const views = app.opened.views.filter((row) => row.name !== app.opened.view);
  return <NoView title="This view has failed" cause={String(error)} views={views} app={app} />;
}

/** @param {Props} props */
function Root({ app, View }) {
  const [, redraw] = useState({});
  app.redraw = () => (app.keeper.notice(), redraw({}));
  useLayoutEffect(() => void app.keeper.notice(), []);
  document.title = `${app.isUnsaved ? "• " : ""}${app.name} – Weft`;
  // With no server there is no view, so nothing on the page is stale, and all is asked anew when it is back.
  if (connection.state !== "up") return <NoServer app={app} />;
  return (
    <div class="page">
      <Banners app={app} />
      <Guarded key={app.opened} app={app} View={View} />
    </div>
  );
}

/** @param {App} app */
function watchServer(app) {
  const { keeper } = app;
  const watch = () => setTimeout(() => probe().then(watch), PROBE_MS);
  watch();
  addEventListener("focus", probe);
  connection.onChange = () => {
    commitFields();
    if (app.isInTurn) keeper.hasMissedTurn = true;
    app.show();
    if (connection.state !== "up") return;
    app.notify();
    keeper.fault = undefined;
    keeper.hasMissedTurn = false;
    keeper.send();
    if (app.isUnsaved) keeper.makeCopy(0);
  };
  const leave = () => (commitFields(), keeper.buffer());
  addEventListener("pagehide", leave);
  addEventListener("beforeunload", (event) => {
    leave();
    const isUnkept = !keeper.isSafe || (keeper.fault && connection.state === "up");
    if (app.isInTurn || (app.isUnsaved && isUnkept)) event.preventDefault();
  });
}

/** Unless a view is asked for, it is that of the unsaved work. */
async function open() {
  const { file, view, record: id } = currentPlace();
  const first = await post("open", { file, view });
  /** @type {import("./app.js").Opened | undefined} */
  const opened = first.result;
  const records = opened ? await recordsOf(opened) : [];
  const own = records.find((record) => record.id === id);
  const left = [...(own ? [own] : []), ...records].filter((record) => record.work && !record.isHeld);
  const other = left[0] && !opened?.is_chosen && left[0].view !== opened?.view;
  const second = other ? await post("open", { file, view: left[0].view }) : undefined;
  const outcome = second?.result ? second : first;
  return { ...outcome, records, own, unsaved: left.find((record) => record.view === outcome.result?.view) };
}

async function start() {
  render(<Empty title="Opening…" />, document.body);
  const { result, error, log, records, own, unsaved } = await open();
  if (!result) {
    const { file, view } = currentPlace();
    const { result: suitable = [] } = await post("views", { file });
    const views = suitable.filter((/** @type {{name: string}} */ row) => row.name !== view);
    const { result: texts = [] } = await post("records", { file });
    const hasWork = texts.some((/** @type {string} */ text) => parseRecord(text)?.work);
    return render(<NoView title="The file cannot be opened" {...{ cause: error, views, hasWork }} />, document.body);
  }
  // Drawings measure their labels.
  await Promise.all([...document.fonts].map((font) => font.load()));
  const { default: View } = await import(`../views/${result.view}/view.jsx`);
  const app = new App(result);
  app.keeper.resume(records, own, unsaved);
  mark({ view: result.view });
  app.log(`Opened ${app.file}.`);
  app.report(log);
  watchServer(app);
  render(<Root app={app} View={View} />, document.body);
}

start();
