// How each class of the plan's language is called, drawn and begun.
import { newId } from "./nodes.js";

/** @typedef {import("./nodes.js").Node} Node */
/** @typedef {{noun: string, icon: import("../../widgets/icons.jsx").IconName, about: string, start?: object}} Kind */

// prettier-ignore
/** @type {Record<string, Kind>} */
export const KINDS = {
  Plan: { noun: "File", icon: "file", about: "A file sees the pools, data and projects of the files that it imports." },
  Project: { noun: "Project", icon: "project", about: "The system under test." },
  Suite: { noun: "Suite", icon: "folder", about: "Cases that belong together." },
  Case: { noun: "Case", icon: "flask", about: "The steps of one test." },
  Scenario: { noun: "Scenario", icon: "layers", about: "The case on some data, with validations of its own." },
  Given: { noun: "Given", icon: "link", about: "Steps for the guards that fit the name.", start: { name: "the guard ${value}" } },
  When: { noun: "When", icon: "link", about: "Steps for the inputs that fit the name.", start: { name: "the input ${value}" } },
  Then: { noun: "Then", icon: "link", about: "Steps for the outputs that fit the name.", start: { name: "the output ${value}" } },
  Pool: { noun: "Pool", icon: "box", about: "Behaviour that any case can use." },
  Action: { noun: "Action", icon: "pointer", about: "Something to do, with its code for each engine." },
  Validation: { noun: "Validation", icon: "eye", about: "Something to check, with its code for each engine." },
  Code: { noun: "Code", icon: "file", about: "The body of a function." },
  Group: { noun: "Group", icon: "group", about: "Steps under one name." },
  Do: { noun: "Action", icon: "pointer", about: "A step that does something." },
  Check: { noun: "Validation", icon: "eye", about: "A step that checks something." },
  If: { noun: "If", icon: "branch", about: "Steps that depend on a value or on the page.", start: { name: undefined } },
  While: { noun: "While", icon: "loop", about: "Steps as long as a validation holds.", start: { name: undefined } },
  Repeat: { noun: "Repeat", icon: "loop", about: "Steps a number of times.", start: { name: undefined, times: "2" } },
  ForEach: { noun: "For each", icon: "loop", about: "Steps for each record of some data.", start: { name: undefined } },
  Parameter: { noun: "Parameter", icon: "sliders", about: "The tests run once for each of its values." },
  Option: { noun: "Value", icon: "sliders", about: "A value may have parameters of its own." },
  Data: { noun: "Data", icon: "table", about: "Records, typed here or read from a CSV or Excel file." },
  Record: { noun: "Record", icon: "table", about: "One row of data.", start: { name: undefined } },
  Requirement: { noun: "Requirement", icon: "flag", about: "What tests cover.", start: { name: "R1" } },
};

/** @param {Node | undefined} node */
export const isPart = (node) => ["Project", "Suite", "Case", "Scenario"].includes(node?.class ?? "");

/**
 * Whether its name is its own, and not that of an element that it uses.
 * @param {Node} node
 */
export const isNamed = (node) =>
  !["Plan", "Do", "Check", "If", "While", "Repeat", "ForEach", "Record", "Code"].includes(node.class);

/** @param {Node} node */
export const titleOf = (node) => node.path?.replace(/.*\//, "") ?? node.name ?? KINDS[node.class].noun;

/**
 * @param {string} name of a class
 * @param {object} [features]
 * @returns {Node}
 */
export function create(name, features) {
  const { noun, start } = KINDS[name];
  return { id: newId(), class: name, name: `New ${noun.toLowerCase()}`, ...start, ...features };
}
