// The drawing as it stands, in SVG. It is built as a DOM, so that labels stay text.
import { marksOf } from "./marks.js";
import { FONT, inLight, PALETTE, shade } from "./palette.js";
import { LINE_HEIGHT } from "./shapes.js";
import { stylesheet } from "./style.js";

/** @typedef {import("./shapes.js").Point} Point */

const MARGIN = 30;
const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
/** @type {Record<string, string>} */
const DASHES = { dashed: "6 3", dotted: "1 3" };

/**
 * @param {string} name
 * @param {Record<string, string | number | undefined>} attributes
 * @param {(Element | string)[]} children
 */
function tag(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(key, String(typeof value === "number" ? +value.toFixed(2) : value));
  }
  element.append(...children);
  return element;
}

/** @param {Point[]} points */
const listed = (...points) => points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");

/**
 * @param {string} text
 * @param {Point} middle
 * @param {number} size
 * @param {Record<string, string | number>} attributes
 */
function label(text, { x, y }, size, attributes) {
  const lines = text ? text.replace(NOT_XML, "\ufffd").split("\n") : [];
  return lines.map((line, index) => {
    const baseline = y + (index - (lines.length - 1) / 2) * size * LINE_HEIGHT + size * 0.36;
    return tag("text", { x, y: baseline, "font-size": size, ...attributes }, line);
  });
}

/** @param {import("./marks.js").Mark} mark */
function markShapes(mark) {
  if ("text" in mark) return label(mark.text, mark, mark.size, { fill: shade(mark.fill), "font-weight": "bold" });
  const { x, y, w, h, radius, fill, stroke } = mark;
  return [tag("rect", { x, y, width: w, height: h, rx: radius, fill: shade(fill), stroke: stroke && shade(stroke) })];
}

/** @param {import("cytoscape").NodeSingular} node */
function nodeShapes(node) {
  const [{ x, y }, { w, h, shape, line, text, lift }] = [node.position(), node.data()];
  /** @param {Record<string, string | number | undefined>} look */
  function outline(look) {
    if (shape === "ellipse") return tag("ellipse", { cx: x, cy: y, rx: w / 2, ry: h / 2, ...look });
    return tag("rect", { x: x - w / 2, y: y - h / 2, width: w, height: h, rx: 8, ...look });
  }
  const [fill, stroke, width] = [
    node.style("background-color"),
    node.style("border-color"),
    node.numericStyle("border-width"),
  ];
  return tag(
    "g",
    { opacity: node.hasClass("dim") ? 0.45 : undefined },
    outline({ fill, stroke, "stroke-width": width, "stroke-dasharray": DASHES[line] }),
    ...(line === "double" ? [outline({ fill: "none", stroke: shade(PALETTE.paper), "stroke-width": width / 3 })] : []),
    ...label(text, { x, y: y + lift }, node.numericStyle("font-size"), { fill: node.style("color") }),
    ...marksOf(node).flatMap(markShapes),
  );
}

/** @param {import("cytoscape").EdgeSingular} edge */
function edgeShapes(edge) {
  const [from, to, controls] = [edge.sourceEndpoint(), edge.targetEndpoint(), edge.controlPoints() ?? []];
  const [stroke, width, before] = [edge.style("line-color"), edge.numericStyle("width"), controls.at(-1) ?? from];
  const angle = Math.atan2(to.y - before.y, to.x - before.x);
  const back = (/** @type {number} */ turn, length = 7 + 2 * width) => ({
    x: to.x - length * Math.cos(angle + turn),
    y: to.y - length * Math.sin(angle + turn),
  });
  const end = back(0, 2 * width);
  const course = controls.length > 1 ? listed(controls[0], edge.midpoint(), controls[1], end) : listed(before, end);
  const look = { fill: "none", stroke, "stroke-width": width, "stroke-dasharray": DASHES[edge.data("line")] };
  const arrow = tag("polygon", { points: listed(to, back(0.45), back(-0.45)), fill: stroke });
  return [tag("path", { d: `M${listed(from)} Q${course}`, ...look }), arrow];
}

/** @param {import("cytoscape").EdgeSingular} edge */
function edgeLabel(edge) {
  const { w, h, text, shift, lift } = edge.data();
  const [x, y] = [edge.midpoint().x + shift, edge.midpoint().y + lift];
  const backing = { x: x - w / 2 - 2, y: y - h / 2, w: w + 4, h, radius: 2, fill: edge.style("text-background-color") };
  return tag(
    "g",
    { opacity: edge.hasClass("dim") ? 0.7 : undefined },
    ...(text ? markShapes(backing) : []),
    ...label(text, { x, y }, edge.numericStyle("font-size"), { fill: edge.style("color") }),
    ...marksOf(edge).flatMap(markShapes),
  );
}

/** @param {import("cytoscape").Core} cy */
function drawing(cy) {
  const { x1, y1, w, h } = cy.elements().boundingBox();
  const frame = {
    x: Math.floor(x1 - MARGIN),
    y: Math.floor(y1 - MARGIN),
    width: Math.ceil(w + 2 * MARGIN),
    height: Math.ceil(h + 2 * MARGIN),
  };
  // An edge between nodes that overlap has no course.
  const edges = cy
    .edges()
    .toArray()
    .filter((edge) => !edge.data("hidden") && Number.isFinite(edge.midpoint().x + edge.sourceEndpoint().x));
  const root = tag("svg", {
    viewBox: Object.values(frame).join(" "),
    width: frame.width,
    height: frame.height,
    "font-family": FONT,
    "text-anchor": "middle",
  });
  const shapes = [
    tag("rect", { ...frame, fill: shade(PALETTE.sheet) }),
    ...edges.flatMap(edgeShapes),
    ...edges.map(edgeLabel),
    ...cy.nodes().map(nodeShapes),
  ];
  for (const shape of shapes) root.append(shape, "\n");
  return `${new XMLSerializer().serializeToString(root)}\n`;
}

/** @param {import("cytoscape").Core} cy is drawn in the light theme, as a file is meant for documents and paper */
export function toSvg(cy) {
  const svg = inLight(() => (cy.style(stylesheet()), drawing(cy)));
  cy.style(stylesheet());
  return svg;
}
