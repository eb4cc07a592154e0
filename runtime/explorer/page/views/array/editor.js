// The edits of the view. They take turns, so each starts from the document that the last one left.
import { count } from "../../widgets/words.js";
import { OPEN, Table } from "./table.js";

/** @typedef {{text: string, sources: object, tables: Record<string, import("./table.js").Held>}} Document */
/** @typedef {import("../../shell/app.js").App<Document>} ArrayApp */
/** @typedef {{strength?: number, effort?: string, level?: string, operation?: string}} Choice */
/** @typedef {{id: string, cells: string[], shown?: string[], refines?: string, row?: number}} Designed */
/** @typedef {ReturnType<typeof editorOf>} Editor */

/** @param {any} subject @returns {string[]} */
const namesOf = (subject) => subject?.parameters.map((/** @type {{name: string}} */ { name }) => name) ?? [];

/** The user's tests of a subject. @param {Document} document @param {any} subject */
export function tableOf(document, subject) {
  const held = document.tables[subject?.key] ?? subject?.table ?? { titles: [], rows: [] };
  return new Table(held, subject?.reading ?? { columns: [] }, namesOf(subject));
}

/** @param {ArrayApp} app @param {any} subject @param {Choice} choice */
export function editorOf(app, subject, choice) {
  const names = namesOf(subject);
  /** @param {Designed} test */
  const testOf = ({ id, cells }) => ({ id, values: names.map((name, index) => [name, cells[index]]) });

  /** @param {string} label @param {(table: Table) => void} change */
  function changeTests(label, change) {
    /** @param {{text: string, key: string}} [place] */
    function changeAt(place) {
      if (!place) return;
      app.edit(label, (draft) => {
        const held = draft.tables[place.key] ?? structuredClone(subject.table);
        const before = JSON.stringify(held);
        change(new Table(held, subject.reading, names));
        if (JSON.stringify(held) === before) return;
        draft.text = place.text;
        draft.tables[place.key] = held;
      });
    }
    // A level's tests need a line in its text that names their file.
    const { text, sources, tables } = app.document;
    const isAttached = !app.facts.has_levels || subject.key in sources || subject.key in tables;
    return isAttached ? changeAt({ text, key: subject.key }) : app.call("attach", choice).then(changeAt);
  }

  /** @param {string} label @param {(table: Table) => void} change */
  const editTests = (label, change) => void app.inTurn(() => changeTests(label, change));

  /**
   * @param {string} label
   * @param {string} name of the call that gives the new text
   * @param {object} parameters
   * @returns {Promise<string | undefined>} why it failed
   */
  const editText = (label, name, parameters) =>
    app.inTurn(async () => {
      const outcome = await app.request(name, { ...choice, ...parameters });
      if (outcome?.result) app.edit(label, (draft) => ({ ...draft, text: outcome.result }));
      return outcome?.failure?.message ?? outcome?.error;
    });

  async function complete() {
    /** @type {Designed[] | undefined} */ const tests = await app.call("completion", choice, "Completing your tests");
    if (!tests) return;
    const added = tests.filter((test) => test.row === undefined);
    let filled = 0;
    await changeTests("Complete the tests", (table) => {
      for (const test of tests) {
        const row = table.rows[test.row ?? -1];
        for (const [name, value] of row ? testOf(test).values : []) {
          if (table.value(row, name) !== OPEN || value === OPEN) continue;
          table.set(row, name, value);
          filled += 1;
        }
      }
      table.add(added.map(testOf));
    });
    const cells = filled ? `, and filled in ${count(filled, "open cell")}` : "";
    app.notify(added.length || filled ? `Added ${count(added.length, "test")}${cells}` : "Your tests need no more");
  }

  /** @param {{name: string, base64: string}} file */
  async function take(file) {
    const imported = await app.call("import", { ...choice, file }, "Importing");
    if (!imported) return;
    await changeTests("Import tests", (table) => {
      table.keepIds(imported.reading.id);
      table.add(new Table(imported.table, imported.reading, names).tests());
    });
  }

  return {
    editTests,
    /** @param {Designed[]} tests */
    pick: (tests) =>
      editTests("Pick tests", (table) => {
        const picked = new Set(table.rows.map((row) => table.key(row)));
        table.add(tests.filter((test) => !picked.has(JSON.stringify(test.cells))).map(testOf));
      }),
    /** @param {Designed[]} tests */
    drop(tests) {
      const dropped = new Set(tests.map((test) => JSON.stringify(test.cells)));
      editTests("Drop tests", (table) => table.remove((row) => dropped.has(table.key(row))));
    },
    /** @param {Record<string, string>} values */
    add: (values) => editTests("Add a test", (table) => table.add([{ values: Object.entries(values) }])),
    complete: () => app.inTurn(complete),
    /** @param {{name: string, base64: string}} file */
    take: (file) => app.inTurn(() => take(file)),
    /** @param {string} text */
    write: (text) => app.inTurn(() => app.edit("Edit the model", (draft) => ({ ...draft, text }))),
    /** @type {import("./levels.jsx").Decide} */
    decide: ({ above: conjunct, decision }, verdict) => editText("Decide", "decide", { conjunct, decision, verdict }),
    /** @param {string} constraint */
    async adopt(constraint) {
      const failure = await editText("Adopt the constraint", "adopt", { constraint });
      app.notify(failure ?? "Added the constraint to the model", failure ? "error" : "info");
    },
  };
}
