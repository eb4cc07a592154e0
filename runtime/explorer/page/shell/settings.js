// Settings and picks, which belong to the file.
import { useMemo, useState } from "preact/hooks";

/** keeper.js fills and watches it. */
export const settings = { values: /** @type {Record<string, any>} */ ({}), onChange() {} };

/** @param {unknown} value */
const isRecord = (value) => value?.constructor === Object;

/**
 * Like useState, for JSON that belongs to the file and outlives the page and the server. A stored object is laid over
 * the default one. The key may change between renderings.
 * @template T
 * @param {string} key such as "graph.sort"
 * @param {T} fallback
 * @returns {[T, (value: T) => void]}
 */
export function useSetting(key, fallback) {
  const [, redraw] = useState({});
  const found = settings.values[key];
  const value = useMemo(
    () => (isRecord(found) && isRecord(fallback) ? { ...fallback, ...found } : (found ?? fallback)),
    [key, found],
  );
  /** @param {T} next */
  function remember(next) {
    settings.values = { ...settings.values, [key]: next };
    settings.onChange();
    redraw({});
  }
  return [value, remember];
}
