// The settings of `weft paths`, and the plan that the server makes of them.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSetting } from "../../shell/settings.js";
import { wordsOf } from "../../widgets/words.js";
import { substanceOf } from "./document.js";
import { DEFAULTS, optionsOf } from "./options.js";
import { usePicks } from "./picks.js";
import { jsonLinesOf } from "./snapshot.js";

/** @typedef {import("./options.js").Options} Options */
/** @typedef {import("./snapshot.js").Snapshot} Snapshot */
/** @typedef {{edge: string, from?: string, to: string, source: string, target: string, action: string, expected: string, notes?: string}} Move */
/** @typedef {{covered: number, total: number}} Share */
/**
 * @typedef {object} Test
 * @property {string} id
 * @property {number[]} path its moves, counted from 1
 * @property {number} weight
 * @property {"kept" | "new"} [change] against the earlier plan
 * @property {number} [cluster]
 * @property {string} [tester]
 * @property {string} [category]
 * @property {string} [phase]
 * @property {boolean} [automated]
 */
/**
 * @typedef {object} Figures what some tests achieve, on the graph as it was then
 * @property {number} total
 * @property {number} steps
 * @property {string} verdict
 * @property {Record<string, number>} passes by state and action, how many tests pass it
 * @property {Share & {noun: string}} goal
 * @property {Share} states
 * @property {Share} actions
 * @property {{name: string, reason: string, element?: string}[]} misses
 * @property {Record<string, string>} testers by test
 * @property {{kept: number, added: number, dropped: number}} [changes]
 */
/**
 * @typedef {object} Rows
 * @property {Test[]} tests the first of `total`
 * @property {Move[]} moves
 * @property {Snapshot["edges"]} edges the same, for a snapshot
 * @property {{id: string, cause: string}[]} dropped
 * @property {string[]} renamed what was taken for a rename
 * @property {{found: string[], lost: string[]}} [picks] where the remembered picks are in the list
 * @property {Snapshot} [earlier] brought up to date; none if it is a file that the command reads to the same effect
 */
/** @typedef {Figures & Rows} Listing */
/** @typedef {{name: string, base64?: string} & Partial<Snapshot>} Earlier a file, or a plan that was on screen */
/** @typedef {{saved?: Snapshot["edges"], exported?: Snapshot["edges"]}} Past what the edges were called then */
/**
 * @typedef {object} Made
 * @property {Listing} [listed]
 * @property {string} [error]
 * @property {string} substance
 * @property {Options} options
 * @property {Earlier} [earlier]
 * @property {Past} past
 * @property {Snapshot} [before] the plan that was on screen before the graph was edited
 */
/** @typedef {ReturnType<typeof usePlanning>} Planning */

const SETTLE_MS = 350;

/** @param {import("../../shell/app.js").App<import("./document.js").Graph>} app */
export function usePlanning(app) {
  const [remembered, setSettings] = useSetting("graph.plan", DEFAULTS);
  const [earlier, setEarlier] = useSetting("graph.earlier", /** @type {Earlier | undefined} */ (undefined));
  const [past, setPast] = useSetting("graph.past", /** @type {Past} */ ({}));
  const [seed, setSeed] = useState(app.opened.seed ?? remembered.seed);
  const [made, setMade] = useState(/** @type {Made | undefined} */ (undefined));
  const settings = { ...remembered, seed };
  const substance = useMemo(() => substanceOf(app.document), [app.document]);
  const base = optionsOf(settings);
  const asked = JSON.stringify(base);
  const listed = made?.listed;
  const isEdited = !!made && made.substance !== substance;
  const hasNewSettings = !!made && (JSON.stringify(made.options) !== asked || made.earlier !== earlier);
  const isStale = isEdited || hasNewSettings;
  const picks = usePicks(app, made, isStale);
  const options = (!isStale && picks.options) || base;
  // A click commits the field that it leaves, and is handled before the next rendering.
  const latest = useRef({ remembered, earlier, past });
  latest.current = { remembered, earlier, past };

  /** @param {Options} given */
  function words(given) {
    const diagram = app.file === app.opened.file && app.facts.diagram;
    return ["paths", app.file, ...wordsOf({ diagram, ...given, previous: earlier?.name })];
  }

  async function generate() {
    const planned = substanceOf(app.document);
    const before = (made?.substance !== planned && picks.snapshot()) || made?.before;
    app.log(`$ ${app.command(words(base))}`, "command");
    const parameters = { options: base, earlier, picks: picks.remembered, past };
    const outcome = await app.request("plan", parameters, "Generating");
    if (!outcome || latest.current.earlier !== earlier) return;
    app.report(outcome.log);
    const { result, error } = outcome;
    const followed = result?.earlier ? asEarlier(result.earlier) : earlier;
    if (followed !== earlier) setEarlier(followed);
    setMade({ listed: result, error, substance: planned, options: base, earlier: followed, past, before });
  }

  // A plan follows the settings, and comes back with its picks. After an edit of the graph, the user says when.
  useEffect(() => {
    const isWanted = app.jobs.has("plan") || (made ? hasNewSettings : picks.remembered || earlier?.tests);
    const timer = isWanted ? setTimeout(generate, made ? SETTLE_MS : 0) : undefined;
    return () => clearTimeout(timer);
  }, [asked, earlier, hasNewSettings]);

  // A saved file is opened with other ids, so the names that it has must lead over to those.
  useLayoutEffect(() => {
    if (app.versions === app.opened.versions || app.edited) return;
    app.request("edges").then((outcome) => outcome && setPast({ ...latest.current.past, saved: outcome.result }));
  }, [app.versions]);

  /** @type {(snapshot: Snapshot) => Earlier} */
  const asEarlier = ({ edges, tests }) => ({ name: `${app.stem}-earlier.jsonl`, edges, tests });

  /** @param {Snapshot | undefined} snapshot becomes the earlier plan */
  function compareWith(snapshot) {
    if (snapshot) setEarlier(asEarlier(snapshot));
  }

  /**
   * @param {string} name
   * @param {string} [format]
   * @param {Options} [more]
   */
  async function exportAs(name, format, more = {}) {
    const all = { ...options, ...more, format };
    app.log(`$ ${app.command([...words(all), "-o", name])}`, "command");
    await app.export(name, { options: all, earlier, past });
    setPast({ ...latest.current.past, exported: listed?.edges });
  }

  return {
    settings,
    /** Without the ticks. */
    options: base,
    earlier,
    isEdited,
    isStale,
    picks,
    /** All tests to pick from. */
    listed,
    /** The figures of those that are picked; see `picks.isMeasured`. */
    plan: picks.figures,
    before: made?.before,
    error: made?.error,
    canExport: picks.tests.length > 0 && !isStale,
    /** There is none for a plan without a tick. */
    command: options.pick === "" ? undefined : words(options),
    generate,
    exportAs,
    setEarlier,
    compareWith,
    downloadEarlier: () =>
      earlier?.tests && app.download({ name: earlier.name, text: jsonLinesOf(/** @type {Snapshot} */ (earlier)) }),
    change(/** @type {Partial<typeof DEFAULTS>} */ values) {
      if ("seed" in values) setSeed(values.seed);
      latest.current.remembered = { ...latest.current.remembered, ...values };
      setSettings(latest.current.remembered);
    },
    reset() {
      setSeed(undefined);
      setEarlier(undefined);
      setSettings({ ...DEFAULTS });
    },
  };
}
