// The page holds still from a press to its click, and while Tab moves the focus. Else the redraw for the field that
// is being left, or for an answer of the server, could take the control away from under the user.
import { options } from "preact";

const DRAG_PIXELS = 4;
const CONTROLS = "button, input, label";

/** @type {{x?: number, y?: number} | undefined} */ let press;
/** @type {(() => void) | undefined} */ let waiting;

/** Draws what has changed, unless the page holds still. */
function draw() {
  if (press) return;
  const due = waiting;
  waiting = undefined;
  due?.();
}

/** Draws what has changed now, so that the next handler sees it. */
export function drawNow() {
  press = undefined;
  draw();
}

options.debounceRendering = (due) => {
  waiting = due;
  queueMicrotask(draw);
};

/** @type {<K extends keyof WindowEventMap>(name: K, handler: (event: WindowEventMap[K]) => unknown) => void} */
const before = (name, handler) => addEventListener(name, handler, true);

// The list of a drop-down swallows the button's release.
before("mousedown", ({ button, target, x, y }) => {
  if (button === 0 && !(target instanceof HTMLSelectElement)) press = { x, y };
});
before("pointermove", ({ x, y }) => Math.hypot(x - (press?.x ?? x), y - (press?.y ?? y)) > DRAG_PIXELS && drawNow());
before("mouseup", ({ target }) => {
  const control = waiting && target instanceof Element && target.closest(CONTROLS);
  if (control) drawAround(control);
  else releaseSoon();
});
before("click", drawNow);
before("dragstart", drawNow);
before("keydown", ({ key }) => {
  drawNow();
  if (key !== "Tab") return;
  press = {};
  releaseSoon();
});

/** @param {Element} element */
const nameOf = (element) => element.ariaLabel ?? element.textContent;

/**
 * Remembers an element as the user knows it, by its name, since a redraw may replace it or use it for something else.
 * @param {Element} element
 * @returns {() => HTMLElement | undefined} finds the one that then has its name, and its rank among those
 */
export function remember(element) {
  const name = nameOf(element);
  const alike = () => [...document.querySelectorAll(element.localName)].filter((each) => nameOf(each) === name);
  const rank = alike().indexOf(element);
  return () => /** @type {HTMLElement | undefined} */ (alike()[rank]);
}

/** @param {Element} control is about to be clicked; if the redraw replaces it, its like is */
function drawAround(control) {
  const find = remember(control);
  drawNow();
  if (!control.isConnected) find()?.click();
}

/** Draws after the events that follow this one at once. */
function releaseSoon() {
  const ending = press;
  setTimeout(() => press === ending && drawNow());
}
