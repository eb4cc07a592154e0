// What parts draw on: pools of behaviour, data, requirements and files.
import { Button, TextField, Tool } from "../../widgets/controls.jsx";
import { Table } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { useEditor } from "./editor.js";
import { faultOfKey, Text } from "./fields.jsx";
import { create } from "./kinds.js";
import { Fault, Verdict } from "./marks.jsx";
import { freeName, isSameName, pairFor, withValue } from "./nodes.js";
import { Adders, Branch, Card } from "./structure.jsx";

/** @typedef {import("./nodes.js").Node} Node */

/** @param {{node: Node}} props */
export function PoolDiagram({ node }) {
  return (
    <Branch head={<Card node={node} />}>
      {node.elements?.map((/** @type {Node} */ element) => (
        <Card key={element.id} node={element} />
      ))}
      <Adders to={node} classes={["Group", "Action", "Validation"]} />
    </Branch>
  );
}

/** @param {{node: Node}} props the code of an action or validation */
export function CodeSheet({ node }) {
  const editor = useEditor();
  /** @type {Node[]} */
  const code = node.code ?? [];
  const lacking = ["selenium", "playwright"].filter((name) => !code.some((each) => each.name === name));
  /** @param {string} name */
  const add = (name) => editor.set(node, "code", [...code, create("Code", { name, text: "" })]);
  return (
    <section class="plan-panel plan-code">
      <h3>Code of “{node.name}”</h3>
      <p class="hint">
        An engine that runs tests needs the body of a function, whose arguments are the inputs. A workbook needs none.
      </p>
      {code.map((each, at) => (
        <div key={each.id} class="row plan-argument">
          <Text node={each} feature="text" label={`Code for ${each.name}`} lines={6} code />
          <Tool
            icon="trash"
            title={`Remove the code for ${each.name}`}
            onClick={() => editor.set(node, "code", code.toSpliced(at, 1))}
          />
        </div>
      ))}
      <div class="row">
        {lacking.map((name) => (
          <Button icon="plus" onClick={() => add(name)} children={`Add code for ${name}`} />
        ))}
      </div>
    </section>
  );
}

/** @param {{node: Node}} props */
export function FileDiagram({ node }) {
  return (
    <Branch head={<Card node={node} />}>
      {node.roots?.map((/** @type {Node} */ root) => (
        <Card key={root.id} node={root} />
      ))}
    </Branch>
  );
}

/** @param {{node: Node}} props the parts that cover a requirement */
export function RequirementDiagram({ node }) {
  const { parts, results } = useEditor();
  const covering = [...parts.values()].filter((part) => part.node.covers?.includes(node.name));
  const tally = results.requirements.find(({ name }) => name === node.name);
  const head = (
    <Card node={node}>
      <p>{node.description}</p>
      {tally && <p children={<Verdict {...tally} worded />} />}
    </Card>
  );
  return (
    <Branch head={head}>
      {covering.map((part) => (
        <Card key={part.key} node={part.node} part={part} />
      ))}
      {!covering.length && (
        <p class="hint">Nothing covers it yet. Select a suite or case, and add it under “Covers”.</p>
      )}
    </Branch>
  );
}

/** @param {{node: Node}} props */
function FileRows({ node }) {
  const read = useEditor().survey.data.find(({ id }) => id === node.id);
  if (!read?.rows.length) return null;
  const inFile = read.count - (node.records?.length ?? 0);
  return (
    <section class="plan-panel">
      <h3>
        {count(inFile, "record")} of {node.file}
      </h3>
      <p class="hint">
        {inFile > read.rows.length && `These are the first ${read.rows.length}. `}Change them in that file. Secrets are
        masked.
      </p>
      <Table heads={read.fields} rows={read.rows} />
    </section>
  );
}

/** @param {{node: Node}} props */
function Records({ node }) {
  const editor = useEditor();
  /** @type {Node[]} */
  const records = node.records ?? [];
  /** @type {string[]} */
  const fields = [];
  for (const { name } of records.flatMap((record) => record.values ?? [])) {
    if (!fields.some((field) => isSameName(field, name))) fields.push(name);
  }
  /**
   * @param {string} label
   * @param {(values: import("./nodes.js").Pair[]) => import("./nodes.js").Pair[]} change
   * @param {string} [merge]
   */
  const changeAll = (label, change, merge) =>
    editor.edit(
      label,
      (draft) => records.forEach(({ id, values }) => (draft.get(id).values = change(values ?? []))),
      merge,
    );
  /**
   * @param {number} at
   * @param {string} name
   */
  const renameField = (at, name) =>
    changeAll(
      "Rename field",
      (values) => values.map((pair) => (pair === pairFor(values, fields[at]) ? { ...pair, name } : pair)),
      `field ${at}`,
    );
  function addRecord() {
    const names = fields.length ? fields : (editor.survey.data.find(({ id }) => id === node.id)?.fields ?? []);
    const values = (names.length ? names : ["field"]).map((name) => ({ name, value: "" }));
    editor.set(node, "records", [...records, create("Record", { values })]);
  }
  /** @param {number} at */
  const checkField = (at) => (/** @type {string} */ text) =>
    faultOfKey(text) || (fields.toSpliced(at, 1).some((name) => isSameName(name, text)) && "That name is taken.");
  return (
    <section class="plan-panel">
      <h3>{count(records.length, "record")} in the plan</h3>
      <table class="grid plan-records" hidden={!records.length}>
        <thead>
          <tr>
            <th>Record</th>
            {fields.map((field, at) => (
              <th>
                <div class="row">
                  <TextField
                    label={`Field ${at + 1}`}
                    bare
                    value={field}
                    check={checkField(at)}
                    onInput={(text) => renameField(at, text.trim())}
                  />
                  <Tool
                    icon="close"
                    title={`Remove the field ${field}`}
                    onClick={() => changeAll("Remove field", (values) => withValue(values, field, undefined))}
                  />
                </div>
              </th>
            ))}
            <th />
          </tr>
        </thead>
        <tbody>
          {records.map((record, at) => (
            <tr key={record.id} aria-selected={record === editor.selected} onFocusIn={() => editor.select(record.id)}>
              <td
                children={
                  <TextField
                    label={`Name of record ${at + 1}`}
                    placeholder={`#${at + 1}`}
                    bare
                    value={record.name}
                    onInput={(text) => editor.set(record, "name", text, "")}
                  />
                }
              />
              {fields.map((field) => (
                <td>
                  <TextField
                    label={`${field} of record ${at + 1}`}
                    bare
                    lines={1}
                    value={pairFor(record.values, field)?.value}
                    onInput={(text) => editor.set(record, "values", withValue(record.values, field, text), field)}
                  />
                </td>
              ))}
              <td>
                <Fault id={record.id} />
                <Tool
                  icon="trash"
                  title={`Delete record ${at + 1}`}
                  onClick={() => editor.set(node, "records", records.toSpliced(at, 1))}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <div class="row">
        <Button icon="plus" onClick={addRecord} children="Add record" />
        <Button
          icon="plus"
          disabled={!records.length}
          onClick={() => changeAll("Add field", (values) => withValue(values, freeName("field", fields), ""))}
          children="Add field"
        />
      </div>
    </section>
  );
}

/** @param {{node: Node}} props */
export function DataSheet({ node }) {
  return (
    <div class="stack">
      <FileRows node={node} />
      <Records node={node} />
    </div>
  );
}
