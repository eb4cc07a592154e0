// Buttons and fields. Each has a visible label or a title, by which people and tests find it.
import "./controls.css";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icons.jsx";

/** @typedef {import("preact").ComponentChildren} Children */
/** @typedef {import("./icons.jsx").IconName} IconName */
/** @typedef {string | string[]} Choice a value, or a value and its label */

/** @param {Choice} choice */
const pairOf = (choice) => (typeof choice === "string" ? [choice, choice] : choice);

/**
 * @param {object} props
 * @param {Children} [props.children]
 * @param {IconName} [props.icon]
 * @param {string} [props.title] its name, if it has no text
 * @param {string} [props.keys] its shortcut, for the tooltip
 * @param {"primary" | "quiet" | "danger"} [props.kind]
 * @param {boolean} [props.pressed]
 * @param {boolean} [props.disabled]
 * @param {boolean} [props.submit]
 * @param {() => unknown} [props.onClick]
 */
export function Button({ children, icon, title, keys, kind, pressed, disabled, submit, onClick }) {
  return (
    <button
      type={submit ? "submit" : "button"}
      class={`button ${kind ?? ""} ${children ? "" : "square"}`}
      title={title && keys ? `${title} (${keys})` : (title ?? keys)}
      aria-label={children ? undefined : title}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={() => onClick?.()}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** @param {Parameters<typeof Button>[0] & {icon: IconName, title: string}} props a button that is only an icon */
export const Tool = (props) => <Button kind="quiet" {...props} />;

/** @param {{label: Children, value: boolean | undefined, onChange: (value: boolean) => void, title?: string, disabled?: boolean}} props */
export function Check({ label, value, onChange, title, disabled }) {
  return (
    <label class="check" title={title}>
      <input
        type="checkbox"
        checked={!!value}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>{label}</span>
    </label>
  );
}

/** @param {{label: string, bare?: boolean, children: Children}} props a label above a control; `bare` hides it */
function Field({ label, bare, children }) {
  return (
    <label class="field">
      <span hidden={bare}>{label}</span>
      {children}
    </label>
  );
}

/**
 * What is typed stays while the field has the focus, whatever becomes of `value` meanwhile. Enter leaves the field.
 * @param {object} props
 * @param {string} props.label
 * @param {string | undefined} props.value
 * @param {(text: string) => void} [props.onInput] at each key
 * @param {(text: string) => void} [props.onChange] on leaving it changed
 * @param {(text: string) => string | false | undefined} [props.check] what is wrong with a text; it is then not passed on
 * @param {string} [props.placeholder]
 * @param {string[]} [props.suggestions]
 * @param {number} [props.lines] makes it a text area
 * @param {boolean} [props.code]
 * @param {boolean} [props.bare]
 * @param {boolean} [props.autofocus]
 */
export function TextField({ label, value, onInput, onChange, check, suggestions, lines, code, bare, ...rest }) {
  const [typed, setTyped] = useState(/** @type {string | undefined} */ (undefined));
  const id = useId();
  const fault = typed !== undefined && check?.(typed);
  const shared = {
    ...rest,
    class: code ? "code" : undefined,
    value: typed ?? value ?? "",
    spellcheck: false,
    "aria-label": label,
    "aria-invalid": !!fault,
    onInput: (/** @type {{currentTarget: {value: string}}} */ { currentTarget: { value: text } }) => {
      setTyped(text);
      if (!check?.(text)) onInput?.(text);
    },
    onChange: (/** @type {{currentTarget: {value: string}}} */ { currentTarget: { value: text } }) => {
      if (!check?.(text)) onChange?.(text);
    },
    onBlur: () => setTyped(undefined),
  };
  /** @param {import("preact").TargetedKeyboardEvent<HTMLInputElement>} event */
  function onKeyDown({ key, currentTarget }) {
    if (key === "Enter" && !currentTarget.form) currentTarget.blur();
  }
  return (
    <Field label={label} bare={bare}>
      {lines ? (
        <textarea rows={lines} {...shared} />
      ) : (
        <input type="text" list={suggestions && id} onKeyDown={onKeyDown} {...shared} />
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
 * An empty field is `undefined`.
 * @param {object} props
 * @param {string} props.label
 * @param {number | undefined} props.value
 * @param {(value: number | undefined) => void} props.onInput
 * @param {number} [props.min]
 * @param {boolean} [props.fractions]
 * @param {string} [props.placeholder]
 */
export function NumberField({ value, onInput, min = 0, fractions, ...rest }) {
  /** @param {string} text */
  const parse = (text) =>
    text.trim() ? Number(fractions ? text.replace(",", ".") : text.replace(/[\s_]|,(?=\d{3})/g, "")) : undefined;
  /** @param {string} text */
  function check(text) {
    const number = parse(text) ?? min;
    const fits = (fractions ? Number.isFinite(number) : Number.isSafeInteger(number)) && number >= min;
    return !fits && `A ${fractions ? "" : "whole "}number from ${min}`;
  }
  return <TextField {...rest} value={value?.toString()} check={check} onInput={(text) => onInput(parse(text))} />;
}

/** @param {{label: string, value: string | undefined, choices: Choice[], onChange: (value: any) => void, bare?: boolean}} props */
export function Select({ label, value, choices, onChange, bare }) {
  return (
    <Field label={label} bare={bare}>
      <select aria-label={label} value={value ?? ""} onChange={(event) => onChange(event.currentTarget.value)}>
        {choices.map(pairOf).map(([choice, text]) => (
          <option value={choice}>{text}</option>
        ))}
      </select>
    </Field>
  );
}

/**
 * A few choices side by side; as `tabs`, at the top of a panel.
 * @param {{label: string, value: string, choices: Choice[], onChange: (value: any) => void, tabs?: boolean}} props
 */
export function Segmented({ label, value, choices, onChange, tabs }) {
  return (
    <div class={tabs ? "tabs" : "segmented"} role="group" aria-label={label}>
      {choices.map(pairOf).map(([choice, text]) => (
        <button type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {text}
        </button>
      ))}
    </div>
  );
}

/**
 * A button that opens a panel of Buttons, which close it, or of Checks, which do not.
 * @param {{label: string, icon?: IconName, disabled?: boolean, children: Children}} props
 */
export function Menu({ label, icon, disabled, children }) {
  const [open, setOpen] = useState(false);
  const root = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => {
    /** @param {Event} event */
    const closeOutside = (event) => root.current?.contains(/** @type {Node} */ (event.target)) || setOpen(false);
    addEventListener("pointerdown", closeOutside, true);
    addEventListener("focusin", closeOutside);
    return () => {
      removeEventListener("pointerdown", closeOutside, true);
      removeEventListener("focusin", closeOutside);
    };
  }, []);
  return (
    <div class="menu" ref={root} onKeyDown={(event) => event.key === "Escape" && setOpen(false)}>
      <Button kind="quiet" icon={icon} title={label} pressed={open} disabled={disabled} onClick={() => setOpen(!open)}>
        {label}
        <Icon name="down" />
      </Button>
      {open && (
        <div
          role="menu"
          onClick={({ target }) => target instanceof Element && target.closest("button") && setOpen(false)}
        >
          {children}
        </div>
      )}
    </div>
  );
}

/** @param {{formats: Record<string, string>, disabled: boolean, onExport: (extension: string) => void}} props names by extension */
export function ExportMenu({ formats, disabled, onExport }) {
  return (
    <Menu label="Export" icon="download" disabled={disabled}>
      {Object.entries(formats).map(([extension, label]) => (
        <Button onClick={() => onExport(extension)}>{label}</Button>
      ))}
    </Menu>
  );
}

/** @param {{label: string, accept?: string, onPick: (file: {name: string, base64: string}) => void}} props for `Session.upload` */
export function FilePicker({ label, accept, onPick }) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  function read({ currentTarget }) {
    const [file, reader] = [currentTarget.files?.[0], new FileReader()];
    if (!file) return;
    reader.onload = () => onPick({ name: file.name, base64: String(reader.result).split("base64,")[1] ?? "" });
    reader.readAsDataURL(file);
    currentTarget.value = "";
  }
  return (
    <label class="button picker">
      <Icon name="upload" />
      {label}
      <input type="file" aria-label={label} accept={accept} onChange={read} />
    </label>
  );
}
