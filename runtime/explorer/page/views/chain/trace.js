// Following the trace from a selected element to the other pictures, and to the tests.

/**
 * @param {Record<string, string[]>} trace from each key to the drawn elements that it stands for
 * @param {import("./tests.jsx").Suite | undefined} suite
 * @param {string} key
 * @param {(key: string) => boolean} isInMachine
 */
export function follow(trace, suite, key, isInMachine) {
  const drawn = new Set(trace[key] ?? [key]);
  const alike = Object.keys(trace).filter((other) => trace[other].some((origin) => drawn.has(origin)));
  const outside = [key, ...drawn, ...alike.filter((other) => !isInMachine(other))];
  // One message may have several transitions, and a test passes only some of them.
  const sought = new Set(isInMachine(key) ? [key] : outside);
  /** @param {string[]} keys */
  const meets = (keys) => keys.some((other) => sought.has(other));
  /** @param {(step: import("./tests.jsx").Step) => boolean} test */
  const stepsThat = (test) => new Set(suite?.steps.flatMap((step, number) => (test(step) ? [number] : [])));
  const exercising = stepsThat((step) => meets(step.on));
  const hits = exercising.size ? exercising : stepsThat((step) => meets(step.by));
  return {
    related: new Set(isInMachine(key) ? outside : [...outside, ...alike]),
    hits,
    through: new Set(suite?.listed.filter((test) => test.steps.some((number) => hits.has(number)))),
  };
}
