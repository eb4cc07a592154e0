// Keyboard shortcuts.
import { useLayoutEffect, useRef } from "preact/hooks";
import { takesText } from "../widgets/ahead.js";
import { drawNow } from "../widgets/presses.js";
import { commitFields, hasDraft } from "../widgets/typing.js";

/** @param {KeyboardEvent} event */
function chordOf(event) {
  const isCharacter = event.key.length === 1;
  const shift = event.shiftKey && (!isCharacter || /[a-z]/i.test(event.key));
  const key = isCharacter ? event.key.toUpperCase() : event.key;
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${shift ? "Shift+" : ""}${key}`;
}

/**
 * Whether the focused control needs the key itself.
 * @param {Element} target
 * @param {string} chord
 */
function isTaken(target, chord) {
  if (target.closest("dialog")) return true;
  if (takesText(target)) {
    return /^Ctrl\+(Z|Shift\+Z|Y)$/.test(chord) ? hasDraft(target) : !/^Ctrl\+(S|Shift\+S|F|Enter)$/.test(chord);
  }
  if (target.closest("input, select, .menu.framed, [role=menu]")) return !chord.startsWith("Ctrl+");
  return target.matches("button, summary") && (chord === "Enter" || chord === " ");
}

/**
 * Shortcuts by chord: "Delete", "N", "Ctrl+Shift+Z", "ArrowLeft". Fields and dialogs keep their keys. One that is
 * pressed in a field, such as Ctrl+S, acts once that field's text is accepted.
 * @param {Record<string, (() => unknown) | false | undefined>} actions
 */
export function useKeys(actions) {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    async function onKey(event) {
      const chord = event.key ? chordOf(event) : "";
      const target = event.target instanceof Element ? event.target : document.body;
      if (!latest.current[chord] || isTaken(target, chord)) return;
      event.preventDefault();
      if (hasDraft(target)) {
        if (!(await commitFields())) return;
        drawNow();
      }
      const action = latest.current[chord];
      if (action) action();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
