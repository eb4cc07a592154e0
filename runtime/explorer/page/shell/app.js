// The state that all views share: the document with its history, the calls to the server, and the console.
//
// A view is the default export of views/NAME/view.jsx: a Preact component that takes `{app}` and returns a Frame
// (frame.jsx). Its Lua half is described in runtime/explorer/views/init.lua. It draws `app.document`, changes it only
// through `app.edit`, and asks the server through `app.call` or `useAnswer` (hooks.js). Undo, saving, keeping
// unsaved work and doing without the server then need no code. Users' text goes in as JSX text, never as HTML.
import { commitFields } from "../widgets/typing.js";
import { Keeper } from "./keeper.js";
import { post, textOf } from "./server.js";

/** @typedef {{text: string, kind: "info" | "warning" | "error" | "command", time: Date}} Line */
/** @typedef {{label?: string, controller: AbortController}} Job */
/**
 * @typedef {object} Opened
 * @property {string} file
 * @property {string} key names the file, however its path is spelt
 * @property {string} view
 * @property {boolean} is_chosen whether the user asked for that view
 * @property {{name: string, title: string}[]} views those that suit the file
 * @property {any} document
 * @property {any} facts
 * @property {Record<string, string>} versions
 * @property {string[]} extensions what the view saves as; none if it saves nothing
 * @property {string[]} common options of the command line, which every shown command needs
 * @property {number} [seed]
 */

const UNDO_STEPS = 200;
const CONSOLE_LINES = 500;

/** @param {string} word */
const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @param {string} base64 */
export const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

/** @template [D=any] the document */
export class App {
  /** @type {{label: string, document: D}[]} */ past = [];
  /** @type {{label: string, document: D}[]} */ future = [];
  /** @type {Line[]} */ lines = [];
  /** @type {Map<string, Job>} */ jobs = new Map();
  /** @type {Line | undefined} */ toast;
  /** @type {import("preact").ComponentChild} */ dialog;
  /** @type {string | undefined} */ #merging;
  /** @type {Promise<unknown> | undefined} the last work in line, until it is done */ #lastTurn;
  /** @type {Set<(result: any) => void>} what ends each turn that runs or waits */ #endings = new Set();
  /** Draws the page again. */
  redraw = () => {};

  /** @param {Opened} opened */
  constructor(opened) {
    this.keeper = new Keeper(this);
    this.opened = opened;
    this.file = opened.file;
    this.facts = opened.facts;
    this.versions = opened.versions;
    /** @type {D} never changed in place, so that `===` tells whether it is the same */
    this.document = opened.document;
    this.saved = this.document;
  }

  /** Starts afresh on the file as it is on disk. */
  async reopen() {
    const { result: opened, error } = await post("open", { file: this.file, view: this.opened.view });
    if (!opened) return this.notify(error, "error");
    const { facts, versions, document } = opened;
    Object.assign(this, { opened, facts, versions, document, saved: document, past: [], future: [] });
    this.redraw();
  }

  get edited() {
    return this.document !== this.saved;
  }

  get isUnsaved() {
    return this.edited && this.canSave;
  }

  get canSave() {
    return this.opened.extensions.length > 0;
  }

