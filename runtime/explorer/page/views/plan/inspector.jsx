// The right panel: the properties of the selected node.
import { ActionMenu, Button, Segmented, Select, Tool } from "../../widgets/controls.jsx";
import { TextField } from "../../widgets/fields.jsx";
import { Icon } from "../../widgets/icons.jsx";
import { Notice } from "../../widgets/panels.jsx";
import { Condition, Filters } from "./condition.jsx";
import { useEditor } from "./editor.js";
import { Amount, Chips, Choice, Group, Pairs, Switch, Text, useListEdit, valueNames } from "./fields.jsx";
import { create, isNamed, isPart, KINDS, titleOf } from "./kinds.js";
import { newId, pairFor, withValue } from "./nodes.js";
import { pathsFrom } from "./parts.js";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {{node: Node, editor: import("./editor.js").Editor}} Props */

// prettier-ignore
const WAYS = [["", "CSS"], ["label=", "label"], ["button=", "button"], ["link=", "link"], ["text=", "text"], ["xpath=", "XPath"]];

/**
 * The files beside the plan that have one of some extensions.
 * @param {Props["editor"]} editor
 * @param {RegExp} extensions
 * @returns {string[]}
 */
const neighbours = (editor, extensions) =>
  editor.app.facts.neighbours.filter((/** @type {string} */ name) => extensions.test(name));

/** @param {Props["editor"]} editor */
const dataNames = (editor) => editor.survey.data.map(({ name }) => name);

/** @param {import("./editor.js").Element} [element] of the built-in actions, only those that read give a text */
const mayRead = (element) => element?.class === "Action" && (!!element.id || element.name.startsWith("read"));

