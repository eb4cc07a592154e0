// Any model: a tree, the selected object's properties, and validation. The document is a list of edits, which the
// server applies to the file; see runtime/explorer/views/model.
import "./model.css";
import { Frame } from "../../shell/frame.jsx";
import { useKeys } from "../../shell/keys.js";
import { Button, Tool } from "../../widgets/controls.jsx";
import { TextField } from "../../widgets/fields.jsx";
import { Empty } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { beside, useCommands } from "./commands.jsx";
import { Details, Problems } from "./details.jsx";
import { useEditor } from "./editor.js";
import { Rows } from "./tree.jsx";

const SHORTCUTS = [
  ["↑ ↓, ← →", "Select; close and open"],
  ["Enter, F2", "Edit the properties; Esc returns to the tree"],
  ["A, Delete", "Add an object inside; delete"],
  ["Drag, Alt+↑ ↓", "Move"],
  ["Ctrl+X, Ctrl+C, Ctrl+V", "Cut or copy, and paste inside"],
  ["Ctrl+D", "Duplicate"],
  ["Ctrl+F", "Search by name and class; Esc shows all again"],
  ["F8", "Go to the next object with a problem"],
];

/** @param {{app: import("./editor.js").ModelApp}} props */
export default function ModelView({ app }) {
  const editor = useEditor(app);
  const commands = useCommands(app, editor);
  const { outline, tree, place, properties } = editor;
  const { node, rows } = place;
  const { problems, followers = [] } = outline.result ?? {};
  const shown = properties.result;
  const isShown = !!shown && shown.id === node?.id;
  const { walk } = commands;
  /** @param {string} id */
  const visit = (id) => editor.next((now) => now.place.visit(id));
  const hasNoText = getSelection()?.isCollapsed !== false;
  useKeys({
    ArrowDown: () => walk((now, at) => now.select(now.rows[at + 1])),
    ArrowUp: () => walk((now, at) => now.select(now.rows[at - 1])),
    Home: () => walk((now) => now.select(now.rows[0])),
    End: () => walk((now) => now.select(now.rows.at(-1))),
    ArrowRight: () => walk((now, at, own) => (now.isOpen(own) ? now.select(now.rows[at + 1]) : now.toggle(own))),
    ArrowLeft: () => walk((now, _at, own) => (now.isOpen(own) ? now.toggle(own) : now.select(own.parent))),
    Enter: commands.edit,
    F2: commands.edit,
    Escape: !!place.search && (() => place.find("")),
    A: commands.chooseClass,
    Insert: commands.chooseClass,
    Delete: commands.remove,
    "Alt+ArrowUp": () => commands.shift(-1),
    "Alt+ArrowDown": () => commands.shift(1),
    "Ctrl+D": commands.duplicate,
    "Ctrl+X": hasNoText && (() => commands.take("move")),
    "Ctrl+C": hasNoText && (() => commands.take("copy")),
    "Ctrl+V": commands.paste,
    F8: commands.nextProblem,
    "Ctrl+F": () => /** @type {HTMLElement | null} */ (document.querySelector(".objects input"))?.focus(),
  });
  /** @param {KeyboardEvent} event */
  function onSearchKey({ key }) {
    if (key === "Escape") place.find("");
    if (key !== "Enter") return;
    const name = place.search.trim();
    const namesakes = place.matches.filter(({ label }) => label.toLowerCase() === name.toLowerCase());
    place.select(namesakes.find(({ label }) => label === name) ?? namesakes[0] ?? place.matches[0]);
  }
  /** @param {KeyboardEvent} event */
  const leaveField = ({ key, target }) => key === "Escape" && target instanceof HTMLElement && target.blur();

  /** @type {(icon: import("../../widgets/icons.jsx").IconName, name: string, keys: string, action: any) => any} */
  const tool = (icon, name, keys, action) => (
    <Tool icon={icon} title={name} keys={keys} disabled={!action} onClick={action} />
  );
  const tools = (
    <>
      <Button
        kind="quiet"
        icon="plus"
        keys="A"
        disabled={isShown && !shown.additions.length}
        onClick={commands.chooseClass}
      >
        Add
      </Button>
      {tool("copy", "Duplicate", "Ctrl+D", node && commands.duplicate)}
      {tool("up", "Move up", "Alt+↑", beside(editor, -1) && (() => commands.shift(-1)))}
      {tool("down", "Move down", "Alt+↓", beside(editor, 1) && (() => commands.shift(1)))}
      {tool("trash", "Delete", "Delete", node && commands.remove)}
    </>
  );
  const failure = outline.error ?? properties.error;
  const described = tree.byId.get(shown?.id);
  const status = !node
    ? "Add the model's root."
    : problems?.listed.some((/** @type {any} */ problem) => problem.severity === "error")
      ? "Choose a problem, or press F8, to go to its object."
      : "Select an object to edit it. Drag to move it, or press A to add one inside.";
  const following = followers.length ? ` Saving keeps the references in ${followers.join(", ")} in step.` : "";
  return (
    <Frame
      app={app}
      tools={tools}
      right={<Problems outline={outline.result} selected={node?.id} onVisit={visit} onDrop={commands.dropFailed} />}
      status={status + following}
      summary={outline.result && count(outline.result.count, "object")}
      command={["validate", app.file, ...app.facts.constraints.flatMap((/** @type {string} */ path) => ["-c", path])]}
      shortcuts={SHORTCUTS}
    >
      <div class="model" onKeyDown={leaveField} data-pending={outline.pending || properties.pending}>
        <section class="objects">
          <header class="row" onKeyDown={onSearchKey}>
            <TextField
              label="Search"
              placeholder="Search by name or class"
              value={place.search}
              onInput={place.find}
              bare
            />
            {place.search && <span class="hint">{count(place.matches.length, "match", "matches")}</span>}
          </header>
          <Rows
            rows={rows}
            selected={node}
            cut={commands.cut}
            isOpen={place.isOpen}
            onSelect={(row) => editor.next((now) => now.place.select(row))}
            onToggle={(row) => editor.next((now) => now.place.toggle(row))}
            onMove={(object, drop) => editor.perform("Move", { kind: "move", object, ...drop })}
          />
        </section>
        <section class="details" inert={!isShown && !failure}>
          {failure ? (
            <Empty icon="warning" title="The model cannot be shown" children={failure} />
          ) : described ? (
            <Details
              app={app}
              node={described}
              shown={shown}
              editor={editor}
              onVisit={visit}
              onAdd={(addition) => commands.add(described.id, addition)}
              onMore={commands.chooseClass}
            />
          ) : (
            !node &&
            isShown && (
              <Empty icon="plus" title="The model is empty">
                <Button kind="primary" onClick={commands.chooseClass} children="Add its root" />
              </Empty>
            )
          )}
        </section>
      </div>
    </Frame>
  );
}
