// Steps as an activity diagram. Every arrow is a place where a step can be added or dropped.
import { Icon } from "../../widgets/icons.jsx";
import { useEditor } from "./editor.js";
import { KINDS } from "./kinds.js";
import { Fault, handles, Title } from "./marks.jsx";
import { pairFor } from "./nodes.js";
import { pickStep } from "./palette.jsx";

/** @typedef {import("./nodes.js").Node} Node */

const LISTS = { setUp: "set-up step", tearDown: "tear-down step", checks: "validation", otherwise: "other step" };

/** @param {{text: string}} props with each ${name} set off */
export function Template({ text }) {
  return <>{text.split(/\$\{([^{}]+)\}/).map((piece, at) => (at % 2 && piece !== "$" ? <var>{piece}</var> : piece))}</>;
}

/** @param {{step: Node}} props what a Do or Check says, with its values */
export function Sentence({ step }) {
  const element = useEditor().elementOf(step);
  /** @type {import("./nodes.js").Pair[]} */
  const given = step.with ?? [];
  /** @param {string} text */
  const value = (text) => <q children={text ? <Template text={text} /> : "nothing"} class={text ? "" : "hint"} />;
  /** @param {string} name */
  const input = (name) => value(pairFor(given, name)?.value ?? pairFor(element?.inputs, name)?.value ?? `\${${name}}`);
  if (element?.says) {
    return (
      <span>
        {element.says.split(/\$\{([^{}]+)\}/).map((piece, at) => (at % 2 && piece !== "$" ? input(piece) : piece))}
      </span>
    );
  }
  return (
    <span>
      {step.name}
      {given.map((pair, at) => [at ? " and " : " with ", `${pair.name} `, value(pair.value ?? "")])}
    </span>
  );
}

/** @param {{end?: boolean}} props */
export const Terminal = ({ end }) => <div class={`plan-terminal ${end ? "end" : ""}`} title={end ? "End" : "Start"} />;

/** @param {{place: import("./nodes.js").Place, isLast: boolean}} props */
function Gap({ place, isLast }) {
  const editor = useEditor();
  const noun = LISTS[/** @type {keyof typeof LISTS} */ (place.feature)] ?? "step";
  const label = `${isLast ? "Add" : "Insert"} ${noun}`;
  return (
    <div class={`plan-gap ${isLast ? "last" : ""}`} data-place={JSON.stringify(place)}>
      <button type="button" title={label} aria-label={label} onClick={() => pickStep(editor, place)}>
        <Icon name="plus" />
        {place.index === 0 && isLast && label}
      </button>
    </div>
  );
}

/** @param {{owner: Node, feature: string}} props */
export function Steps({ owner, feature }) {
  /** @type {Node[]} */
  const steps = owner[feature] ?? [];
  /** @param {number} index */
  const gap = (index) => (
    <Gap key={index} place={{ owner: owner.id, feature, index }} isLast={index === steps.length} />
  );
  return (
    <div class="plan-steps">
      {gap(0)}
      {steps.flatMap((step, index) => [<Step key={step.id} step={step} />, gap(index + 1)])}
    </div>
  );
}

/** @param {{step: Node}} props */
function Heading({ step }) {
  const [holds] = step.holds ?? [];
  const conditions = [step.condition, ...(step.where ?? [])].filter(Boolean).join(" and ");
  return (
    <span>
      <b>{KINDS[step.class].noun}</b> {holds && <Sentence step={holds} />}
      {step.times && [<Template text={step.times} />, " times"]}
      {step.data && ["record of ", <q>{step.data}</q>, conditions && " where "]}
      <Template text={conditions} />
    </span>
  );
}

/** @param {{step: Node}} props */
function Step({ step }) {
  const editor = useEditor();
  const isCall = step.class === "Do" || step.class === "Check";
  const isGroup = isCall && editor.elementOf(step)?.class === "Group";
  const glyph = (
    <span class={`plan-glyph ${step.class}`} children={<Icon name={KINDS[isGroup ? "Group" : step.class].icon} />} />
  );
  if (isCall) {
    return (
      <div class={`plan-step ${step.class} ${step.weak ? "weak" : ""}`} {...handles(editor, step)}>
        {glyph}
        <span class="grow">
          <Sentence step={step} />
          {step.into && [", and note it as ", <var>{step.into}</var>]}
        </span>
        {step.weak && <span class="badge warning" title="If it fails, the test only warns" children="weak" />}
        <Fault id={step.id} />
      </div>
    );
  }
  return (
    <div class={`plan-block ${step.class}`}>
      <header {...handles(editor, step)}>
        {step.class === "Group" ? <Title node={step} /> : [glyph, <Heading step={step} />, <Fault id={step.id} />]}
      </header>
      <div class="plan-arms">
        {(step.class === "If" ? ["steps", "otherwise"] : ["steps"]).map((feature) => (
          <div class={step[feature]?.length ? "" : "bare"}>
            {step.class === "If" && <span class="hint">{feature === "steps" ? "then" : "otherwise"}</span>}
            <Steps owner={step} feature={feature} />
          </div>
        ))}
      </div>
    </div>
  );
}

/** @param {{owner: Node, children?: import("preact").ComponentChildren}} props its steps, from start to end */
export function Lane({ owner, children }) {
  return (
    <section class="plan-lane">
      <h2>Steps</h2>
      <Terminal />
      {children}
      <Steps owner={owner} feature="steps" />
      <Terminal end />
    </section>
  );
}

/** @param {{label: string, onClick: () => void, children?: import("preact").ComponentChildren}} props steps that are written elsewhere */
export function Elsewhere({ label, onClick, children }) {
  return (
    <button type="button" class="plan-elsewhere" onClick={onClick}>
      <span class="hint">{label}</span>
      {children}
    </button>
  );
}
