// The rows of the tree, and moving them by dragging.
import { useRef, useState } from "preact/hooks";
import { SERIES } from "../../canvas/palette.js";
import { Icon } from "../../widgets/icons.jsx";
import { List } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {{target: string, place: "before" | "into" | "after"}} Drop */

const [ROW, INDENT, DEEPEST, SLACK] = [26, 16, 14, 6];
/** @type {Map<string, string>} in turn, so that the first few classes all differ */
const colours = new Map();

/** @param {{kind: string}} props a class's initial, in a colour of its own */
export function Glyph({ kind }) {
  if (!colours.has(kind)) colours.set(kind, SERIES[colours.size % SERIES.length]);
  const initial = [...kind.replace(/^E(?=[A-Z][a-z])/, "")][0];
  return <span class="glyph" aria-hidden style={{ background: colours.get(kind) }} data-initial={initial} />;
}

/** @param {PointerEvent} event @returns {Drop | undefined} */
function dropAt({ clientX, clientY }) {
  const row = document.elementFromPoint(clientX, clientY)?.closest(".node");
  if (!(row instanceof HTMLElement)) return;
  const share = (clientY - row.getBoundingClientRect().top) / ROW;
  return { target: row.dataset.id ?? "", place: share < 0.28 ? "before" : share > 0.72 ? "after" : "into" };
}

/** @param {(id: string, drop: Drop) => void} onMove */
function useDragging(onMove) {
  const [drop, setDrop] = useState(/** @type {Drop | undefined} */ (undefined));
  const latest = useRef(onMove);
  latest.current = onMove;
  /** @param {PointerEvent} start @param {string} id */
  function begin(start, id) {
    const listening = new AbortController();
    const end = () => (listening.abort(), setDrop(undefined));
    /** @param {PointerEvent} event */
    const aim = (event) => {
      const found = Math.abs(event.clientY - start.clientY) > SLACK ? dropAt(event) : undefined;
      return found?.target === id ? undefined : found;
    };
    addEventListener("pointermove", (event) => setDrop(aim(event)), listening);
    addEventListener("keydown", ({ key }) => key === "Escape" && end(), listening);
    addEventListener("pointercancel", end, listening);
    /** @param {PointerEvent} event */
    function finish(event) {
      const found = aim(event);
      end();
      if (found) latest.current(id, found);
    }
    addEventListener("pointerup", finish, listening);
  }
  return { drop, begin };
}

/**
 * @param {object} props
 * @param {Node[]} props.rows
 * @param {Node} [props.selected]
 * @param {string} [props.cut]
 * @param {(node: Node) => boolean} props.isOpen
 * @param {(node: Node) => void} props.onSelect
 * @param {(node: Node) => void} props.onToggle
 * @param {(id: string, drop: Drop) => void} props.onMove
 */
export function Rows({ rows, selected, cut, isOpen, onSelect, onToggle, onMove }) {
  const { drop, begin } = useDragging(onMove);
  /** @param {Node} node */
  const row = (node) => (
    <div
      class={`node ${drop?.target === node.id ? drop.place : ""} ${cut === node.id ? "cut" : ""}`}
      data-id={node.id}
      style={{ paddingLeft: `${4 + Math.min(node.depth, DEEPEST) * INDENT}px` }}
      onPointerDown={(event) => event.button === 0 && begin(event, node.id)}
      onDblClick={() => onToggle(node)}
    >
      <span class="twisty" onClick={() => onToggle(node)} onDblClick={(event) => event.stopPropagation()}>
        {node.children.length > 0 && <Icon name={isOpen(node) ? "down" : "right"} />}
      </span>
      <Glyph kind={node.kind} />
      <span class="name clip">
        <span>{node.label}</span>
        {node.type && <span class="type"> : {node.type}</span>}
      </span>
      <span class={node.label ? "kind" : "kind alone"}>{node.kind}</span>
      {node.problems.length > 0 && (
        <span class={`mark ${node.problems[0].severity}`} title={node.problems[0].message}>
          <Icon name="warning" />
        </span>
      )}
      {node.below > 0 && !isOpen(node) && (
        <span class="badge error" title={`${count(node.below, "problem")} inside`} children={node.below} />
      )}
    </div>
  );
  const current = selected ? rows.indexOf(selected) : -1;
  return (
    <List label="Objects" items={rows} height={ROW} row={row} current={current} onPick={(at) => onSelect(rows[at])} />
  );
}
