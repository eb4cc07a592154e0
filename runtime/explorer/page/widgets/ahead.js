// Keys that are typed ahead of their field. An unseen input catches them, so that accents, input methods and pasting
// work as anywhere, and they are played back once the field has the focus.
import { drawNow } from "./presses.js";

const CONTROLS = "button:enabled, input:enabled, select:enabled, textarea:enabled";
/** @type {Record<string, string>} */
const COMMANDS = { Backspace: "delete", Delete: "forwardDelete" };

/** @type {(string | KeyboardEvent)[]} texts, and the keys that are none */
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
  catcher.value = "";
  held = held.filter((key) => typeof key !== "string" && (key.ctrlKey || key.metaKey));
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
    play(typeof key === "string" ? new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }) : key);
    drawNow();
    await undefined;
  }
}

/** @param {KeyboardEvent} event is dispatched, and then does what the browser does only for real keys */
function play(event) {
  const { key, shiftKey } = event;
  const target = document.activeElement ?? document.body;
  if (!target.dispatchEvent(event) || !takesText(target)) return;
  if (event.ctrlKey || event.metaKey) {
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
  const isChord = (event.ctrlKey || event.metaKey) && !event.altKey;
  const isCommand = isChord ? /^([aszy]|Enter)$/i.test(key) : /^(Enter|Escape|Tab|Backspace|Delete|F2)$/.test(key);
  if (isComposing || !isCommand) return;
  event.preventDefault();
  takeText();
  held.push(new KeyboardEvent("keydown", event));
}

addEventListener("keydown", onKeyDown, true);
addEventListener("focusin", ({ target }) => {
  if (!hold || target === catcher || !takesText(target)) return;
  hold = undefined;
  takeText();
  queueMicrotask(playBack);
});
// A click means that the user has turned to something else.
addEventListener("pointerdown", () => hold && giveUp(), true);
