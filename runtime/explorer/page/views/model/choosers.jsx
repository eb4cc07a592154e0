// Dialogs that search as one types: for the class of a new object, and for the target of a reference.
import { useState } from "preact/hooks";
import { useAnswer } from "../../shell/hooks.js";
import { TextField } from "../../widgets/fields.jsx";
import { Dialog, Empty, List } from "../../widgets/panels.jsx";
import { drawNow } from "../../widgets/presses.js";
import { Glyph } from "./tree.jsx";

/** @typedef {import("../../shell/app.js").App} App */
/** @typedef {{class: string, package: string, feature?: string, is_open?: boolean}} Addition */
/** @typedef {{id: string, label: string, class: string, place?: string, is_own?: boolean, is_lost?: boolean}} Target */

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
 * @param {(index: number) => void} [props.onAhead] for Enter before the answer to what was typed has come
 */
function Chooser({ app, title, items, total = items.length, pending, search, onSearch, texts, onChoose, onAhead }) {
  const [current, setCurrent] = useState(0);
  /** @param {number} index */
  const choose = (index) => items[index] && (app.show(), onChoose(items[index]));
  const submit = () => (pending ? (app.show(), onAhead?.(current)) : choose(current));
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
    <Dialog app={app} title={title} action="Choose" extra={extra} onSubmit={submit}>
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
  function closeness(addition) {
    const names = [addition.class, addition.class.replace(/^E(?=[A-Z])/, "")].map((name) => name.toLowerCase());
    return words[0]
      ? Number(names.includes(words[0])) + Number(names.some((name) => name.startsWith(words[0] ?? "")))
      : 0;
  }
  const items = additions
    .filter((addition) => words.every((word) => `${addition.class} ${addition.feature}`.toLowerCase().includes(word)))
    .sort((left, right) => closeness(right) - closeness(left));
  /** @param {Addition} addition */
  const texts = (addition) => [addition.class, addition.feature ? `in ${addition.feature}` : addition.package];
  return <Chooser {...rest} items={items} texts={texts} search={search} onSearch={setSearch} />;
}

/** @param {{app: App, editor: import("./editor.js").Editor, object: string, feature: string}} props */
export function TargetChooser({ app, editor, object, feature }) {
  const [search, setSearch] = useState("");
  const question = { object, feature, search };
  const { result, pending } = useAnswer(app, "candidates", question);
  /** @param {Target} target */
  const texts = (target) => [target.label || target.class, target.class + (target.place ? ` in ${target.place}` : "")];
  /** @param {Target} target */
  const link = (target) => editor.make(`Set ${feature}`, { kind: "link", object, feature, target: target.id });
  /** @param {number} index */
  async function linkAhead(index) {
    // Closing the dialog cancels its own question.
    drawNow();
    const target = (await app.request("candidates", question))?.result?.listed[index];
    return target ? link(target) : app.notify(`Not done: nothing fits '${search}'.`, "warning");
  }
  return (
    <Chooser
      {...{ app, texts, search, pending }}
      title={`Choose ${feature}`}
      items={result?.listed ?? []}
      total={result?.total}
      onSearch={setSearch}
      onChoose={(target) => app.inTurn(() => link(target))}
      onAhead={(index) => app.inTurn(() => linkAhead(index))}
    />
  );
}
