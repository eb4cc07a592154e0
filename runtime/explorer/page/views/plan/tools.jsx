// The toolbar, and the keys that do the same.
import { useKeys } from "../../shell/keys.js";
import { Button, Tool } from "../../widgets/controls.jsx";
import { useEditor } from "./editor.js";
import { create, KINDS } from "./kinds.js";
import { nextPlace, pickStep } from "./palette.jsx";

// prettier-ignore
/** @type {[keyof import("./editor.js").Editor["commands"], string, import("../../widgets/icons.jsx").IconName, string][]} */
const COMMANDS = [
  ["rename", "Rename", "edit", "F2"],
  ["earlier", "Move up", "raise", "Alt+ArrowUp"],
  ["later", "Move down", "lower", "Alt+ArrowDown"],
  ["duplicate", "Duplicate", "copy", "Ctrl+D"],
  ["remove", "Delete", "trash", "Delete"],
];
const PARTS = { S: "Suite", C: "Case", N: "Scenario" };

export const SHORTCUTS = [
  ["Click, double click", "Select; open its diagram"],
  ["Drag", "Move a part or step; add a step from the pools"],
  ["↑ ↓, Enter, Backspace", "Select the next or previous; open it; go up"],
  ["← →", "Fold and unfold the tree; step through the tests"],
  ["S, C, N, A", "Add a suite, case, scenario or step"],
  ["F2, Delete", "Rename, delete"],
  ["Alt+↑, Alt+↓", "Move up, move down"],
  ["Ctrl+X, C, V, D", "Cut, copy, paste, duplicate"],
];

/**
 * @param {string} pane
 * @param {string} selector
 */
const drawnIn = (pane, selector) =>
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll(`${pane} ${selector}`)]);

/** @param {{pane: string}} props the selector of the pane that the arrow keys move in */
export function Tools({ pane }) {
  const editor = useEditor();
  const { commands, index, selected, parts } = editor;
  const place = nextPlace(editor);
  const addStep = place && (() => pickStep(editor, place));
  /** @param {string} name */
  const adder = (name) => index.placeNear(selected.id, create(name)) && (() => editor.add(name));

  /** @param {number} step */
  function walk(step) {
    const all = drawnIn(pane, "[data-key]");
    all[all.findIndex(({ dataset }) => dataset.key === editor.selectedKey) + step]?.click();
  }
  /** @param {boolean} isOpen */
  const fold = (isOpen) =>
    editor.tab !== "tests" &&
    (() => drawnIn(".plan-tree", `[aria-selected=true][aria-expanded=${isOpen}] .plan-twist`)[0]?.click());
  const above = parts.get(editor.openKey)?.parent?.key ?? index.lineage(editor.opened.id).slice(1).at(-2)?.id;
  const isReading = ["tests", "generate", "results"].includes(editor.tab) && pane !== ".plan-tree";
  useKeys({
    ...Object.fromEntries(COMMANDS.map(([name, , , keys]) => [keys, !isReading && commands[name]])),
    ...Object.fromEntries(Object.entries(PARTS).map(([key, name]) => [key, !isReading && adder(name)])),
    A: addStep,
    "Ctrl+C":
      !isReading &&
      (() => (`${getSelection()}` ? navigator.clipboard.writeText(`${getSelection()}`) : commands.copy())),
    "Ctrl+X": !isReading && commands.cut,
    "Ctrl+V": !isReading && commands.paste,
    ArrowUp: !isReading && (() => walk(-1)),
    ArrowDown: !isReading && (() => walk(1)),
    ArrowLeft: fold(true),
    ArrowRight: fold(false),
    Enter: () => drawnIn(pane, "[data-key][aria-selected=true]")[0]?.dispatchEvent(new MouseEvent("dblclick")),
    Backspace: !!above && (() => editor.open(above)),
  });
  return (
    <div class="plan-tools">
      {Object.entries(PARTS).map(([key, name]) => (
        <Button
          kind="quiet"
          icon={KINDS[name].icon}
          title={`Add a ${name.toLowerCase()}`}
          keys={key}
          disabled={!adder(name)}
          onClick={adder(name)}
        >
          + {name}
        </Button>
      ))}
      <Button
        kind="quiet"
        icon="pointer"
        title="Add a step"
        keys="A"
        disabled={!addStep}
        onClick={addStep}
        children="+ Step"
      />
      <span class="divider" />
      {COMMANDS.map(([name, title, icon, keys]) => (
        <Tool
          icon={icon}
          title={title}
          keys={keys.replace("Arrow", "")}
          disabled={!commands[name]}
          onClick={commands[name]}
        />
      ))}
    </div>
  );
}
