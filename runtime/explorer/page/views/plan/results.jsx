// The runs that are stored beside the plan, and what they say of each requirement.
import { Button } from "../../widgets/controls.jsx";
import { Empty, Notice, Table } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { useEditor } from "./editor.js";
import { Verdict } from "./marks.jsx";
import { toTheMinute, Unavailable } from "./tests.jsx";

/** @param {{title: string, heads: string[], rows: import("preact").ComponentChildren[][]}} props */
function Listing({ title, heads, rows }) {
  return (
    <section class="plan-panel" hidden={!rows.length}>
      <h3>{title}</h3>
      <Table heads={heads} rows={rows} />
    </section>
  );
}

/** Names the stored runs that cannot be read. */
export function Unreadable() {
  const { unreadable } = useEditor().results;
  if (!unreadable.length) return null;
  return (
    <Notice
      kind="warning"
      children={unreadable.map((message) => (
        <p>{message}</p>
      ))}
    />
  );
}

/** @param {{engine: string}} props */
export function Results({ engine }) {
  const editor = useEditor();
  const { app, results, project, counted } = editor;
  const reread = (
    <Button icon="loop" onClick={() => editor.reread(editor.rereads + 1)} children="Read the results again" />
  );
  if (!counted.result) return <Unavailable answer={counted} />;
  if (!results.history.length && !results.unreadable.length) {
    return (
      <Empty icon="play" title="The plan has not been run">
        <p>Save it and run this command. The verdicts then appear here, on the tree and in the diagrams.</p>
        <pre class="plan-command">{app.command(["plan", "run", app.file, "--engine", engine])}</pre>
        {reread}
      </Empty>
    );
  }
  const download = () => app.export(`${app.stem}-report.html`, { report: true });
  const failing = [...editor.parts.values()].filter(
    (part) => !part.children.length && ["fail", "error", "warning"].includes(editor.tallyOf(part)?.verdict ?? ""),
  );
  return (
    <>
      <div class="plan-bar">
        <Verdict {...editor.tallyOf(project)} worded />
        <b class="grow">{editor.tallyOf(project)?.summary}</b>
        {reread}
        <Button icon="download" onClick={download} children="Report" />
      </div>
      <div class="plan-sheet stack">
        <Listing
          title="To look at"
          heads={["Verdict", "Scenario", "Tests"]}
          rows={failing.map((part) => [
            <Verdict {...editor.tallyOf(part)} worded />,
            <button
              type="button"
              class="plan-link"
              onClick={() => editor.open(part.key, "tests")}
              children={part.path?.split("/").join(" › ")}
            />,
            editor.tallyOf(part)?.summary,
          ])}
        />
        <Listing
          title="Requirements"
          heads={["Verdict", "Requirement", "", "Tests"]}
          rows={results.requirements.map((each) => [
            each.total ? <Verdict {...each} worded /> : <span class="badge warning">not covered</span>,
            each.name,
            each.description,
            [each.summary, each.stale > 0 && `; ${each.stale} last run before it changed`],
          ])}
        />
        <Listing
          title="History"
          heads={["Verdict", "Run", "Engine", "Time", "Tests"]}
          rows={results.history
            .toReversed()
            .map((run) => [
              <Verdict {...run} worded />,
              run.number,
              run.engine,
              toTheMinute(run.time),
              [run.summary, run.changes > 0 && `; ${count(run.changes, "verdict")} changed`],
            ])}
        />
      </div>
    </>
  );
}
