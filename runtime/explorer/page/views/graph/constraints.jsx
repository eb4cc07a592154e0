// What the tests must obey: the marked states, what the structure suggests for them, and the dependencies.
import { useState } from "preact/hooks";
import { Button, Select, Tool } from "../../widgets/controls.jsx";
import { Section } from "../../widgets/panels.jsx";
import { assign, labelOf } from "./document.js";
import { MARKS, pairOf, RULES } from "./picture.js";

/** @typedef {import("./editor.js").Editor} Editor */
/** @typedef {{kind: "start" | "end" | "weight", node: string, reason: string, weight?: number}} Hint */

const CHIPS = 8;
const HINTS = 12;
const WITHOUT = { start: "none yet", final: "anywhere", include: "none", exclude: "none" };

/** @param {{tag: import("../../canvas/shapes.js").Tag}} props as the canvas draws it */
export function Pill({ tag: { text, colour, hollow } }) {
  return (
    <span
      class="pill"
      style={{
        borderColor: colour,
        background: hollow ? "var(--paper)" : colour,
        color: hollow ? colour : "var(--paper)",
      }}
      children={text}
    />
  );
}

/** @param {{editor: Editor}} props */
export function MarkedStates({ editor }) {
  const elements = [...editor.byId.values()];
  return (
    <Section title="Starts, ends and limits" setting="graph.marks">
      <dl class="marked">
        {MARKS.map(({ flag, tag, colour }) => {
          const marked = elements.filter((element) => flag in element);
          return (
            <>
              <dt>
                <Pill tag={{ text: tag, colour }} />
              </dt>
              <dd>
                {marked.slice(0, CHIPS).map((element) => (
                  <button
                    type="button"
                    class="chip clip"
                    onClick={() => editor.goTo(element.id)}
                    children={labelOf(element) || "unnamed action"}
                  />
                ))}
                <span class="hint">
                  {marked.length > CHIPS ? `and ${marked.length - CHIPS} more` : !marked.length && WITHOUT[flag]}
                </span>
              </dd>
            </>
          );
        })}
      </dl>
      <Suggestions editor={editor} />
    </Section>
  );
}

/** @param {Hint} hint */
const valuesOf = ({ kind, weight }) => ({ start: { start: true }, end: { final: true }, weight: { weight } })[kind];

/** @param {{editor: Editor}} props */
function Suggestions({ editor }) {
  const [hints, setHints] = useState(/** @type {Hint[] | undefined} */ (undefined));
  /** @param {Hint} hint */
  function isOpen(hint) {
    const node = /** @type {Record<string, unknown> | undefined} */ (editor.byId.get(hint.node));
    return node && Object.keys(valuesOf(hint)).some((name) => node[name] === undefined);
  }
  const accept = (/** @type {Hint[]} */ accepted) =>
    editor.edit("Accept suggestion", (draft) => accepted.forEach((hint) => assign(draft, [hint.node], valuesOf(hint))));
  const open = hints?.filter(isOpen);
  if (!open) {
    const ask = async () => setHints(await editor.app.call("suggest", {}, "Looking at the structure"));
    return (
      <Button
        icon="idea"
        disabled={!editor.graph.edges.length}
        onClick={ask}
        children="Suggest starts, ends, weights"
      />
    );
  }
  return (
    <>
      {open.slice(0, HINTS).map((hint) => (
        <div class="row suggestion">
          <div class="grow">
            <div class="clip">
              <b>{editor.nameOf(hint.node)}</b>: {hint.kind} {hint.weight}
            </div>
            <div class="hint clip">{hint.reason}</div>
          </div>
          <Button icon="check" title="Accept" onClick={() => accept([hint])} />
        </div>
      ))}
      <div class="row">
        {open.length ? (
          <Button onClick={() => accept(open)}>Accept all {open.length}</Button>
        ) : (
          <span class="hint grow">Nothing more to suggest.</span>
        )}
        <Button kind="quiet" onClick={() => setHints(undefined)}>
          Close
        </Button>
      </div>
    </>
  );
}

/** @param {{editor: Editor}} props */
export function Dependencies({ editor }) {
  const { graph } = editor;
  const partName = (/** @type {string} */ id) =>
    graph.parts[1] ? ` (${graph.parts.find((part) => part.id === id)?.name})` : "";
  const states = graph.dependencies.length ? graph.nodes.map((node) => [node.id, node.name + partName(node.part)]) : [];
  const rules = Object.entries(RULES).map(([rule, { words }]) => [rule, words]);
  function add() {
    const [node, other] = new Set([
      ...editor.selected.filter((element) => !("target" in element)),
      ...graph.nodes.toReversed(),
    ]);
    editor.edit("Add dependency", (draft) =>
      draft.dependencies.push({ id: editor.newId("d"), node: node.id, rule: "notIf", other: other.id }),
    );
  }
  return (
    <Section title="Dependencies" setting="graph.dependencies">
      {graph.dependencies.map((rule, index) => {
        const [pair, set] = [
          pairOf(rule, index),
          (/** @type {string} */ name) => (/** @type {string} */ value) => editor.set([rule.id], name, value),
        ];
        return (
          <div class="dependency" key={rule.id}>
            <Select bare label="This state" value={rule.node} choices={states} onChange={set("node")} />
            <Pill tag={pair.node} />
            <Select bare label="Rule" value={rule.rule} choices={rules} onChange={set("rule")} />
            <Tool icon="trash" title="Delete the dependency" onClick={() => editor.remove([rule.id])} />
            <Select bare label="Other state" value={rule.other} choices={states} onChange={set("other")} />
            <Pill tag={pair.other} />
          </div>
        );
      })}
      <Button
        icon="plus"
        keys="Between the two selected states"
        disabled={graph.nodes.length < 2}
        onClick={add}
        children="Add a dependency"
      />
    </Section>
  );
}
