// The graph planner: model, generate, select, and step through.
import "./graph.css";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Canvas } from "../../canvas/canvas.jsx";
import { Frame } from "../../shell/frame.jsx";
import { useKeys } from "../../shell/keys.js";
import { useSetting } from "../../shell/settings.js";
import { Segmented } from "../../widgets/controls.jsx";
import { Empty } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { Dependencies, MarkedStates } from "./constraints.jsx";
import { useEditor } from "./editor.js";
import { Legend, SHORTCUTS, statusOf } from "./guidance.jsx";
import { Inspector } from "./inspector.jsx";
import { MARKS, pictureOf, SWITCHES } from "./picture.js";
import { usePlanning } from "./planning.js";
import { GenerateSettings, SelectSettings } from "./settings.jsx";
import { Stepper, Tests } from "./tests.jsx";
import { Toolbar } from "./toolbar.jsx";
import { useWalk } from "./walk.js";

const TABS = [
  ["model", "Model"],
  ["generate", "Generation"],
  ["select", "Selection"],
];
const ALL_VISIBLE = /** @type {import("./picture.js").Visible} */ (
  Object.fromEntries(Object.keys(SWITCHES).map((name) => [name, true]))
);
const NUDGE = 20;

/** @param {{app: import("../../shell/app.js").App<import("./document.js").Graph>}} props */
export default function GraphView({ app }) {
  const editor = useEditor(app);
  const planning = usePlanning(app);
  const walk = useWalk(planning);
  const [tab, setTab] = useState("model");
  const [visible, setVisible] = useSetting("graph.visible", ALL_VISIBLE);
  const [{ graph, part, tool }, { move }, all] = [editor, walk, { editor, planning, walk }];
  const shownPlan = planning.isEdited || planning.picks.failure ? undefined : planning.plan;
  const picture = useMemo(() => pictureOf(graph, part.id, shownPlan, visible), [graph, part.id, shownPlan, visible]);
  const arrange = () => editor.arrange(pictureOf(graph, part.id, undefined, { ...visible, excluded: true }));
  const home = [...editor.byId.values()].find((element) => element.start && element.part === part.id)?.id;

  useLayoutEffect(() => void (editor.selection.length && setTab("model")), [editor.selection.join()]);
  useLayoutEffect(() => {
    const element = editor.byId.get((move ?? walk.moves[0])?.edge);
    if (element) editor.showPart(element.part);
  }, [move, walk.moves]);
  useGraphKeys(all, arrange);

  const left = (
    <>
      <Segmented tabs label="Stage" value={tab} choices={TABS} onChange={setTab} />
      {tab === "model" && [
        <Inspector editor={editor} />,
        <MarkedStates editor={editor} />,
        <Dependencies editor={editor} />,
      ]}
      {tab === "generate" && <GenerateSettings app={app} planning={planning} />}
      {tab === "select" && <SelectSettings planning={planning} />}
    </>
  );
  return (
    <Frame
      app={app}
      tools={<Toolbar {...all} visible={visible} setVisible={setVisible} arrange={arrange} />}
      left={left}
      right={<Tests {...all} />}
      status={statusOf(all)}
      summary={`${count(graph.nodes.length, "state")}, ${count(graph.edges.length, "action")}`}
      command={planning.command}
      shortcuts={SHORTCUTS}
    >
      {graph.parts[1] && (
        <div class="parts">
          <Segmented
            tabs
            label="Graph"
            value={part.id}
            choices={graph.parts.map(({ id, name }) => [id, name])}
            onChange={editor.showPart}
          />
        </div>
      )}
      <Canvas
        app={app}
        {...picture}
        scene={part.id}
        home={home}
        sought={editor.sought}
        handle={editor.painter}
        selection={editor.selection}
        lit={walk.lit}
        numbers={walk.numbers}
        current={move && [move.edge, move.to]}
        renaming={editor.renaming}
        connecting={tool === "action"}
        onSelect={editor.select}
        onClick={(id, point) => tool === "state" && !id && editor.add({ point })}
        onDoubleClick={(id, point) => (id ? editor.rename(id) : tool !== "state" && editor.add({ point }))}
        onMove={editor.move}
        onConnect={(source, target, point) => editor.add({ source, target, point })}
        onRename={editor.finishNaming}
      >
        {!picture.nodes.length && (
          <Empty
            icon="state"
            title="Draw the first state"
            children="Double-click here. Then drag from its arrow to add an action."
          />
        )}
        {visible.legend && <Legend picture={picture} />}
        {walk.tests.length > 0 && <Stepper walk={walk} />}
      </Canvas>
    </Frame>
  );
}

/**
 * @param {import("./tests.jsx").Props} all
 * @param {() => void} arrange
 */
function useGraphKeys({ editor, planning, walk }, arrange) {
  const [first, second] = editor.selected;
  const { test, index, step } = walk;
  const rename = first && !second && (() => editor.rename(first.id));
  const stepping = walk.tests.length > 0 && {
    ArrowDown: () => walk.toTest(index + 1),
    ArrowUp: () => walk.toTest(index - 1),
    ArrowRight: () => walk.toStep(step + 1),
    ArrowLeft: () => walk.toStep(step - 1),
    Home: () => walk.toStep(0),
    End: test && (() => walk.toStep(test.path.length - 1)),
    P: walk.play,
    K: test && planning.picks.canTick && (() => planning.picks.tick(test)),
  };
  useKeys({
    ...stepping,
    ...Object.fromEntries(MARKS.map(({ key, flag }) => [key, () => editor.toggle(flag)])),
    N: () => editor.add({}),
    A: first && !("target" in first) && (() => editor.add({ source: first.id })),
    L: arrange,
    F: () => editor.painter.current?.fit(),
    Enter: rename,
    F2: rename,
    Delete: () => editor.remove(),
    Backspace: () => editor.remove(),
    "Shift+ArrowLeft": () => editor.nudge(-NUDGE, 0),
    "Shift+ArrowRight": () => editor.nudge(NUDGE, 0),
    "Shift+ArrowUp": () => editor.nudge(0, -NUDGE),
    "Shift+ArrowDown": () => editor.nudge(0, NUDGE),
    "Ctrl+A": () => editor.select([...editor.byId.keys()]),
    "Ctrl+Enter": planning.generate,
    Escape: () => (editor.tool !== "select" ? editor.setTool("select") : first ? editor.select([]) : walk.leave()),
  });
}
