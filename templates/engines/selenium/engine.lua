-- pytest with Selenium. web.py is the library that the code below calls.
local code = require("weft.plans.code")
local escape = require("weft.escape")

local function quoted(text)
  return (escape.python(text):gsub("\\(.)", { ["'"] = "'" }))
end

---@type plans.Language
local python = {
  spelling = require("weft.identifiers").snake,
  reserved = "and as assert async await break class continue def del elif else except finally for from global if import "
    .. "in is lambda nonlocal not or pass raise return try while with yield int range "
    .. "actions browser browsers os pytest request web filterwarnings parametrize skip skipif usefixtures xfail",
  text = function(parts)
    local plain, formatted, has_code = {}, {}, false
    for index, part in ipairs(parts) do
      plain[index], has_code = quoted(part.text or ""), has_code or part.code ~= nil
      formatted[index] = part.code and "{" .. part.code:gsub('"', "'") .. "}" or plain[index]:gsub("[{}]", "%0%0")
    end
    return has_code and 'f"' .. table.concat(formatted) .. '"' or '"' .. table.concat(plain) .. '"'
  end,
  filters = {
    number = function(expression)
      return expression:match('^"([1-9]%d*)"$') or expression:match('^"(0)"$') or ("int(%s)"):format(expression)
    end,
  },
  patterns = {
    call = "${call}",
    weak = "with web.weakly():\n    ${call}",
    remember = "${name} = ${call}",
    declare = "",
    environment = 'os.environ["${name}"]',
    nothing = "pass",
    block = "# ${name}\n${body}",
    holds = "web.holds(lambda: ${call})",
    branch = "if ${call}:\n    ${body}",
    choice = "if ${call}:\n    ${body}\nelse:\n    ${otherwise}",
    loop = "for _ in web.rounds_while(lambda: ${call}, at_most=${times}):\n    ${body}",
    rounds = "for _ in range(${times}):\n    ${body}",
    guarded = "try:\n    ${body}\nfinally:\n    ${otherwise}",
    tear_down = "with web.tearing_down(${title}):\n    ${body}",
    own = "actions.${name}(web${arguments})",
    own_action = "${call}",
    own_holds = "${call}",
    own_check = "web.expect(lambda: ${call}, ${name})",
  },
}

---@type plans.Engine
local selenium = { name = "selenium", description = "pytest with Selenium", language = python }

selenium.elements = {
  ["open"] = "web.open(${url})",
  ["go back"] = "web.driver.back()",
  ["reload"] = "web.driver.refresh()",
  ["resize"] = "web.resize(${width|number}, ${height|number})",
  ["click"] = "web.click(${target})",
  ["hover"] = "web.hover(${target})",
  ["type"] = "web.type(${target}, ${text})",
  ["press"] = "web.press(${target}, ${key})",
  ["select"] = "web.select(${target}, ${option})",
  ["tick"] = "web.set_ticked(${target}, True)",
  ["untick"] = "web.set_ticked(${target}, False)",
  ["read text"] = "web.read_text(${target})",

  ["visible"] = { "web.expect_visible(${target})", holds = "web.is_visible(${target})" },
  ["hidden"] = { "web.expect_hidden(${target})", holds = "not web.is_visible(${target})" },
  ["enabled"] = "web.expect_enabled(${target})",
  ["disabled"] = "web.expect_enabled(${target}, False)",
  ["ticked"] = "web.expect_ticked(${target})",
  ["unticked"] = "web.expect_ticked(${target}, False)",
  ["text is"] = "web.expect_text(${target}, ${text})",
  ["text contains"] = "web.expect_containing(${target}, ${text})",
  ["text lacks"] = "web.expect_lacking(${target}, ${text})",
  ["value is"] = "web.expect_value(${target}, ${value})",
  ["attribute is"] = "web.expect_attribute(${target}, ${attribute}, ${value})",
  ["count is"] = "web.expect_count(${target}, ${count|number})",
  ["title is"] = "web.expect_title(${title})",
  ["url contains"] = "web.expect_url_containing(${text})",

  ["set header"] = "web.http.set_header(${header}, ${value})",
  ["get"] = 'web.http.send("GET", ${url})',
  ["send"] = "web.http.send(${method}, ${url}, ${body}, ${type})",
  ["read json"] = "web.http.json(${path})",
  ["status is"] = "web.http.expect_status(${status|number})",
  ["header is"] = "web.http.expect_header(${header}, ${value})",
  ["body contains"] = "web.http.expect_containing(${text})",
  ["json is"] = "web.http.expect_json(${path}, ${value})",
}

---Writes the library, and the plan's own elements, into a folder of the output. Engines that extend this one use it too.
---@param platform weft.Object
---@param output plans.Output
---@param folder string
---@return table variables for templates
function selenium.library(platform, output, folder)
  local writer = code.writer(platform, output.engine, output.engine.language)
  local variables = { platform = platform, writer = writer, code = code, browsers = code.browsers(platform) }
  for _, name in ipairs({ "web.py", "web_browsers.py", "web_http.py" }) do
    output:copy(name, folder .. name)
  end
  output:render(folder .. "web_settings.py", "web_settings.py.tpl", variables)
  output:render(folder .. "actions.py", "actions.py.tpl", variables)
  return variables
end

---The same, with what carries out steps that come as data and not as Python.
---@param platform weft.Object
---@param output plans.Output
---@param folder string
---@return table variables
function selenium.interpreter(platform, output, folder)
  local variables = selenium.library(platform, output, folder)
  output:copy("web_flow.py", folder .. "web_flow.py")
  output:render(folder .. "web_elements.py", "web_elements.py.tpl", variables)
  return variables
end

function selenium.generate(platform, output)
  local variables = selenium.library(platform, output, "")
  output:copy("conftest.py")
  output:render("pytest.ini", "pytest.ini.tpl", variables)
  for _, file in ipairs(code.files(platform)) do
    variables.folder = file.folder
    output:render(("test_%s.py"):format(file.stem), "test.py.tpl", variables).main = true
  end
end

function selenium.run(job)
  local program = job.python("pytest", "selenium")
  return { program, "-B", "-m", "pytest", "-q", "--junitxml", job.results, table.unpack(job.arguments) }
end

return selenium
