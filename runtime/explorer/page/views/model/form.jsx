// The properties of one object, with a control for each kind of feature.
import { useState } from "preact/hooks";
import { Check, Select, TextField, Tool } from "../../widgets/controls.jsx";
import { TargetChooser } from "./choosers.jsx";
import { Glyph } from "./tree.jsx";

/** @typedef {import("./choosers.jsx").Target} Target */
/** @typedef {{listed: Target[], total: number}} Targets */
/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} kind
 * @property {string} [type]
 * @property {boolean} many
 * @property {number} lower
 * @property {number} upper
 * @property {string} [about]
 * @property {string[]} [values]
 * @property {string} [default]
 * @property {string} [fault]
 * @property {{value: string, name: string}[]} [choices]
 * @property {Targets} [targets]
 */
/**
 * @typedef {object} Context
 * @property {import("./view.jsx").ModelApp} app
 * @property {string} object
 * @property {boolean} pending
 * @property {(label: string, edit: import("./view.jsx").Edit) => void} perform
 * @property {(id: string) => void} onVisit
 */

const LONG_TEXT = 70;

/** @param {{field: Field, value?: string, label: string, onChange: (value?: string) => void}} props */
function Value({ field, value, label, onChange }) {
  // The kind of control must not change under the cursor, so it goes by what the field began with.
  const [isLong] = useState(() => !!value && (value.length > LONG_TEXT || value.includes("\n")));
  if (field.kind === "boolean" && !field.fault) {
    const isOn = (value ?? field.default) === "true";
    /** @param {boolean} next */
    const set = (next) => onChange(!field.many && !field.lower && `${next}` === field.default ? undefined : `${next}`);
    return <Check label={<span class="unseen">{label}</span>} value={isOn} onChange={set} />;
  }
  if (field.choices) {
    const choices = field.choices.map((choice) => [choice.value, choice.name]);
    const usual = choices.find(([choice]) => choice === field.default)?.[1];
    if (value && !choices.some(([choice]) => choice === value)) choices.unshift([value, value]);
    if (!field.many) choices.unshift(["", usual ? `${usual} (default)` : "(not set)"]);
    return (
      <Select label={label} value={value} choices={choices} onChange={(text) => onChange(text || undefined)} bare />
    );
  }
  return (
    <TextField
      label={label}
      value={value}
      placeholder={field.default}
      lines={isLong ? 6 : undefined}
      onInput={(text) => onChange(text || (field.many ? "" : undefined))}
      bare
    />
  );
}

/** @param {Context & {field: Field}} props */
function Attribute({ app, object, field, perform }) {
  const { name: feature } = field;
  const edited = app.document.edits.findLast((edit) => edit.object === object && edit.feature === feature);
  const values = edited?.values ?? field.values ?? [];
  /** @param {string[]} next */
  const set = (next) => perform(`Set ${feature}`, { kind: "set", object, feature, values: next });
  if (!field.many) {
    return <Value field={field} label={feature} value={values[0]} onChange={(text) => set(text ? [text] : [])} />;
  }
  const blank = field.choices?.[0]?.value ?? { boolean: "false", integer: "0", real: "0" }[field.kind] ?? "";
  return (
    <>
      {values.map((value, at) => (
        <div class="row">
          <Value
            field={field}
            label={`${feature} ${at + 1}`}
            value={value}
            onChange={(text) => set(values.with(at, text ?? ""))}
          />
          <Tool icon="close" title="Remove" onClick={() => set(values.toSpliced(at, 1))} />
        </div>
      ))}
      <Tool icon="plus" title={`Add to ${feature}`} onClick={() => set([...values, blank])} />
    </>
  );
}

/** @param {{target: Target, onVisit: (id: string) => void}} props */
export function Link({ target, onVisit }) {
  return (
    <button
      type="button"
      class={`target ${target.id ? "" : "broken"}`}
      title={target.is_own ? "Go to it" : target.place}
      disabled={!target.is_own}
      onClick={() => onVisit(target.id ?? "")}
    >
      <Glyph kind={target.id ? target.class : "?"} />
      <span class="clip">{target.label || target.class}</span>
      <span class="hint clip">{target.id ? target.place : "not found"}</span>
    </button>
  );
}

/** @param {Context & {field: Field}} props */
function Reference({ app, object, field, pending, perform, onVisit }) {
  const { name: feature, many, targets: { listed, total } = { listed: [], total: 0 } } = field;
  /** @param {Target} target */
  const link = (target) => perform(`Set ${feature}`, { kind: "link", object, feature, target: target.id });
  const choose = () => app.show(<TargetChooser app={app} object={object} feature={feature} onChoose={link} />);
  /** @param {string} kind @param {number} at */
  const change = (kind, at) => pending || perform(`Change ${feature}`, { kind, object, feature, index: at + 1 });
  return (
    <>
      {listed.map((target, at) => (
        <div class="row">
          <Link target={target} onVisit={onVisit} />
          {at > 0 && <Tool icon="up" title="Put it earlier" onClick={() => change("raise", at)} />}
          {!many && <Tool icon="edit" title={`Choose ${feature}`} onClick={choose} />}
          <Tool icon="close" title={`Remove from ${feature}`} onClick={() => change("unlink", at)} />
        </div>
      ))}
      {total > listed.length && <span class="hint">and {total - listed.length} more</span>}
      {(many || !total) && <Tool icon="plus" title={`Choose ${feature}`} onClick={choose} />}
    </>
  );
}

/** @param {Context & {fields: Field[]}} props */
export function Form({ fields, ...context }) {
  return (
    <div class="form">
      {fields.map((field) => {
        const size = field.targets?.total ?? field.values?.length ?? 0;
        const isLacking = size < field.lower && field.default === undefined;
        const fault = field.fault ?? (isLacking && (field.lower > 1 ? `It needs ${field.lower}.` : "It is required."));
        const bounds = field.many ? ` [${field.lower}..${field.upper < 0 ? "*" : field.upper}]` : "";
        return (
          <div class={`property ${fault ? "faulty" : ""}`} key={field.name}>
            <div class="about" title={field.about}>
              <span class="clip">
                {field.name}
                {field.lower > 0 && <abbr title="Required"> *</abbr>}
              </span>
              <span class="hint clip">{(field.type ?? "") + bounds}</span>
            </div>
            <div class="values">
              {field.targets ? <Reference {...context} field={field} /> : <Attribute {...context} field={field} />}
              {fault && <small>{fault}</small>}
            </div>
          </div>
        );
      })}
    </div>
  );
}
