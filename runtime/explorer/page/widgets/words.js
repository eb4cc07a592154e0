/**
 * Such as "1 test" or "1,200 tests".
 * @param {number} number
 * @param {string} noun
 * @param {string} [plural]
 */
export const count = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

/**
 * Options as words of a command line: `true` is a flag, an array repeats its option, and `false` or none is left out.
 * @param {Record<string, string | number | boolean | string[] | undefined>} options
 * @returns {(string | number)[]}
 */
export function wordsOf(options) {
  return Object.entries(options).flatMap(([name, value]) =>
    [value ?? false].flat().flatMap((one) => (one === false ? [] : one === true ? [`--${name}`] : [`--${name}`, one])),
  );
}
