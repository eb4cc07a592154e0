// What every drawn node has: its handlers, its name, and the marks of its findings and its verdict.
import { Renamer } from "../../widgets/fields.jsx";
import { Icon } from "../../widgets/icons.jsx";
import { dragger } from "./drag.js";
import { hasDiagram, useEditor } from "./editor.js";
import { KINDS, titleOf } from "./kinds.js";

/** @typedef {import("./nodes.js").Node} Node */

/** @type {Record<string, [import("../../widgets/icons.jsx").IconName, string]>} */
const VERDICTS = {
  pass: ["check", "good"],
  warning: ["warning", "warning"],
  fail: ["close", "error"],
  error: ["bolt", "error"],
  unknown: ["info", "warning"],
  blocked: ["pause", ""],
  incomplete: ["half", ""],
  "not run": ["minus", ""],
};

/**
 * The properties of an element that stands for a node: a click selects it, a double click opens it, and it can be
 * dragged and dropped on.
 * @param {import("./editor.js").Editor} editor
 * @param {Node} node
 * @param {import("./parts.js").Part} [part]
 */
export function handles(editor, node, part) {
  const [key, isOwn] = [part?.key ?? node.id, !part?.borrowed];
  const opens = hasDiagram(editor.index, node) ? key : editor.elementOf(node)?.id;
  const drag = dragger(
    editor,
    () => node,
    (_, place) => editor.move(node.id, place),
  );
  /** @param {(event: any) => unknown} handler is not for the nodes that are drawn inside this one */
  const own = (handler) => (/** @type {any} */ event) =>
    event.target.closest("[data-key]") === event.currentTarget && handler(event);
  return {
    "data-key": key,
    "data-node": isOwn ? node.id : undefined,
    "data-cut": (isOwn && node === editor.cut) || undefined,
    "aria-selected": key === editor.selectedKey,
    onClick: own(() => editor.select(key)),
    onDblClick: own(() => opens && editor.open(opens, part?.borrowed === "derived" ? "tests" : "diagram")),
    onPointerDown: isOwn && node.class !== "Plan" && node.class !== "Project" ? own(drag) : undefined,
  };
}

/** @param {{node: Node}} props */
export function Title({ node }) {
  return (
    <>
      <span class={`plan-glyph ${node.class}`} title={KINDS[node.class].noun}>
        <Icon name={KINDS[node.class].icon} />
      </span>
      <span class="plan-name" title={titleOf(node)} children={titleOf(node)} />
      <Fault id={node.id} />
    </>
  );
}

/** @param {{id: string}} props */
export function Fault({ id }) {
  const severity = useEditor().faults.get(id);
  if (!severity) return null;
  const title = severity === "error" ? "Has an error" : "Has a warning";
  return <span class={`plan-fault ${severity}`} title={title} children={severity === "error" ? "!" : "?"} />;
}

/** @param {{verdict?: string, summary?: string, worded?: boolean}} props */
export function Verdict({ verdict, summary, worded }) {
  if (!verdict) return null;
  const [icon, tone] = VERDICTS[verdict] ?? VERDICTS["not run"];
  return (
    <span class={`badge plan-verdict ${tone}`} title={summary ? `${verdict}: ${summary}` : verdict}>
      <Icon name={icon} />
      {worded && verdict}
    </span>
  );
}

/** @param {{id: string, pane: string}} props a field over the name of a node, in that pane if it is drawn there */
export function NodeRenamer({ id, pane }) {
  const editor = useEditor();
  const node = editor.index.find(id);
  if (!node) return null;
  function drawnName() {
    const drawn = [...document.querySelectorAll(`[data-node="${id}"] .plan-name`)].filter((each) =>
      each.checkVisibility(),
    );
    return drawn.find((each) => each.closest(pane)) ?? drawn[0];
  }
  /** @param {string | undefined} text */
  const finish = (text) => {
    editor.setRenaming(undefined);
    return text === undefined || text === node.name ? undefined : editor.rename(node, text);
  };
  return <Renamer value={node.name ?? ""} over={drawnName} onDone={finish} />;
}
