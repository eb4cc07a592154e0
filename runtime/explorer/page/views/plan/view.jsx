// The plan editor.
import "./plan.css";
import "./diagrams.css";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Frame } from "../../shell/frame.jsx";
import { Segmented } from "../../widgets/controls.jsx";
import { Icon } from "../../widgets/icons.jsx";
import { Empty, Notice, Section } from "../../widgets/panels.jsx";
import { count, wordsOf } from "../../widgets/words.js";
import { CaseDiagram } from "./case.jsx";
import { Listings } from "./changes.js";
import { ContextDiagram } from "./context.jsx";
import { EditorContext, useEditor, useEditorState } from "./editor.js";
import { Findings } from "./findings.jsx";
import { Lane } from "./steps.jsx";
import { Generate } from "./generate.jsx";
import { Inspector } from "./inspector.jsx";
import { KINDS, titleOf } from "./kinds.js";
import { CodeSheet, DataSheet, FileDiagram, PoolDiagram, RequirementDiagram } from "./library.jsx";
import { NodeRenamer } from "./marks.jsx";
import { nextPlace, Palette } from "./palette.jsx";
import { ancestry } from "./parts.js";
import { Results, Unreadable } from "./results.jsx";
import { SuiteDiagram, Suites } from "./structure.jsx";
import { suiteAt, Tests } from "./tests.jsx";
import { SHORTCUTS, Tools } from "./tools.jsx";
import { Tree } from "./tree.jsx";

/** @typedef {import("./editor.js").Editor} Editor */

const CRUMBS = 4;
const LIBRARY = {
  Plan: FileDiagram,
  Pool: PoolDiagram,
  Data: DataSheet,
  Requirement: RequirementDiagram,
  Action: CodeSheet,
  Validation: CodeSheet,
};

function Diagram() {
  const { opened: node, parts, openKey, tab, index } = useEditor();
  const part = parts.get(openKey);
  const Shown = LIBRARY[/** @type {keyof typeof LIBRARY} */ (node.class)];
  if (part?.borrowed === "derived")
    return (
      <Empty
        icon="link"
        title="This case comes from a diagram"
        children="Its suite binds its steps, and “Tests” lists them."
      />
    );
  if (!index.find(node.id))
    return (
      <Empty
        icon="file"
        title="This part is in a newly imported file"
        children="Save, and reload the page to edit it."
      />
    );
  if (part && tab === "context") return <ContextDiagram part={part} />;
  if (part?.node.class === "Project") return <Suites part={part} isRoot />;
  if (part?.node.class === "Suite") return <SuiteDiagram part={part} />;
  if (part) return <CaseDiagram part={(node.class === "Scenario" && part.parent) || part} />;
  if (Shown) return <Shown node={node} />;

  return <div class="plan-columns" children={<Lane owner={node} />} />;
}

function Heading() {
  const editor = useEditor();
  const { opened, index, tab } = editor;
  const part = editor.parts.get(editor.openKey);
  const line = index.lineage(opened.id);
  const own = part ? ancestry(part) : line.slice(Number(line.length > 1)).map((node) => ({ key: node.id, node }));
  const isOfAll = tab === "results" || (["tests", "generate"].includes(tab) && part?.path === undefined);
  const crumbs = isOfAll ? ancestry(editor.project) : own;
  const tabs = [["diagram", opened.class === "Scenario" ? "Case" : KINDS[opened.class].noun]];
  if (part) tabs.push(["context", "Context"]);
  if (editor.project) tabs.push(["tests", "Tests"], ["generate", "Generate"], ["results", "Results"]);
  return (
    <header class="plan-heading">
      <Segmented label="Pane" tabs value={tab} choices={tabs} onChange={editor.setTab} />
      <nav aria-label="Path">
        {crumbs.slice(-CRUMBS).map(({ key, node }, at) => (
          <>
            {at > 0 && <Icon name="right" />}
            <button
              type="button"
              class="clip"
              title={titleOf(node)}
              onClick={() => editor.open(key)}
              children={at === 0 && crumbs.length > CRUMBS ? "…" : titleOf(node)}
            />
          </>
        ))}
      </nav>
    </header>
  );
}

/** @param {Editor} editor */
function advice({ opened, tab, survey, project, parts, openKey }) {
  if (survey.findings.some(({ severity }) => severity === "error")) return "Click a finding to go to its cause.";
  if (tab === "tests") return "Pick a part in the tree to list its tests. ← and → step through them.";
  if (tab === "generate") return "Choose an engine, and download its files.";
  if (tab === "results") return "The verdicts are each test's latest on each engine.";
  if (tab === "context") return "What is set here holds for every test under this part.";
  if (project && !project.children.length) return "Add a suite (S), and then a case in it (C).";
  if (opened.class === "Suite" && !parts.get(openKey)?.children.length)
    return "Add a case (C), and double-click it to give it steps.";
  if (opened.class === "Project" || opened.class === "Suite")
    return "Double-click a card to open it, or drag it to move it.";
  if (opened.class === "Pool")
    return "A group is made of other steps, and suits every engine. Double-click one to open it.";
  if (opened.class === "Data") return "Type records here, or name a CSV or Excel file on the right.";
  if (["Case", "Scenario", "Group"].includes(opened.class))
    return "Click + on an arrow, or drag a step from the pools.";
  return "Select something to change it on the right.";
}

