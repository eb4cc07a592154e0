// One stage of the chain: the server's SVG, to scroll, zoom and click.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Select, Tool } from "../../widgets/controls.jsx";
import { Empty } from "../../widgets/panels.jsx";

/** @typedef {{name: string, key: string, svg?: string, reason?: string}} Picture */
/** @typedef {Record<"taken" | "current" | "absent", Set<string>>} Marks */

const [ZOOM_STEP, SMALLEST_FIT, MARGIN, SLACK] = [1.25, 0.78, 32, 4];
const KEY = /^e\d+$/;

/** @param {string} text SVG, in which the server has escaped all of the user's text */
function parse(text) {
  const svg = /** @type {SVGSVGElement} */ (
    new DOMParser().parseFromString(text, "image/svg+xml").querySelector("svg")
  );
  for (const style of svg.querySelectorAll("style")) style.remove();
  // A line is too thin to click.
  for (const line of svg.querySelectorAll(".edge > path, .shaft")) {
    const wide = /** @type {Element} */ (line.cloneNode());
    wide.setAttribute("class", "reach");
    line.before(wide);
  }
  const heads = svg.querySelector(".heads");
  if (heads) svg.append(heads);
  return svg;
}

/** @param {Picture} picture a wider one gets more of the window, within reason */
const shareOf = ({ svg }) => Math.max(300, Math.min(600, Number(svg?.match(/viewBox="\S+ \S+ ([\d.]+)/)?.[1] ?? 0)));

/**
 * Scrolls to the first of some elements, unless one is in sight.
 * @param {HTMLElement} box
 * @param {Element[]} elements
 */
function reveal(box, elements) {
  const frame = box.getBoundingClientRect();
  const places = elements.map((element) => (element.querySelector("text") ?? element).getBoundingClientRect());
  /** @param {DOMRect} place */
  const fitsAcross = (place) => place.left >= frame.left && place.right <= frame.right;
  /** @param {DOMRect} place */
  const fitsDown = (place) => place.top > frame.top + 2 * MARGIN && place.bottom < frame.bottom - MARGIN;
  if (!places.length || places.some((place) => fitsAcross(place) && fitsDown(place))) return;
  const [place] = places;
  box.scrollBy(
    fitsAcross(place) ? 0 : (place.left + place.right - frame.left - frame.right) / 2,
    fitsDown(place) ? 0 : (place.top + place.bottom - frame.top - frame.bottom) / 2,
  );
}

/**
 * @param {{title: string, pictures: Picture[], marks: Marks, isWide: boolean, onWiden: () => void,
 *   onSelect: (key?: string) => void}} props
 */
export function Stage({ title, pictures, marks, isWide, onWiden, onSelect }) {
  const box = useRef(/** @type {any} */ (null));
  const [chosen, choose] = useState(0);
  const [zoom, setZoom] = useState(/** @type {number | undefined} */ (undefined));
  const picture = pictures[chosen] ?? pictures[0];
  const scale = useRef(1);
  const svg = () => /** @type {SVGSVGElement | null} */ (box.current.querySelector("svg"));
  const elements = () => [...(svg()?.querySelectorAll("g[id]") ?? [])];
  const keepHeads = () =>
    svg()
      ?.querySelector(".heads")
      ?.setAttribute("transform", `translate(0 ${box.current.scrollTop / scale.current})`);
  function resize() {
    const shown = svg();
    if (!shown) return;
    const { width, height } = shown.viewBox.baseVal;
    // Graphviz measures in points.
    const natural = shown.matches(".sequence") ? 1 : 1.2;
    const fit = Math.min(natural, Math.max((box.current.offsetWidth - MARGIN) / width, SMALLEST_FIT * natural));
    scale.current = zoom ?? fit;
    Object.assign(shown.style, { width: `${width * scale.current}px`, height: `${height * scale.current}px` });
    keepHeads();
  }
  useLayoutEffect(() => box.current.replaceChildren(...(picture.svg ? [parse(picture.svg)] : [])), [picture.svg]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(resize);
    observer.observe(box.current, { box: "border-box" });
    resize();
    return () => observer.disconnect();
  }, [picture.svg, zoom]);
  useLayoutEffect(() => {
    const first = svg()?.matches(".sequence") ? null : svg()?.querySelector(".node");
    reveal(box.current, first ? [first] : []);
  }, [picture.svg]);
  useLayoutEffect(() => {
    const holds = (/** @type {Picture} */ other) =>
      [...marks.current].some((key) => other.svg?.includes(`id="${key}"`));
    if (!holds(picture) && pictures.some(holds)) choose(pictures.findIndex(holds));
  }, [marks.current]);
  useLayoutEffect(() => {
    for (const element of elements()) {
      for (const [name, keys] of Object.entries(marks)) element.classList.toggle(name, keys.has(element.id));
    }
    const current = elements().filter((element) => marks.current.has(element.id));
    reveal(box.current, current);
  }, [picture.svg, marks]);

  const drag = useRef({ x: 0, y: 0, hasMoved: false }).current;
  /** @param {PointerEvent} event */
  function pan({ buttons, clientX: x, clientY: y }) {
    if (buttons !== 1 || !(drag.hasMoved ||= Math.hypot(x - drag.x, y - drag.y) > SLACK)) return;
    box.current.scrollBy(drag.x - x, drag.y - y);
    Object.assign(drag, { x, y });
  }
  /** @param {MouseEvent} event */
  function pick({ target }) {
    const group = target instanceof Element && target.closest("g[id], .edge");
    // An arrow that several transitions share stands for the first.
    const keyed = group && (KEY.test(group.id) ? group : group.matches(".edge") && group.querySelector("g[id]"));
    if (!drag.hasMoved) onSelect(keyed ? keyed.id : undefined);
  }
  /** @param {number} factor */
  const zoomBy = (factor) => setZoom(Math.min(4, Math.max(0.05, scale.current * factor)));
  function fitAll() {
    const { width = 1, height = 1 } = svg()?.viewBox.baseVal ?? {};
    const whole = Math.min((box.current.offsetWidth - MARGIN) / width, (box.current.offsetHeight - MARGIN) / height, 2);
    setZoom(zoom === whole ? undefined : whole);
  }
  return (
    <section class="stage" aria-label={title} style={{ flexGrow: shareOf(picture) }}>
      <header class="row">
        <h2 class="clip">{title}</h2>
        {pictures.length > 1 ? (
          <Select
            label={`${title} shown`}
            value={`${pictures.indexOf(picture)}`}
            choices={pictures.map(({ name }, index) => [`${index}`, name])}
            onChange={(index) => choose(Number(index))}
            bare
          />
        ) : (
          <span class="grow" />
        )}
        <Tool icon="minus" title="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <Tool icon="plus" title="Zoom in" onClick={() => zoomBy(ZOOM_STEP)} />
        <Tool icon="fit" title="Show all of it" onClick={fitAll} />
        <Tool icon="eye" title="Show this one alone" pressed={isWide} onClick={onWiden} />
      </header>
      <div
        class="sheet"
        hidden={!picture.svg}
        ref={box}
        onScroll={keepHeads}
        onWheel={(event) => event.ctrlKey && (event.preventDefault(), zoomBy(ZOOM_STEP ** (-event.deltaY / 120)))}
        onPointerDown={(event) => Object.assign(drag, { x: event.clientX, y: event.clientY, hasMoved: false })}
        onPointerMove={pan}
        onClick={pick}
      />
      {!picture.svg && <Empty icon="info" title="Not drawn" children={picture.reason} />}
    </section>
  );
}
