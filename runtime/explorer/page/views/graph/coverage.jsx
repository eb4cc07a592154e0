// What the plan achieves, whether that still holds, and how it differs from the earlier plan.
import { Button } from "../../widgets/controls.jsx";
import { Meter, Notice } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";

/** @typedef {import("./planning.js").Planning} Planning */

const LOOKS = { kept: "", new: "good", dropped: "warning" };
const DROPPED_SHOWN = 500;

const figure = (/** @type {number} */ number) => number.toLocaleString("en");

/** @param {keyof typeof LOOKS} change */
export const badgeOf = (change) => <span class={`badge ${LOOKS[change]}`}>{change}</span>;

/** @param {import("./tests.jsx").Props & {plan: import("./planning.js").Figures}} props */
export function Coverage({ editor: { app }, planning, plan }) {
  const { goal, actions, states, changes } = plan;
  const { earlier, before, isStale, picks } = planning;
  /** @type {(label: string, share: import("./planning.js").Share) => import("preact").ComponentChild} */
  const meter = (label, { covered, total }) => <Meter label={label} value={covered} total={total} />;
  return (
    <div class="stack padded coverage">
      {isStale && !app.jobs.has("plan") && <OutOfDate planning={planning} />}
      {!isStale && picks.lost.length > 0 && <LostPicks planning={planning} />}
      {picks.failure ? (
        <Notice kind="error">{picks.failure}</Notice>
      ) : (
        <div class={`stack ${isStale || !picks.isMeasured ? "dated" : ""}`}>
          <div>
            <h2>
              {count(plan.total, "test")}, {count(plan.steps, "step")}
            </h2>
            <p class="hint verdict">{plan.verdict}</p>
          </div>
          {goal.noun !== "edge" &&
            goal.noun !== "node" &&
            meter(`${goal.noun[0].toUpperCase()}${goal.noun.slice(1)}s`, goal)}
          {meter("Actions", goal.noun === "edge" ? goal : actions)}
          {meter("States", goal.noun === "node" ? goal : states)}
          {changes && (
            <p>
              {figure(changes.kept)} kept, {figure(changes.dropped)} dropped, {figure(changes.added)} new
            </p>
          )}
        </div>
      )}
      {before && !earlier && !isStale && (
        <button type="button" class="link" onClick={() => planning.compareWith(before)}>
          Compare with the plan before the edit
        </button>
      )}
    </div>
  );
}

/** @param {{planning: Planning}} props */
function OutOfDate({ planning: { isEdited, picks, generate, compareWith } }) {
  return (
    <Notice kind="warning">
      This plan is out of date.
      <div class="row wrap">
        {isEdited && picks.isComparable && (
          <Button onClick={() => compareWith(picks.snapshot())}>Update and compare</Button>
        )}
        <Button onClick={generate}>Generate again</Button>
      </div>
    </Notice>
  );
}

/** @param {{planning: Planning}} props */
function LostPicks({ planning: { picks, compareWith } }) {
  return (
    <Notice kind="warning">
      This list lacks {count(picks.lost.length, "test")} that you picked.
      <div class="row wrap">
        <Button onClick={() => compareWith(picks.remembered)}>Keep picks</Button>
        <Button onClick={() => picks.setTicks(undefined)}>Forget picks</Button>
      </div>
    </Notice>
  );
}

/** @param {{listed: import("./planning.js").Listing}} props what the list cannot show */
export function Changes({ listed: { dropped, renamed } }) {
  if (!dropped.length && !renamed.length) return null;
  return (
    <div class="scroll changes">
      {dropped.slice(0, DROPPED_SHOWN).map(({ id, cause }) => (
        <div>
          <b>{id}</b> {badgeOf("dropped")} <span class="hint">{cause}</span>
        </div>
      ))}
      {dropped.length > DROPPED_SHOWN && <div class="hint">An exported plan lists the rest.</div>}
      {renamed.map((text) => (
        <div class="hint">Taken as a rename: {text}</div>
      ))}
    </div>
  );
}
