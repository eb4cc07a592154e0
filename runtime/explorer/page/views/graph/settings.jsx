// The options of `weft paths`: how to generate tests, and which to keep.
import { useAnswer } from "../../shell/hooks.js";
import { Button, Check, FilePicker, Segmented, Select, Tool } from "../../widgets/controls.jsx";
import { NumberField, TextField } from "../../widgets/fields.jsx";
import { Notice, Section } from "../../widgets/panels.jsx";
import { SAMPLE, TESTS } from "./options.js";

/** @typedef {import("./planning.js").Planning} Planning */
/** @typedef {import("../../shell/app.js").App} App */

const METHODS = [
  ["solve", "Shortest"],
  ["all", "All paths"],
  ["sample", "Sample"],
];
/** @type {Record<string, string>} */
const ABOUT = {
  solve: "Solves for the smallest plan that covers the graph.",
  all: "Lists every legal path, for you to select from.",
  sample: "Draws distinct paths at random, for you to select from.",
};
const GOALS = [
  ["edge", "Every action"],
  ["node", "Every state"],
  ["edge-pair", "Every pair of actions"],
  ["prime-path", "Every prime path"],
  ["requirement", "Every requirement"],
];
const KEEPS = [
  ["all", "All, or pick by hand"],
  ["cover", "Enough for the coverage"],
  ["weighted", "Coverage, plus heavy tests"],
  ["number", "Coverage, in a set number"],
  ["diverse", "Those that differ most"],
  ["clusters", "One of each cluster"],
  ["uniform", "Evenly spaced ones"],
  ["random", "Random ones"],
];

/**
 * The props that tie a control to a setting.
 * @param {Planning} planning
 * @param {keyof Planning["settings"]} name
 * @returns {any}
 */
const bind = ({ settings, change }, name) => ({
  value: settings[name],
  onChange: (/** @type {unknown} */ value) => change({ [name]: value }),
});

/** @param {{app: App, planning: Planning}} props */
export function GenerateSettings({ app, planning }) {
  const { method } = planning.settings;
  return (
    <>
      <Section title="Method">
        <Segmented label="Method" choices={METHODS} {...bind(planning, "method")} />
        <p class="hint">{ABOUT[method]}</p>
        {method === "solve" && <Select label="Cover" choices={GOALS} {...bind(planning, "cover")} />}
        {method === "solve" && (
          <Select
            label="Prefer"
            choices={[
              ["tests", "The fewest tests"],
              ["steps", "The fewest steps"],
            ]}
            {...bind(planning, "minimise")}
          />
        )}
        {method === "sample" && (
          <NumberField label="Paths to draw" min={1} placeholder={String(SAMPLE)} {...bind(planning, "sample")} />
        )}
        <div class="row">
          <NumberField label="Fewest states a test" min={1} placeholder="any" {...bind(planning, "minNodes")} />
          <NumberField
            label="Most states a test"
            min={2}
            placeholder={method === "solve" ? "any" : "automatic"}
            {...bind(planning, "maxNodes")}
          />
        </div>
        {method !== "solve" && <PathCount app={app} planning={planning} />}
      </Section>
      <Section title="Earlier plan" setting="graph.previous">
        <p class="hint">Its tests that are still legal are kept, with their ids.</p>
        <EarlierPlan planning={planning} />
      </Section>
      <Section title="Limits and seed" setting="graph.limits" closed>
        <NumberField label="Most paths to list" min={1} placeholder="100000" {...bind(planning, "maxPaths")} />
        <NumberField
          label="Most states of guards and dependencies"
          min={1}
          placeholder="100000"
          {...bind(planning, "maxStates")}
        />
        <NumberField label="Seed" placeholder="1" {...bind(planning, "seed")} />
      </Section>
      <div class="padded">
        <Button kind="quiet" icon="undo" onClick={planning.reset}>
          Reset all settings
        </Button>
      </div>
    </>
  );
}

/** @param {{planning: Planning}} props */
function EarlierPlan({ planning: { earlier, setEarlier, downloadEarlier } }) {
  if (!earlier)
    return <FilePicker label="Choose an exported plan" accept=".txt,.plan,.xlsx,.jsonl" onPick={setEarlier} />;
  return (
    <div class="row">
      <b class="grow clip">{earlier.name}</b>
      {earlier.tests && <Tool icon="download" title="Download it for the command" onClick={downloadEarlier} />}
      <Tool icon="close" title="Forget the earlier plan" onClick={() => setEarlier(undefined)} />
    </div>
  );
}

/** @param {{app: App, planning: Planning}} props warns before a listing explodes */
function PathCount({ app, planning }) {
  const options = Object.fromEntries(Object.entries(planning.options).filter(([name]) => /^(min|max)-/.test(name)));
  const { result, error, pending } = useAnswer(app, "count", { options });
  if (pending) return <Notice>Counting the paths…</Notice>;
  if (!result) return <Notice kind="error">{error}</Notice>;
  if (!result.explodes || planning.settings.method !== "all") return <Notice>The graph has {result.text}.</Notice>;
  return (
    <Notice kind="warning">
      <b>Too many to list:</b> {result.text}. Allow fewer states a test, or:
      <div class="row wrap">
        <Button onClick={() => planning.change({ method: "sample" })}>Take a sample</Button>
        <Button onClick={() => planning.change({ method: "solve" })}>Solve</Button>
      </div>
    </Notice>
  );
}

/** @param {{planning: Planning}} props */
export function SelectSettings({ planning }) {
  const { settings, options } = planning;
  const solves = settings.method === "solve";
  const keeps = KEEPS.filter(([keep]) => !solves || keep !== "cover");
  return (
    <>
      <Section title="Tests to keep">
        <Select
          label="Keep"
          choices={keeps}
          value={solves && settings.keep === "cover" ? "all" : settings.keep}
          onChange={(keep) => planning.change({ keep })}
        />
        {!solves && options.cover && <Select label="Cover" choices={GOALS} {...bind(planning, "cover")} />}
        {options.size && (
          <NumberField label="Number of tests" min={1} placeholder={String(TESTS)} {...bind(planning, "size")} />
        )}
        <p class="hint">To pick by hand, tick tests in the list.</p>
        <Select
          label="Sort"
          choices={[
            ["length", "Shortest first, then heaviest"],
            ["weight", "Heaviest first, then shortest"],
          ]}
          {...bind(planning, "sort")}
        />
        <NumberField
          label="Clusters of similar tests"
          min={1}
          placeholder={settings.keep === "clusters" ? String(TESTS) : "none"}
          {...bind(planning, "clusters")}
        />
      </Section>
      <Section title="Hand over" setting="graph.fields">
        <TextField label="Testers, who get tests in turn" placeholder="front, back" {...bind(planning, "testers")} />
        <div class="row">
          <TextField label="Category" {...bind(planning, "category")} />
          <TextField label="Phase" {...bind(planning, "phase")} />
        </div>
        <Check label="Automated" {...bind(planning, "automated")} />
      </Section>
      <Section title="Azure Test Plans" setting="graph.azure" closed>
        <TextField label="Area path" {...bind(planning, "areaPath")} />
        <TextField label="Assigned to" {...bind(planning, "assignedTo")} />
      </Section>
    </>
  );
}
