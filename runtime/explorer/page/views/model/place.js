// Where the user is in the tree.
import { useMemo, useRef, useState } from "preact/hooks";
import { ancestors, visible } from "./nodes.js";

/** @typedef {import("./nodes.js").Node} Node */

const SMALL_MODEL = 40;

/** @param {import("./nodes.js").Tree} tree which nodes are open and selected, and which rows that and a search show */
export function usePlace(tree) {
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
