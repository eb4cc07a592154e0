// What Weft says of the user's tests: coverage, alerts, the constraint that they imply, and what they lack.
import { useAnswer } from "../../shell/hooks.js";
import { Button, Tool } from "../../widgets/controls.jsx";
import { Meter, Notice, Section } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { OPEN, tagOf } from "./table.js";
import { nameOfRow } from "./tests.jsx";

/** @typedef {{severity: string, message: string, line?: number, mends?: {label: string, act: () => void}[]}} Alert */
/**
 * @typedef {object} Shared
 * @property {import("../../shell/app.js").App} app
 * @property {object | false} choice false while the model has a fault
 * @property {import("./table.js").Table} own
 * @property {import("./editor.js").Editor} editor
 */

const MOST_ALERTS = 30;
const RELATIONS = {
  equal: "That is the model's constraint.",
  stronger: "That is stronger than the model's constraint.",
  weaker: "That is weaker than the model's constraint.",
  incomparable: "That is neither stronger nor weaker than the model's constraint.",
};

/** @param {Record<string, string>} test */
const valuesOf = (test) =>
  Object.entries(test)
    .map((pair) => pair.join(" = "))
    .join(", ");

/** @param {{alerts: Alert[], onLine: (line: number) => void}} props */
function Alerts({ alerts, onLine }) {
  return (
    <>
      {alerts.slice(0, MOST_ALERTS).map(({ severity, message, line, mends }) => (
        <Notice kind={severity === "error" || severity === "warning" ? severity : "info"}>
          {message}{" "}
          {line && <button type="button" class="line" onClick={() => onLine(line)} children={`line ${line}`} />}
          {mends?.map(({ label, act }) => (
            <Button onClick={act} children={label} />
          ))}
        </Notice>
      ))}
      {alerts.length > MOST_ALERTS && <span class="hint">and {alerts.length - MOST_ALERTS} more</span>}
    </>
  );
}

/**
 * @param {{index: number, title: string, candidates: string[]}} column
 * @param {import("./editor.js").Editor} editor
 * @returns {Alert}
 */
function alertOfUnused({ index, title, candidates }, editor) {
  const name = title ? `The column '${title}'` : `Column ${index + 1}`;
  return {
    severity: candidates.length ? "warning" : "note",
    message: `${name} is no parameter of the model. It is kept, but its values do not count.`,
    mends: candidates.map((name) => ({
      label: `Use as ${name}`,
      act: () => editor.editTests(`Use a column as ${name}`, (table) => table.use(index, name)),
    })),
  };
}

/** @param {Shared} props */
function Inference({ app, choice, own, editor }) {
  const present = own.names.filter((name) => own.column(name) !== undefined);
  const tests = own.rows.filter((row) => !own.isBlank(row));
  const isWhole = tests.length > 0 && tests.every((row) => present.every((name) => own.value(row, name) !== OPEN));
  const { result, failure } = useAnswer(app, "infer", isWhole && choice);
  if (!result) return <p class="hint">{isWhole ? failure?.message : "Fill in every value to see it."}</p>;
  return (
    <>
      <span class="hint">{result.exact ? "Exactly these tests satisfy" : "These tests have in common"}</span>
      <code class="formula">{result.constraint === "1 = 1" ? "nothing" : result.constraint}</code>
      <Notice kind={result.relation === "equal" ? "good" : "info"}>
        {RELATIONS[/** @type {keyof typeof RELATIONS} */ (result.relation)]}
        {result.only_model && <p class="hint">Only the model allows {valuesOf(result.only_model)}</p>}
        {result.only_tests && <p class="hint">The model forbids {valuesOf(result.only_tests)}</p>}
      </Notice>
      {result.only_model && (
        <Button icon="check" title="Add it to the model's text" onClick={() => editor.adopt(result.constraint)}>
          Adopt
        </Button>
      )}
    </>
  );
}

/** @param {Shared & {check: any, alerts: Alert[], warnings: Alert[], onLine: (line: number) => void}} props */
export function Verdict({ app, choice, own, editor, check, alerts, warnings, onLine }) {
  const coverage = check?.coverage;
  const lacking = coverage && own.rows.length ? coverage.total - coverage.covered : 0;
  const faults = new Map(check?.verdicts.map((/** @type {any} */ { row, fault }) => [row, fault]));
  const invalid = own.rows.flatMap((row, at) => {
    const fault = faults.get(tagOf(row));
    return fault ? [{ severity: "error", message: `${nameOfRow(own, at)} is invalid: ${fault}` }] : [];
  });
  const unmet = coverage?.unmet.map((/** @type {string} */ text) => ({
    severity: "warning",
    message: `No test has ${text}`,
  }));
  const unused = check?.unused.map((/** @type {any} */ column) => alertOfUnused(column, editor));
  const all = [invalid, alerts, unused, check?.alerts, own.rows.length > 0 && unmet].flatMap((some) => some || []);
  return (
    <div class="verdicts">
      {coverage && (
        <div class="stack padded">
          <h2>Coverage of {coverage.noun}</h2>
          {own.rows.length > 0 ? (
            <Meter label="Your tests" value={coverage.covered} total={coverage.total} />
          ) : (
            <p class="hint">
              {coverage.total.toLocaleString("en")} are possible. Pick rows to see how many your own tests cover, and
              which they miss.
            </p>
          )}
          {own.rows.length > 0 &&
            (lacking ? (
              <Notice kind="warning">Incomplete: {lacking.toLocaleString("en")} missing.</Notice>
            ) : (
              <Notice kind="good">All possible {coverage.noun} are covered.</Notice>
            ))}
        </div>
      )}
      {all.length > 0 && (
        <Section title={count(all.length, "alert")}>
          <Alerts alerts={all} onLine={onLine} />
        </Section>
      )}
      {warnings.length > 0 && (
        <Section
          key={own.rows.length > 0}
          title={`${count(warnings.length, "warning")} about the model`}
          closed={own.rows.length > 0}
        >
          <Alerts alerts={warnings} onLine={onLine} />
        </Section>
      )}
      {own.rows.length > 0 && (
        <Section
          title="What your tests imply"
          setting={`array.infer.${app.facts.has_levels}`}
          closed={!app.facts.has_levels}
        >
          <Inference {...{ app, choice, own, editor }} />
        </Section>
      )}
      {lacking > 0 && (
        <Section title={`Missing ${coverage.noun}`} setting="array.missing">
          <ul class="missing">
            {coverage.missing.map((/** @type {any} */ { text, cells }) => (
              <li class="row">
                <span class="grow">{text}</span>
                <Tool icon="plus" title={`Add a test with ${text}`} onClick={() => editor.add(cells)} />
              </li>
            ))}
          </ul>
          {lacking > coverage.missing.length && (
            <span class="hint">and {(lacking - coverage.missing.length).toLocaleString("en")} more</span>
          )}
        </Section>
      )}
    </div>
  );
}