  /** The file's name, without its folder. */
  get name() {
    return this.file.replace(/.*\//, "");
  }

  /** The same, without its extension. */
  get stem() {
    return this.name.replace(/\.[^.]*$/, "");
  }

  /**
   * One step of undo.
   * @param {string} label such as "Add state"
   * @param {(draft: D) => D | void} change changes a copy of the document, or returns another one
   * @param {string} [merge] edits in a row with the same key are one step, as for moving with the arrows
   */
  edit(label, change, merge) {
    const draft = structuredClone(this.document);
    const next = change(draft) ?? draft;
    if (JSON.stringify(next) === JSON.stringify(this.document)) return;
    if (!merge || merge !== this.#merging || !this.edited) {
      this.past = [...this.past.slice(1 - UNDO_STEPS), { label, document: this.document }];
    }
    this.future = [];
    this.#show(next, merge);
  }

  /**
   * Runs an edit that needs the server, once those before it are done; at once, if there are none. It reads
   * `app.document` when it starts, and ends with `app.edit`. It must not wait for another turn, such as `app.export`.
   * @template T
   * @param {() => T | Promise<T>} work
   * @returns {Promise<T>}
   */
  inTurn(work) {
    const begun = this.#lastTurn ? this.#lastTurn.then(work) : work();
    if (!(begun instanceof Promise)) return Promise.resolve(begun);
    const outcome = Promise.race([begun, new Promise((resolve) => this.#endings.add(resolve))]);
    const end = () => {
      if (this.#lastTurn === turn) this.endTurns();
      this.redraw();
    };
    const turn = (this.#lastTurn = outcome.then(end, (error) => (end(), reportError(error))));
    this.redraw();
    return outcome;
  }

  /** Empties the line. A turn may wait for its view to be drawn, and must not outlast it. */
  endTurns() {
    for (const end of this.#endings) end(undefined);
    this.#endings.clear();
    this.#lastTurn = undefined;
  }

  /** Whether a turn runs, whose edit is then in no document yet. */
  get isInTurn() {
    return !!this.#lastTurn;
  }

  /** Whether any work runs or waits. */
  get isBusy() {
    return this.jobs.size > 0 || this.isInTurn;
  }

  undo() {
    this.inTurn(() => this.#travel(this.past, this.future));
  }

  redo() {
    this.inTurn(() => this.#travel(this.future, this.past));
  }

  /**
   * @param {{label: string, document: D}[]} from
   * @param {{label: string, document: D}[]} to
   */
  #travel(from, to) {
    const step = from.pop();
    if (!step) return;
    to.push({ label: step.label, document: this.document });
    this.#show(step.document);
  }

  /**
   * @param {D} document
   * @param {string} [merge]
   */
  #show(document, merge) {
    this.document = document;
    this.#merging = merge;
    this.redraw();
  }

  /**
   * Runs work that the user can cancel, in place of any that runs under the same name.
   * @template T
   * @param {string} name
   * @param {string | undefined} label for the status line, such as "Generating"; without one, it runs unseen
   * @param {(signal: AbortSignal) => Promise<T>} work
   * @returns {Promise<T | undefined>} undefined if it was cancelled or replaced
   */
  async track(name, label, work) {
    this.jobs.get(name)?.controller.abort();
    const job = { label, controller: new AbortController() };
    this.jobs.set(name, job);
    this.redraw();
    const result = await work(job.controller.signal);
    if (this.jobs.get(name) === job) this.jobs.delete(name);
    this.redraw();
    return job.controller.signal.aborted ? undefined : result;
  }

  /** Stops all work that shows in the status line. */
  cancel() {
    for (const job of this.jobs.values()) {
      if (!job.label) continue;
      job.controller.abort();
      this.log(`${job.label} was cancelled.`);
    }
  }

  /**
   * A call of the view's Lua module, with the document as it is now. It shows nothing of the outcome.
   * @param {string} name
   * @param {object} [parameters]
   * @param {string} [label] as for `track`
   */
  request(name, parameters = {}, label) {
    return this.track(name, label, (signal) => this.post(name, parameters, signal));
  }

  /**
   * The same, but the page does not count as busy meanwhile.
   * @param {string} name
   * @param {object} parameters
   * @param {AbortSignal} [signal]
   */
  post(name, parameters, signal) {
    const { file, document, versions, edited } = this;
    return post(name, { file, view: this.opened.view, document, versions, edited, parameters }, signal);
  }

  /**
   * The same, with what it printed in the console, and a failure shown.
   * @param {string} name
   * @param {object} [parameters]
   * @param {string} [label]
   * @returns {Promise<any>} undefined if it failed or was cancelled
   */
  async call(name, parameters = {}, label = "Working") {
    const outcome = await this.request(name, parameters, label);
    this.report(outcome?.log ?? []);
    if (outcome?.error) this.notify(outcome.error, "error");
    return outcome?.result;
  }

  /** @param {import("./server.js").Log} log */
  report(log) {
    for (const entry of log) {
      if (typeof entry === "string") {
        this.log(entry);
        continue;
      }
      const [first, ...notes] = textOf(entry).split("\n").filter(Boolean);
      this.log(first, entry.severity);
      for (const note of notes) this.log(note);
    }
  }

  /**
   * Adds a line to the console.
   * @param {string} text
   * @param {Line["kind"]} [kind]
   */
  log(text, kind = "info") {
    this.lines = [...this.lines.slice(1 - CONSOLE_LINES), { text, kind, time: new Date() }];
    this.redraw();
  }

  /**
   * Shows a message for a moment; without a text, hides it.
   * @param {string} [text]
   * @param {Line["kind"]} [kind]
   */
  notify(text, kind = "info") {
    this.toast = text ? { text, kind, time: new Date() } : undefined;
    this.redraw();
  }

  /** @param {import("preact").ComponentChild} [dialog] a Dialog; none closes it */
  show(dialog) {
    this.dialog = dialog;
    this.redraw();
  }

  /**
   * A command line, as a shell takes it.
   * @param {(string | number)[]} words those after `weft`
   */
  command(words) {
    return ["weft", ...words, ...this.opened.common].map((word) => quoted(String(word))).join(" ");
  }

  /**
   * Downloads what the view's call `export` makes.
   * @param {string} name of the file
   * @param {object} [parameters]
   */
  async export(name, parameters) {
    if (!(await commitFields())) return;
    await this.inTurn(() => {});
    this.download(await this.call("export", { ...parameters, name }, "Exporting"));
  }

  /**
   * Hands a file to the browser.
   * @param {{name: string, base64?: string, text?: string} | undefined} file such as a result of `Session.download`
   */
  download(file) {
    if (!file) return;
    const bytes = file.text ?? bytesOf(file.base64 ?? "");
    const link = Object.assign(document.createElement("a"), { download: file.name });
    link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    link.click();
    URL.revokeObjectURL(link.href);
    this.log(`Exported ${file.name}.`);
    this.notify(`Exported ${file.name}`);
  }
}
