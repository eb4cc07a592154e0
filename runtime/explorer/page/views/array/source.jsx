// The model's text, with line numbers.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

const LINE_HEIGHT = 20;

/** @param {{text: string, sought?: {line: number}, onInput: (text: string) => void}} props */
export function Source({ text, sought, onInput }) {
  const [gutter, area] = [useRef(/** @type {any} */ (null)), useRef(/** @type {any} */ (null))];
  const lines = useMemo(() => text.split("\n"), [text]);
  useLayoutEffect(() => {
    if (!sought) return;
    const start = lines.slice(0, sought.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    area.current.focus();
    area.current.setSelectionRange(start, start + (lines[sought.line - 1]?.length ?? 0));
    area.current.scrollTo(0, sought.line * LINE_HEIGHT - area.current.clientHeight / 2);
  }, [sought]);
  return (
    <div class="source">
      <pre ref={gutter} aria-hidden children={lines.map((_, index) => index + 1).join("\n")} />
      <textarea
        aria-label="The model's text"
        ref={area}
        spellcheck={false}
        wrap="off"
        value={text}
        onScroll={({ currentTarget }) => gutter.current.scrollTo(0, currentTarget.scrollTop)}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </div>
  );
}
