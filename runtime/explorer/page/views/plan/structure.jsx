// The project and suite diagrams: parts as cards on a tree that grows to the right.
import { Icon } from "../../widgets/icons.jsx";
import { count } from "../../widgets/words.js";
import { useEditor } from "./editor.js";
import { Steps, Terminal } from "./steps.jsx";
import { KINDS } from "./kinds.js";
import { handles, Title, Verdict } from "./marks.jsx";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {import("./parts.js").Part} Part */
/** @typedef {import("preact").ComponentChildren} Children */

const LISTED_CASES = 5;
const DRAWN_CHILDREN = 200;

/** @param {{children: Children, head: Children}} props a card, and what hangs from it */
export function Branch({ head, children }) {
  const limbs = [children].flat(2).filter(Boolean);
  return (
    <div class="plan-branch">
      {head}
      {limbs.length > 0 && (
        <div
          class="plan-limbs"
          children={limbs.map((limb) => (
            <div class="plan-limb">{limb}</div>
          ))}
        />
      )}
    </div>
  );
}

/** @param {{to: Node, classes: string[]}} props */
export function Adders({ to, classes }) {
  const editor = useEditor();
  return (
    <div class="plan-adders">
      {classes.map((name) => {
        const label = `Add ${KINDS[name].noun.toLowerCase()} to ${to.name}`;
        return (
          <button type="button" title={label} aria-label={label} onClick={() => editor.add(name, to.id)}>
            <Icon name="plus" />
            {KINDS[name].noun}
          </button>
        );
      })}
    </div>
  );
}

/** @param {Node} node */
function factsOf(node) {
  /** @param {string[] | undefined} list */
  const listed = (list) => list?.join(", ");
  return [
    ["Reuses", node.reuses],
    ["From", node.from],
    ["Starts from", node.startsFrom?.split("/").at(-1)],
    ["Data", node.class === "Scenario" && listed(node.data)],
    ["Where", listed(node.where)?.replace(/\$\{([^}]*)\}/g, "$1")],
    ["Varies", listed(node.parameters?.map((/** @type {Node} */ each) => each.name))],
    ["With", listed(node.with?.map((/** @type {Node} */ each) => each.name))],
    ["Inputs", listed(node.inputs?.map((/** @type {Node} */ each) => each.name))],
    ["Code for", listed(node.code?.map((/** @type {Node} */ each) => each.name))],
  ].filter(([, text]) => text);
}

/** @param {{node: Node, part?: Part, children?: Children}} props */
export function Card({ node, part, children }) {
  const editor = useEditor();
  const tally = editor.tallyOf(part);
  const keyword = ["Given", "When", "Then"].includes(node.class) && node.class;
  const sizes = [node.steps?.length && count(node.steps.length, "step"), tally && count(tally.total, "test")];
  return (
    <div class={`plan-card ${node.class} ${part?.borrowed ?? ""}`} {...handles(editor, node, part)}>
      <header>
        {keyword && <span class="badge info">{keyword}</span>}
        <Title node={node} />
        <span class="grow" />
        <Verdict {...tally} />
      </header>
      {factsOf(node).map(([label, text]) => (
        <p class="clip" title={text}>
          <span class="hint">{label}</span> {text}
        </p>
      ))}
      <footer>
        <span class="hint">{[part?.borrowed, ...sizes].filter(Boolean).join(" · ")}</span>
        {node.covers?.map((/** @type {string} */ name) => (
          <span class="badge info" title="Covers" children={name} />
        ))}
        {node.tags?.map((/** @type {string} */ name) => (
          <span class="badge" title="Tag" children={`#${name}`} />
        ))}
      </footer>
      {children}
    </div>
  );
}

/** @param {{cases: Part[]}} props */
function CaseList({ cases }) {
  const editor = useEditor();
  if (!cases.length) return null;
  return (
    <ul>
      {cases.slice(0, LISTED_CASES).map((part) => (
        <li key={part.key} {...handles(editor, part.node, part)}>
          <Title node={part.node} />
          <span class="grow" />
          <Verdict {...editor.tallyOf(part)} />
        </li>
      ))}
      {cases.length > LISTED_CASES && <li class="hint">and {count(cases.length - LISTED_CASES, "more case")}</li>}
    </ul>
  );
}

/**
 * @param {Part[]} parts
 * @param {(part: Part) => Children} draw
 */
const drawn = (parts, draw) => [
  ...parts.slice(0, DRAWN_CHILDREN).map(draw),
  parts.length > DRAWN_CHILDREN && <p class="hint">and {parts.length - DRAWN_CHILDREN} more, which the tree lists</p>,
];

/** @param {{part: Part, isRoot?: boolean}} props the suites under a part, each with a list of its cases */
export function Suites({ part, isRoot }) {
  const [suites, cases] = ["Suite", "Case"].map((name) => part.children.filter(({ node }) => node.class === name));
  return (
    <Branch head={<Card node={part.node} part={part} children={<CaseList cases={cases} />} />}>
      {drawn(suites, (suite) => (
        <Suites key={suite.key} part={suite} />
      ))}
      {isRoot && <Adders to={part.node} classes={["Suite"]} />}
    </Branch>
  );
}

/** @param {{part: Part}} props */
function Case({ part }) {
  return (
    <Branch head={<Card node={part.node} part={part} />}>
      {drawn(part.children, (scenario) => (
        <Card key={scenario.key} node={scenario.node} part={scenario} />
      ))}
    </Branch>
  );
}

/** @param {{part: Part}} props */
export function SuiteDiagram({ part }) {
  const { node } = part;
  const isBound = node.from || node.bindings?.length > 0 || node.afterwards?.length > 0;
  return (
    <>
      <Branch head={<Card node={node} part={part} />}>
        {drawn(part.children, (child) =>
          child.node.class === "Case" ? <Case key={child.key} part={child} /> : <Suites key={child.key} part={child} />,
        )}
        {!part.borrowed && <Adders to={node} classes={["Case", "Suite"]} />}
      </Branch>
      {isBound && (
        <div class="plan-columns">
          <section>
            <h2>Bindings</h2>
            <p class="hint">The steps for each guard (Given), input (When) and output (Then) of the diagram.</p>
            <div class="plan-cards">
              {node.bindings?.map((/** @type {Node} */ each) => (
                <Card key={each.id} node={each} />
              ))}
            </div>
            <Adders to={node} classes={["Given", "When", "Then"]} />
          </section>
          <section class="plan-lane">
            <h2>After each derived test</h2>
            <Terminal />
            <Steps owner={node} feature="afterwards" />
            <Terminal end />
          </section>
        </div>
      )}
    </>
  );
}