/** @param {string} text */
const faultOfTimes = (text) => !/^\s*\d+\s*$|\$\{/.test(text) && "Times takes a whole number, or a value as ${name}.";

/** @param {string} target how it is found, and by what */
function partsOfTarget(target) {
  const [way] = WAYS.find(([prefix]) => prefix && target.startsWith(prefix)) ?? [""];
  return [way, target.slice(way.length)];
}

/**
 * A place on a web page. A typed text that says how it is found, as a plan's file does, overrules the drop-down.
 * @param {{value?: string, suggestions: string[], onChange: (change: (target?: string) => string) => unknown}} props
 */
function Target({ value = "", suggestions, onChange }) {
  const [way, rest] = partsOfTarget(value);
  /** @param {string} text */
  const type = (text) => onChange((old = "") => (partsOfTarget(text)[0] ? text : partsOfTarget(old)[0] + text));
  /** @param {string} prefix */
  const findBy = (prefix) => onChange((old = "") => prefix + partsOfTarget(old)[1]);
  return (
    <>
      <TextField label="target" value={rest} suggestions={suggestions} onChange={type} />
      <Select label="found by" value={way} choices={WAYS} onChange={findBy} />
    </>
  );
}

/** @param {Props} props a field for each input of the element that a step uses */
function Arguments({ node, editor }) {
  const element = editor.elementOf(node);
  const edit = useListEdit(node, "with");
  const inputs = element?.inputs ?? [];
  /** @type {import("./nodes.js").Pair[]} */
  const others = node.with?.filter((/** @type {Node} */ pair) => !pairFor(inputs, pair.name ?? "")) ?? [];
  const names = valueNames(editor, node);
  const suggestions = names.map((name) => `\${${name}}`);
  /** @type {(name: string, change: (value?: string) => string | undefined) => unknown} */
  const give = (name, change) => edit((pairs) => withValue(pairs, name, change(pairFor(pairs, name)?.value)));
  const overridable = element?.class === "Group" ? names.filter((name) => !pairFor([...inputs, ...others], name)) : [];
  return (
    <div class="stack plan-inputs">
      {[...inputs, ...others].map((input) => {
        const given = pairFor(node.with, input.name);
        const otherwise = input.value === undefined ? `the test's ${input.name}` : input.value || "nothing";
        const field = { value: given?.value, suggestions };
        return (
          <div key={input.name} class="row plan-argument">
            {input.name === "target" && element?.pool === "web" ? (
              <Target {...field} onChange={(change) => give(input.name, change)} />
            ) : (
              <TextField
                label={input.name}
                placeholder={given ? "nothing" : otherwise}
                {...field}
                onChange={(text) => give(input.name, () => text)}
              />
            )}
            <Tool
              icon="close"
              title={`Unset ${input.name}`}
              disabled={!given}
              onClick={() => give(input.name, () => undefined)}
            />
          </div>
        );
      })}
      {overridable.length > 0 && (
        <ActionMenu label="Override another value" choices={overridable} onPick={(name) => give(name, () => "")} />
      )}
    </div>
  );
}

/** @param {Props & {classes: string[]}} props */
function Call({ node, editor, classes }) {
  const choices = editor.survey.elements.filter((each) => classes.includes(each.class)).map((each) => each.reference);
  return (
    <>
      <Choice node={node} feature="name" label="Element" choices={choices} />
      <Arguments node={node} editor={editor} />
    </>
  );
}

/** @param {Props} props */
function Holds({ node, editor }) {
  if (node.holds?.[0]) return <Call node={node.holds[0]} editor={editor} classes={["Validation"]} />;
  const choices = editor.survey.elements.filter((each) => each.class === "Validation").map((each) => each.reference);
  /** @param {string} name */
  const choose = (name) => editor.set(node, "holds", [create("Check", { name })]);
  return <ActionMenu label="Choose a validation" choices={choices} onPick={choose} />;
}

/** @param {Props} props */
function If({ node, editor }) {
  /** @param {string} mode what decided before is put `aside`, which is not saved, for a switch back */
  function decideBy(mode) {
    const id = newId();
    editor.edit("Change if", (draft) => {
      const step = draft.get(node.id);
      const [condition, holds] = [step.condition ?? step.aside?.condition, step.holds ?? step.aside?.holds];
      if (mode === "value") return Object.assign(step, { condition, holds: undefined, aside: holds && { holds } });
      // The step may have been duplicated since, and with it the id of what is aside.
      const kept = step.holds ?? [{ class: "Check", name: "visible", ...holds?.[0], id }];
      Object.assign(step, { condition: undefined, holds: kept, aside: condition && { condition } });
    });
  }
  const choices = [
    ["value", "A value"],
    ["page", "A validation"],
  ];
  return (
    <>
      <Group label="Decided by">
        <Segmented label="Decided by" value={node.holds ? "page" : "value"} choices={choices} onChange={decideBy} />
      </Group>
      {node.holds ? (
        <Holds node={node} editor={editor} />
      ) : (
        <div class="plan-inputs">
          <Condition
            text={node.condition ?? ""}
            names={valueNames(editor, node)}
            onChange={(change) => editor.set(node, "condition", change)}
          />
        </div>
      )}
    </>
  );
}

/** @param {Props} props */
function Reuse({ node, editor }) {
  const original = editor.parts.get(editor.parts.get(node.id)?.reused ?? "");
  const paths = pathsFrom(editor, node, node.class === "Suite" ? ["Project", "Suite"] : ["Case"]);
  const names = original?.children.map((child) => child.node.name ?? "") ?? [];
  const isReusing = node.reuses || node.omits?.length > 0 || node.renames?.length > 0;
  return (
    <>
      <Choice node={node} feature="reuses" label="Reuses" none="Nothing" choices={paths} />
      {isReusing && <Chips node={node} feature="omits" label="Leaves out" noun="part" choices={names} />}
      {isReusing && (
        <Pairs
          node={node}
          feature="renames"
          label="Data and elements that it replaces"
          noun="replacement"
          second="Substitute"
          suggestions={dataNames(editor)}
        />
      )}
    </>
  );
}

/** @param {Props} props */
function Primitive({ node }) {
  return (
    <>
      <Pairs node={node} feature="inputs" label="Inputs" noun="input" second="Default" optional />
      <Text node={node} feature="says" label="In words, for a person" placeholder={node.name} />
    </>
  );
}

/** @type {Record<string, (props: Props) => import("preact").ComponentChildren>} what each class has of its own */
const FIELDS = {
  Plan: ({ node, editor }) => {
    const choices = neighbours(editor, /\.hutn$/i).filter((name) => name !== titleOf(node));
    return <Chips node={node} feature="imports" label="Imports" noun="file" choices={choices} />;
  },
  Project: ({ node, editor }) => (
    <>
      <Chips
        node={node}
        feature="engines"
        label="Engines"
        noun="engine"
        choices={editor.app.facts.engines.map((/** @type {Node} */ each) => each.name)}
      />
      <Amount
        node={node}
        feature="timeout"
        label="Seconds that a step may wait"
        placeholder="10"
        fractions
        min={0.01}
        max={86400}
      />
    </>
  ),
  Suite: ({ node, editor }) => (
    <>
      <Reuse node={node} editor={editor} />
      <Text
        node={node}
        feature="from"
        label="Cases from a diagram or suite"
        placeholder="a file beside the plan"
        suggestions={neighbours(editor, /\.(puml|mmd|uml|xmi|dot|jsonl)$/i)}
      />
      {(node.from || node.diagram) && (
        <Text node={node} feature="diagram" label="Diagram" placeholder="all of the file" />
      )}
      {(node.from || node.product) && (
        <Text node={node} feature="product" label="Product" placeholder="features, with commas" />
      )}
    </>
  ),
  Case: Reuse,
  Scenario: ({ node, editor }) => (
    <>
      <Chips
        node={node}
        feature="data"
        label="A test for each record of"
        noun="data pool"
        choices={dataNames(editor)}
      />
      {(node.data?.length > 0 || node.where?.length > 0) && <Filters node={node} />}
    </>
  ),
  Do: ({ node, editor }) => (
    <>
      <Call node={node} editor={editor} classes={["Action", "Group"]} />
      {(node.into || mayRead(editor.elementOf(node))) && (
        <TextField
          label="Remember what it reads as"
          placeholder="name of a new value"
          value={node.into}
          onChange={(name) =>
            node.into && name.trim()
              ? editor.renameValue(node, "into", node.into, name)
              : editor.set(node, "into", name.trim())
          }
        />
      )}
    </>
  ),
  Check: ({ node, editor }) => (
    <>
      <Call node={node} editor={editor} classes={["Validation", "Group"]} />
      <Switch node={node} feature="weak" label="Weak: a failure is only a warning" />
    </>
  ),
  If,
  While: ({ node, editor }) => (
    <>
      <Holds node={node} editor={editor} />
      <Amount node={node} feature="atMost" label="Rounds at most" placeholder="100" min={1} max={2 ** 31 - 1} />
    </>
  ),
  Repeat: ({ node }) => (
    <div class="plan-inputs" children={<Text node={node} feature="times" label="Times" check={faultOfTimes} />} />
  ),
  ForEach: ({ node, editor }) => (
    <>
      <div
        class="plan-inputs"
        children={<Choice node={node} feature="data" label="Data pool" choices={dataNames(editor)} />}
      />
      <Filters node={node} />
    </>
  ),
  Group: ({ node }) => <Pairs node={node} feature="inputs" label="Inputs" noun="input" second="Default" optional />,
  Action: Primitive,
  Validation: Primitive,
  Parameter: ({ node }) => <Switch node={node} feature="secret" label="Secret: masked in lists and results" />,
  Option: ({ node, editor }) => (
    <Button icon="plus" onClick={() => editor.add("Parameter", node.id)} children="Add a parameter of this value" />
  ),
  Data: ({ node, editor }) => {
    const fields = editor.survey.data.find(({ id }) => id === node.id)?.fields ?? [];
    return (
      <>
        <Text
          node={node}
          feature="file"
          label="CSV or Excel file"
          placeholder="a file beside the plan"
          suggestions={neighbours(editor, /\.(csv|tsv|xlsx)$/i)}
        />
        {(/\.xlsx$/i.test(node.file) || node.sheet) && (
          <Text node={node} feature="sheet" label="Sheet" placeholder="the first" />
        )}
        <Choice node={node} feature="key" label="Field that names a record" none="The first" choices={fields} />
        <Chips node={node} feature="secrets" label="Secret fields" noun="secret" choices={fields} />
      </>
    );
  },
};

export function Inspector() {
  const editor = useEditor();
  const { selected: node, index } = editor;
  const [{ noun, icon, about }, Fields, file] = [KINDS[node.class], FIELDS[node.class], index.lineage(node.id)[0]];
  const inside = [node, ...(node.holds ?? []), ...(node.code ?? [])].map(({ id }) => id);
  return (
    <div key={node.id} class="stack padded plan-inspector">
      <header class="row">
        <span class={`plan-glyph ${node.class}`} children={<Icon name={icon} />} />
        <h2>{noun}</h2>
        <span class="grow" />
        {file !== index.files[0] && (
          <span class="badge clip" title="It is saved in this file" children={titleOf(file)} />
        )}
      </header>
      <p class="hint">{about}</p>
      {isNamed(node) && <TextField label="Name" value={node.name} onChange={(name) => editor.rename(node, name)} />}
      {Fields && <Fields node={node} editor={editor} />}
      {isPart(node) && (
        <Chips node={node} feature="covers" label="Covers" noun="requirement" choices={editor.survey.requirements} />
      )}
      {isPart(node) && <Chips node={node} feature="tags" label="Tags" noun="tag" />}
      {(isNamed(node) || node.description) && <Text node={node} feature="description" label="Description" lines={2} />}
      {editor.survey.findings
        .filter(({ id }) => inside.includes(id ?? ""))
        .map(({ severity, message }) => (
          <Notice kind={severity === "error" ? "error" : "warning"}>{message}</Notice>
        ))}
    </div>
  );
}
