// Fields for the features of a node.
import { useState } from "preact/hooks";
import { ActionMenu, Button, Check, Select, Tool } from "../../widgets/controls.jsx";
import { NumberField, TextField } from "../../widgets/fields.jsx";
import { useEditor } from "./editor.js";
import { freeName } from "./nodes.js";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {import("./nodes.js").Pair} Pair */
/** @typedef {import("../../widgets/fields.jsx").Look} Look */
/** @typedef {{node: Node, feature: string, label: string}} Slot */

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

/** @param {Slot & Look & {lines?: number, check?: (text: string) => string | false}} props */
export function Text({ node, feature, ...rest }) {
  const { set } = useEditor();
  return <TextField {...rest} value={node[feature]} onChange={(text) => set(node, feature, text)} />;
}

/** @param {Slot & {min: number, max: number, fractions?: boolean, placeholder: string}} props */
export function Amount({ node, feature, max, ...rest }) {
  const { set } = useEditor();
  /** @param {number} [number] */
  const change = (number) =>
    number && number > max ? `That is more than ${max.toLocaleString("en")}.` : set(node, feature, number?.toString());
  return <NumberField {...rest} value={node[feature] && Number(node[feature])} onChange={change} />;
}

/**
 * Changes the values of a feature as they are when the edit has its turn, and not as they were drawn.
 * @param {Node} node
 * @param {string} feature
 * @returns {(change: (values: any[]) => any[]) => void}
 */
export function useListEdit(node, feature) {
  const { set } = useEditor();
  return (change) => set(node, feature, (/** @type {any[] | undefined} */ old) => change(old ?? []));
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
  const edit = useListEdit(node, feature);
  /** @type {string[]} */
  const names = node[feature] ?? [];
  const left = choices?.filter((name) => !names.includes(name));
  /** @param {string} name */
  const add = (name) => edit((old) => (name && !old.includes(name) ? [...old, name] : old));
  return (
    <Group label={label}>
      <div class="plan-chips">
        {names.map((name) => (
          <span key={name} class="plan-chip">
            <span class="clip" title={name} children={name} />
            <Tool
              icon="close"
              title={`Remove ${name}`}
              onClick={() => edit((old) => old.filter((each) => each !== name))}
            />
          </span>
        ))}
        {!left && (
          <TextField
            label={`Add ${noun}`}
            placeholder={`Add ${noun}…`}
            bare
            stays
            value=""
            onChange={(text) => add(text.trim())}
          />
        )}
        {!!left?.length && <ActionMenu label={`Add ${noun}`} choices={left} onPick={add} />}
        {left?.length === 0 && !names.length && <span class="hint">There is no {noun} to choose yet.</span>}
      </div>
    </Group>
  );
}

/**
 * @param {object} props
 * @param {Node} props.node
 * @param {"with" | "inputs" | "renames"} props.feature
 * @param {string} props.label
 * @param {string} props.noun for a pair
 * @param {string} props.second for its value
 * @param {boolean} [props.optional] an empty value is none
 * @param {string[]} [props.suggestions]
 */
export function Pairs({ node, feature, label, noun, second, optional, suggestions }) {
  const editor = useEditor();
  const edit = useListEdit(node, feature);
  const [added, setAdded] = useState("");
  /** @type {Pair[]} */
  const pairs = node[feature] ?? [];
  /** @type {(at: number, half: Partial<Pair>) => unknown} */
  const editPair = (at, half) => edit((old) => old.with(at, { ...old[at], ...half }));
  /** @type {(at: number, name: string) => unknown} the names of `renames` refer to others, and are not their own */
  const rename = (at, name) =>
    feature === "renames"
      ? editPair(at, { name: name.trim() })
      : editor.renameValue(node, feature, pairs[at].name, name);
  function add() {
    const name = freeName("name", [...pairs.map((pair) => pair.name), ...valueNames(editor, node)]);
    edit((old) => [...old, { name, value: optional ? undefined : "" }]);
    setAdded(name);
  }
  return (
    <Group label={label}>
      {pairs.map((pair, at) => (
        <div class="row plan-pair">
          <TextField
            label={`Name of the ${noun}`}
            bare
            autofocus={pair.name === added && at === pairs.length - 1}
            value={pair.name}
            check={(text) => !/^[^=]*[^\s=][^=]*$/.test(text) && "A name is needed, without =."}
            onChange={(name) => rename(at, name)}
          />
          <TextField
            label={`${second} of ${pair.name}`}
            placeholder={second.toLowerCase()}
            bare
            value={pair.value}
            suggestions={suggestions}
            onChange={(value) => editPair(at, { value: optional && !value ? undefined : value })}
          />
          <Tool icon="close" title={`Remove ${pair.name}`} onClick={() => edit((old) => old.toSpliced(at, 1))} />
        </div>
      ))}
      <Button kind="quiet" icon="plus" onClick={add} children={`Add ${noun}`} />
    </Group>
  );
}
