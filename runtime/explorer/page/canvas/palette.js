// The colours of drawings, as those of shell/theme.css: a style takes them as they are, and a canvas through `shade`.

export const PALETTE = {
  sheet: "var(--sheet)",
  paper: "var(--paper)",
  ink: "var(--ink)",
  soft: "var(--soft)",
  outline: "var(--wire)",
  faint: "var(--faint)",
  accent: "var(--accent)",
  accentWash: "var(--accent-wash)",
  green: "var(--good)",
  greenWash: "var(--good-wash)",
  red: "var(--error)",
  redWash: "var(--error-wash)",
  grey: "var(--soft)",
  greyWash: "var(--hover)",
  amber: "var(--amber)",
  amberWash: "var(--amber-wash)",
  purple: "var(--purple)",
};

/** For things that only need telling apart. Text in the colour of paper reads on each. */
export const SERIES = ["blue", "amber", "purple", "good", "violet", "brown"].map((name) => `var(--${name})`);

export const FONT = "Inter, Helvetica, Arial, sans-serif";

/** Tells when the system's theme changes. */
export const DARK = matchMedia("(prefers-color-scheme: dark)");

/** @type {Map<string, string>} */
const shades = new Map();
let isLight = false;

/**
 * The value that a colour has now.
 * @param {string} colour
 */
export function shade(colour) {
  const colorScheme = DARK.matches && !isLight ? "dark" : "light";
  const key = `${colorScheme} ${colour}`;
  if (!shades.has(key)) {
    const probe = document.body.appendChild(document.createElement("i"));
    Object.assign(probe.style, { color: colour, colorScheme });
    shades.set(key, getComputedStyle(probe).color);
    probe.remove();
  }
  return /** @type {string} */ (shades.get(key));
}

/**
 * @template T
 * @param {() => T} draw gets the shades of the light theme
 */
export function inLight(draw) {
  isLight = true;
  try {
    return draw();
  } finally {
    isLight = false;
  }
}
