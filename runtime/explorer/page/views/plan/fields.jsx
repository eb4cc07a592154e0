// Fields for the features of a node.
import { useState } from "preact/hooks";
import { Button, Check, Select, TextField, Tool } from "../../widgets/controls.jsx";
import { useEditor } from "./editor.js";
import { freeName } from "./nodes.js";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {import("./nodes.js").Pair} Pair */
/** @typedef {{node: Node, feature: string, label: string}} Slot */

// prettier-ignore
const RELATIONS = [
  ["=", "is"], ["!=", "is not"], ["<", "is less than"], ["<=", "is at most"], [">", "is more than"],
  [">=", "is at least"], ["contains", "contains"],
];
const COMPARISON = /^\s*\$\{([^{}|]*)\}\s*(!=|<=|>=|<|>|=|contains )\s*(?:'([^']*)'|([^\s'<>=!]*))\s*$/;

/**
 * The names of the values that a node's texts are likely to use.
 * @param {import("./editor.js").Editor} editor
 * @param {Node} node
 * @returns {string[]}
 */
export function valueNames({ index, survey }, node) {
  const line = index.lineage(node.id).slice(0, -1);
  const holders = [
    ...line,
    ...line.flatMap((each) => each.scenarios ?? []),
    ...(node.class === "Scenario" ? [node] : []),
  ];
  const pools = [node, ...holders].flatMap((each) => each.data ?? []);
  const named = holders.flatMap((each) => [each.with, each.parameters, each.inputs].flatMap((list) => list ?? []));
  const fields = survey.data.filter(({ name }) => pools.includes(name)).flatMap((pool) => pool.fields);
  return [...new Set([...fields, ...named.map(({ name }) => name)])];
}

/** @param {Slot & {lines?: number, code?: boolean, placeholder?: string, suggestions?: string[], check?: (text: string) => string | false}} props */
export function Text({ node, feature, ...rest }) {
  const { set } = useEditor();
  return <TextField {...rest} value={node[feature]} onInput={(text) => set(node, feature, text, "")} />;
}

/** @param {Slot} props */
export function Switch({ node, feature, label }) {
  const { set } = useEditor();
  return <Check label={label} value={node[feature]} onChange={(value) => set(node, feature, value)} />;
}

/** @param {Slot & {choices: string[], none?: string}} props */
export function Choice({ node, feature, label, choices, none }) {
  const { set } = useEditor();
  const all = [...new Set([node[feature] ?? [], choices].flat())].sort(
    (a, b) => choices.indexOf(a) - choices.indexOf(b),
  );
  const blank = none || !node[feature] ? [["", none ?? "Choose…"]] : [];
  return (
    <Select
      label={label}
      value={node[feature]}
      choices={[...blank, ...all]}
      onChange={(value) => set(node, feature, value)}
    />
  );
}

/** @param {{label: string, children: import("preact").ComponentChildren}} props */
export function Group({ label, children }) {
  return (
    <div class="plan-group" role="group" aria-label={label}>
      <span class="hint">{label}</span>
      {children}
    </div>
  );
}

/** @param {Slot & {choices?: string[], noun: string}} props several names, from `choices` or else typed */
export function Chips({ node, feature, label, choices, noun }) {
  const { set } = useEditor();
  const [round, setRound] = useState(0);
  /** @type {string[]} */
  const names = node[feature] ?? [];
  const left = choices?.filter((name) => !names.includes(name));
  /** @param {string} name */
  function add(name) {
    if (name && !names.includes(name)) set(node, feature, [...names, name]);
    setRound(round + 1);
  }
  /** @param {string} name */
  const drop = (name) =>
    set(
      node,
      feature,
      names.filter((other) => other !== name),
    );
  return (
    <Group label={label}>
      <div class="plan-chips">
        {names.map((name) => (
          <span class="plan-chip">
            <span class="clip" title={name} children={name} />
            <Tool icon="close" title={`Remove ${name}`} onClick={() => drop(name)} />
          </span>
        ))}
        {!left && (
          <TextField
            key={round}
            label={`Add ${noun}`}
            placeholder={`Add ${noun}…`}
            bare
            value=""
            onChange={(text) => add(text.trim())}
          />
        )}
        {!!left?.length && (
          <Select
            key={round}
            label={`Add ${noun}`}
            bare
            value=""
            choices={[["", `Add ${noun}…`], ...left]}
            onChange={add}
          />
        )}
        {left?.length === 0 && !names.length && <span class="hint">There is no {noun} to choose yet.</span>}
      </div>
    </Group>
  );
}

