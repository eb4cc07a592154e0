// Any model: a tree, the selected object's properties, and validation. The document is a list of edits, which the
// server applies to the file; see runtime/explorer/views/model.
import "./model.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Frame } from "../../shell/frame.jsx";
import { useAnswer } from "../../shell/hooks.js";
import { useKeys } from "../../shell/keys.js";
import { Button, TextField, Tool } from "../../widgets/controls.jsx";
import { Empty } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { ClassChooser } from "./choosers.jsx";
import { Details, Problems } from "./details.jsx";
import { ancestors, titleOf, treeOf, visible } from "./nodes.js";
import { Rows } from "./tree.jsx";

/** @typedef {{kind: string, object?: string, feature?: string, values?: string[], [more: string]: any}} Edit */
/** @typedef {import("../../shell/app.js").App<{edits: Edit[]}>} ModelApp */
/** @typedef {import("./nodes.js").Node} Node */

const SHORTCUTS = [
  ["↑ ↓, ← →", "Select; close and open"],
  ["Enter", "Edit the properties; Esc returns to the tree"],
  ["A, Delete", "Add an object inside; delete"],
  ["Drag, Alt+↑ ↓", "Move"],
  ["Ctrl+X, Ctrl+C, Ctrl+V", "Cut or copy, and paste inside"],
  ["Ctrl+D", "Duplicate"],
  ["Ctrl+F", "Search by name and class"],
  ["F8", "Go to the next object with a problem"],
];
const SMALL_MODEL = 40;

/** @param {Node} node */
const isFaulty = (node) => node.problems.length > 0;

/** @param {string} selector */
const focus = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus();
const FIRST_CONTROL = ".form :is(input, select, textarea, button:enabled)";

/** @param {import("./nodes.js").Tree} tree which nodes are open and selected, and which rows that and a search show */
function usePlace(tree) {
  const [id, setId] = useState(/** @type {string | undefined} */ (undefined));
  const [opened, setOpen] = useState(/** @type {Set<string> | undefined} */ (undefined));
  const [search, setSearch] = useState("");
  const first = useMemo(
    () => new Set((tree.all.length > SMALL_MODEL ? tree.roots.slice(0, 1) : tree.all).map((node) => node.id)),
    [tree.all.length > 0],
  );
  const open = opened ?? first;
  const { rows, matches, shown } = useMemo(() => visible(tree, open, search), [tree, open, search]);
  const last = useRef(/** @type {Node | undefined} */ (undefined));
  const survivor = () => ancestors(last.current).findLast((above) => tree.byId.has(above.id));
  const node = tree.byId.get(id ?? "") ?? tree.byId.get(survivor()?.id ?? "") ?? tree.roots.at(0);
  last.current = node;
  /** @param {Node} node */
  const isOpen = (node) => node.children.some((child) => shown.has(child));
  return {
    node,
    rows,
    matches,
    search,
    isOpen,
    select: (/** @type {Node | undefined} */ next) => next && setId(next.id),
    /** @param {string} text */
    find(text) {
      setSearch(text);
      setOpen(new Set(text ? [] : ancestors(node).map((above) => above.id)));
    },
    /** @param {Node} toggled */
    toggle(toggled) {
      const next = new Set(open);
      next.delete(toggled.id) || next.add(toggled.id);
      setOpen(next);
      setId(toggled.id);
    },
    /** @param {string} wanted */
    visit(wanted) {
      const found = tree.byId.get(wanted);
      if (!found) return;
      if (!shown.has(found)) setSearch("");
      setOpen(new Set([...open, ...ancestors(found).map((above) => above.id)]));
      setId(wanted);
    },
  };
}

