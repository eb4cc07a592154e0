// Shows one test at a time and draws it on its diagrams. A step's data-on and data-via list the ids of SVG elements:
// what its step exercises, and what is passed on the way there. Without this script the page shows every test.

const MOST_NUMBERS_ON_A_BADGE = 3;
const ACTIONS_FOR_A_NAME = 3;

/**
 * @param {string} selector
 * @param {ParentNode} root
 */
function all(selector, root = document) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * @param {string} tag
 * @param {string} text
 */
function create(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** @param {string | undefined} ids */
function elementsOf(ids) {
  return (ids ?? "").split(" ").flatMap((id) => (id && document.getElementById(id)) || []);
}

/** @param {string} name */
function clearClass(name) {
  all(`.${name}`).forEach((element) => element.classList.remove(name));
}

const tests = all("article");
const [filter] = /** @type {HTMLInputElement[]} */ (all("nav > input"));
/** @type {Map<HTMLElement, HTMLElement>} each test's entry in the index */
const links = new Map();
const sharedSteps = all("#shared tbody");
let shownTest = tests[0];

/**
 * The test's groups of rows: its own, or in a large report the shared ones until it is first shown.
 * @param {HTMLElement} test
 */
function stepsOf(test) {
  const places = all("table", test)[0].dataset.places;
  return places ? places.split(" ").map((place) => sharedSteps[Number(place)]) : all("tbody", test);
}

/** @param {HTMLElement} test */
function fillInRows(test) {
  const [table] = all("table", test);
  if (!table.dataset.places) return;
  stepsOf(test).forEach((step, index) => {
    all("td", table.appendChild(/** @type {HTMLElement} */ (step.cloneNode(true))))[0].textContent = `${index + 1}`;
  });
  delete table.dataset.places;
}

/**
 * Measures where a badge of step numbers goes, and returns the function that adds it.
 * @param {Element} element
 * @param {number[]} numbers of the steps that exercise it
 */
function prepareBadge(element, numbers) {
  const label = element.matches(".node") ? element : (element.querySelector("text") ?? element);
  if (!(label instanceof SVGGraphicsElement)) return;
  const box = label.getBBox();
  const text = numbers.slice(0, MOST_NUMBERS_ON_A_BADGE).join(",") + (numbers.length > MOST_NUMBERS_ON_A_BADGE ? "…" : "");
  const width = Math.max(15, 6 * text.length + 7);
  const [x, y] = label === element ? [box.x - width / 2, box.y - 6] : [box.x - width - 2, box.y];
  /** @type {(tag: string, attributes: Record<string, string | number>) => SVGElement} */
  const shape = (tag, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
    return made;
  };
  const badge = shape("g", { class: "badge", transform: `translate(${x} ${y})` });
  badge.append(shape("rect", { width, height: 15, rx: 7.5 }));
  badge.append(Object.assign(shape("text", { x: width / 2, y: 11 }), { textContent: text }));
  return () => element.append(badge);
}

/** @param {HTMLElement} test */
function drawOnDiagrams(test) {
  /** @type {Map<Element, number[]>} */
  const numbers = new Map();
  /** @type {Element[]} */
  const passed = [];
  all("tbody", test).forEach((row, index) => {
    passed.push(...elementsOf(row.dataset.via));
    for (const element of new Set(elementsOf(row.dataset.on))) {
      (numbers.get(element) ?? numbers.set(element, []).get(element))?.push(index + 1);
    }
  });
  all(".badge").forEach((badge) => badge.remove());
  clearClass("taken");
  elementsOf(test.parentElement?.dataset.diagram).forEach((figure) => figure.classList.add("taken"));
  for (const element of [...passed, ...numbers.keys()]) {
    element.classList.add("taken");
    element.closest("figure")?.classList.add("taken");
  }
  // Measuring everything before adding anything costs one layout, not one a badge.
  [...numbers].map(([element, list]) => prepareBadge(element, list)).forEach((add) => add?.());
  elementsOf(all("tbody", test)[0]?.dataset.on)[0]?.scrollIntoView({ block: "center", inline: "nearest" });
}

/** @param {HTMLElement | undefined} row */
function showStep(row) {
  if (!row) return;
  clearClass("current");
  const exercised = elementsOf(row.dataset.on);
  [row, ...exercised].forEach((element) => element.classList.add("current"));
  row.scrollIntoView({ block: "nearest" });
  exercised[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function showTestOfAddress() {
  const test = tests.find((candidate) => links.get(candidate)?.getAttribute("href") === location.hash) ?? tests[0];
  clearClass("shown");
  clearClass("current");
  [test, test.parentElement, links.get(test)].forEach((element) => element?.classList.add("shown"));
  links.get(test)?.scrollIntoView({ block: "nearest" });
  all("main")[0].scrollTo(0, 0);
  shownTest = test;
  fillInRows(test);
  drawOnDiagrams(test);
}

function applyFilter() {
  const wanted = filter.value.trim().toLowerCase();
  /** @param {HTMLElement} element */
  const matches = (element) => element.textContent?.toLowerCase().includes(wanted);
  const matchingSteps = new Set(wanted ? sharedSteps.filter(matches) : []);
  let count = 0;
  for (const [test, link] of links) {
    link.hidden = wanted !== "" && !matches(test) && !stepsOf(test).some((step) => matchingSteps.has(step));
    count += link.hidden ? 0 : 1;
  }
  all("#count")[0].textContent = `${wanted ? `${count} of ` : ""}${tests.length} test${tests.length === 1 ? "" : "s"}`;
}

/**
 * Stands in for a name: tests start alike, and differ at their ends.
 * @param {HTMLElement} test
 */
function lastActions(test) {
  const steps = stepsOf(test);
  const actions = steps.slice(-ACTIONS_FOR_A_NAME).map((step) => all("td", step)[1].firstChild?.textContent);
  return (steps.length > ACTIONS_FOR_A_NAME ? "… " : "") + actions.join(", ");
}

function buildIndex() {
  const [index] = all("#index");
  for (const suite of all("section")) {
    index.append(create("h3", all("h1", suite)[0].textContent ?? ""));
    for (const test of all("article", suite)) {
      const link = create("a", "");
      const steps = stepsOf(test).length;
      link.setAttribute("href", `#test=${encodeURIComponent(test.dataset.test ?? "")}`);
      link.append(create("code", test.dataset.test ?? ""), create("small", `${steps} step${steps === 1 ? "" : "s"}`));
      link.append(create("span", all("h2 span", test)[0].textContent || lastActions(test)));
      links.set(test, index.appendChild(link));
    }
  }
}

/** @param {KeyboardEvent} event */
function navigate(event) {
  if (event.target === filter || event.altKey || event.ctrlKey || event.metaKey) return;
  const direction = event.key === "ArrowUp" || event.key === "ArrowLeft" ? -1 : 1;
  if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    const rows = all("tbody", shownTest);
    showStep(rows[rows.findIndex((row) => row.matches(".current")) + direction]);
  } else if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
    const listed = all("#index a:not([hidden])");
    listed[listed.findIndex((link) => link.matches(".shown")) + direction]?.click();
  } else {
    return;
  }
  event.preventDefault();
}

/**
 * A click on a row shows its step; one on the diagram shows the next step that exercises that element.
 * @param {MouseEvent} event
 */
function pickStep(event) {
  if (!(event.target instanceof Element)) return;
  const rows = all("tbody", shownTest);
  const [row, element] = [event.target.closest("tbody"), event.target.closest("svg .taken")];
  const matching = rows.filter((other) => other === row || (element && other.dataset.on?.split(" ").includes(element.id)));
  showStep(matching[(matching.findIndex((other) => other.matches(".current")) + 1) % matching.length]);
}

document.body.classList.toggle("browsing", tests.length > 0);
if (tests.length > 0) {
  all("nav")[0].hidden = false;
  for (const graph of all("figure > svg")) {
    const width = graph instanceof SVGSVGElement ? graph.width.baseVal.value : 0;
    graph.style.cssText = `max-width: ${width}px; min-width: ${0.7 * width}px; width: 100%`;
  }
  buildIndex();
  applyFilter();
  showTestOfAddress();
  filter.addEventListener("input", applyFilter);
  addEventListener("hashchange", showTestOfAddress);
  addEventListener("keydown", navigate);
  addEventListener("beforeprint", () => tests.forEach(fillInRows));
  addEventListener("click", pickStep);
}
