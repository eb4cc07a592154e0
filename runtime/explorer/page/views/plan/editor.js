// What all panes of the plan editor share: the selection, what the server has found, and the edits.
import { createContext } from "preact";
import { useContext, useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useAnswer } from "../../shell/hooks.js";
import { useDraft } from "./draft.jsx";
import { create, isNamed, isPart, KINDS, titleOf } from "./kinds.js";
import { freeName, newId } from "./nodes.js";
import { partsOf } from "./parts.js";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {import("./nodes.js").Place} Place */
/** @typedef {import("./nodes.js").Index} Index */
/** @typedef {{severity: string, message: string, file?: string, line?: number, id?: string}} Finding */
/** @typedef {{id?: string, class: string, pool: string, name: string, reference: string, says?: string, inputs: import("./nodes.js").Pair[]}} Element */
/** @typedef {{verdict?: string, summary?: string, total: number}} Tally */
/**
 * @typedef {object} Survey runtime/explorer/views/plan/survey.lua
 * @property {Finding[]} findings
 * @property {import("./parts.js").Surveyed[]} projects
 * @property {Element[]} elements
 * @property {{id?: string, name: string, fields: string[], rows: string[][], count: number}[]} data
 * @property {string[]} requirements
 */
/**
 * @typedef {object} Results
 * @property {(Tally & {path: string})[]} parts
 * @property {(Tally & {number: number, engine: string, time?: string, changes: number})[]} history
 * @property {(Tally & {name: string, description?: string, stale: number})[]} requirements
 * @property {string[]} unreadable what is wrong with each run that cannot be read
 */
/** @typedef {"diagram" | "context" | "tests" | "generate" | "results"} Tab */
/** @typedef {ReturnType<typeof useEditorState>} Editor */

/** @type {Survey} */
const NO_SURVEY = { findings: [], projects: [], elements: [], data: [], requirements: [] };
/** @type {Results} */
const NO_RESULTS = { parts: [], history: [], requirements: [], unreadable: [] };
const CONTEXT = ["parameters", "setUp", "tearDown"];

export const EditorContext = createContext(/** @type {any} */ (undefined));

/** @returns {Editor} */
export const useEditor = () => useContext(EditorContext);

/**
 * The last result that there was, so that the page stays steady while the plan is faulty.
 * @template T
 * @param {{result?: any}} answer
 * @param {T} first
 * @returns {T}
 */
function useLastResult(answer, first) {
  const last = useRef(first);
  return (last.current = answer.result ?? last.current);
}

/**
 * The findings at each node, and the worst severity at or under it.
 * @param {Index} index
 * @param {Finding[]} findings
 */
function locate(index, findings) {
  /** @type {Map<string, string>} */
  const worst = new Map();
  for (const finding of findings) {
    for (const { id } of index.lineage(finding.id)) if (worst.get(id) !== "error") worst.set(id, finding.severity);
  }
  return worst;
}

/**
 * Whether a node has a diagram of its own.
 * @param {Index} index
 * @param {Node} node
 */
export const hasDiagram = (index, node) =>
  isPart(node) || ["", "roots", "elements", "bindings"].includes(index.entries.get(node.id)?.feature ?? "none");

