// Cytoscape's stylesheet. An element's own look is in its data; classes say what it is doing now.
import { FONT, PALETTE } from "./palette.js";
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

/** @param {string} colour */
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
    "background-color": "data(fill)",
    "border-color": "data(stroke)",
    "border-style": "data(line)",
    "border-width": "data(border)",
    "underlay-shape": "round-rectangle",
  },
  edge: {
    ...text,
    ...lineIn("data(stroke)"),
    color: PALETTE.soft,
    "font-size": EDGE_TEXT,
    "text-events": "yes",
    "text-background-color": PALETTE.paper,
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
  "edge.dim": { ...lineIn(PALETTE.faint), color: "#9aa4b4" },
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

export const STYLE = /** @type {import("cytoscape").StylesheetJson} */ (
  Object.entries(RULES).map(([selector, style]) => ({ selector, style }))
);
