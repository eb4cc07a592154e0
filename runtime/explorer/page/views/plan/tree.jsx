// The left panel: the projects with their verdicts, and what they draw on.
import { useEffect, useState } from "preact/hooks";
import { Tool } from "../../widgets/controls.jsx";
import { TextField } from "../../widgets/fields.jsx";
import { Icon } from "../../widgets/icons.jsx";
import { useEditor } from "./editor.js";
import { KINDS, titleOf } from "./kinds.js";
import { handles, Title, Verdict } from "./marks.jsx";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {{key: string, node: Node, part?: import("./parts.js").Part, children: Item[]}} Item */

// A tree with more parts than this begins folded.
const MANY = 150;

/**
 * @param {import("./parts.js").Part} part
 * @returns {Item}
 */
const ofPart = (part) => ({ key: part.key, node: part.node, part, children: part.children.map(ofPart) });

/**
 * @param {Node} node
 * @returns {Item}
 */
const ofNode = (node) => ({ key: node.id, node, children: node.elements?.map(ofNode) ?? [] });

/**
 * @param {Item[]} items
 * @param {string} sought
 * @returns {Item[]}
 */
const matching = (items, sought) =>
  items.flatMap((item) => {
    if (titleOf(item.node).toLowerCase().includes(sought)) return [item];
    const children = matching(item.children, sought);
    return children.length ? [{ ...item, children }] : [];
  });

export function Tree() {
  const editor = useEditor();
  const { index, projects, project } = editor;
  const [sought, setSought] = useState("");
  const [unfolded, setUnfolded] = useState(/** @type {Record<string, boolean>} */ ({}));
  const above = index.lineage(editor.selected.id).slice(0, -1);
  useEffect(() => {
    if (editor.selectedKey !== editor.selected.id) return;
    setUnfolded((latest) => ({ ...latest, ...Object.fromEntries(above.map(({ id }) => [id, true])) }));
  }, [editor.selectedKey, above.at(-1)?.id]);

  /**
   * @param {Item} item
   * @param {number} depth
   * @returns {import("preact").JSX.Element[]}
   */
  function rows({ key, node, part, children }, depth) {
    const beginsOpen = part?.path !== undefined && (depth === 0 || editor.parts.size < MANY);
    const isOpen = !!sought || (unfolded[key] ?? beginsOpen);
    /** @param {Event} event */
    const fold = (event) => (event.stopPropagation(), setUnfolded({ ...unfolded, [key]: !isOpen }));
    const tally = editor.tallyOf(part);
    const row = (
      <div
        key={key}
        role="treeitem"
        class={`plan-row ${part?.borrowed ?? ""} ${key === editor.openKey ? "open" : ""}`}
        style={{ paddingLeft: `${4 + depth * 14}px` }}
        aria-level={depth + 1}
        aria-expanded={children.length ? isOpen : undefined}
        {...handles(editor, node, part)}
        onClick={() => editor.open(key)}
      >
        <span class="plan-twist" onClick={fold} onDblClick={(event) => event.stopPropagation()}>
          {children.length > 0 && <Icon name={isOpen ? "down" : "right"} />}
        </span>
        <Title node={node} />
        <span class="grow" />
        {tally && <span class="hint" title="Tests" children={tally.total.toLocaleString("en")} />}
        <Verdict {...tally} />
      </div>
    );
    return [row, ...(isOpen ? children.flatMap((child) => rows(child, depth + 1)) : [])];
  }

  /** @type {[string, Item[], string | false][]} */
  const sections = [
    ["Plan", project ? [ofPart(project)] : [], !project && "Project"],
    ["Imported plans", projects.filter((other) => other !== project).map(ofPart), false],
    ["Pools", index.roots("Pool").map(ofNode), "Pool"],
    ["Data", index.roots("Data").map(ofNode), "Data"],
    ["Requirements", index.roots("Requirement").map(ofNode), "Requirement"],
    ["Files", index.files.map(ofNode), false],
  ];
  return (
    <>
      <div class="plan-search">
        <TextField label="Find in the plan" placeholder="Find in the plan" bare value={sought} onInput={setSought} />
      </div>
      <div class={`plan-tree ${editor.counted.error ? "stale" : ""}`} role="tree" aria-label="Plan" tabIndex={0}>
        {sections.map(([title, items, adds]) => (
          <section hidden={!items.length && !adds}>
            <header>
              {title}
              {adds && (
                <Tool icon="plus" title={`Add ${KINDS[adds].noun.toLowerCase()}`} onClick={() => editor.add(adds)} />
              )}
            </header>
            {matching(items, sought.trim().toLowerCase()).flatMap((item) => rows(item, 0))}
          </section>
        ))}
      </div>
    </>
  );
}
