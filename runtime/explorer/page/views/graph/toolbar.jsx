// The planner's part of the toolbar.
import { useRef, useState } from "preact/hooks";
import { toSvg } from "../../canvas/svg.js";
import { useKeys } from "../../shell/keys.js";
import { Button, Check, Menu, Tool } from "../../widgets/controls.jsx";
import { TextField } from "../../widgets/fields.jsx";
import { Icon } from "../../widgets/icons.jsx";
import { labelOf } from "./document.js";
import { SWITCHES } from "./picture.js";

/** @typedef {import("./editor.js").Editor} Editor */
/** @typedef {import("./picture.js").Visible} Visible */
/** @typedef {import("./tests.jsx").Props} Props */

const MATCHES = 10;
const TOOLS = /** @type {const} */ ([
  { name: "select", icon: "pointer", title: "Select and move", keys: "Esc" },
  { name: "state", icon: "state", title: "Click to add states", children: "State" },
  { name: "action", icon: "arrow", title: "Drag to add actions", children: "Action" },
]);
/** A label, an extension, and the format if the extension does not tell it. */
const EXPORTS = [
  ["Plan as text", "txt"],
  ["Plan as Excel", "xlsx"],
  ["CSV", "csv"],
  ["Markdown", "md"],
  ["HTML report", "html"],
  ["JSON lines", "jsonl"],
  ["Azure Test Plans", "csv", "azure"],
  ["GraphWalker offline", "jsonl", "offline"],
  ["Graphviz DOT", "dot"],
];

/** @param {Props & {visible: Visible, setVisible: (visible: Visible) => void, arrange: () => void}} props */
export function Toolbar({ editor, planning, walk, visible, setVisible, arrange }) {
  const { tool, setTool, graph } = editor;
  return (
    <>
      {TOOLS.map(({ name, ...look }) => (
        <Button kind="quiet" {...look} pressed={tool === name} onClick={() => setTool(name)} />
      ))}
      <Tool
        icon="arrange"
        title="Arrange from left to right"
        keys="L"
        disabled={!graph.nodes.length}
        onClick={arrange}
      />
      <Menu label="Show" icon="eye">
        {Object.entries(SWITCHES).map(([name, label]) => (
          <Check
            label={label}
            value={visible[/** @type {keyof Visible} */ (name)]}
            onChange={(value) => setVisible({ ...visible, [name]: value })}
          />
        ))}
      </Menu>
      <Search editor={editor} />
      <Exports editor={editor} planning={planning} walk={walk} />
      <Button
        kind="primary"
        icon="play"
        title="Generate tests"
        keys="Ctrl+Enter"
        disabled={!graph.edges.length}
        onClick={planning.generate}
        children="Generate"
      />
    </>
  );
}

/** @param {Props} props */
function Exports({ editor: { app, painter }, planning, walk }) {
  const { areaPath, assignedTo } = planning.settings;
  /** @type {Record<string, import("./options.js").Options>} */
  const more = {
    dot: { mark: planning.picks.tests.find(({ id }) => id === walk.test?.id)?.id },
    azure: { "area-path": areaPath || undefined, "assigned-to": assignedTo || undefined },
  };
  const picture = () => painter.current && app.download({ name: `${app.stem}.svg`, text: toSvg(painter.current.cy) });
  return (
    <Menu label="Export" icon="download">
      <Button onClick={picture}>Picture as SVG</Button>
      <hr />
      {!planning.canExport && <span class="hint">Generate first, to export:</span>}
      {EXPORTS.map(([label, extension, format]) => (
        <Button
          disabled={!planning.canExport}
          onClick={() => planning.exportAs(`${app.stem}-plan.${extension}`, format, more[format ?? extension])}
          children={label}
        />
      ))}
    </Menu>
  );
}

/** @param {{editor: Editor}} props */
function Search({ editor }) {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [{ text, index }, setQuery] = useState({ text: "", index: 0 });
  useKeys({ "Ctrl+F": () => field.current?.focus() });
  const wanted = text.trim().toLowerCase();
  const has = (/** @type {string | undefined} */ words) => words?.toLowerCase().includes(wanted);
  const found = (wanted ? [...editor.byId.values()] : []).filter((element) =>
    [labelOf(element), element.key, ...(element.requirements ?? [])].some(has),
  );
  const shown = found
    .sort((a, b) => +(labelOf(b).toLowerCase() === wanted) - +(labelOf(a).toLowerCase() === wanted))
    .slice(0, MATCHES);
  /** @param {{id: string} | undefined} element */
  function go(element) {
    if (element) editor.goTo(element.id);
    field.current?.blur();
  }
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const move = { ArrowDown: 1, ArrowUp: shown.length - 1 }[event.key];
    if (move) setQuery({ text, index: (index + move) % (shown.length || 1) });
    else if (event.key === "Enter") go(shown[index]);
    else return;
    event.preventDefault();
  }
  return (
    <div class="search menu" onKeyDownCapture={onKeyDown} onFocusOut={() => setQuery({ text: "", index: 0 })}>
      <Icon name="search" />
      <TextField
        bare
        label="Search"
        placeholder="Search"
        handle={field}
        attributes={{ title: "Search (Ctrl+F)" }}
        value={text}
        onInput={(typed) => setQuery({ text: typed, index: 0 })}
      />
      {wanted && (
        <div role="menu" onMouseDown={(event) => event.preventDefault()}>
          {shown.map((element, position) => (
            <Button
              icon={"target" in element ? "arrow" : "state"}
              pressed={position === index}
              onClick={() => go(element)}
            >
              <span class="clip">{labelOf(element)}</span>
              {!has(labelOf(element)) && (
                <span class="badge">{[element.key, ...(element.requirements ?? [])].find(has)}</span>
              )}
              {"target" in element && (
                <span class="hint clip">
                  {editor.nameOf(element.source)} → {editor.nameOf(element.target)}
                </span>
              )}
            </Button>
          ))}
          {found.length !== shown.length && <span class="hint">and {found.length - shown.length} more</span>}
          {!found.length && <span class="hint">No state or action matches.</span>}
        </div>
      )}
    </div>
  );
}