/** @param {{app: Editor["app"]}} props */
export default function PlanView({ app }) {
  const editor = useEditorState(app);
  const { tab, index, project } = editor;
  const part = editor.parts.get(editor.openKey);
  const [filters, setFilters] = useState(/** @type {import("./tests.jsx").Selection} */ ({}));
  const [chosenEngine, setEngine] = useState("");
  const [listings] = useState(() => new Listings());
  const [pane, setPane] = useState("main");
  const covered = editor.opened.class === "Requirement" && { requirement: [editor.opened.name ?? ""] };
  const selection = { ...filters, ...covered, suite: suiteAt(part?.path) };
  /** @param {import("./tests.jsx").Selection} change */
  const filter = (change) => (
    setFilters({ ...filters, ...change }),
    covered && "requirement" in change && editor.open(project?.key ?? "", tab)
  );
  const known = app.facts.engines.map((/** @type {{name: string}} */ { name }) => name);
  const engine =
    chosenEngine || project?.node.engines?.find((/** @type {string} */ name) => known.includes(name)) || "selenium";
  const isDrawing = tab === "diagram" || tab === "context";
  const place = nextPlace(editor);

  useEffect(() => {
    /** @param {Event} event */
    function follow({ target }) {
      if (target instanceof Element && !target.matches(".renamer"))
        [".plan-tree", "main"].forEach((each) => target.closest(each) && setPane(each));
    }
    addEventListener("pointerdown", follow);
    addEventListener("focusin", follow);
    return () => (removeEventListener("pointerdown", follow), removeEventListener("focusin", follow));
  }, []);
  useLayoutEffect(() => {
    for (const element of document.querySelectorAll("[data-key][aria-selected=true]"))
      element.scrollIntoView({ block: "nearest" });
  }, [editor.selectedKey, index.placeOf(editor.selected.id)?.index]);

  const { pairwise, ...chosen } = selection;
  const words = wordsOf({ ...chosen, pairwise });
  const commands = {
    tests: ["expand", app.file, ...words],
    generate: ["generate", app.file, "--engine", engine, ...words, "-o", `${app.stem}-${engine}`],
    results: ["results", app.file, "--report", "all"],
  };
  const cases = [...editor.parts.values()].filter((each) => each.path !== undefined && each.node.class === "Case");
  const tests = !editor.counted.error && editor.tallyOf(project);
  const summary = [count(index.files.length, "file"), count(cases.length, "case"), tests && count(tests.total, "test")];
  const right = (
    <>
      <Inspector />
      {place && <Section title="Pools" setting="plan.pools" children={<Palette editor={editor} place={place} />} />}
    </>
  );
  return (
    <EditorContext.Provider value={editor}>
      <Frame
        app={app}
        tools={<Tools pane={pane} />}
        left={<Tree />}
        right={isDrawing && right}
        status={advice(editor)}
        summary={summary.filter(Boolean).join(" · ")}
        command={["plan", ...(isDrawing ? ["check", app.file] : commands[tab])]}
        shortcuts={SHORTCUTS}
      >
        <Heading />
        {isDrawing && (
          <div
            key={`${editor.openKey} ${tab}`}
            class="plan-sheet"
            tabIndex={0}
            onClick={({ target, currentTarget }) => target === currentTarget && editor.select(editor.openKey)}
          >
            {part?.borrowed === "reused" && index.find(part.node.id) && (
              <Notice>
                This is reused from{" "}
                <button type="button" class="plan-link" onClick={() => editor.open(part.node.id)}>
                  {index.lineage(part.node.id).map(titleOf).join(" › ")}
                </button>
                . A change here changes the original.
              </Notice>
            )}
            <Diagram />
          </div>
        )}
        {tab === "tests" && <Tests selection={selection} onSelect={filter} listings={listings} />}
        {tab === "generate" && (
          <Generate selection={selection} onSelect={filter} engine={engine} onEngine={setEngine} />
        )}
        {tab === "results" && <Results engine={engine} />}
        <Unreadable />
        <Findings />
        {editor.renaming && <NodeRenamer key={editor.renaming} id={editor.renaming} pane={pane} />}
      </Frame>
    </EditorContext.Provider>
  );
}
