// The edits of the view. They take turns, so each starts from the document that the last one left.
import { count } from "../../widgets/words.js";
import { OPEN, Table, tagOf } from "./table.js";

/** @typedef {{text: string, sources: Record<string, object>, tables: Record<string, import("./table.js").Held>}} Document */
/** @typedef {import("../../shell/app.js").App<Document>} ArrayApp */
/** @typedef {{strength?: number, effort?: string, level?: string, operation?: string}} Choice */
/** @typedef {{id: string, cells: string[], shown?: string[], refines?: string, row?: number | string}} Designed */
/** @typedef {import("./table.js").Row} Row */
/** @typedef {ReturnType<typeof editorOf>} Editor */

const SHARED = "Another sheet of this workbook holds tests too. To edit these here, give them a file of their own.";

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

  /**
   * @param {string} label
   * @param {(table: Table) => string | void} change may give the news to show
   */
  function changeTests(label, change) {
    if (subject.is_shared) return app.notify(SHARED, "warning");
    /** @param {{text: string, key: string}} [place] */
    function changeAt(place) {
      if (!place) return;
      const before = app.document.tables[place.key] ?? subject.table;
      const held = structuredClone(before);
      const news = change(new Table(held, subject.reading, names));
      if (news) app.notify(news);
      if (JSON.stringify(held) === JSON.stringify(before)) return;
      app.edit(label, (draft) => ({ ...draft, text: place.text, tables: { ...draft.tables, [place.key]: held } }));
    }
    // The source of a table whose line was just typed is a step of its own, so that undo can lead back to it.
    if (subject.source && !app.document.tables[subject.key]) {
      app.edit("Read the table", (draft) => void (draft.sources[subject.key] ??= subject.source));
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
    await changeTests("Complete the tests", (table) => {
      let filled = 0;
      const completed = new Map(tests.map((test) => [test.row, testOf(test).values]));
      for (const row of table.rows) {
        for (const [name, value] of completed.get(tagOf(row)) ?? []) {
          if (table.value(row, name) !== OPEN || value === OPEN) continue;
          table.set(row, name, value);
          filled += 1;
        }
      }
      table.add(added.map(testOf));
      const cells = filled ? `, and filled in ${count(filled, "open cell")}` : "";
      return added.length || filled ? `Added ${count(added.length, "test")}${cells}` : "Your tests need no more";
    });
  }

  /** @param {{name: string, base64: string}} file */
  async function take(file) {
    const imported = await app.call("import", { ...choice, file }, "Importing");
    if (!imported) return;
    await changeTests("Import tests", (table) => {
      table.keepIds(imported.reading.id);
      table.add(new Table(imported.table, imported.reading, names).tests());
      return `Imported ${count(imported.table.rows.length, "row")}`;
    });
  }

  return {
    editTests,
    /** @param {string} label @param {Row} shown @param {(row: Row, table: Table) => void} change */
    editRow: (label, shown, change) =>
      editTests(label, (table) => {
        const row = table.rows.find((other) => tagOf(other) === tagOf(shown));
        if (row) change(row, table);
      }),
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
