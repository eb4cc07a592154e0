// The levels of a refinement, and what becomes of each constraint on the way down.
import { useState } from "preact/hooks";
import { Button } from "../../widgets/controls.jsx";
import { TextField } from "../../widgets/fields.jsx";
import { Dialog, Empty, Notice } from "../../widgets/panels.jsx";

/** @typedef {{level: string, operation?: string, above?: string, undecided: number}} Subject */
/** @typedef {{above?: string, below?: string, status: string, weakest?: string, decision?: object}} Conjunct */
/** @typedef {(conjunct: Conjunct, verdict?: string) => Promise<string | undefined>} Decide gives why it failed */

/** @type {Record<string, string>} */
const BADGES = { suggested: "warning", accepted: "good", corrected: "info", dropped: "error" };

/** @param {{subjects: Subject[], current: Subject, onChoose: (subject: Subject) => void}} props */
export function Levels({ subjects, current, onChoose }) {
  /** @param {Subject} subject */
  const entry = (subject) => (
    <button
      type="button"
      class="row"
      aria-label={subject.operation ? `${subject.operation} on ${subject.level}` : subject.level}
      aria-pressed={subject.level === current.level && subject.operation === current.operation}
      onClick={() => onChoose(subject)}
    >
      <span class="grow clip">{subject.operation ?? "All tests"}</span>
      {subject.undecided > 0 && <span class="badge warning">{subject.undecided} to decide</span>}
    </button>
  );
  /** @param {string} [above] @returns {import("preact").ComponentChildren} */
  const below = (above) =>
    [...new Set(subjects.filter((subject) => subject.above === above).map((subject) => subject.level))].map((level) => (
      <div class="level">
        <h3 class="clip">
          {level} {above && <span class="hint">refines {above}</span>}
        </h3>
        {subjects.filter((subject) => subject.level === level).map(entry)}
        {below(level)}
      </div>
    ));
  return <nav class="levels">{below()}</nav>;
}

/** @param {{app: import("../../shell/app.js").App, subject: any, conjunct: Conjunct, decide: Decide}} props */
function Correction({ app, subject, conjunct, decide }) {
  const [text, setText] = useState(conjunct.below ?? "");
  const [fault, setFault] = useState(/** @type {string | undefined} */ (undefined));
  async function submit() {
    const failure = text.trim() ? await decide(conjunct, text) : "Type a constraint, or drop this one.";
    failure ? setFault(failure) : app.show();
  }
  return (
    <Dialog app={app} title="Correct the constraint" action="Apply" onSubmit={submit}>
      <span class="hint">On {subject.above}</span>
      <code class="formula">{conjunct.above}</code>
      <TextField label={`On ${subject.level}`} value={text} onInput={setText} code autofocus />
      {fault && <Notice kind="error">{fault}</Notice>}
      <Parameters parameters={subject.parameters} />
    </Dialog>
  );
}

/** @param {{parameters: import("./grid.jsx").Parameter[]}} props */
export function Parameters({ parameters }) {
  return (
    <dl class="parameters">
      {parameters.map(({ name, values }) => (
        <>
          <dt>{name}</dt>
          <dd>{values.join(", ")}</dd>
        </>
      ))}
    </dl>
  );
}

/** @param {{app: import("../../shell/app.js").App, subject: any, decide: Decide}} props */
export function Suggestions({ app, subject, decide }) {
  /** @type {Conjunct[]} */ const conjuncts = subject.conjuncts ?? [];
  if (!conjuncts.length) {
    const reason = subject.above ? "There is no constraint to carry down." : "Choose a level that refines this one.";
    return <Empty icon="info" title={`Nothing to suggest on ${subject.level}`} children={reason} />;
  }
  /** @param {Conjunct} conjunct @param {string} [verdict] */
  const act = (conjunct, verdict) => async () => app.notify(await decide(conjunct, verdict), "error");
  /** @param {Conjunct} conjunct */
  const correct = (conjunct) => () => app.show(<Correction {...{ app, subject, conjunct, decide }} />);
  return (
    <div class="suggestions stack padded scroll">
      {conjuncts.map((conjunct) => (
        <article class={conjunct.status}>
          <div class="pair">
            <span class="hint clip">{subject.above}</span>
            <span />
            <span class="hint clip">{subject.level}</span>
            <code class="formula">{conjunct.above ?? "–"}</code>
            <span aria-hidden>→</span>
            <code class="formula">{conjunct.below ?? "–"}</code>
          </div>
          {conjunct.weakest && (
            <Notice>
              That asks more than is needed: <code>{conjunct.weakest}</code> would do.
            </Notice>
          )}
          <footer class="row wrap">
            <span class={`badge ${BADGES[conjunct.status] ?? ""}`}>{conjunct.status}</span>
            <span class="grow" />
            {conjunct.status === "suggested" && (
              <Button kind="primary" icon="check" onClick={act(conjunct, "accept")} children="Accept" />
            )}
            {conjunct.weakest && <Button onClick={act(conjunct, conjunct.weakest)} children="Take the weaker" />}
            {conjunct.above && <Button icon="edit" onClick={correct(conjunct)} children="Correct…" />}
            {conjunct.above && conjunct.below && <Button onClick={act(conjunct, "drop")} children="Drop" />}
            {conjunct.decision && <Button icon="undo" onClick={act(conjunct)} children="Withdraw" />}
          </footer>
        </article>
      ))}
    </div>
  );
}
