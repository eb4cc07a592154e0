// The fields of what is selected: a state, an action, several of them, or else the graph.
import { ActionMenu, Check, Select, Tool } from "../../widgets/controls.jsx";
import { NumberField, TextField } from "../../widgets/fields.jsx";
import { Section } from "../../widgets/panels.jsx";
import { freeName } from "./document.js";
import { MARKS } from "./picture.js";

/** @typedef {import("./editor.js").Editor} Editor */
/** @typedef {import("./document.js").State} State */
/** @typedef {import("./document.js").Action} Action */

/** @param {{editor: Editor}} props */
export function Inspector({ editor }) {
  const [first, second] = editor.selected;
  if (!first) return <GraphFields editor={editor} key={editor.part.id} />;
  const title = second ? `${editor.selected.length} selected` : "target" in first ? "Action" : "State";
  const remove = <Tool icon="trash" title="Delete" keys="Del" onClick={() => editor.remove()} />;
  return (
    <div key={editor.selection.join()}>
      <Section title={title} extra={remove}>
        {!second &&
          ("target" in first ? (
            <ActionFields editor={editor} edge={first} />
          ) : (
            <Text editor={editor} label="Name" name="name" />
          ))}
        <Marks editor={editor} />
        <NumberField
          label="Weight"
          fractions
          value={editor.selected.every((element) => element.weight === first.weight) ? first.weight : undefined}
          placeholder={second ? "" : "target" in first ? "the mean of its states" : "1"}
          onChange={(weight) => editor.set(editor.selection, "weight", weight)}
        />
        {!second && (
          <Text
            editor={editor}
            label="Expected result"
            name="expected"
            placeholder={editor.nameOf("target" in first ? first.target : first.id)}
          />
        )}
        {!second && !("target" in first) && (
          <ActionMenu
            label="Add an action to"
            choices={[["new", "A new state"], ...statesOf(editor)]}
            onPick={(target) => editor.add({ source: first.id, target: target === "new" ? undefined : target })}
          />
        )}
      </Section>
      {!second && <Details editor={editor} element={first} />}
    </div>
  );
}

/** @param {Editor} editor */
const statesOf = ({ graph, part }) =>
  graph.nodes.filter((node) => node.part === part.id).map(({ id, name }) => [id, name]);

/**
 * A text of the selected element, or of the graph.
 * @param {{editor: Editor, label: string, name: string, placeholder?: string, lines?: number, code?: boolean}} props
 */
function Text({ editor, name, ...rest }) {
  const subject = /** @type {Record<string, any>} */ (editor.selected[0] ?? editor.part);
  return (
    <TextField
      {...rest}
      value={subject[name]}
      check={editor.checker(subject.id, name)}
      onChange={(text) => editor.set([subject.id], name, text.trim())}
    />
  );
}

/** @param {{editor: Editor}} props */
function Marks({ editor }) {
  return (
    <div class="marks">
      {MARKS.map(({ flag, label, key, help, colour }) => {
        const fitting = editor.markable(flag);
        const text = <span style={{ color: colour }}>{label}</span>;
        return (
          fitting.length > 0 && (
            <Check
              label={text}
              title={`${help} (${key})`}
              value={fitting.every((element) => flag in element)}
              onChange={() => editor.toggle(flag)}
            />
          )
        );
      })}
    </div>
  );
}

/** @param {{editor: Editor, edge: Action}} props */
function ActionFields({ editor, edge }) {
  const states = statesOf(editor);
  return (
    <>
      <Text editor={editor} label="Name" name="action" />
      <div class="row">
        <Select
          label="From"
          value={edge.source}
          choices={edge.source ? states : [["", "Nowhere"], ...states]}
          onChange={(id) => editor.set([edge.id], "source", id)}
        />
        <Select
          label="To"
          value={edge.target}
          choices={states}
          onChange={(id) => editor.set([edge.id], "target", id)}
        />
      </div>
    </>
  );
}

/** @param {{editor: Editor, element: State | Action}} props */
function Details({ editor, element }) {
  const others = editor.graph.parts.filter((part) => part !== editor.part).map(({ id, name }) => [id, name]);
  const separator = element.requirements?.some((name) => name.includes(",")) ? ";" : ",";
  /** @param {string} text */
  function setRequirements(text) {
    const names = text.split(separator).flatMap((name) => name.trim() || []);
    editor.set([element.id], "requirements", names.length ? names : undefined);
  }
  return (
    <Section title="Notes, requirements, data" setting="graph.details" closed>
      <Text editor={editor} label="Notes" name="notes" lines={2} />
      <TextField
        label="Requirements"
        placeholder="PAY-1, PAY-2"
        value={element.requirements?.join(`${separator} `)}
        onChange={setRequirements}
      />
      {"target" in element && <Text editor={editor} label="Guard" name="guard" placeholder="items > 0" code />}
      <Text editor={editor} label="Script" name="script" placeholder="items++" lines={2} code />
      {"target" in element && others.length > 0 && (
        <Select
          label="Runs through the graph"
          value={element.calls}
          choices={[["", "None"], ...others]}
          onChange={(id) => editor.set([element.id], "calls", id)}
        />
      )}
      {!("target" in element) && (
        <Text editor={editor} label="Shared as" name="shared" placeholder="one state in several graphs" />
      )}
      <Text editor={editor} label="Id" name="key" />
    </Section>
  );
}

/** @param {{editor: Editor}} props */
function GraphFields({ editor }) {
  const { graph, part } = editor;
  const canDelete = !part.file && graph.parts.some((other) => other !== part && !other.file);

  function addPart() {
    const id = editor.newId("p");
    editor.edit("Add graph", (draft) => draft.parts.push({ id, name: freeName("Graph", draft.parts) }));
    editor.showPart(id);
  }
  const tools = (
    <>
      <Tool icon="plus" title="Add another graph" onClick={addPart} />
      {canDelete && <Tool icon="trash" title="Delete this graph" onClick={() => editor.remove([part.id])} />}
    </>
  );
  return (
    <Section title="Graph" extra={tools}>
      <Text editor={editor} label="Name" name="name" />
      <Text
        editor={editor}
        label="Script before each test"
        name="script"
        placeholder="var items = 0"
        lines={part.script ? 3 : 1}
        code
      />
      {part.file && <p class="hint">This graph is in {part.file}, and its edits are saved there.</p>}
      <p class="hint">Select a state or an action to edit it.</p>
    </Section>
  );
}
