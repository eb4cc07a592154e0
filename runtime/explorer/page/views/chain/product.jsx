// Choosing a product: from the valid ones, or feature by feature.
import { Check, Segmented, Select } from "../../widgets/controls.jsx";
import { Notice } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";

/** @typedef {{name: string, is_variable: boolean, is_dead?: boolean, groups: Group[]}} Feature */
/** @typedef {{name?: string, rule: string, features: Feature[]}} Group */
/** @typedef {{root: Feature, constraints: string[], products: string[][], is_complete: boolean}} Line */

/** @param {string[]} product */
export const nameOf = (product) => product.join(", ") || "No optional feature";

/** @param {string} message of a diagnostic */
export const sentence = (message) => `${message[0].toUpperCase()}${message.slice(1)}.`;

/** @param {{feature: Feature, chosen: string[], implied: string[], onChange: (product: string[]) => void}} props */
function Groups({ feature, ...rest }) {
  const { chosen, implied, onChange } = rest;
  /** @param {Feature} member @returns {string[]} */
  const within = (member) => [member.name, ...member.groups.flatMap((group) => group.features.flatMap(within))];
  /** @param {Feature} member @param {boolean} isOn */
  const set = (member, isOn) =>
    onChange(isOn ? [...chosen, member.name] : chosen.filter((name) => !within(member).includes(name)));
  return feature.groups.map((group) => (
    <div class="features" role="group">
      {group.rule !== "mandatory" && <span class="hint">{(group.name ? `${group.name}: ` : "") + group.rule}</span>}
      {group.features.map((member) => (
        <>
          <div class="row">
            <Check
              label={member.name}
              value={!member.is_variable || chosen.includes(member.name) || implied.includes(member.name)}
              disabled={!member.is_variable}
              onChange={(isOn) => set(member, isOn)}
            />
            {member.is_dead && <span class="badge warning" title="No valid product has it" children="dead" />}
          </div>
          <Groups feature={member} {...rest} />
        </>
      ))}
    </div>
  ));
}

/** @param {{line: Line, product?: string[], answer: any, onChange: (product?: string[]) => void}} props */
export function ProductChooser({ line, product, answer, onChange }) {
  /** @param {string[]} other */
  const isChosen = (other) => other.length === product?.length && other.every((name) => product.includes(name));
  const place = line.products.findIndex(isChosen);
  const total = count(line.products.length, "valid product");
  return (
    <>
      <Segmented
        label="Tests for"
        value={product ? "one" : "all"}
        choices={[
          ["all", "Whole line"],
          ["one", "One product"],
        ]}
        onChange={(choice) => onChange(choice === "one" ? (product ?? line.products[0]) : undefined)}
      />
      <Select
        label={line.is_complete ? total : `The first ${total}`}
        value={place < 0 ? "" : `${place}`}
        choices={[
          ...(place < 0 ? [["", product ? "Your own choice" : "Choose one, or tick features"]] : []),
          ...line.products.map((names, index) => [`${index}`, nameOf(names)]),
        ]}
        onChange={(index) => index && onChange(line.products[Number(index)])}
      />
      <div class="feature-tree">
        <Groups
          feature={line.root}
          chosen={product ?? []}
          implied={(product && answer?.product) || []}
          onChange={onChange}
        />
      </div>
      {product && answer?.invalid && <Notice kind="error">{sentence(answer.invalid)}</Notice>}
      {line.constraints.length > 0 && (
        <div class="features">
          <span class="hint">constraints</span>
          {line.constraints.map((text) => (
            <code>{text}</code>
          ))}
        </div>
      )}
    </>
  );
}
