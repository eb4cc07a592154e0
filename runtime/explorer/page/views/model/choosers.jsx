// Dialogs that search as one types: for the class of a new object, and for the target of a reference.
import { useState } from "preact/hooks";
import { useAnswer } from "../../shell/hooks.js";
import { TextField } from "../../widgets/controls.jsx";
import { Dialog, Empty, List } from "../../widgets/panels.jsx";
import { Glyph } from "./tree.jsx";

/** @typedef {import("../../shell/app.js").App} App */
/** @typedef {{class: string, package: string, feature?: string, is_open?: boolean}} Addition */
/** @typedef {{id?: string, label: string, class: string, place?: string, is_own?: boolean}} Target */

/**
 * @template {{class: string}} T
 * @param {object} props
 * @param {App} props.app
 * @param {string} props.title
 * @param {T[]} props.items
 * @param {number} [props.total]
 * @param {boolean} [props.pending]
 * @param {string} props.search
 * @param {(text: string) => void} props.onSearch
 * @param {(item: T) => string[]} props.texts its name, and a remark
 * @param {(item: T) => void} props.onChoose
 */
function Chooser({ app, title, items, total = items.length, pending, search, onSearch, texts, onChoose }) {
  const [current, setCurrent] = useState(0);
  const [isEntered, setEntered] = useState(false);
  /** @param {number} index */
  const choose = (index) => items[index] && (app.show(), onChoose(items[index]));
  // Enter may be pressed before the answer to what was typed has come.
  if (isEntered && !pending) queueMicrotask(() => (setEntered(false), choose(current)));
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) (event.preventDefault(), setCurrent(Math.max(0, Math.min(current + step, items.length - 1))));
  }
  /** @param {T} item */
  const row = (item) => (
    <>
      <Glyph kind={item.class} />
      <span class="grow clip">{texts(item)[0]}</span>
      <span class="hint clip">{texts(item)[1]}</span>
    </>
  );
  const hint = total > items.length && `The first ${items.length} of ${total}. Type to narrow.`;
  const extra = <span class="hint grow">{hint}</span>;
  return (
    <Dialog app={app} title={title} action="Choose" extra={extra} onSubmit={() => setEntered(true)}>
      <div class="chooser stack" onKeyDown={onKeyDown}>
        <TextField
          label="Search"
          placeholder="Search"
          value={search}
          onInput={(text) => (onSearch(text), setCurrent(0))}
          bare
          autofocus
        />
        {items.length || pending ? (
          <List label="Choices" items={items} height={30} row={row} current={current} onPick={choose} />
        ) : (
          <Empty title="Nothing fits" />
        )}
      </div>
    </Dialog>
  );
}

/** @param {{app: App, title: string, additions: Addition[], onChoose: (addition: Addition) => void}} props */
export function ClassChooser({ additions, ...rest }) {
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  /** @param {Addition} addition */
  const isExact = (addition) => Number(addition.class.toLowerCase() === words[0]);
  const items = additions
    .filter((addition) => words.every((word) => `${addition.class} ${addition.feature}`.toLowerCase().includes(word)))
    .sort((left, right) => isExact(right) - isExact(left));
  /** @param {Addition} addition */
  const texts = (addition) => [addition.class, addition.feature ? `in ${addition.feature}` : addition.package];
  return <Chooser {...rest} items={items} texts={texts} search={search} onSearch={setSearch} />;
}

/** @param {{app: App, object: string, feature: string, onChoose: (target: Target) => void}} props */
export function TargetChooser({ object, feature, ...rest }) {
  const [search, setSearch] = useState("");
  const { result, pending } = useAnswer(rest.app, "candidates", { object, feature, search });
  /** @param {Target} target */
  const texts = (target) => [target.label || target.class, target.class + (target.place ? ` in ${target.place}` : "")];
  const found = { items: result?.listed ?? [], total: result?.total, pending };
  return (
    <Chooser {...rest} {...found} title={`Choose ${feature}`} texts={texts} search={search} onSearch={setSearch} />
  );
}
