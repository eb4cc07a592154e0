// Beside the tree: the selected object, and the problems of the whole model.
import { Button } from "../../widgets/controls.jsx";
import { Icon } from "../../widgets/icons.jsx";
import { Empty, List, Notice, Section } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { ClassChooser } from "./choosers.jsx";
import { Form, Link } from "./form.jsx";
import { ancestors, titleOf } from "./nodes.js";
import { Glyph } from "./tree.jsx";

/** @typedef {import("./choosers.jsx").Addition} Addition */
/** @typedef {import("./nodes.js").Problem} Problem */

const [MOST_BUTTONS, MOST_NOTICES] = [10, 3];

/** @param {string} severity */
const kindOf = (severity) => (severity === "error" || severity === "warning" ? severity : "info");

/**
 * @param {Omit<import("./form.jsx").Context, "object"> & {node: import("./nodes.js").Node, shown: any,
 *   onAdd: (addition: Addition) => void, onMore: () => void}} props
 */
export function Details({ node, shown, onAdd, onMore, ...context }) {
  /** @type {Addition[]} */ const additions = shown.additions;
  /** @param {Addition} addition */
  const isAmbiguous = (addition) => additions.some((other) => other !== addition && other.class === addition.class);
  const offered = additions.filter((addition) => !addition.is_open).slice(0, MOST_BUTTONS);
  const { app, editor } = context;
  /** @param {Addition} chosen */
  const reclass = (chosen) => editor.perform(`Change ${node.kind}`, { ...chosen, kind: "reclass", object: node.id });
  const change = `Change every ${node.kind} to`;
  const chooseClass = () =>
    app.show(<ClassChooser app={app} title={change} additions={shown.replacements} onChoose={reclass} />);
  return (
    <>
      <header class="stack padded">
        <nav class="hint clip">
          {ancestors(node).map((above) => (
            <>
              <a onClick={() => context.onVisit(above.id)}>{titleOf(above)}</a> ›{" "}
            </>
          ))}
          {node.containment || "Root"}
          {shown.line > 0 && ` · line ${shown.line}`}
        </nav>
        <div class="row">
          <Glyph kind={node.kind} />
          <h2 class="clip">{titleOf(node)}</h2>
          <span class="badge">{`${shown.package}.${node.kind}`}</span>
        </div>
        {shown.about && <p class="hint documentation" title={shown.about} children={shown.about} />}
        {shown.replacements && (
          <div class="row">
            <Button onClick={chooseClass}>{change}…</Button>
          </div>
        )}
      </header>
      <Form key={node.id} {...context} object={node.id} fields={shown.fields} />
      {node.problems.length > 0 && (
        <div class="stack padded">
          {node.problems.slice(0, MOST_NOTICES).map((problem) => (
            <Notice kind={kindOf(problem.severity)}>{problem.message}</Notice>
          ))}
        </div>
      )}
      {additions.length > 0 && (
        <Section title="Add inside" setting="model.add">
          <div class="row wrap">
            {offered.map((addition) => (
              <Button icon="plus" onClick={() => onAdd(addition)}>
                {isAmbiguous(addition) ? `${addition.class} in ${addition.feature}` : addition.class}
              </Button>
            ))}
            {offered.length < additions.length && <Button onClick={onMore}>More…</Button>}
          </div>
        </Section>
      )}
      {shown.referrers.total > 0 && (
        <Section title={`Referred to by ${shown.referrers.total}`} setting="model.referrers">
          <div class="referrers">
            {shown.referrers.listed.map((/** @type {any} */ target) => (
              <Link target={target} onVisit={context.onVisit} />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}

/** @param {{outline: any, selected?: string, onVisit: (id: string) => void, onDrop: () => void}} props */
export function Problems({ outline, selected, onVisit, onDrop }) {
  /** @type {Problem[]} */ const listed = outline?.problems?.listed ?? [];
  /** @param {Problem} problem */
  const row = (problem) => (
    <div class={`problem ${problem.object === selected ? "own" : ""}`} title={`${problem.message} [${problem.rule}]`}>
      <span class={`mark ${problem.severity}`}>
        <Icon name={kindOf(problem.severity) === "info" ? "info" : "warning"} />
      </span>
      <p>
        <b>{problem.severity === "unchecked" ? "not checked" : problem.severity}</b> {problem.message}
      </p>
    </div>
  );
  const total = outline?.problems?.total ?? 0;
  return (
    <div class="problems">
      <header class="row">
        <h2 class="grow">Problems</h2>
        <span class="hint">{outline?.problems?.summary}</span>
      </header>
      {outline?.flaw && <Notice kind="error">This cannot be saved: {outline.flaw}.</Notice>}
      {outline?.failed.length > 0 && (
        <div class="row padded">
          <Button onClick={onDrop}>{`Drop ${count(outline.failed.length, "edit")}`}</Button>
        </div>
      )}
      {outline?.failure && <Notice kind="error">The model was not checked. {outline.failure}</Notice>}
      {total > 0 && (
        <List label="Problems" items={listed} height={70} row={row} onPick={(at) => onVisit(listed[at].object ?? "")} />
      )}
      {total > listed.length && <p class="hint padded">The command lists all {total.toLocaleString("en")}.</p>}
      {outline?.problems && !total && (
        <Empty icon="check" title="The model is valid">
          It is checked again after each edit.
        </Empty>
      )}
    </div>
  );
}
