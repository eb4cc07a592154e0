// Behaviour to pick from: the plan's pools, the built-in ones, and the steps that hold other steps.
import { useState } from "preact/hooks";
import { TextField } from "../../widgets/fields.jsx";
import { Icon } from "../../widgets/icons.jsx";
import { Dialog } from "../../widgets/panels.jsx";
import { drawNow } from "../../widgets/presses.js";
import { dragger } from "./drag.js";
import { create, KINDS } from "./kinds.js";

/** @typedef {import("./editor.js").Editor} Editor */
/** @typedef {import("./nodes.js").Place} Place */
/** @typedef {{pool: string, name: string, kind: string, about: string, make: () => import("./nodes.js").Node}} Offer */

const BLOCKS = ["If", "While", "Repeat", "ForEach", "Group"];

/**
 * @param {Editor} editor
 * @param {string} sought
 * @param {boolean} [onlyChecks]
 * @returns {Offer[]} pool by pool, and the best match first
 */
function offers(editor, sought, onlyChecks) {
  const elements = editor.survey.elements.filter((element) => !onlyChecks || element.class !== "Action");
  const all = elements.map(({ pool, name, reference, says, inputs, class: kind }) => ({
    ...{ pool, name, kind },
    about: says?.replace(/\$\{([^{}]+)\}/g, "‹$1›") ?? inputs.map((input) => `‹${input.name}›`).join(" "),
    make: () => create(onlyChecks || kind === "Validation" ? "Check" : "Do", { name: reference }),
  }));
  for (const kind of onlyChecks ? [] : BLOCKS) {
    all.push({ pool: "control", name: KINDS[kind].noun, kind, about: KINDS[kind].about, make: () => create(kind) });
  }
  const wanted = sought.trim().toLowerCase();
  /** @param {Offer} offer */
  const rank = ({ name, pool, about }) => {
    const own = name.toLowerCase();
    return [
      own === wanted,
      own.startsWith(wanted),
      own.includes(wanted),
      `${pool} ${about}`.toLowerCase().includes(wanted),
    ].indexOf(true);
  };
  return all.filter((offer) => rank(offer) >= 0).sort((a, b) => rank(a) - rank(b));
}

/**
 * Adds a step, and puts the cursor in its first field.
 * @param {Editor} editor
 * @param {import("./nodes.js").Node} node
 * @param {Place} place
 */
function addStep(editor, node, place) {
  editor.insert(node, place);
  editor.app.show();
  drawNow();
  const field = document.querySelector(".plan-inputs :is(input, textarea, select)");
  if (field instanceof HTMLElement) field.focus();
  if (field instanceof HTMLInputElement) field.select();
}

/** @param {{found: Offer[], current?: Offer, onPick: (offer: Offer) => void, onPress?: (offer: Offer) => (event: PointerEvent) => void}} props */
function Offers({ found, current, onPick, onPress }) {
  return (
    <div class="plan-offers">
      {found.map((offer, at) => (
        <>
          {offer.pool !== found[at - 1]?.pool && <h3>{offer.pool}</h3>}
          <button
            type="button"
            aria-label={offer.name}
            aria-current={offer === current}
            title={offer.about}
            ref={(button) => void (offer === current && button?.scrollIntoView({ block: "nearest" }))}
            onClick={() => onPick(offer)}
            onPointerDown={onPress?.(offer)}
          >
            <span class={`plan-glyph ${offer.kind}`} children={<Icon name={KINDS[offer.kind].icon} />} />
            <span class="plan-name">{offer.name}</span>
            <span class="hint clip">{offer.about}</span>
          </button>
        </>
      ))}
      {!found.length && <p class="hint">No pool has that. To define it, add an action to a pool of the plan.</p>}
    </div>
  );
}

/** @param {{editor: Editor, place: Place}} props */
function Picker({ editor, place }) {
  const [sought, setSought] = useState("");
  const [at, setAt] = useState(0);
  const found = offers(editor, sought, place.feature === "checks");
  /** @param {Offer | undefined} offer */
  const pick = (offer) => offer && addStep(editor, offer.make(), place);
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    setAt(Math.max(0, Math.min(found.length - 1, at + step)));
  }
  return (
    <Dialog app={editor.app} title="Add a step" action="Add" disabled={!found[at]} onSubmit={() => pick(found[at])}>
      <div class="stack plan-picker" onKeyDown={onKeyDown}>
        <TextField
          label="Find a step"
          placeholder="Find a step"
          bare
          autofocus
          value={sought}
          onInput={(text) => (setSought(text), setAt(0))}
        />
        <Offers found={found} current={found[at]} onPick={pick} />
      </div>
    </Dialog>
  );
}

/**
 * @param {Editor} editor
 * @param {Place} place
 */
export const pickStep = (editor, place) => editor.app.show(<Picker editor={editor} place={place} />);

/**
 * Where a step goes that is given no place: after the selected one, or at the end of the list that is shown.
 * @param {Editor} editor
 * @returns {Place | undefined}
 */
export function nextPlace({ index, selected, opened, tab }) {
  if (!index.find(opened.id) || (tab !== "diagram" && tab !== "context")) return;
  const step = create("Check");
  const isStep = index.schema.Case.steps.includes(selected.class) && index.placeOf(selected.id)?.feature !== "elements";
  const end = { owner: opened.id, feature: "setUp", index: opened.setUp?.length ?? 0 };
  if (isStep) return index.placeBy(selected.id, "after", step);
  if (tab === "context") return index.takes(end, step) ? end : undefined;
  const owner = opened.class === "Scenario" ? index.lineage(opened.id).at(-2) : opened;
  return owner && index.placeBy(owner.id, "into", step);
}

/** @param {{editor: Editor, place: Place}} props */
export function Palette({ editor, place }) {
  const [sought, setSought] = useState("");
  return (
    <>
      <TextField label="Find in the pools" placeholder="Find in the pools" bare value={sought} onInput={setSought} />
      <Offers
        found={offers(editor, sought, place.feature === "checks")}
        onPick={(offer) => addStep(editor, offer.make(), place)}
        onPress={(offer) => dragger(editor, offer.make, (node, target) => addStep(editor, node, target))}
      />
    </>
  );
}
