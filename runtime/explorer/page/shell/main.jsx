// Opens the file, and starts the view that the server chose for it.
import "./theme.css";
import { render } from "preact";
import { useState } from "preact/hooks";
import { Empty } from "../widgets/panels.jsx";
import { App } from "./app.js";
import { post } from "./server.js";

/** @param {{app: App, View: import("preact").ComponentType<{app: App}>}} props */
function Root({ app, View }) {
  const [, redraw] = useState({});
  app.redraw = () => redraw({});
  document.title = `${app.edited ? "• " : ""}${app.name} – Weft`;
  return <View app={app} />;
}

async function start() {
  const view = new URLSearchParams(location.search).get("view") ?? undefined;
  render(<Empty title="Opening…" />, document.body);
  const { result, error, log } = await post("open", { view });
  if (!result)
    return render(<Empty icon="warning" title="The file cannot be opened" children={error} />, document.body);
  // Drawings measure their labels.
  await Promise.all([...document.fonts].map((font) => font.load()));
  const app = new App(result);
  app.log(`Opened ${app.file}.`);
  app.report(log);
  addEventListener("beforeunload", (event) => app.canSave && app.edited && event.preventDefault());
  const { default: View } = await import(`../views/${result.view}/view.jsx`);
  render(<Root app={app} View={View} />, document.body);
}

start();
