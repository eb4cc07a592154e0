// The context diagram: what a part hands down to the tests under it, and what it is handed.
import { Button } from "../../widgets/controls.jsx";
import { useEditor } from "./editor.js";
import { Chips, Choice, Pairs, Switch, valueNames } from "./fields.jsx";
import { Elsewhere, Steps, Sentence, Template, Terminal } from "./steps.jsx";
import { KINDS } from "./kinds.js";
import { handles, Title } from "./marks.jsx";
import { ancestry, pathsFrom } from "./parts.js";
import { Adders, Branch } from "./structure.jsx";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {import("./parts.js").Part} Part */

/** @param {{node: Node}} props a parameter with its values, or a value with its parameters */
function Setting({ node }) {
  const editor = useEditor();

  const head = (
    <div class={`plan-setting ${node.class}`} {...handles(editor, node)}>
      <Title node={node} />
    </div>
  );
  return (
    <Branch head={head}>
      {editor.index.children(node).map((child) => (
        <Setting key={child.id} node={child} />
      ))}
      {node.class === "Parameter" && <Adders to={node} classes={["Option"]} />}
    </Branch>
  );
}

/**
 * @param {Node} parameter
 * @returns {string}
 */
const valuesOf = (parameter) =>
  (parameter.options ?? [])
    .map((/** @type {Node} */ option) => {
      const nested = option.parameters?.map((/** @type {Node} */ each) => `${each.name}: ${valuesOf(each)}`).join("; ");
      return nested ? `${option.name} (${nested})` : option.name;
    })
    .join(", ");

/** @param {{above: Part[]}} props */
function Inherited({ above }) {
  const editor = useEditor();
  const rows = above.flatMap((part) => [
    ...(part.node.parameters ?? []).map((/** @type {Node} */ each) => ({
      part,
      name: each.name,
      value: valuesOf(each),
    })),
    ...(part.node.with ?? []).map((/** @type {Node} */ pair) => ({ part, ...pair })),
  ]);
  if (!rows.length) return null;
  return (
    <div class="plan-panel">
      <h3>Inherited</h3>
      <table class="grid">
        {rows.map(({ part, name, value }) => (
          <tr>
            <th>{name}</th>
            <td children={<Template text={value ?? ""} />} />
            <td
              children={
                <Button
                  kind="quiet"
                  title="Open its context"
                  onClick={() => editor.open(part.key)}
                  children={part.node.name}
                />
              }
            />
          </tr>
        ))}
      </table>
    </div>
  );
}

/** @param {{part: Part, feature: "setUp" | "tearDown"}} props */
function Handed({ part, feature }) {
  const editor = useEditor();
  const { node } = part;
  const start = feature === "setUp" && node.startsFrom;
  if (!start && !node[feature]?.length) return null;
  const box = (
    <Elsewhere
      label={`${feature === "setUp" ? "Set-up" : "Tear-down"} of ${node.name}`}
      onClick={() => editor.open(part.key)}
    >
      {start && (
        <span>
          start where <q>{start}</q> ends
        </span>
      )}
      {node[feature]?.map((/** @type {Node} */ step) =>
        step.name ? <Sentence step={step} /> : <span>{KINDS[step.class].noun} …</span>,
      )}
    </Elsewhere>
  );
  return <>{feature === "setUp" ? [<div class="plan-gap" />, box] : [box, <div class="plan-gap" />]}</>;
}

/** @param {{part: Part}} props */
export function ContextDiagram({ part }) {
  const editor = useEditor();
  const { node } = part;
  const above = ancestry(part)
    .flatMap((each) => [editor.parts.get(each.reused ?? "") ?? [], each].flat())
    .slice(0, -1);
  const suggestions = valueNames(editor, node).map((name) => `\${${name}}`);
  const addParameter = () => editor.add("Parameter", node.id);
  return (
    <div class="plan-columns plan-context">
      <section class="stack">
        <h2>Configuration</h2>
        <div class="plan-panel">
          <h3>Parameters</h3>
          {!node.parameters?.length && <p class="hint">Each test runs once for each value: in each browser, say.</p>}
          {node.parameters?.map((/** @type {Node} */ each) => (
            <Setting key={each.id} node={each} />
          ))}
          {node.configure?.length > 0 && <Chips node={node} feature="configure" label="In short" noun="parameter" />}
          <Button kind="quiet" icon="plus" onClick={addParameter} children="Add parameter" />
          <Switch node={node} feature="pairwise" label="Every pair of values, not every combination" />
        </div>
        <div class="plan-panel" key={node.id}>
          <h3>Fixed values</h3>
          <Pairs
            node={node}
            feature="with"
            label="A step uses one as ${name}."
            noun="value"
            second="Text"
            suggestions={suggestions}
          />
        </div>
        <Inherited above={above} />
      </section>
      <section class="plan-lane">
        <h2>Around each test</h2>
        <Terminal />
        {above.map((other) => (
          <Handed part={other} feature="setUp" />
        ))}
        <div class="plan-gap" />
        <div class="plan-start">
          <Choice
            node={node}
            feature="startsFrom"
            label="Starts where this case ends"
            none="No other case"
            choices={pathsFrom(editor, node, ["Case", "Scenario"])}
          />
        </div>
        <Steps owner={node} feature="setUp" />
        <Elsewhere
          label={node.class === "Case" ? "The steps of" : "Each test of"}
          onClick={() => editor.setTab("diagram")}
        >
          <b>{node.name}</b>
        </Elsewhere>
        <Steps owner={node} feature="tearDown" />
        {above.toReversed().map((other) => (
          <Handed part={other} feature="tearDown" />
        ))}
        <Terminal end />
      </section>
    </div>
  );
}
