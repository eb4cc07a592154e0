// Keys that are typed ahead of their field. An unseen input catches them, so that accents, input methods and pasting
// work as anywhere, and they are played back once the field has the focus. Clicks that follow them wait too, so
// that all happens as if the server had answered at once.
import { drawNow, remember } from "./presses.js";

const CONTROLS = "button:enabled, input:enabled, select:enabled, textarea:enabled";
/** @type {Record<string, string>} */
const COMMANDS = { Backspace: "delete", Delete: "forwardDelete" };

/** @type {(string | KeyboardEvent | (() => void))[]} texts, the keys that are none, and what plays a click */
let held = [];
/** @type {{focused: Element | null} | undefined} */
let hold;

const catcher = Object.assign(document.createElement("input"), { className: "catcher", tabIndex: -1 });

/**
 * @param {unknown} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
export const takesText = (element) =>
  element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && element.type === "text");

/** @param {unknown} input */
const isChord = (input) => input instanceof KeyboardEvent && (input.ctrlKey || input.metaKey) && !input.altKey;

/**
 * Holds the keys until a text field takes the focus.
 * @returns {() => void} to call when the wait is over; if no field has come, what was typed for it is dropped
 */
export function holdKeys() {
  const own = (hold = { focused: document.activeElement });
  return () => void setTimeout(() => hold === own && giveUp());
}

function giveUp() {
  drawNow();
  if (!hold) return;
  const { focused } = hold;
  const wasCatching = document.activeElement === catcher;
  takeText();
  const click = held.findIndex((input) => input instanceof Function);
  held = held.filter((input, at) => isChord(input) || (click >= 0 && at >= click));
  hold = undefined;
  if (wasCatching && focused instanceof HTMLElement) focused.focus();
  playBack();
}

function takeText() {
  if (catcher.value) held.push(catcher.value);
  catcher.value = "";
}

async function playBack() {
  catcher.remove();
  // A key may ask for the next field, for which the rest wait in turn.
  while (held.length && !hold) {
    const next = held[0];
    const [key, ...rest] = typeof next === "string" ? next : [next];
    held.splice(0, 1, ...(rest.length ? [rest.join("")] : []));
    if (key instanceof Function) key();
    else play(typeof key === "string" ? new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }) : key);
    drawNow();
    await undefined;
  }
}

/** @param {KeyboardEvent} event is dispatched, and then does what the browser does only for real keys */
function play(event) {
  const { key, shiftKey } = event;
  const target = document.activeElement ?? document.body;
  if (!target.dispatchEvent(event) || !takesText(target)) return;
  if (isChord(event)) {
    if (key.toLowerCase() === "a") target.select();
  } else if (key === "Tab") {
    const controls = [...document.querySelectorAll(CONTROLS)].filter((control) => control.checkVisibility());
    const next = /** @type {HTMLElement | undefined} */ (controls[controls.indexOf(target) + (shiftKey ? -1 : 1)]);
    next?.focus();
    if (next instanceof HTMLInputElement) next.select();
  } else if (key === "Enter") {
    if (target instanceof HTMLTextAreaElement) document.execCommand("insertLineBreak");
    else target.form?.requestSubmit();
  } else if (COMMANDS[key]) document.execCommand(COMMANDS[key]);
  else if ([...key].length === 1) document.execCommand("insertText", false, key);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (!hold) return;
  event.stopImmediatePropagation();
  if (!catcher.isConnected) document.body.append(catcher);
  catcher.focus();
  const { key, isComposing } = event;
  const isCommand = isChord(event)
    ? /^([aszy]|Enter)$/i.test(key)
    : /^(Enter|Escape|Tab|Backspace|Delete|F2)$/.test(key);
  if (isComposing || !isCommand) return;
  event.preventDefault();
  takeText();
  held.push(new KeyboardEvent("keydown", event));
}

/**
 * @param {Element} target
 * @param {MouseEvent} event
 */
function holdClick(target, event) {
  const around = target.closest(`${CONTROLS}, label, [role=option], [role=treeitem]`) ?? target;
  const [find, inner] = [remember(around), [...around.querySelectorAll("*")].indexOf(target)];
  takeText();
  held.push(() => {
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    drawNow();
    const found = find() ?? /** @type {HTMLElement} */ (around);
    found.focus();
    (found.querySelectorAll("*")[inner] ?? found).dispatchEvent(new MouseEvent(event.type, event));
  });
}

/** @param {MouseEvent} event */
function onMouse(event) {
  if (!hold) return;
  // Before any key, a press means that the user has turned to something else.
  if (!held.length && !catcher.value) return void (event.type === "pointerdown" && giveUp());
  event.stopImmediatePropagation();
  event.preventDefault();
  if (event.type.endsWith("click")) holdClick(/** @type {Element} */ (event.target), event);
}

addEventListener("keydown", onKeyDown, true);
addEventListener("focusin", ({ target }) => {
  if (!hold || target === catcher || !takesText(target)) return;
  hold = undefined;
  takeText();
  queueMicrotask(playBack);
});
for (const type of /** @type {const} */ (["pointerdown", "mousedown", "click", "dblclick"])) {
  addEventListener(type, onMouse, true);
}
