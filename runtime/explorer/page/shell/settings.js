// Settings that outlast a run. They are cookies, since each run has another port and so another localStorage.
import { useState } from "preact/hooks";

const PREFIX = "weft.";
const YEAR = 365 * 24 * 60 * 60;

/** @param {string} key */
function stored(key) {
  const cookie = document.cookie.split("; ").find((entry) => entry.startsWith(`${PREFIX}${key}=`));
  try {
    return cookie && JSON.parse(decodeURIComponent(cookie.slice(cookie.indexOf("=") + 1)));
  } catch {
    return undefined;
  }
}

/**
 * Like useState, for a small JSON value. A stored object is laid over the default one.
 * @template T
 * @param {string} key such as "graph.sort"
 * @param {T} fallback
 * @returns {[T, (value: T) => void]}
 */
export function useSetting(key, fallback) {
  const [value, setValue] = useState(() => {
    const found = stored(key);
    if (typeof found !== typeof fallback || found === null) return fallback;
    return typeof found === "object" && !Array.isArray(found) ? { ...fallback, ...found } : found;
  });
  /** @param {T} next */
  function remember(next) {
    document.cookie = `${PREFIX}${key}=${encodeURIComponent(JSON.stringify(next))}; max-age=${YEAR}; samesite=strict`;
    setValue(next);
  }
  return [value, remember];
}
