// The properties of one object, with a control for each kind of feature.
import { useState } from "preact/hooks";
import { ActionMenu, Button, Check, Select, Tool } from "../../widgets/controls.jsx";
import { TextField } from "../../widgets/fields.jsx";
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
 * @property {string[]} [homes] if the metamodel lacks it, the features that could take its values
 */
/**
 * @typedef {object} Context
 * @property {import("./editor.js").ModelApp} app
 * @property {string} object
 * @property {import("./editor.js").Editor} editor
 * @property {(id: string) => void} onVisit
 */

const LONG_TEXT = 70;

/**
 * A checkbox or a drop-down, which shows what was chosen while the server is asked.
 * @param {{field: Field, value?: string, label: string, onChange: (value?: string) => Promise<unknown>}} props
 */
function Choice({ field, label, onChange, value: stored }) {
  const [sent, setSent] = useState(/** @type {{value?: string} | undefined} */ (undefined));
  const value = sent ? sent.value : stored;
  /** @param {string} [next] */
  function set(next) {
    const own = { value: next };
    setSent(own);
    onChange(next).finally(() => setSent((last) => (last === own ? undefined : last)));
  }
  if (!field.choices) {
    /** @param {boolean} isOn */
    const tick = (isOn) => set(!field.many && !field.lower && `${isOn}` === field.default ? undefined : `${isOn}`);
    const isOn = (value ?? field.default) === "true";
    return <Check label={<span class="unseen">{label}</span>} value={isOn} onChange={tick} />;
  }
  const choices = field.choices.map((choice) => [choice.value, choice.name]);
  const usual = choices.find(([choice]) => choice === field.default)?.[1];
  if (value && !choices.some(([choice]) => choice === value)) choices.unshift([value, value]);
  if (!field.many) choices.unshift(["", usual ? `${usual} (default)` : "(not set)"]);
  return <Select label={label} value={value} choices={choices} onChange={(text) => set(text || undefined)} bare />;
}

/** @param {Context & {field: Field}} props */
function Attribute({ editor, object, field }) {
  const { name: feature, values = [] } = field;
  // The field for one more value lasts until the object is shown anew.
  const [extended, setExtended] = useState(/** @type {unknown} */ (undefined));
  const isAdding = extended === editor.properties.result;
  const isChoice = !!field.choices || (field.kind === "boolean" && !field.fault);
  /** @param {number} at @param {string} [value] @returns {[string, import("./editor.js").Edit]} */
  const setting = (at, value) => [
    `Set ${feature}`,
    { kind: "set", object, feature, value, index: at + 1, old: values[at] },
  ];
  /** @param {number} at */
  function control(at) {
    const shared = { label: field.many ? `${feature} ${at + 1}` : feature, value: values.at(at) };
    if (isChoice)
      return <Choice {...shared} field={field} onChange={(value) => editor.perform(...setting(at, value))} />;
    const isNew = field.many && at === values.length;
    return (
      <TextField
        {...shared}
        placeholder={field.default}
        multiline={(shared.value?.length ?? 0) > LONG_TEXT}
        autofocus={isNew}
        onChange={(text) => editor.commit(...setting(at, text))}
        onEnd={isNew ? () => setExtended(undefined) : undefined}
        bare
      />
    );
  }
  if (!field.many) return control(0);
  const add = () =>
    isChoice
      ? editor.perform(...setting(values.length, field.choices?.[0]?.value ?? "false"))
      : editor.toField(({ properties }) => setExtended(properties.result));
  return (
    <>
      {Array.from({ length: values.length + Number(isAdding) }, (_, at) => (
        <div class="row">
          {control(at)}
          {at < values.length && <Tool icon="close" title="Remove" onClick={() => editor.perform(...setting(at))} />}
        </div>
      ))}
      <Tool icon="plus" title={`Add to ${feature}`} onClick={add} />
    </>
  );
}

/** @param {{target: Target, onVisit: (id: string) => void}} props */
export function Link({ target, onVisit }) {
  return (
    <button
      type="button"
      class={`target ${target.is_lost ? "broken" : ""}`}
      title={target.is_own ? "Go to it" : target.place}
      disabled={!target.is_own}
      onClick={() => onVisit(target.id)}
    >
      <Glyph kind={target.is_lost ? "?" : target.class} />
      <span class="clip">{target.label || target.class}</span>
      <span class="hint clip">{target.is_lost ? "not found" : target.place}</span>
    </button>
  );
}

/** @param {Context & {field: Field}} props */
function Reference({ app, editor, object, field, onVisit }) {
  const { name: feature, many, targets: { listed, total } = { listed: [], total: 0 } } = field;
  const choose = () => app.show(<TargetChooser {...{ app, editor, object, feature }} />);
  /** @param {string} kind @param {number} at */
  const change = (kind, at) =>
    editor.perform(`Change ${feature}`, { kind, object, feature, index: at + 1, target: listed[at].id });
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

/** @param {Context & {field: Field}} props a feature that the metamodel lacks */
function Stray({ editor, field: { name: feature, values, targets, homes = [] }, onVisit }) {
  /** @param {string} [home] */
  const assign = (home) =>
    editor.perform(`${home ? "Assign" : "Delete"} ${feature}`, { kind: "assign", feature, home });
  return (
    <div class="property stray">
      <div class="about">
        <span class="clip">{feature}</span>
        <span class="hint clip">unknown</span>
      </div>
      <div class="values">
        {values?.map((value) => (
          <code class="clip">{value}</code>
        ))}
        {targets?.listed.map((target) => (
          <Link target={target} onVisit={onVisit} />
        ))}
        <small>The metamodel has no such feature. It is kept until you mend it, for all objects at once.</small>
        <div class="row wrap">
          {homes.length > 0 && <ActionMenu label={`Assign ${feature} to`} choices={homes} onPick={assign} />}
          <Button onClick={() => assign()}>{`Delete ${feature}`}</Button>
        </div>
      </div>
    </div>
  );
}

/** @param {Context & {fields: Field[]}} props */
export function Form({ fields, ...context }) {
  return (
    <div class="form">
      {fields.map((field) => {
        if (field.homes) return <Stray key={field.name} {...context} field={field} />;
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
