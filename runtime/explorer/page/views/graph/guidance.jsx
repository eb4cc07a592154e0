// What tells the user how to read the picture and what to do next.
import { PALETTE } from "../../canvas/palette.js";
import { count } from "../../widgets/words.js";

export const SHORTCUTS = [
  ["Double-click", "Add a state, or rename what is there"],
  ["Drag a state's arrow", "Add an action: to a state, to itself, or to a new one"],
  ["N, A", "Add a state; add an action from the selected state to a new one"],
  ["Shift+click, Shift+drag", "Select several; Ctrl+A selects all"],
  ["Enter, Del", "Rename, delete"],
  ["S, E, I, X", "Mark as start, end, in every test, excluded"],
  ["Shift+arrows", "Move the selected states"],
  ["L, F, Ctrl+F", "Arrange, fit to the window, search"],
  ["Ctrl+Enter", "Generate tests"],
  ["↑ ↓, ← →, P", "Previous or next test; step; play"],
  ["K", "Keep the test, or leave it out"],
];

/** @param {import("./tests.jsx").Props} props */
export function statusOf({ editor, planning, walk }) {
  const { graph, tool, renaming, selected } = editor;
  const { move, test } = walk;
  if (renaming) return "Type a name, then press Enter.";
  if (tool === "state") return "Click wherever you want a state. Esc ends this.";
  if (tool === "action") return "Drag from one state to another, or to an empty place for a new state. Esc ends this.";
  if (!graph.nodes.length) return "Double-click the canvas, or press N, to add the first state.";
  if (!graph.edges.length) return "Point at a state and drag its arrow to add an action.";
  if (![...editor.byId.values()].some((element) => element.start))
    return "Select the state where tests begin, and tick Start.";
  if (move) return `In ${move.source}: ${move.action || `go to ${move.target}`}. Expect: ${move.expected}`;
  if (test) return `${count(test.path.length, "step")}. Press → to step through them, or ↓ for the next test.`;
  if (selected.length) return "Edit it on the left. Enter renames it, and Del deletes it.";
  if (planning.error) return "Change the graph or the settings, and generate again.";
  if (planning.isStale) return "The plan is out of date: press Generate.";
  if (planning.plan) return "Click a test or press ↓ to see its path. Export saves the plan.";
  return "Mark ends, weights and dependencies as you need, then press Generate.";
}

/** @param {{picture: ReturnType<typeof import("./picture.js").pictureOf>}} props explains only what is there */
export function Legend({ picture: { nodes, edges } }) {
  const letters = nodes[0]?.gauges?.map((gauge) => gauge.letter) ?? [];
  const hasMisses = [...nodes, ...edges].some((shown) => shown.line === "dashed");
  /** @type {(letter: string, colour: string, text: string) => import("preact").ComponentChild} */
  const gauge = (letter, colour, text) =>
    letters.includes(letter) && (
      <span class="row">
        <b style={{ color: colour }}>{letter}</b>
        <i class="gauge" style={{ color: colour }} />
        {text}
      </span>
    );
  if (!letters.length && !hasMisses) return null;
  return (
    <div class="floating legend">
      {gauge("W", PALETTE.purple, "weight")}
      {gauge("C", PALETTE.green, "share of the tests")}
      {hasMisses && (
        <span class="row">
          <i class="missed" style={{ color: PALETTE.red }} />
          not covered
        </span>
      )}
    </div>
  );
}
