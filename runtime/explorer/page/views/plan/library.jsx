// What parts draw on: pools of behaviour, data, requirements and files.
import { useEffect, useState } from "preact/hooks";
import { Button, Tool } from "../../widgets/controls.jsx";
import { TextField } from "../../widgets/fields.jsx";
import { Table } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { useEditor } from "./editor.js";
import { Text, useListEdit } from "./fields.jsx";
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
  const edit = useListEdit(node, "code");
  /** @type {Node[]} */
  const code = node.code ?? [];
  const lacking = ["selenium", "playwright"].filter((name) => !code.some((each) => each.name === name));
  /** @param {string} name */
  function add(name) {
    const made = create("Code", { name, text: "" });
    edit((old) => [...old, made]);
  }
  return (
    <section class="plan-panel plan-code">
      <h3>Code of “{node.name}”</h3>
      <p class="hint">
        An engine that runs tests needs the body of a function, whose arguments are the inputs. A workbook needs none.
      </p>
      {code.map((each) => (
        <div key={each.id} class="row plan-argument">
          <Text node={each} feature="text" label={`Code for ${each.name}`} lines={6} code />
          <Tool
            icon="trash"
            title={`Remove the code for ${each.name}`}
            onClick={() => editor.edit("Remove code", (draft) => draft.remove(each.id))}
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
  const { survey, checked, reread } = useEditor();
  useEffect(() => reread((count) => count + 1), []);
  const read = survey.data.find(({ id }) => id === node.id);
  if (checked.error || !read?.rows.length) return null;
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

/**
 * @param {Node} data
 * @returns {string[]} the fields of the records that are typed into it
 */
function fieldsOf(data) {
  /** @type {string[]} */
  const fields = [];
  for (const { name } of (data.records ?? []).flatMap((/** @type {Node} */ record) => record.values ?? [])) {
    if (!fields.some((field) => isSameName(field, name))) fields.push(name);
  }
  return fields;
}

/** @param {{node: Node}} props */
function Records({ node }) {
  const editor = useEditor();
  const [added, setAdded] = useState(""); // a record's id, or a field's name
  /** @type {Node[]} */
  const records = node.records ?? [];
  const fields = fieldsOf(node);
  /**
   * A field is known by its column, since its new name may be on its way.
   * @param {string} label
   * @param {Node[]} changed
   * @param {number} column
   * @param {string | undefined} value
   */
  const fill = (label, changed, column, value) =>
    editor.edit(label, (draft) => {
      const field = fieldsOf(draft.get(node.id))[column];
      for (const record of changed.flatMap(({ id }) => draft.find(id) ?? []))
        record.values = withValue(record.values, field, value);
    });
  function addField() {
    const name = freeName("field", fields);
    editor.edit("Add field", (draft) =>
      records.forEach(({ id }) => (draft.get(id).values ??= []).push({ name, value: "" })),
    );
    setAdded(name);
  }
  function addRecord() {
    const record = create("Record");
    const inFile = editor.survey.data.find(({ id }) => id === node.id)?.fields ?? [];
    editor.edit("Add record", (draft) => {
      const names = [fieldsOf(draft.get(node.id)), inFile].find(({ length }) => length) ?? ["field"];
      (draft.get(node.id).records ??= []).push({ ...record, values: names.map((name) => ({ name, value: "" })) });
    });
    setAdded(record.id);
  }
  /** @type {(record: Node, name: string) => string | false} */
  const faultOfName = (record, name) =>
    records.some((other) => other.id !== record.id && other.name === name.trim()) && "That name is taken.";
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
                    autofocus={field === added}
                    onChange={(name) => editor.renameValue(node, "records", field, name)}
                  />
                  <Tool
                    icon="close"
                    title={`Remove the field ${field}`}
                    onClick={() => fill("Remove field", records, at, undefined)}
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
                    check={(name) => faultOfName(record, name)}
                    onChange={(name) => editor.set(record, "name", name.trim())}
                  />
                }
              />
              {fields.map((field, column) => (
                <td>
                  <TextField
                    label={`${field} of record ${at + 1}`}
                    bare
                    multiline
                    autofocus={record.id === added && column === 0}
                    value={pairFor(record.values, field)?.value}
                    onChange={(text) => fill("Change record", [record], column, text)}
                  />
                </td>
              ))}
              <td>
                <Fault id={record.id} />
                <Tool
                  icon="trash"
                  title={`Delete record ${at + 1}`}
                  onClick={() => editor.edit("Delete record", (draft) => draft.remove(record.id))}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <div class="row">
        <Button icon="plus" onClick={addRecord} children="Add record" />
        <Button icon="plus" disabled={!records.length} onClick={addField} children="Add field" />
      </div>
    </section>
  );
}

/** @param {{node: Node}} props */
export function DataSheet({ node }) {
  return (
    <div class="stack">
      {node.file && <FileRows node={node} />}
      <Records node={node} />
    </div>
  );
}
