// Keeps the page's record (records.js) up to date, and a copy of the unsaved files for when the server is gone.
import { mark } from "./address.js";
import { buffer, hold, newId, store, takeovers } from "./records.js";
import { settings } from "./settings.js";

/** @typedef {import("./records.js").TabRecord} TabRecord */
/** @typedef {{document: any, files: {name: string, base64: string}[]}} Copy */

const COPY_AFTER_MS = 300;

export class Keeper {
  /** @type {TabRecord | undefined} the record whose work the page went on with, until the user has seen that */
  restored;
  /** @type {TabRecord[]} other records with unsaved work */ others = [];
  /** @type {string | undefined} why the server does not have the record */ fault;
  /** @type {Copy | undefined} the last that the server made */ copy;
  /** @type {string | undefined} why it made none of the present document */ copyFault;
  /** Whether the record as it is now is with the server or in the browser. */
  isSafe = true;
  /** Whether a tab of a later run has gone on from the record. */
  isTakenOver = false;
  /** Whether the server went while the page waited for it. */
  hasMissedTurn = false;
  #id = newId();
  /** @type {string[]} */ #replaces = [];
  /** @type {unknown[]} what the record was last made of */ #basis = [];
  /** @type {{document?: any, time: number}} the last edit */ #edit = { time: 0 };
  /** @type {Promise<void> | undefined} */ #sending;
  #isDue = false;
  #copying = new AbortController();

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
  }

  /**
   * Goes on from where earlier pages left off.
   * @param {TabRecord[]} records
   * @param {TabRecord | undefined} own the one that this tab wrote last
   * @param {TabRecord | undefined} unsaved the one whose work is to be restored
   */
  resume(records, own, unsaved) {
    const { app } = this;
    const taken = records.filter((record) => record === unsaved || !(record.work || record.isHeld));
    this.#replaces = taken.flatMap((record) => [record.id, ...record.replaces]);
    this.others = records.filter((record) => record.work && record !== unsaved);
    this.restored = unsaved;
    settings.values = (own ?? unsaved ?? records[0])?.settings ?? {};
    settings.onChange = () => this.notice();
    if (unsaved?.work) {
      this.#edit = unsaved.work;
      Object.assign(app, { document: unsaved.work.document, versions: unsaved.work.versions });
    }
    const choices = settings.values[this.#choicesKey];
    if (choices?.start === this.#start) app.document = choices.document;
    takeovers.postMessage(this.#replaces);
    takeovers.onmessage = ({ data: ids }) => {
      this.isTakenOver ||= this.isSafe && ids.includes(this.#id);
      app.redraw();
    };
    hold(this.#id);
    mark({ record: this.#id });
  }

  // The document of a view that saves nothing is the user's choices, which hold while the file offers the same.
  get #choicesKey() {
    return `${this.app.opened.view}.document`;
  }

  get #start() {
    const { canSave, opened } = this.app;
    return canSave ? null : JSON.stringify([opened.document, opened.facts]);
  }

  get owner() {
    return { file: this.app.file, key: this.app.opened.key };
  }

  /** @returns {TabRecord} */
  get record() {
    const { document, versions, isUnsaved, canSave, opened } = this.app;
    const choices = canSave ? {} : { [this.#choicesKey]: { start: this.#start, document } };
    return {
      id: this.#id,
      replaces: this.#replaces,
      time: Date.now(),
      view: opened.view,
      settings: { ...settings.values, ...choices },
      work: isUnsaved ? { document, versions, time: this.#edit.time } : undefined,
    };
  }

  /**
   * Stores the record if anything in it has changed.
   * @returns {Promise<void> | undefined} until that is done
   */
  notice() {
    const { document, saved, file, isUnsaved } = this.app;
    const basis = [document, saved, file, settings.values];
    if (basis.every((part, index) => part === this.#basis[index])) return this.#sending;
    if (document !== this.#basis[0] && isUnsaved) this.makeCopy(COPY_AFTER_MS);
    if (document !== this.#edit.document) this.#edit = { document, time: Date.now() };
    if (!isUnsaved) this.restored = this.copy = undefined;
    this.#basis = basis;
    this.isSafe = false;
    return this.send();
  }

  send() {
    this.#isDue = true;
    return (this.#sending ??= this.#sendWhileDue());
  }

  // One at a time, so that no older record overtakes a newer one.
  async #sendWhileDue() {
    const before = this.fault;
    while (this.#isDue) {
      this.#isDue = false;
      this.fault = await store(this.owner, this.record);
      if (this.fault) {
        this.buffer();
      } else {
        this.#replaces = [];
        this.isSafe = !this.#isDue;
      }
    }
    this.#sending = undefined;
    if (this.fault || before) this.app.redraw();
  }

  /** For when there is no server, or no time to wait for it. */
  buffer() {
    this.isSafe ||= buffer(this.owner, this.record);
  }

  /** @param {number} delay in milliseconds; a later call takes its place */
  makeCopy(delay) {
    this.#copying.abort();
    const { signal } = (this.#copying = new AbortController());
    this.copyFault = undefined;
    setTimeout(async () => {
      if (signal.aborted) return;
      const { document } = this.app;
      const { result, error } = await this.app.post("download", {}, signal);
      if (signal.aborted) return;
      this.copy = result ? { document, files: result } : this.copy;
      this.copyFault = error;
      this.onCopy();
    }, delay);
  }

  /** For whatever shows the copy. */
  onCopy() {}
}
