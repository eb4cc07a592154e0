// The graph in hairlines and dots, for scales at which its real lines would vanish.
import { PALETTE, shade } from "./palette.js";

/**
 * @param {import("cytoscape").Core} cy
 * @param {CanvasRenderingContext2D} context in the graph's own coordinates
 * @param {number} scale pixels to a unit of the graph
 * @param {number} weight of a line, in pixels
 */
export function paintOutline(cy, context, scale, weight) {
  /** @param {import("cytoscape").SingularElementArgument} element */
  function colourOf(element) {
    if (element.hasClass("dim")) return PALETTE.faint;
    return element.hasClass("lit") ? PALETTE.accent : element.data("stroke");
  }
  for (const edge of cy.edges().toArray()) {
    if (edge.data("hidden")) continue;
    const [from, to] = [edge.source().position(), edge.target().position()];
    context.strokeStyle = shade(colourOf(edge));
    context.lineWidth = ((edge.hasClass("lit") ? 2 : 1) * weight) / scale;
    context.beginPath();
    context.moveTo(from.x, from.y);
    context.lineTo(to.x, to.y);
    context.stroke();
  }
  for (const node of cy.nodes().toArray()) {
    const [{ x, y }, least] = [node.position(), (5 * weight) / scale];
    const [w, h] = [Math.max(node.data("w"), least), Math.max(node.data("h"), least)];
    context.fillStyle = shade(colourOf(node));
    context.fillRect(x - w / 2, y - h / 2, w, h);
  }
}