/** @param {{app: ModelApp}} props */
export default function ModelView({ app }) {
  const outline = useAnswer(app, "outline", {});
  const { rows: all = [], problems } = outline.result ?? {};
  const tree = useMemo(() => treeOf(all, problems?.listed ?? []), [outline.result]);
  const place = usePlace(tree);
  const { node, rows } = place;
  const properties = useAnswer(app, "properties", outline.result && { object: node?.id });
  const shown = properties.result;
  const isShown = !!shown && shown.id === node?.id;
  const [clipboard, setClipboard] = useState(/** @type {{kind: string, object: string} | undefined} */ (undefined));
  const awaited = useRef({ document: /** @type {unknown} */ (undefined), kind: "", focus: "" }).current;

  /** @param {string} label @param {Edit} edit */
  function perform(label, edit) {
    const key = edit.kind === "set" ? `${edit.object} ${edit.feature}` : undefined;
    const isSame = (/** @type {Edit} */ other) => other.kind === "set" && `${other.object} ${other.feature}` === key;
    /** @param {{edits: Edit[]}} document */
    const change = ({ edits }) => void edits.splice(edits.slice(-1).some(isSame) ? -1 : edits.length, 1, edit);
    app.edit(label, change, key);
    Object.assign(awaited, { document: app.document, kind: edit.kind });
  }
  useLayoutEffect(() => {
    if (outline.pending || awaited.document !== app.document) return;
    const { refused, result } = outline.result ?? {};
    Object.assign(awaited, { document: undefined, focus: awaited.kind === "add" ? result : "" });
    if (refused) (app.undo(), app.future.pop(), app.notify(`Not done: ${refused}.`, "warning"));
    else if (result) place.visit(result);
  }, [outline.result]);
  useLayoutEffect(() => {
    if (isShown && awaited.focus === shown.id) (focus(FIRST_CONTROL), (awaited.focus = ""));
  }, [shown]);

  // Until the tree shows the last change of its shape, the selection may not be what the user means.
  const subject = awaited.document === app.document && awaited.kind !== "set" ? undefined : node;
  /** @param {import("./choosers.jsx").Addition} addition */
  const add = (addition) => perform(`Add ${addition.class}`, { kind: "add", parent: node?.id, ...addition });
  const title = node ? `Add inside ${titleOf(node)}` : "Choose the model's root";
  const chooseClass =
    isShown &&
    shown.additions.length > 0 &&
    (() => app.show(<ClassChooser app={app} title={title} additions={shown.additions} onChoose={add} />));
  /** @param {string} verb @param {string} kind @param {object} [more] */
  const act = (verb, kind, more) =>
    subject && (() => perform(`${verb} ${titleOf(subject)}`, { kind, object: subject.id, ...more }));
  /** @param {number} step */
  function shift(step) {
    const siblings = node?.parent?.children ?? tree.roots;
    const other = node && siblings[siblings.indexOf(node) + step];
    const destination = { target: other?.id, place: step < 0 ? "before" : "after" };
    return other?.containment === node?.containment && act("Move", "move", destination);
  }
  const actions = {
    remove: act("Delete", "delete"),
    duplicate: !!node?.parent && act("Duplicate", "copy", { target: node.id, place: "after" }),
    up: shift(-1),
    down: shift(1),
  };
  /** @param {string} kind @param {string} verb */
  const take = (kind, verb) =>
    node &&
    getSelection()?.isCollapsed !== false &&
    (() => (setClipboard({ kind, object: node.id }), app.notify(`${verb} ${titleOf(node)}. Ctrl+V pastes it.`)));
  function paste() {
    if (!clipboard || !node) return;
    perform("Paste", { ...clipboard, target: node.id, place: "into" });
    if (clipboard.kind === "move") setClipboard(undefined);
  }
  const at = node ? rows.indexOf(node) : -1;
  useKeys({
    ArrowDown: () => place.select(rows[at + 1]),
    ArrowUp: () => place.select(rows[at - 1]),
    Home: () => place.select(rows[0]),
    End: () => place.select(rows.at(-1)),
    ArrowRight: node && (() => (place.isOpen(node) ? place.select(rows[at + 1]) : place.toggle(node))),
    ArrowLeft: node && (() => (place.isOpen(node) ? place.toggle(node) : place.select(node.parent))),
    Enter: () => (isShown ? focus(FIRST_CONTROL) : (awaited.focus = node?.id ?? "")),
    A: chooseClass,
    Insert: chooseClass,
    Delete: actions.remove,
    "Alt+ArrowUp": actions.up,
    "Alt+ArrowDown": actions.down,
    "Ctrl+D": actions.duplicate,
    "Ctrl+X": take("move", "Cut"),
    "Ctrl+C": take("copy", "Copied"),
    "Ctrl+V": paste,
    F8: () =>
      place.visit(
        (tree.all.slice(node ? tree.all.indexOf(node) + 1 : 0).find(isFaulty) ?? tree.all.find(isFaulty))?.id ?? "",
      ),
    "Ctrl+F": () => focus(".objects input"),
  });
  /** @param {KeyboardEvent} event */
  function onSearchKey({ key }) {
    if (key === "Escape") place.find("");
    if (key !== "Enter") return;
    const exact = place.matches.find((match) => match.label.toLowerCase() === place.search.trim().toLowerCase());
    place.select(exact ?? place.matches[0]);
  }
  /** @param {KeyboardEvent} event */
  const leaveField = ({ key, target }) => key === "Escape" && target instanceof HTMLElement && target.blur();

  /** @param {import("../../widgets/icons.jsx").IconName} icon @param {string} name @param {string} keys @param {any} action */
  const tool = (icon, name, keys, action) => (
    <Tool icon={icon} title={name} keys={keys} disabled={!action} onClick={action} />
  );
  const tools = (
    <>
      <Button kind="quiet" icon="plus" keys="A" disabled={!chooseClass} onClick={chooseClass || undefined}>
        Add
      </Button>
      {tool("copy", "Duplicate", "Ctrl+D", actions.duplicate)}
      {tool("up", "Move up", "Alt+↑", actions.up)}
      {tool("down", "Move down", "Alt+↓", actions.down)}
      {tool("trash", "Delete", "Delete", actions.remove)}
    </>
  );
  const failure = outline.error ?? properties.error;
  const described = tree.byId.get(shown?.id);
  const status = !node
    ? "Add the model's root."
    : problems?.listed.some((/** @type {any} */ problem) => problem.severity === "error")
      ? "Choose a problem, or press F8, to go to its object."
      : "Select an object to edit it. Drag to move it, or press A to add one inside.";
  return (
    <Frame
      app={app}
      tools={tools}
      right={<Problems outline={outline.result} selected={node?.id} onVisit={place.visit} />}
      status={status}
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
            cut={clipboard?.kind === "move" ? clipboard.object : undefined}
            isOpen={place.isOpen}
            onSelect={place.select}
            onToggle={place.toggle}
            onMove={(object, drop) => perform("Move", { kind: "move", object, ...drop })}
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
              pending={properties.pending}
              perform={perform}
              onVisit={place.visit}
              onAdd={add}
              onMore={chooseClass || (() => {})}
            />
          ) : (
            !node &&
            chooseClass && (
              <Empty icon="plus" title="The model is empty">
                <Button kind="primary" onClick={chooseClass} children="Add its root" />
              </Empty>
            )
          )}
        </section>
      </div>
    </Frame>
  );
}
