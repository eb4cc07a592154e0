// A record is what one loading of the page leaves behind: its settings, and its work if that is unsaved. The server
// stores it (server/kept.lua); while that fails, the browser does. A page writes only its own record, and replaces
// only those that it has taken over and that no open tab holds, so no tab destroys another's work.
import { post, TOKEN } from "./server.js";

/**
 * @typedef {object} TabRecord
 * @property {string} id
 * @property {string[]} replaces the ids of records that it makes needless, until the server has removed them
 * @property {number} time
 * @property {string} view
 * @property {Record<string, any>} settings
 * @property {{document: any, versions: Record<string, string>, time: number}} [work]
 * @property {boolean} [isHeld] by a tab that is open
 */
/** @typedef {{file: string, key: string}} Owner the file whose record it is */

export const newId = () => crypto.randomUUID().replaceAll("-", "");

/** The tabs of an earlier run hold nothing. @param {string} id */
const lockOf = (id) => `${TOKEN} ${id}`;

/** @param {string} id is held until the page goes */
export const hold = (id) => void navigator.locks.request(lockOf(id), () => new Promise(() => {}));

/** Tells the tabs of an earlier run, which had the same port, whose records a new tab has taken over. */
export const takeovers = new BroadcastChannel("takeovers");

/**
 * The user may have forbidden the browser's storage, or it may be full.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function inBrowser(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** @param {Owner} owner @param {string[]} ids */
const unbuffer = ({ key }, ids) => inBrowser((storage) => ids.forEach((id) => storage.removeItem(`${key} ${id}`)));

/**
 * @param {Owner} owner
 * @param {TabRecord} record
 * @returns {boolean} whether the browser has it now
 */
export function buffer(owner, record) {
  /** @param {TabRecord} value */
  const put = (value) =>
    inBrowser((storage) => (storage.setItem(`${owner.key} ${value.id}`, JSON.stringify(value)), true));
  // Picks can fill the storage; those that the server has then stand.
  const isStored = put(record) ?? put({ ...record, settings: {} });
  if (isStored) unbuffer(owner, record.replaces);
  return !!isStored;
}

/**
 * @param {Owner} owner
 * @param {TabRecord} record
 * @returns {Promise<string | undefined>} why the server does not have it
 */
export async function store(owner, record) {
  const { id, replaces } = record;
  const parameters = { id, replaces, text: JSON.stringify({ ...record, replaces: [] }) };
  const { error } = await post("keep", { file: owner.file, parameters });
  if (!error) unbuffer(owner, [id, ...replaces]);
  return error;
}

/**
 * @param {string} text
 * @returns {TabRecord | undefined}
 */
export function parseRecord(text) {
  try {
    const record = JSON.parse(text);
    return record.id && record.view && record.settings && Array.isArray(record.replaces) ? record : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {Owner} owner
 * @returns {Promise<TabRecord[]>} the newest first
 */
export async function recordsOf({ file, key }) {
  const { result: stored = [] } = await post("records", { file });
  const buffered = inBrowser((storage) => Object.entries(storage).filter(([name]) => name.startsWith(key))) ?? [];
  const all = [...stored, ...buffered.map(([, text]) => text)].flatMap((text) => parseRecord(text) ?? []);
  const { held = [] } = await navigator.locks.query();
  /** @type {Map<string, TabRecord>} */
  const byId = new Map();
  for (const record of all.sort((a, b) => a.time - b.time)) {
    byId.set(record.id, { ...record, settings: { ...byId.get(record.id)?.settings, ...record.settings } });
  }
  for (const id of all.flatMap((record) => record.replaces)) byId.delete(id);
  return [...byId.values()]
    .map((record) => ({ ...record, isHeld: held.some(({ name }) => name === lockOf(record.id)) }))
    .sort((a, b) => b.time - a.time);
}
