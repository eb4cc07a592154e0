// What `weft plan check` finds in the plan as it is now.
import { useSetting } from "../../shell/settings.js";
import { Icon } from "../../widgets/icons.jsx";
import { count } from "../../widgets/words.js";
import { useEditor } from "./editor.js";
import { isNamed } from "./kinds.js";

const SHOWN = 200;

export function Findings() {
  const { checked, survey, index, reveal } = useEditor();
  const [isOpen, setOpen] = useSetting("plan.findings", true);
  /** @type {import("./editor.js").Finding[]} */
  const all = checked.error ? [{ severity: "error", message: checked.error }] : survey.findings;
  const [errors, warnings] = [true, false].map((wanted) =>
    all.filter(({ severity }) => (severity === "error") === wanted),
  );
  /** @param {import("./editor.js").Finding} finding */
  function placeOf({ id, file, line }) {
    const names = index
      .lineage(id)
      .filter(isNamed)
      .map(({ name }) => name);
    return names.slice(-2).join(" › ") || (line ? `${file}:${line}` : file);
  }
  return (
    <section class="plan-findings" aria-label="Findings" aria-busy={checked.pending}>
      <button type="button" aria-expanded={isOpen} disabled={!all.length} onClick={() => setOpen(!isOpen)}>
        <Icon name={!all.length ? "check" : isOpen ? "down" : "up"} />
        <b>{all.length ? "Findings" : checked.result ? "The check finds nothing wrong" : "Checking…"}</b>
        {errors.length > 0 && <span class="badge error">{count(errors.length, "error")}</span>}
        {warnings.length > 0 && <span class="badge warning">{count(warnings.length, "warning")}</span>}
      </button>
      <div hidden={!isOpen}>
        {[...errors, ...warnings].slice(0, SHOWN).map((finding) => (
          <button type="button" class="plan-finding" onClick={() => finding.id && reveal(finding.id)}>
            <span
              class={`plan-fault ${finding.severity}`}
              title={finding.severity}
              children={finding.severity === "error" ? "!" : "?"}
            />
            <span class="grow">{finding.message}</span>
            <span class="hint clip">{placeOf(finding)}</span>
          </button>
        ))}
        {all.length > SHOWN && <p class="hint padded">The command lists the other {all.length - SHOWN}.</p>}
      </div>
    </section>
  );
}
