// Cytoscape's stylesheet. An element's own look is in its data; classes say what it is doing now.
import { FONT, PALETTE, shade } from "./palette.js";
import { EDGE_TEXT, LINE_HEIGHT, NODE_TEXT } from "./shapes.js";

const text = {
  label: "data(text)",
  "font-family": FONT,
  "line-height": LINE_HEIGHT,
  "text-wrap": "wrap",
  "text-margin-y": "data(lift)",
  "text-max-width": "2000px",
  "min-zoomed-font-size": 3,
  "overlay-opacity": 0,
};

/** @param {string} key of a colour in an element's data */
const own = (key) => (/** @type {import("cytoscape").SingularElementArgument} */ element) => shade(element.data(key));

/** @param {unknown} colour */
const lineIn = (colour) => ({ "line-color": colour, "target-arrow-color": colour });

const RULES = {
  core: { "active-bg-opacity": 0, "selection-box-color": PALETTE.accent, "selection-box-opacity": 0.12 },
  node: {
    ...text,
    color: PALETTE.ink,
    "font-size": NODE_TEXT,
    "text-valign": "center",

    shape: "data(shape)",
    width: "data(w)",
    height: "data(h)",
    "background-color": own("fill"),
    "border-color": own("stroke"),
    "border-style": "data(line)",
    "border-width": "data(border)",
    "underlay-shape": "round-rectangle",
  },
  edge: {
    ...text,
    ...lineIn(own("stroke")),
    color: PALETTE.soft,
    "font-size": EDGE_TEXT,
    "text-events": "yes",
    "text-background-color": PALETTE.sheet,
    "text-background-opacity": 0.92,
    "text-background-padding": "2px",
    "text-background-shape": "round-rectangle",
    width: 1.4,
    "curve-style": "straight",
    "line-style": "data(line)",
    "target-arrow-shape": "triangle",
  },
  "[?fixed]": { events: "no" },
  "[?hidden]": { visibility: "hidden" },
  "edge[?bend]": { "curve-style": "unbundled-bezier", "control-point-distances": "data(bend)" },
  "edge:loop": {
    "curve-style": "bezier",
    "control-point-step-size": "data(bend)",
    "loop-direction": "data(turn)",
    "text-margin-x": "data(shift)",
    "loop-sweep": "50deg",
  },
  "node.dim": { "background-opacity": 0.5, "border-opacity": 0.35, "text-opacity": 0.4 },
  "edge.dim": { ...lineIn(PALETTE.faint), color: PALETTE.outline },
  "node.lit": { "border-color": PALETTE.accent },
  "edge.lit": { ...lineIn(PALETTE.accent), color: PALETTE.accent, width: 2.6, "z-index": 1 },
  "node.current": { "background-color": PALETTE.amberWash, "border-color": PALETTE.amber, "border-width": 4 },
  "edge.current": {
    ...lineIn(PALETTE.amber),
    color: PALETTE.ink,
    "text-background-color": PALETTE.amberWash,
    width: 5,
    "z-index": 2,
  },
  ":selected, .aimed": { "underlay-color": PALETTE.accent, "underlay-opacity": 0.25, "underlay-padding": 6 },
};

/** @param {[string, unknown]} property */
const shaded = ([name, value]) => [name, name.endsWith("color") && typeof value === "string" ? shade(value) : value];

/** In the theme that holds now. */
export const stylesheet = () =>
  /** @type {import("cytoscape").StylesheetJson} */ (
    Object.entries(RULES).map(([selector, style]) => ({
      selector,
      style: Object.fromEntries(Object.entries(style).map(shaded)),
    }))
  );
