// Dragging nodes with the pointer. A target is an element with `data-node`, or a gap with `data-place`.
import { titleOf } from "./kinds.js";

/** @typedef {import("./nodes.js").Node} Node */

const THRESHOLD = 6;
const EDGE = 36;

/**
 * @param {import("./nodes.js").Index} index
 * @param {Node} node
 * @param {PointerEvent} event
 */
function targetAt(index, node, { clientX, clientY }) {
  const element = document.elementFromPoint(clientX, clientY)?.closest("[data-place], [data-node]");
  if (!(element instanceof HTMLElement)) return;
  const { place: gap, node: id = "" } = element.dataset;
  if (gap) return index.takes(JSON.parse(gap), node) ? { element, zone: "into", place: JSON.parse(gap) } : undefined;
  const box = element.getBoundingClientRect();
  const height = (clientY - box.top) / box.height;
  const side = height < 0.5 ? "before" : "after";
  /** @type {import("./nodes.js").Zone[]} */
  const zones = Math.abs(height - 0.5) < 0.25 ? ["into", side] : [side, "into"];
  return zones.map((zone) => ({ element, zone, place: index.placeBy(id, zone, node) })).find(({ place }) => place);
}

/** @param {PointerEvent} event */
function scrollAtEdge({ clientX, clientY }) {
  const pane = document.elementFromPoint(clientX, clientY)?.closest(".plan-sheet, .plan-tree");
  const box = pane?.getBoundingClientRect();
  if (box) pane?.scrollBy(0, clientY < box.top + EDGE ? -EDGE / 2 : clientY > box.bottom - EDGE ? EDGE / 2 : 0);
}

/**
 * A handler of pointerdown. A node of the plan is moved, and a new one is added.
 * @param {import("./editor.js").Editor} editor
 * @param {() => Node} source
 * @param {(node: Node, place: import("./nodes.js").Place) => void} drop
 */
export const dragger = (editor, source, drop) => (/** @type {PointerEvent} */ start) => {
  if (start.button !== 0) return;
  const [node, listening] = [source(), new AbortController()];
  const ghost = Object.assign(document.createElement("div"), { className: "plan-ghost", textContent: titleOf(node) });
  /** @type {ReturnType<typeof targetAt>} */
  let target;

  /** @param {PointerEvent} event */
  function follow(event) {
    if (!ghost.isConnected && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < THRESHOLD)
      return;
    document.body.append(ghost);
    ghost.style.translate = `${event.clientX + 12}px ${event.clientY + 8}px`;
    scrollAtEdge(event);
    target?.element.removeAttribute("data-drop");
    target = targetAt(editor.index, node, event);
    target?.element.setAttribute("data-drop", target.zone);
  }

  function end() {
    listening.abort();
    ghost.remove();
    target?.element.removeAttribute("data-drop");
  }

  const options = { signal: listening.signal };
  addEventListener("pointermove", follow, options);
  addEventListener("pointerup", () => (end(), target?.place && drop(node, target.place)), options);
  addEventListener("pointercancel", end, options);
  addEventListener("keydown", ({ key }) => key === "Escape" && end(), options);
};
