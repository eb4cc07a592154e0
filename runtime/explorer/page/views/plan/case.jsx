// The case diagram: a case's steps, and beside them its scenarios with their own validations.
import { useEditor } from "./editor.js";
import { Elsewhere, Steps, Lane } from "./steps.jsx";
import { Adders, Card } from "./structure.jsx";

/** @param {{part: import("./parts.js").Part}} props */
export function CaseDiagram({ part }) {
  const editor = useEditor();
  const { node, reused } = part;
  return (
    <div class="plan-columns">
      <Lane owner={node}>
        {reused && !node.steps?.length && (
          <>
            <div class="plan-gap" />
            <Elsewhere
              label="Unless it has its own, the steps of"
              onClick={() => editor.open(reused)}
              children={node.reuses}
            />
          </>
        )}
      </Lane>
      <section class="plan-scenarios">
        <h2>Scenarios</h2>
        {!part.children.length && (
          <p class="hint">A scenario runs these steps on data, and may check more at the end.</p>
        )}
        {part.children.map((scenario) => (
          <div key={scenario.key} class="plan-scenario">
            <Card node={scenario.node} part={scenario} />
            <Steps owner={scenario.node} feature="checks" />
          </div>
        ))}
        <Adders to={node} classes={["Scenario"]} />
      </section>
    </div>
  );
}
