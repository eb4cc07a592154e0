// Which tests an edit has kept, made and dropped.

/** @typedef {"kept" | "new" | "dropped"} Change */
/** @typedef {{id: string, label: string, path: string, keys: string[], verdict?: string, change?: Change}} Test */
/** @typedef {{tests: Test[], count: number}} Listing */

/**
 * The tests, each with its change, and then those that are dropped. The first key that two share pairs them.
 * @param {Test[]} earlier
 * @param {Test[]} tests
 * @returns {Test[]}
 */
function compared(earlier, tests) {
  const [dropped, made] = [new Set(earlier), new Set(tests)];
  for (const key of [0, 1]) {
    const byKey = new Map([...dropped].map((test) => [test.keys[key], test]));
    for (const test of made) if (dropped.delete(byKey.get(test.keys[key]) ?? test)) made.delete(test);
  }
  /** @type {(change: Change, test: Test) => Test} */
  const marked = (change, test) => ({ ...test, change });
  return [
    ...tests.map((test) => marked(made.has(test) ? "new" : "kept", test)),
    ...[...dropped].map((test) => marked("dropped", test)),
  ];
}

/** What each list of tests has shown, now and before the plan was last edited. */
export class Listings {
  /** @type {Map<string, {listing: Listing, plan: unknown, earlier?: Listing}>} */ #shown = new Map();

  /**
   * @param {string} list stays the same through edits
   * @param {unknown} plan the document
   * @param {Listing} listing
   * @returns {Test[]}
   */
  show(list, plan, listing) {
    const last = this.#shown.get(list);
    const earlier = last?.plan === plan ? last?.earlier : last?.listing;
    this.#shown.set(list, { listing, plan, earlier });
    const areWhole = earlier && [earlier, listing].every(({ tests, count }) => tests.length === count);
    return areWhole ? compared(earlier.tests, listing.tests) : listing.tests;
  }
}
