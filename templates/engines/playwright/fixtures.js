// What the generated tests need besides Playwright's own.
const fs = require("node:fs");
const path = require("node:path");
const { stripVTControlCharacters } = require("node:util");
const base = require("@playwright/test");

const { expect } = base;
const GLANCE = 1000; // the milliseconds that a condition gets to be read

/** @type {Record<string, object>} */
const BROWSERS = {
  chromium: { browserName: "chromium", launchOptions: { executablePath: onPath("chromium") } },
  chrome: { browserName: "chromium", channel: "chrome" },
  edge: { browserName: "chromium", channel: "msedge" },
  firefox: { browserName: "firefox" },
  safari: { browserName: "webkit" },
  webkit: { browserName: "webkit" },
};

/** @type {string[]} */
const lateFailures = [];

/** @param {string} program */
function onPath(program) {
  const candidates = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, program));
  return candidates.find((candidate) => fs.existsSync(candidate));
}

/** @param {string} browser as `name` or `name@version` */
function browserProject(browser) {
  const [name, version] = browser.split("@");
  return { name: browser, use: { ...BROWSERS[name], wanted: { name, version } } };
}

/** HTTP requests of one test, which share their headers and cookies. */
class Http {
  /** @param {import("@playwright/test").APIRequestContext} request */
  constructor(request) {
    this.request = request;
    /** @type {Record<string, string>} */
    this.headers = {};
    this.body = "";
  }

  get response() {
    if (!this.last) throw new Error("no request has been sent");
    return this.last;
  }

  /** @param {string} name @param {string} value */
  setHeader(name, value) {
    this.headers[name] = value;
  }

  /** @param {string} method @param {string} url */
  async send(method, url, body = "", type = "") {
    const headers = body ? { "Content-Type": type, ...this.headers } : this.headers;
    const data = body ? Buffer.from(body) : undefined;
    this.last = await this.request.fetch(url, { method, headers, data, timeout: 30000 });
    this.body = await this.last.text();
  }

  /** @param {string} name */
  header(name) {
    return this.response.headers()[name.toLowerCase()];
  }

  /** The member at a path such as items.0.name: a string as it is, anything else as JSON. @param {string} members */
  json(members) {
    const names = members.split(".").filter(Boolean);
    const found = names.reduce((value, name) => value?.[name], this.response && JSON.parse(this.body));
    if (found === undefined) throw new Error(`the response has no ${members}`);
    return typeof found === "string" ? found : JSON.stringify(found);
  }
}

/** @typedef {{wanted: {name: string, version?: string}, outcome: void, http: Http}} Own */
/** @typedef {base.PlaywrightTestArgs & base.PlaywrightTestOptions} TestFixtures */
/** @typedef {base.PlaywrightWorkerArgs & base.PlaywrightWorkerOptions} WorkerFixtures */
/** @type {base.Fixtures<Own, {}, TestFixtures, WorkerFixtures>} */
const fixtures = {
  wanted: [{ name: "chromium" }, { option: true }],
  outcome: [
    async ({ wanted, playwright, browserName, channel, launchOptions }, use, info) => {
      info.annotations.push({ type: "weft-engine", description: info.config.metadata.engine });
      info.skip(!BROWSERS[wanted.name], `Playwright has no browser ${wanted.name}`);
      const program = launchOptions.executablePath ?? playwright[browserName].executablePath();
      const isInstalled = channel || browserName === "chromium" || fs.existsSync(program);
      info.skip(!isInstalled, `${wanted.name} is not installed; run npx playwright install ${browserName}`);
      lateFailures.length = 0;
      await use(undefined);
      // Only now, so that a failed tear-down never hides an earlier failure.
      if (lateFailures.length > 0 && info.errors.length === 0) throw new Error(lateFailures[0]);
    },
    { auto: true },
  ],
  page: async ({ page, browser, wanted }, use, info) => {
    const fits = !wanted.version || `${browser.version()}.`.startsWith(`${wanted.version}.`);
    info.skip(!fits, `the test is for ${wanted.name} ${wanted.version}, and ${browser.version()} is installed`);
    page.on("dialog", (dialog) => dialog.accept());
    await use(page);
  },
  http: ({ request }, use) => use(new Http(request)),
};
const test = base.test.extend(fixtures);

/**
 * For getByLabel, a label around a list or a text area includes the text of that field; the field's own name does not.
 * @param {import("@playwright/test").Page} page @param {string} name
 */
function labelled(page, name) {
  /** @param {"combobox" | "listbox" | "textbox"} role */
  const named = (role) => page.getByRole(role, { name, exact: true, includeHidden: true });
  const fields = named("combobox").or(named("listbox")).or(named("textbox"));
  return page.getByLabel(name, { exact: true }).or(page.locator("label :is(select, textarea)").and(fields));
}

/** @param {import("@playwright/test").Page} page @param {string} target */
function locate(page, target) {
  const [, kind, name] = target.match(/^(label|button|link|text)=(.*)$/s) ?? [];
  if (kind === "button" || kind === "link") return page.getByRole(kind, { name, exact: true });
  if (kind === "label") return labelled(page, name);
  return kind === "text" ? page.getByText(name, { exact: true }) : page.locator(target);
}

/** @param {import("@playwright/test").Locator} locator */
async function readText(locator) {
  return ((await locator.textContent()) ?? "").replace(/\s+/g, " ").trim();
}

/** Whether it is visible, or not, once the page has loaded. @param {import("@playwright/test").Locator} locator */
async function isShown(locator, shown = true) {
  await locator.page().waitForLoadState();
  return (await locator.filter({ visible: true }).count()) > 0 === shown;
}

/** @param {string} name */
function env(name) {
  if (process.env[name] === undefined) throw new Error(`the environment variable ${name} is not set`);
  return process.env[name];
}

/** @param {any} error */
function describe(error) {
  return stripVTControlCharacters(String(error?.message ?? error))
    .split(/\n+Call log:/)[0]
    .replace(/\s+/g, " ");
}

/** Whether a validation holds now. @param {(expect: typeof base.expect) => unknown} validation */
async function holds(validation) {
  try {
    await validation(expect.configure({ timeout: GLANCE }));
    return true;
  } catch {
    return false;
  }
}

/** @param {() => unknown} condition @param {number} atMost */
async function* roundsWhile(condition, atMost) {
  for (let done = 0; await condition(); done++) {
    if (done === atMost) throw new Error(`the loop has not ended after ${atMost} rounds`);
    yield done;
  }
}

/** @param {() => unknown} validation */
async function weakly(validation) {
  try {
    await validation();
  } catch (error) {
    test.info().annotations.push({ type: "weft-warning", description: describe(error) });
  }
}

/** @param {string} name @param {() => Promise<void>} steps */
async function tearingDown(name, steps) {
  await steps().catch((error) => lateFailures.push(`${name}: ${describe(error)}`));
}

module.exports = { browserProject, expect, test };
Object.assign(module.exports, { env, holds, isShown, labelled, locate, readText, roundsWhile, tearingDown, weakly });
