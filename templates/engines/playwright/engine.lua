-- Playwright Test, in JavaScript. fixtures.js has what the code below needs besides Playwright's own.
local code = require("weft.plans.code")
local escape = require("weft.escape")
local weft = require("weft")

local BY_NAME = {
  label = "labelled(page, %s)",
  button = 'page.getByRole("button", { name: %s, exact: true })',
  link = 'page.getByRole("link", { name: %s, exact: true })',
  text = "page.getByText(%s, { exact: true })",
}

local function quoted(text)
  return (
    escape.json(text):gsub("\\(.)(%x?%x?%x?%x?)", function(escaped, digits)
      return escaped == "u" and digits == "003c" and "<" or nil
    end)
  )
end

---Where the kind of a target is known now, the test names Playwright's locator itself.
local function locator(expression, pieces, spell)
  local head = pieces[1] and pieces[1].kind == "text" and pieces[1].text or ""
  local kind, name = head:match("^(%l+)=(.*)$")
  if BY_NAME[kind] then
    local rest = name ~= "" and { { kind = "text", text = name } } or {}
    return BY_NAME[kind]:format(spell(table.move(pieces, 2, #pieces, #rest + 1, rest)))
  end
  local is_selector = head:find("%L") or not pieces[2] and head ~= ""
  return (is_selector and "page.locator(%s)" or "locate(page, %s)"):format(expression)
end

---@type plans.Language
local javascript = {
  spelling = require("weft.identifiers").camel,
  reserved = "arguments await break case catch class const continue debugger default delete do else enum eval export "
    .. "extends false finally for function if implements import in instanceof interface let new null package private "
    .. "protected public return static super switch this throw true try typeof undefined var void while with yield "
    .. "actions browserTag env expect holds http id isShown label labelled locate module page readText require round "
    .. "roundsWhile tearingDown test weakly",
  text = function(parts)
    local plain, template, has_code = {}, {}, false
    for index, part in ipairs(parts) do
      plain[index], has_code = quoted(part.text or ""), has_code or part.code ~= nil
      template[index] = part.code and "${" .. part.code .. "}" or plain[index]:gsub("`", "\\`"):gsub("%${", "\\${")
    end
    return has_code and "`" .. table.concat(template) .. "`" or '"' .. table.concat(plain) .. '"'
  end,
  filters = {
    locator = locator,
    number = function(expression)
      return expression:match('^"([1-9]%d*)"$') or expression:match('^"(0)"$') or ("Number(%s)"):format(expression)
    end,
  },
  patterns = {
    call = "await ${call};",
    at_once = "${call};",
    weak = "await weakly(() => ${call});",
    remember = "${name} = await ${call};",
    declare = "let ${name};",
    environment = 'env("${name}")',
    nothing = "// nothing",
    block = "// ${name}\n${body}",
    holds = "holds((expect) => ${call})",
    branch = "if (await ${call}) {\n  ${body}\n}",
    choice = "if (await ${call}) {\n  ${body}\n} else {\n  ${otherwise}\n}",
    loop = "for await (const round of roundsWhile(() => ${call}, ${times})) {\n  ${body}\n}",
    rounds = "for (let round = 0; round < ${times}; round++) {\n  ${body}\n}",
    guarded = "try {\n  ${body}\n} finally {\n  ${otherwise}\n}",
    tear_down = "await tearingDown(${title}, async () => {\n  ${body}\n});",
    own = "actions.${name}(page${arguments})",
    own_action = "${call}",
    own_holds = "${call}",
    own_check = "expect.poll(() => ${call}, ${name}).toBeTruthy()",
  },
}

---@type plans.Engine
local playwright = { name = "playwright", description = "Playwright Test", language = javascript }

playwright.elements = {
  ["open"] = "page.goto(${url})",
  ["go back"] = "page.goBack()",
  ["reload"] = "page.reload()",
  ["resize"] = "page.setViewportSize({ width: ${width|number}, height: ${height|number} })",
  ["click"] = "${target|locator}.click()",
  ["hover"] = "${target|locator}.hover()",
  ["type"] = "${target|locator}.fill(${text})",
  ["press"] = "${target|locator}.press(${key})",
  ["select"] = "${target|locator}.selectOption(${option})",
  ["tick"] = "${target|locator}.check()",
  ["untick"] = "${target|locator}.uncheck()",
  ["read text"] = "readText(${target|locator})",

  ["visible"] = { "expect(${target|locator}).toBeVisible()", holds = "isShown(${target|locator})" },
  ["hidden"] = {
    "expect(${target|locator}.filter({ visible: true })).toHaveCount(0)",
    holds = "isShown(${target|locator}, false)",
  },
  ["enabled"] = "expect(${target|locator}).toBeEnabled()",
  ["disabled"] = "expect(${target|locator}).toBeDisabled()",
  ["ticked"] = "expect(${target|locator}).toBeChecked()",
  ["unticked"] = "expect(${target|locator}).not.toBeChecked()",
  ["text is"] = "expect(${target|locator}).toHaveText(${text})",
  ["text contains"] = "expect(${target|locator}).toContainText(${text})",
  ["text lacks"] = "expect(${target|locator}).not.toContainText(${text})",
  ["value is"] = "expect(${target|locator}).toHaveValue(${value})",
  ["attribute is"] = "expect(${target|locator}).toHaveAttribute(${attribute}, ${value})",
  ["count is"] = "expect(${target|locator}).toHaveCount(${count|number})",
  ["title is"] = "expect(page).toHaveTitle(${title})",
  ["url contains"] = "expect.poll(() => page.url()).toContain(${text})",

  ["set header"] = { "http.setHeader(${header}, ${value})", at_once = true },
  ["get"] = 'http.send("GET", ${url})',
  ["send"] = "http.send(${method}, ${url}, ${body}, ${type})",
  ["read json"] = "http.json(${path})",
  ["status is"] = { "expect(http.response.status()).toBe(${status|number})", at_once = true },
  ["header is"] = { "expect(http.header(${header})).toBe(${value})", at_once = true },
  ["body contains"] = { "expect(http.body).toContain(${text})", at_once = true },
  ["json is"] = { "expect(http.json(${path})).toBe(${value})", at_once = true },
}

function playwright.generate(platform, output)
  local writer = code.writer(platform, output.engine, output.engine.language)
  local variables = { platform = platform, writer = writer, code = code, browsers = code.browsers(platform) }
  output:copy("fixtures.js")
  output:copy("package.json").once = true
  output:render("playwright.config.js", "playwright.config.js.tpl", variables)
  output:render("actions.js", "actions.js.tpl", variables)
  for _, file in ipairs(code.files(platform)) do
    variables.folder = file.folder
    output:render(file.stem:gsub("_", "-") .. ".spec.js", "spec.js.tpl", variables).main = true
  end
end

-- The tests are in a folder of their own, so they are told where the user's Playwright is.
function playwright.run(job)
  local find = "console.log(require.resolve('@playwright/test/cli', { paths: process.argv.slice(1) }))"
  local started, status, found =
    weft.catch(weft.spawn, { "node", "-e", find, job.folder, job.plan, weft.path.absolute(".") })
  if not started or status ~= 0 then
    local needs = "Node.js, and `npm install @playwright/test` in or above this folder or the plan's"
    weft.raise("program/not-started", nil, "this engine needs %s", needs)
  end
  local modules, report = found:match("^(.*)/@playwright/"), "PLAYWRIGHT_JUNIT_OUTPUT_FILE=" .. job.results
  return { "env", "NODE_PATH=" .. modules, report, "node", found:match("[^\n]*"), "test", table.unpack(job.arguments) }
end

return playwright
