// Buttons, choices and menus. Each has a visible label or a title, by which people and tests find it.
import "./controls.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Field } from "./fields.jsx";
import { Icon } from "./icons.jsx";
import { drawNow } from "./presses.js";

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
 * Where a key moves the focus among the items of a menu.
 * @param {HTMLElement[]} items
 * @param {string} key
 */
function itemFor(items, key) {
  const at = items.findIndex((item) => item === document.activeElement);
  const step = { ArrowDown: (at + 1) % items.length, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 }[key];
  if (step !== undefined) return items.at(step);
  const following = [...items.slice(at + 1), ...items];
  return /^\S$/.test(key)
    ? following.find((item) => item.innerText.toLowerCase().startsWith(key.toLowerCase()))
    : undefined;
}

/**
 * A button that opens a panel of Buttons, which close it, or of Checks, which do not.
 * @param {{label: string, icon?: IconName, disabled?: boolean, framed?: boolean, children: Children}} props
 */
export function Menu({ label, icon, disabled, framed, children }) {
  const [open, setOpen] = useState(false);
  const root = useRef(/** @type {any} */ (null));
  useLayoutEffect(() => {
    if (!open) return;
    // It is fixed to the window, so that no panel clips it.
    const [{ left, top, bottom, width }, panel] = [root.current.getBoundingClientRect(), root.current.lastChild];
    if (framed) panel.style.minWidth = `${width}px`;
    const isAbove = bottom + panel.offsetHeight > innerHeight && top > innerHeight / 2;
    panel.style.maxHeight = `${(isAbove ? top : innerHeight - bottom) - 12}px`;
    panel.style.top = `${isAbove ? top - panel.offsetHeight - 4 : bottom + 4}px`;
    panel.style.left = `${Math.min(left, innerWidth - panel.offsetWidth - 8)}px`;
    /** @param {Event} event */
    const closeOutside = (event) => root.current.contains(event.target) || setOpen(false);
    const events = ["pointerdown", "focusin", "wheel"];
    events.forEach((name) => addEventListener(name, closeOutside, true));
    return () => events.forEach((name) => removeEventListener(name, closeOutside, true));
  }, [open]);
  /** @param {UIEvent} event a key leaves the focus on the button, where it began */
  function close({ detail }) {
    if (!detail && root.current?.contains(document.activeElement)) root.current.firstChild.focus();
    setOpen(false);
  }
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const isOwn = open ? !event.ctrlKey && !event.metaKey : event.key === "ArrowDown";
    if (!isOwn) return;
    event.stopPropagation();
    if (event.key === "Escape") close(event);
    else if (!open) (setOpen(true), drawNow());
    const item = itemFor([...root.current.querySelectorAll("[role=menu] :enabled")], event.key);
    item?.focus();
    if (item || event.key === "Escape") event.preventDefault();
  }
  const kind = framed ? undefined : "quiet";
  return (
    <div class={`menu ${framed ? "framed" : ""}`} ref={root} onKeyDown={onKeyDown}>
      <Button kind={kind} icon={icon} title={label} pressed={open} disabled={disabled} onClick={() => setOpen(!open)}>
        {label}
        <Icon name="down" />
      </Button>
      {open && (
        <div
          role="menu"
          class="fixed"
          onClick={(event) => event.target instanceof Element && event.target.closest("button") && close(event)}
        >
          {children}
        </div>
      )}
    </div>
  );
}

/**
 * A drop-down that acts. Unlike in a Select, looking through its choices does nothing: only Enter or a click does.
 * @param {{label: string, choices: Choice[], icon?: IconName, onPick: (value: any) => unknown}} props
 */
export function ActionMenu({ label, choices, icon, onPick }) {
  return (
    <Menu label={label} icon={icon} disabled={!choices.length} framed>
      {choices.map(pairOf).map(([choice, text]) => (
        <Button onClick={() => onPick(choice)}>{text}</Button>
      ))}
    </Menu>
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
