// The model's text, with line numbers.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { TextField } from "../../widgets/fields.jsx";

const LINE_HEIGHT = 20;

/**
 * @param {object} props
 * @param {string} props.text
 * @param {string} [props.typed] what stands in its place while the user types
 * @param {{line: number}} [props.sought]
 * @param {(typed?: string) => void} props.onType
 * @param {(text: string) => unknown} props.onChange
 */
export function Source({ text, typed = text, sought, onType, onChange }) {
  const [gutter, area] = [useRef(/** @type {any} */ (null)), useRef(/** @type {any} */ (null))];
  const lines = useMemo(() => typed.split("\n"), [typed]);
  useLayoutEffect(() => {
    if (!sought) return;
    const start = lines.slice(0, sought.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    area.current.focus();
    area.current.setSelectionRange(start, start + (lines[sought.line - 1]?.length ?? 0));
    area.current.scrollTo(0, sought.line * LINE_HEIGHT - area.current.clientHeight / 2);
  }, [sought]);
  return (
    <div class="source" onFocusOut={() => document.activeElement === area.current || onType()}>
      <pre ref={gutter} aria-hidden children={lines.map((_, index) => index + 1).join("\n")} />
      <TextField
        label="The model's text"
        value={text}
        onInput={onType}
        onChange={(next) => (onType(), onChange(next))}
        handle={area}
        attributes={{ wrap: "off", onScroll: () => gutter.current.scrollTo(0, area.current.scrollTop) }}
        lines={1}
        keeps
        code
        bare
      />
    </div>
  );
}
