// Fields that are typed into. How they all behave is in typing.js.
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useTyping } from "./typing.js";

/** @typedef {import("preact").ComponentChildren} Children */

const MOST_ROWS = 8;

/** @param {{label: string, bare?: boolean, children: Children}} props a label above a control; `bare` hides it */
export function Field({ label, bare, children }) {
  return (
    <label class="field">
      <span hidden={bare}>{label}</span>
      {children}
    </label>
  );
}

/**
 * @typedef {object} Look
 * @property {string} [placeholder]
 * @property {string[]} [suggestions]
 * @property {boolean} [multiline] grows with its lines, which Shift+Enter breaks; so does any text that has several
 * @property {boolean} [code]
 * @property {boolean} [bare]
 * @property {{current: HTMLInputElement | HTMLTextAreaElement | null}} [handle] gets the element
 * @property {Record<string, unknown>} [attributes] further ones for the element, such as `wrap` or `onScroll`
 */

/** @param {import("./typing.js").Typing & Look} props */
export function TextField(props) {
  const { label, placeholder, suggestions, lines, multiline, code, bare, handle } = props;
  const { attributes, fault } = useTyping(props);
  const id = useId();
  const rows = attributes.value.split("\n").length;
  // One element must not be swapped for the other under the cursor.
  const isArea = useRef(false);
  const isFocused = attributes.ref.current === document.activeElement;
  if (!isFocused) isArea.current = !!lines || !!multiline || rows > 1;
  useLayoutEffect(() => void (handle && (handle.current = attributes.ref.current)));
  const shared = { ...props.attributes, ...attributes, placeholder, class: code ? "code" : undefined };
  return (
    <Field label={label} bare={bare}>
      {isArea.current ? (
        <textarea rows={lines ?? Math.min(rows, MOST_ROWS)} {...shared} />
      ) : (
        <input type="text" list={suggestions && id} {...shared} />
      )}
      {suggestions && (
        <datalist
          id={id}
          children={suggestions.map((text) => (
            <option value={text} />
          ))}
        />
      )}
      {fault && <small>{fault}</small>}
    </Field>
  );
}

/**
 * An empty field is `undefined`. A comma is refused, since it marks fractions for some and thousands for others.
 * @param {object} props
 * @param {string} props.label
 * @param {number | undefined} props.value
 * @param {(value: number | undefined) => unknown} props.onChange as that of a TextField
 * @param {number} [props.min]
 * @param {boolean} [props.fractions]
 * @param {string} [props.placeholder]
 * @param {boolean} [props.bare]
 */
export function NumberField({ value, onChange, min = 0, fractions, ...rest }) {
  /** @param {string} text */
  const parse = (text) => (text.trim() ? Number(text) : undefined);
  /** @param {string} text */
  function check(text) {
    const number = parse(text);
    if (number === undefined) return false;
    const isWritten = (fractions ? /^-?[\d.]+(e[-+]?\d+)?$/i : /^-?\d+$/).test(text.trim());
    if (isWritten && number >= min && number <= Number.MAX_SAFE_INTEGER) return false;
    const wanted = fractions ? `a number from ${min}, such as 2.5` : `a whole number from ${min}`;
    return `${rest.label} takes ${wanted}${text.includes(",") ? ", with no comma" : ""}.`;
  }
  return <TextField {...rest} value={value?.toString()} check={check} onChange={(text) => onChange(parse(text))} />;
}

/**
 * A field for a name, where that name is shown. Give it the `key` of what it renames.
 * @param {object} props
 * @param {string} props.value
 * @param {(text: string | undefined) => unknown} props.onDone is called once, and removes the field; it gets no text
 *   after Esc or a failed `check`, and may refuse one as a TextField's `onChange` does
 * @param {(text: string) => string | false | undefined} [props.check]
 * @param {() => Element | undefined} [props.over] finds the name to lie over; without it, the field is in the flow
 */
export function Renamer({ value, onDone, check, over }) {
  const isDone = useRef(false);
  /** @param {string | undefined} text */
  function finish(text) {
    if (isDone.current) return;
    isDone.current = true;
    return onDone(text);
  }
  const onEnd = (/** @type {boolean} */ isKept) => finish(isKept ? value : undefined);
  const { attributes, fault } = useTyping({
    label: "New name",
    value,
    check,
    onChange: finish,
    onEnd,
    autofocus: true,
  });
  useLayoutEffect(() => over?.()?.scrollIntoView({ block: "nearest", inline: "nearest" }), []);
  useLayoutEffect(() => {
    const name = over?.()?.getBoundingClientRect();
    if (!name) return;
    const box = { left: name.left - 6, top: name.top + name.height / 2, width: Math.max(name.width + 12, 170) };
    for (const [side, pixels] of Object.entries(box)) attributes.ref.current.style[side] = `${pixels}px`;
  });
  return <input type="text" class={`renamer ${over ? "over" : ""}`} title={fault || undefined} {...attributes} />;
}
