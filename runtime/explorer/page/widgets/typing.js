// How every text field behaves. What is typed is a draft, which no redraw touches, until it is committed or dropped.
// A draft keeps the `onChange` and `check` of its first key, so it goes to the object that it was begun for.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { drawNow } from "./presses.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Input */
/**
 * @typedef {object} Typing
 * @property {string} label
 * @property {string | undefined} value
 * @property {(text: string) => unknown} [onChange] once, on Enter, on leaving or on saving, if the text has changed;
 *   a string that it returns or promises is why the text is refused
 * @property {(text: string) => void} [onInput] at each key: for filters and a dialog's own state
 * @property {(text: string) => string | false | undefined} [check] what is wrong with a text; it is then refused
 * @property {(isKept: boolean) => void} [onEnd] the user is done, and `onChange` is not called
 * @property {boolean} [autofocus] takes the focus, with its text selected, when it appears or this turns true
 * @property {boolean} [stays] keeps the focus after Enter
 * @property {boolean} [keeps] Esc commits too: for a text that may be long work
 * @property {number} [lines] makes it an editor of that height, in which Enter breaks the line
 */
/** @typedef {{text: string, begun: Typing}} Draft */
/**
 * @typedef {object} State
 * @property {Typing} props
 * @property {Draft} [draft]
 * @property {Draft} [sent] committed, and shown until the answer comes
 * @property {string} [refusal]
 * @property {number} rank among the fields of its label, when it took the focus
 * @property {boolean} isNew it came with the latest redraw
 * @property {boolean} [isGone]
 */

/** @type {Map<Element, {state: State, commit: () => boolean, redraw: () => void}>} */
const mounted = new Map();
/** @type {Set<Promise<boolean>>} commits whose answer is yet to come */
const underWay = new Set();

// An input method's keys are its own. Safari ends a composition before it tells of the key that did so.
addEventListener("keydown", (event) => (event.isComposing || event.keyCode === 229) && event.stopPropagation(), true);

/** Where refusals are told, since their field may be gone. */
export const refusals = { tell: (/** @type {string} */ _text) => {} };

/** @param {Element} element whether it holds text that is not yet committed */
export const hasDraft = (element) => !!mounted.get(element)?.state.draft;

/**
 * Commits what is being typed: `onChange` has been called when this returns.
 * @returns {Promise<boolean>} once all commits are answered, whether none was refused
 */
export async function commitFields() {
  const accepted = [...mounted.values()].map(({ commit }) => commit());
  return [...accepted, ...(await Promise.all(underWay))].every(Boolean);
}

/** @param {string} label */
const fieldsNamed = (label) =>
  [...document.querySelectorAll("input, textarea")].filter((each) => each.ariaLabel === label);

/**
 * A redraw has removed the field that had the focus. The one that it has put in its place goes on from there.
 * @param {Input} old
 * @param {State} state
 * @param {() => void} commit for when there is none
 */
function handOver(old, state, commit) {
  const { selectionStart, selectionEnd } = old;
  queueMicrotask(() => {
    const input = /** @type {Input} */ (fieldsNamed(state.props.label)[state.rank]);
    const heir = document.activeElement === document.body && mounted.get(input);
    if (!heir || !heir.state.isNew) return commit();
    heir.state.draft = state.draft;
    if (state.draft) input.value = state.draft.text;
    input.focus({ preventScroll: true });
    input.setSelectionRange(selectionStart, selectionEnd);
    heir.redraw();
  });
}

/**
 * @param {Typing} props
 * @returns the attributes of the input or text area, and what is wrong with its text
 */
export function useTyping(props) {
  const ref = useRef(/** @type {any} */ (null));
  const state = useRef(/** @type {State} */ ({ props, rank: 0, isNew: true })).current;
  const [, setDrawn] = useState({});
  const redraw = () => setDrawn({});
  if (props.value !== state.props.value) state.refusal = undefined;
  state.props = props;

  /** @param {unknown} answer */
  function accept(answer) {
    if (typeof answer !== "string" || !answer) return true;
    state.refusal = answer;
    refusals.tell(answer);
    return false;
  }

  /** @returns {boolean} false if the text is refused at once */
  function commit() {
    const { draft } = state;
    if (!draft) return true;
    state.draft = undefined;
    redraw();
    const { value = "", check, onChange, onEnd } = draft.begun;
    const isSame = draft.text === value;
    if (isSame || !accept(check?.(draft.text))) {
      onEnd?.(isSame);
      return isSame;
    }
    const answer = onChange?.(draft.text);
    if (!(answer instanceof Promise)) return accept(answer);
    state.sent = draft;
    const answered = answer.then(accept).finally(() => {
      underWay.delete(answered);
      if (state.sent === draft) state.sent = undefined;
      redraw();
    });
    underWay.add(answered);
    return true;
  }

  function finish() {
    if (state.draft) return commit();
    state.props.onEnd?.(true);
    return true;
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const input = /** @type {Input} */ (ref.current);
    if (event.key === "Escape") {
      if (props.keeps) commit();
      if (state.draft && props.onChange) event.preventDefault();
      state.draft = state.refusal = undefined;
      props.onEnd?.(false);
      redraw();
      if (!input.form) input.blur();
    } else if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) {
      if (props.lines || (event.shiftKey && input instanceof HTMLTextAreaElement)) return;
      if (!finish()) {
        event.preventDefault();
        drawNow();
        input.select();
      } else if (!input.form) {
        event.preventDefault();
        if (!props.stays) input.blur();
      }
    }
  }

  function onFocus() {
    state.rank = fieldsNamed(props.label).indexOf(ref.current);
    if (state.refusal) redraw();
    state.refusal = undefined;
  }

  /** @param {{currentTarget: Input}} event */
  function onInput({ currentTarget: { value: text } }) {
    const shown = { ...props, value: state.sent?.text ?? props.value };
    state.draft = { text, begun: state.draft?.begun ?? shown };
    state.refusal = undefined;
    redraw();
    if (!props.check?.(text)) props.onInput?.(text);
  }

  useLayoutEffect(() => {
    const input = ref.current;
    mounted.set(input, { state, commit, redraw });
    return () => void mounted.delete(input);
  });
  useLayoutEffect(() => {
    queueMicrotask(() => (state.isNew = false));
    return () => {
      state.isGone = true;
      if (document.activeElement === ref.current) handOver(ref.current, state, commit);
      else commit();
    };
  }, []);
  useLayoutEffect(() => {
    if (!props.autofocus) return;
    ref.current.focus({ preventScroll: !!props.onEnd });
    ref.current.select();
  }, [props.autofocus]);

  const fault = state.draft?.begun.check?.(state.draft.text) || state.refusal;
  const attributes = {
    ref,
    value: (state.draft ?? state.sent)?.text ?? props.value ?? "",
    spellcheck: false,
    autocomplete: "off",
    autofocus: props.autofocus,
    "aria-label": props.label,
    "aria-invalid": !!fault,
    onKeyDown,
    onInput,
    onFocus,
    // The field is still the active one if it is the window that has lost the focus.
    onBlur: () => state.isGone || document.activeElement === ref.current || finish(),
  };
  return { attributes, fault };
}
