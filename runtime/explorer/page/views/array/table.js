// A table as its file spells it, seen through the server's reading of it: which title stands for which parameter, and
// which text for which value. A title or text that the reading does not know was written here, and stands for itself.
import { newId } from "../../shell/records.js";

/** @typedef {{cells: string[], line?: number, tag?: string}} Row */
/** @typedef {{titles: string[], rows: Row[], origin?: {width: number}}} Held what the document holds */
/** @typedef {{id?: string, columns: {title: string, name: string, spellings: [string, string][]}[]}} Reading */
/** @typedef {{id?: string, values: string[][], further?: string[][]}} Test values by parameter, and texts by title */

/** In a cell whose value is left to Weft. */
export const OPEN = "*";

/** What a row is known by, wherever it has moved by the time that an edit or an answer comes. @param {Row} row */
export const tagOf = (row) => row.line ?? row.tag;

/** @param {Row} row @param {number} index @param {string} text */
export function put({ cells }, index, text) {
  while (cells.length < index) cells.push("");
  cells[index] = text;
}

export class Table {
  /** @param {Held} held is changed in place @param {Reading} reading @param {string[]} names of the parameters */
  constructor(held, reading, names) {
    this.held = held;
    this.names = names;
    this.idTitle = reading.id;
    this.titleOf = new Map(reading.columns.map(({ name, title }) => [name, title]));
    this.spellingsOf = new Map(reading.columns.map(({ name, spellings }) => [name, new Map(spellings)]));
    this.indexOf = new Map(held.titles.map((title, index) => /** @type {const} */ ([title, index])).reverse());
  }

  get rows() {
    return this.held.rows;
  }

  /** The columns that are neither the ids' nor a parameter's, and hold something. */
  get further() {
    const used = new Set([this.#idColumn, ...this.names.map((name) => this.column(name))]);
    return this.held.titles
      .map((title, index) => ({ index, name: title || `Column ${index + 1}` }))
      .filter(({ index }) => !used.has(index) && this.rows.some((row) => row.cells[index]));
  }

  get #idColumn() {
    return this.idTitle === undefined ? undefined : this.indexOf.get(this.idTitle);
  }

  /** @param {string} name of a parameter */
  column(name) {
    return this.indexOf.get(this.titleOf.get(name) ?? name);
  }

  /** @param {Row} row */
  id(row) {
    return row.cells[this.#idColumn ?? -1] || undefined;
  }

  /** @param {Row} row @param {string} name */
  value(row, name) {
    const text = row.cells[this.column(name) ?? -1] ?? "";
    return this.spellingsOf.get(name)?.get(text) ?? (text || OPEN);
  }

  /** Whether it has no value, and so is no test yet. @param {Row} row */
  isBlank(row) {
    return this.names.every((name) => this.value(row, name) === OPEN);
  }

  /** The same for rows with the same values, and for a designed test with those cells. @param {Row} row */
  key(row) {
    return JSON.stringify(this.names.map((name) => this.value(row, name)));
  }

  /** All that its rows hold, to be added to another table. @returns {Test[]} */
  tests() {
    const further = this.further.map(({ index, name }, at, all) => ({
      index,
      title: all.findIndex((other) => other.name === name) < at ? `${name} ${index + 1}` : name,
    }));
    return this.rows.map((row) => ({
      id: this.id(row),
      values: this.names.map((name) => [name, this.value(row, name)]),
      further: further.map(({ index, title }) => [title, row.cells[index] ?? ""]),
    }));
  }

  /** @param {string} title of a column, which is added if there is none */
  #columnTitled(title) {
    if (!this.indexOf.has(title)) this.indexOf.set(title, this.held.titles.push(title) - 1);
    return /** @type {number} */ (this.indexOf.get(title));
  }

  /** Adds a column for the ids, unless there is one. @param {string} [title] */
  keepIds(title) {
    this.idTitle ??= title;
    if (this.idTitle) this.#columnTitled(this.idTitle);
  }

  /** A cell that has the value already keeps its spelling. @param {Row} row @param {string} name @param {string} value */
  set(row, name, value) {
    if (this.value(row, name) !== value) put(row, this.#columnTitled(this.titleOf.get(name) ?? name), value);
  }

  /** Tests keep their ids where those are free, and otherwise get the next number. @param {Test[]} tests */
  add(tests) {
    const taken = new Set(this.rows.map((row) => this.id(row)));
    const columns = new Set(this.names.map((name) => this.column(name)));
    let number = this.rows.length;
    for (let { id, values, further = [] } of tests) {
      const row = { tag: newId(), cells: this.held.titles.map((_, index) => (columns.has(index) ? OPEN : "")) };
      while (!id || taken.has(id)) id = `T${(number += 1)}`;
      taken.add(id);
      if (this.#idColumn !== undefined) put(row, this.#idColumn, id);
      for (const [name, value] of values) this.set(row, name, value);
      for (const [title, text] of further) put(row, this.#columnTitled(title), text);
      this.rows.push(row);
    }
  }

  /** @param {(row: Row) => boolean} goes */
  remove(goes) {
    this.held.rows = this.rows.filter((row) => !goes(row));
  }

  /** Makes a further column a parameter's: by its title, or by moving its texts. @param {number} index @param {string} name */
  use(index, name) {
    const { titles, origin } = this.held;
    const own = this.column(name);
    if (own === undefined) return void (titles[index] = name);
    for (const row of this.rows) {
      if (row.cells[index] && row.cells[index] !== OPEN) put(row, own, row.cells[index]);
    }
    // The file's columns keep their places.
    const filler = index < (origin?.width ?? 0) ? [""] : [];
    for (const cells of [titles, ...this.rows.map((row) => row.cells)]) {
      if (index < cells.length) cells.splice(index, 1, ...filler);
    }
  }
}