/** @param {{label: string, value?: string, onInput: (text: string) => void, bare?: boolean, placeholder?: string, suggestions?: string[]}} props */
export function ValueField({ value, ...rest }) {
  return <TextField {...rest} value={value} lines={value?.includes("\n") ? 3 : undefined} />;
}

/** @param {string} text */
export const faultOfKey = (text) => (!text.trim() ? "A name is needed." : text.includes("=") && "A name has no =.");

/** @param {Slot & {noun: string, second: string, optional?: boolean, suggestions?: string[]}} props `optional`: an empty value is none */
export function Pairs({ node, feature, label, noun, second, optional, suggestions }) {
  const { set } = useEditor();
  /** @type {Pair[]} */
  const pairs = node[feature] ?? [];
  const added = {
    name: freeName(
      "name",
      pairs.map(({ name }) => name),
    ),
    value: optional ? undefined : "",
  };
  return (
    <Group label={label}>
      {pairs.map((pair, at) => {
        /** @param {Partial<Pair>} change */
        const edit = (change) => set(node, feature, pairs.with(at, { ...pair, ...change }), `${at}`);
        return (
          <div class="row plan-pair">
            <TextField
              label={`Name of the ${noun}`}
              bare
              value={pair.name}
              check={faultOfKey}
              onInput={(name) => edit({ name: name.trim() })}
            />
            <ValueField
              label={`${second} of ${pair.name}`}
              placeholder={second.toLowerCase()}
              bare
              value={pair.value}
              suggestions={suggestions}
              onInput={(value) => edit({ value: optional && !value ? undefined : value })}
            />
            <Tool
              icon="close"
              title={`Remove ${pair.name}`}
              onClick={() => set(node, feature, pairs.toSpliced(at, 1))}
            />
          </div>
        );
      })}
      <Button kind="quiet" icon="plus" onClick={() => set(node, feature, [...pairs, added])} children={`Add ${noun}`} />
    </Group>
  );
}

/** @param {{text: string, names: string[], onInput: (text: string) => void}} props one comparison by its parts; more, as text */
export function Condition({ text, names, onInput }) {
  const [isTyped, setTyped] = useState(!!text && !COMPARISON.test(text));
  const parts = (text || "${} =").match(COMPARISON);
  if (isTyped || !parts)
    return <TextField label="Condition" bare code value={text} onInput={(typed) => (setTyped(true), onInput(typed))} />;
  const now = { name: parts[1], relation: parts[2].trim(), value: parts[3] ?? parts[4] };
  /** @param {Partial<typeof now>} change */
  function edit(change) {
    const { name, relation, value } = { ...now, ...change };
    onInput(`\${${name}} ${relation} ${/^[^\s<>=!]+$/.test(value) ? value : `'${value}'`}`);
  }
  return (
    <div class="plan-condition">
      <TextField
        label="Value to compare"
        placeholder="name of a value"
        bare
        value={now.name}
        suggestions={names}
        onInput={(name) => edit({ name })}
      />
      <Tool icon="edit" title="Type the condition, with and or or" onClick={() => setTyped(true)} />
      <div class="row">
        <Select
          label="Relation"
          bare
          value={now.relation}
          choices={RELATIONS}
          onChange={(relation) => edit({ relation })}
        />
        <TextField label="Compared with" bare value={now.value} onInput={(value) => edit({ value })} />
      </div>
    </div>
  );
}

/** @param {{node: Node}} props the `where` of a scenario or loop */
export function Filters({ node }) {
  const editor = useEditor();
  /** @type {string[]} */
  const all = node.where ?? [];
  const names = valueNames(editor, node);
  return (
    <Group label="Only the records where">
      {all.map((text, at) => (
        <div key={`${all.length} ${at}`} class="row plan-filter">
          <Condition
            text={text}
            names={names}
            onInput={(next) => editor.set(node, "where", all.with(at, next), `${at}`)}
          />
          <Tool
            icon="close"
            title="Remove the filter"
            onClick={() => editor.set(node, "where", all.toSpliced(at, 1))}
          />
        </div>
      ))}
      <Button
        kind="quiet"
        icon="plus"
        onClick={() => editor.set(node, "where", [...all, `\${${names[0] ?? ""}} != ''`])}
      >
        Add filter
      </Button>
    </Group>
  );
}
