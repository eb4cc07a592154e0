// Fields for a condition on values (transforms/plans/conditions.lua).
import { useState } from "preact/hooks";
import { Button, Select, Tool } from "../../widgets/controls.jsx";
import { TextField } from "../../widgets/fields.jsx";
import { useEditor } from "./editor.js";
import { Group, useListEdit, valueNames } from "./fields.jsx";

/** @typedef {{name: string, relation: string, value: string}} Comparison */

// prettier-ignore
const RELATIONS = [
  ["=", "is"], ["!=", "is not"], ["<", "is less than"], ["<=", "is at most"], [">", "is more than"],
  [">=", "is at least"], ["contains", "contains"], ["not contains", "does not contain"],
];
const COMPARISON = /^\s*\$\{([^{}|]*)\}\s*(!=|<=|>=|<|>|=|(?:not )?contains(?= ))\s*(.*?)\s*$/s;
const QUOTED = /^(['"])((?:(?!\1).|\1\1)*)\1$/s;
const BARE = /^[^\s'"<>=!()]+$/;

/**
 * @param {string} text
 * @returns {Comparison | undefined} none unless it is a single one, of a value with something
 */
function comparisonOf(text) {
  const [, name, relation, operand] = (text || "${} = ''").match(COMPARISON) ?? [];
  const [, mark, inside] = operand?.match(QUOTED) ?? [];
  if (mark) return { name, relation, value: inside.replaceAll(mark + mark, mark) };
  if (operand && BARE.test(operand)) return { name, relation, value: operand };
}

/** @param {Comparison} comparison */
function textOf({ name, relation, value }) {
  const mark = value.includes("'") && !value.includes('"') ? '"' : "'";
  const operand = BARE.test(value) ? value : mark + value.replaceAll(mark, () => mark + mark) + mark;
  return `\${${name}} ${relation} ${operand}`;
}

/** @param {string} text a value's name, alone or as ${name} */
const nameIn = (text) => text.trim().replace(/^\$\{(.*)\}$/, "$1");

/** @param {string} text */
const faultOfName = (text) => !/^[^{}|]+$/.test(nameIn(text)) && "A value's name is needed, without {, } or |.";

/**
 * One comparison by its parts; more, as text.
 * @param {{text: string, names: string[], onChange: (change: (text?: string) => string) => unknown}} props
 */
export function Condition({ text, names, onChange }) {
  const [isTyped, setTyped] = useState(false);
  const now = comparisonOf(text);
  if (isTyped || !now) {
    return (
      <TextField
        label="Condition"
        bare
        code
        autofocus={isTyped}
        value={text}
        onChange={(typed) => onChange(() => typed)}
      />
    );
  }
  /** @param {Partial<Comparison>} parts */
  const edit = (parts) => onChange((old = "") => textOf({ ...now, ...comparisonOf(old), ...parts }));
  return (
    <div class="plan-condition">
      <TextField
        label="Value to compare"
        placeholder="name of a value"
        bare
        value={now.name}
        suggestions={names}
        check={faultOfName}
        onChange={(name) => edit({ name: nameIn(name) })}
      />
      <div class="row">
        <Select
          label="Relation"
          bare
          value={now.relation}
          choices={RELATIONS}
          onChange={(relation) => edit({ relation })}
        />
        <TextField label="Compared with" bare value={now.value} onChange={(value) => edit({ value })} />
      </div>
      <Tool icon="edit" title="Type the condition, with and or or" onClick={() => setTyped(true)} />
    </div>
  );
}

/** @param {{node: import("./nodes.js").Node}} props the `where` of a scenario or loop */
export function Filters({ node }) {
  const editor = useEditor();
  /** @type {string[]} */
  const all = node.where ?? [];
  const names = valueNames(editor, node);
  const edit = useListEdit(node, "where");
  return (
    <Group label="Only the records where">
      {all.map((text, at) => (
        <div key={`${all.length} ${at}`} class="row plan-filter">
          <Condition
            text={text}
            names={names}
            onChange={(change) => edit((texts) => texts.with(at, change(texts[at])))}
          />
          <Tool icon="close" title="Remove the filter" onClick={() => edit((texts) => texts.toSpliced(at, 1))} />
        </div>
      ))}
      <Button kind="quiet" icon="plus" onClick={() => edit((texts) => [...texts, `\${${names[0] ?? ""}} != ''`])}>
        Add filter
      </Button>
    </Group>
  );
}
