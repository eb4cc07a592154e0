// Tags and gauges, which Cytoscape cannot draw, as plain shapes for the screen and for SVG.
import { FONT, PALETTE, shade } from "./palette.js";
import { GAUGE, widthOf } from "./shapes.js";

/** @typedef {{x: number, y: number, w: number, h: number, radius?: number, fill: string, stroke?: string}} Rectangle */
/** @typedef {{x: number, y: number, text: string, size: number, fill: string}} Text by its middle; it is bold */
/** @typedef {Rectangle | Text} Mark */

const TAG = { h: 15, text: 9.5, gap: 3 };
const LETTER = 9;

const widthOfTag = (/** @type {string} */ text) => Math.max(widthOf(text, TAG.text) * 1.05 + 10, TAG.h);

/**
 * @param {import("./shapes.js").Gauge[]} gauges
 * @param {number} centre
 * @param {number} y
 * @returns {Mark[]}
 */
function gaugeMarks(gauges, centre, y) {
  const [pitch, w, h] = [GAUGE.w + GAUGE.gap, GAUGE.w - LETTER, GAUGE.h];
  return gauges.flatMap(({ letter, share, colour }, index) => {
    const x = centre - (gauges.length * pitch - GAUGE.gap) / 2 + index * pitch + LETTER;
    return [
      { x: x - LETTER / 2 - 1, y: y + h / 2, text: letter, size: 7.5, fill: colour },
      { x, y, w, h, fill: PALETTE.paper, stroke: colour },
      { x, y, w: share > 0 ? Math.max(w * Math.min(share, 1), 2.5) : 0, h, fill: colour },
    ];
  });
}

/**
 * @param {import("./shapes.js").Tag[]} tags
 * @param {number} left
 * @param {number} y
 * @returns {Mark[]}
 */
function tagMarks(tags, left, y) {
  return tags.flatMap(({ text, colour, hollow }) => {
    const [x, w] = [left, widthOfTag(text)];
    left += w + TAG.gap;
    return [
      { x, y, w, h: TAG.h, radius: TAG.h / 2, fill: hollow ? PALETTE.paper : colour, stroke: colour },
      { x: x + w / 2, y: y + TAG.h / 2, text, size: TAG.text, fill: hollow ? colour : PALETTE.paper },
    ];
  });
}

/**
 * @param {import("cytoscape").SingularElementArgument} element
 * @returns {Mark[]}
 */
export function marksOf(element) {
  const { tags = [], gauges = [] } = element.scratch("shown");
  const { w, h, shift, lift } = element.data();
  if (element.isNode()) {
    const { x, y } = element.position();
    return [...tagMarks(tags, x - w / 2 + 4, y - h / 2 - TAG.h + 4), ...gaugeMarks(gauges, x, y + h / 2 - GAUGE.h - 6)];
  }
  const [x, y] = [element.midpoint().x + shift, element.midpoint().y + lift];
  const [width, top] = [gauges.length * (GAUGE.w + GAUGE.gap) + 2, y + (h ? h / 2 + 2 : -GAUGE.h / 2)];
  const backing = { x: x - width / 2, y: top - 2, w: width, h: GAUGE.h + 4, radius: 2, fill: PALETTE.sheet };
  if (!Number.isFinite(x) || element.data("hidden") || element.hasClass("dim")) return [];
  const number = element.scratch("number");
  const tag = number && { text: number, colour: element.hasClass("current") ? PALETTE.amber : PALETTE.accent };
  return [
    ...(gauges.length ? [backing, ...gaugeMarks(gauges, x, top)] : []),
    ...(tag ? tagMarks([tag], x - widthOfTag(number) / 2, lift > 0 ? top + GAUGE.h + 4 : y - h / 2 - TAG.h - 3) : []),
  ];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark
 */
export function paint(context, mark) {
  context.fillStyle = shade(mark.fill);
  if ("text" in mark) {
    context.font = `bold ${mark.size}px ${FONT}`;
    context.textAlign = "center";
    context.fillText(mark.text, mark.x, mark.y + mark.size * 0.36);
    return;
  }
  context.beginPath();
  context.roundRect(mark.x, mark.y, mark.w, mark.h, mark.radius ?? 0);
  context.fill();
  if (!mark.stroke) return;
  context.strokeStyle = shade(mark.stroke);
  context.stroke();
}