/** @param {import("../../shell/app.js").App<import("./nodes.js").Plan>} app */
export function useEditorState(app) {
  const { index, edit, ask } = useDraft(app);
  const [rereads, reread] = useState(0);
  // Data files and results change while the user is in another window.
  useEffect(() => addEventListener("focus", () => reread((count) => count + 1)), []);
  const checked = useAnswer(app, "survey", { rereads });
  const survey = useLastResult(checked, NO_SURVEY);
  const { projects, byKey: parts } = useMemo(() => partsOf(index, survey.projects), [index, survey]);
  const project = projects.find((part) => part.path === "");
  // It follows the survey, so that the findings come first.
  const counted = useAnswer(app, "results", project && survey !== NO_SURVEY && { rereads }, undefined, survey);
  const results = useLastResult(counted, NO_RESULTS);
  const tallies = useMemo(() => new Map(results.parts.map((part) => [part.path, part])), [results]);
  const faults = useMemo(() => locate(index, survey.findings), [index, survey]);

  // Keys of parts, or ids. Each is followed by what holds it, to fall back on once it is deleted.
  const [opened, setOpened] = useState(/** @type {string[]} */ ([]));
  const [picked, setPicked] = useState(/** @type {string[]} */ ([]));
  const [tab, setTab] = useState(/** @type {Tab} */ ("diagram"));
  const [renaming, setRenaming] = useState(/** @type {string | undefined} */ (undefined));
  const [clipboard, setClipboard] = useState(/** @type {{node: Node, isCut?: boolean} | undefined} */ (undefined));
  /** @param {string} key */
  const nodeAt = (key) => parts.get(key)?.node ?? index.find(key);
  const openKey = opened.find(nodeAt) ?? project?.key ?? index.files[0].roots?.[0]?.id ?? index.files[0].id;
  const selectedKey = picked.find(nodeAt) ?? openKey;
  const selected = index.find(nodeAt(selectedKey)?.id) ?? index.files[0];
  /** @param {string} key */
  const trail = (key) => [
    key,
    ...index
      .lineage(nodeAt(key)?.id)
      .map(({ id }) => id)
      .reverse(),
  ];

  /** @param {string} key */
  const select = (key) => setPicked(trail(key));

  /**
   * @param {string} key
   * @param {Tab} [wanted]
   */
  function open(key, wanted) {
    setOpened(trail(key));
    select(key);
    setTab(wanted ?? (parts.get(key)?.borrowed === "derived" ? "tests" : isPart(nodeAt(key)) ? tab : "diagram"));
  }

  /** @param {string} id opens the diagram that shows it */
  function reveal(id) {
    const line = index.lineage(id);
    const at = line.findLastIndex((node) => hasDiagram(index, node));
    if (at < 0) return;
    open(line[at].id, CONTEXT.includes(index.placeOf(line[at + 1]?.id)?.feature ?? "") ? "context" : "diagram");
    select(id);
  }

  /**
   * @param {Node} node which gets a name that its peers do not have
   * @param {Place} place
   * @param {string} [verb]
   * @param {(draft: Index) => Node} [make] gives the node as it is when the edit has its turn
   */
  function insert(node, place, verb = "Add", make = () => node) {
    /** @param {Index} draft */
    function change(draft) {
      const made = { ...make(draft) };
      const taken = draft.peers(place, made).map((peer) => peer.name);
      if (made.name && isNamed(made)) made.name = freeName(made.name, taken);
      draft.insert(place, made);
    }
    edit(`${verb} ${KINDS[node.class].noun.toLowerCase()}`, change, node.id);
    const holders = index.lineage(place.owner).slice(node.class === "Case" || node.class === "Scenario" ? -1 : 0);
    const isInSight = holders.some(({ id }) => id === nodeAt(openKey)?.id);
    if (place.feature === "roots") setOpened([node.id, ...opened]);
    else if (!isInSight)
      setOpened(trail(index.lineage(place.owner).findLast((each) => hasDiagram(index, each))?.id ?? ""));
    if (isPart(node) || place.feature === "roots") setTab("diagram");
    setPicked([node.id, ...trail(place.owner)]);
  }

  /**
   * Inserts a copy, whose references the server then makes mean what the original's do.
   * @param {Node} original as it was, in case it is deleted
   * @param {Place} place
   * @param {string} verb
   */
  async function insertCopy(original, place, verb) {
    const id = newId();
    insert({ ...original, id }, place, verb, (draft) => draft.copy(draft.find(original.id) ?? original, id));
    const refusal = index.find(original.id) && (await ask("Paste", { id, original: original.id }, id));
    if (refusal) app.notify(refusal, "warning");
  }

  /**
   * Adds a new node, and lets the user name it.
   * @param {string} name of a class
   * @param {string} [near] by default, the selection
   */
  function add(name, near = selected.id) {
    const [node, file] = [create(name), index.files[0]];
    const before = file.roots?.findLastIndex((/** @type {Node} */ root) => root.class !== "Project") ?? -1;
    const atTop = { owner: file.id, feature: "roots", index: name === "Project" ? file.roots?.length : before + 1 };
    const isRoot = index.schema.Plan.roots.includes(name);
    const place = isRoot && index.get(near).class !== name ? atTop : index.placeNear(near, node);
    if (!place) return;
    insert(node, place);
    if (isNamed(node)) setRenaming(node.id);
  }

  /**
   * Sets a feature, or unsets it with an empty text.
   * @param {Node} node
   * @param {string} feature
   * @param {any} value or a function that makes it from the old one
   */
  const set = (node, feature, value) =>
    edit(`Change ${KINDS[node.class].noun.toLowerCase()}`, (draft) => {
      const changed = draft.find(node.id);
      if (changed) changed[feature] = (typeof value === "function" ? value(changed[feature]) : value) || undefined;
    });

  /**
   * @param {Node} node
   * @param {string} name
   */
  const rename = ({ id }, name) => ask("Rename", { id, name });

  /**
   * @param {Node} node
   * @param {"records" | "with" | "inputs" | "into"} feature in which the node names the value
   * @param {string} old
   * @param {string} name
   */
  const renameValue = ({ id }, feature, old, name) => ask("Rename", { id, feature, old, name });

  /**
   * @param {string} id
   * @param {Place} place
   */
  async function move(id, { owner, feature, index: at }) {
    const [from, siblings] = [index.placeOf(id), index.get(owner)[feature] ?? []];
    const successor = siblings.slice(at).find((/** @type {Node} */ other) => other.id !== id)?.id;
    select(id);
    if (from?.owner === owner && from.feature === feature) return edit("Move", (draft) => draft.reorder(id, successor));
    const refusal = await ask("Move", { id, owner, feature, successor });
    if (refusal) app.notify(refusal, "warning");
  }

  const place = parts.get(selectedKey)?.borrowed ? undefined : index.placeOf(selected.id);
  const movable = place && place.feature !== "holds" && selected.class !== "Project" ? place : undefined;
  /** @type {Node[]} */
  const list = movable ? index.get(movable.owner)[movable.feature] : [];
  const row = list.filter((node) => movable?.feature !== "roots" || node.class === selected.class);

  /** @param {1 | -1} step */
  function shifter(step) {
    const other = row[row.indexOf(selected) + step];
    return movable && other && (() => move(selected.id, { ...movable, index: list.indexOf(other) + Number(step > 0) }));
  }

  function remove() {
    const next = row[row.indexOf(selected) + 1] ?? row[row.indexOf(selected) - 1];
    edit(`Delete ${KINDS[selected.class].noun.toLowerCase()}`, (draft) => draft.remove(selected.id));
    select(next?.id ?? movable?.owner ?? "");
  }

  // What is cut stays until it is pasted, which moves it: so no reference is without its target meanwhile.
  const cut = clipboard?.isCut ? index.find(clipboard.node.id) : undefined;

  function paste() {
    const node = clipboard?.node;
    const target = node && index.placeNear(selected.id, node);
    if (cut && target) setClipboard(undefined);
    if (node && target) return cut ? move(cut.id, target) : insertCopy(node, target, "Paste");
    app.notify(
      node ? `Select something that can hold this ${KINDS[node.class].noun.toLowerCase()}.` : "Nothing is copied.",
      "warning",
    );
  }

  /** What can be done with the selection; each is absent where it cannot. */
  const commands = {
    rename: place && isNamed(selected) ? () => setRenaming(selected.id) : undefined,
    earlier: shifter(-1),
    later: shifter(1),
    duplicate: movable && (() => insertCopy(selected, { ...movable, index: movable.index + 1 }, "Duplicate")),
    copy: () => setClipboard({ node: selected }),
    cut: movable && (() => setClipboard({ node: selected, isCut: true })),
    paste,
    remove: movable && (() => (remove(), app.notify(`Deleted ${titleOf(selected)}. Ctrl+Z brings it back.`))),
  };

  return {
    ...{ app, index, survey, checked, counted, results, rereads, reread, projects, project, parts, faults },
    ...{ openKey, selectedKey, selected, tab, setTab, renaming, setRenaming, commands, cut },
    ...{ select, open, reveal, edit, insert, add, set, rename, renameValue, move },
    opened: /** @type {Node} */ (nodeAt(openKey)),
    /** @param {import("./parts.js").Part | undefined} part */
    tallyOf: (part) => (part?.path === undefined ? undefined : tallies.get(part.path)),
    /** @param {Node} step */
    elementOf: (step) =>
      survey.elements.find((each) => step.name === each.name || step.name === `${each.pool}/${each.name}`),
  };
}
