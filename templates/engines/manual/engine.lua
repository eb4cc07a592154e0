-- A workbook to test by hand from. `weft plan results` reads its columns Test case, Kind, Verdict and Actual result.
local code = require("weft.plans.code")
local lines = require("weft.plans.lines")
local stored = require("weft.stored")
local weft = require("weft")
local xlsx = require("weft.xlsx")

local COLUMNS = {
  { title = "Test case", width = 17 },
  { title = "Step", width = 7 },
  { title = "Kind", width = 12 },
  { title = "Action", width = 60 },
  { title = "Expected result", width = 48 },
  { title = "Verdict", width = 11, choices = { "pass", "fail", "blocked" } },
  { title = "Actual result", width = 32 },
  { title = "Date", width = 12 },
}
local GUIDE = {
  "Give a verdict to each check of a test, or one to its first row for the whole test.",
  "A weak check that fails is a warning. A check inside an if, while or repeat may stay empty.",
  "Text to type is between “ and ”. ${name} is what an earlier step has noted.",
  "Then hand this file to: weft plan results PLAN FILE",
}

local function kind_of(line)
  if line.kind ~= "check" then
    return line.kind == "action" and "action" or ""
  elseif line.step.weak then
    return "weak check"
  end
  return line.depth > 0 and "inner check" or "check"
end

local function write_test(workbook, scenario, test, all)
  local values, number = lines.values(test), 0
  local function spell(pieces)
    return "“" .. lines.text(pieces, values) .. "”"
  end
  local title = weft.list({ scenario.path }):union({ test.label:match(".+") }):union({ scenario.description })
  local facts = weft.list({ test.browser and "Browser: " .. code.browser(test):gsub("@", " ") })
  facts[#facts + 1] = scenario.requirements[1] and "Covers: " .. scenario.requirements:join(", ")
  workbook:row({ test.id, "", "test", title:join("\n"), facts:join("\n"), "", "", "" }, true)
  for _, line in ipairs(all) do
    local words, kind = ("    "):rep(line.depth) .. lines.words(line, spell), kind_of(line)
    number = number + (kind ~= "" and 1 or 0)
    words = line.kind == "heading" and words .. ":" or words
    local row = { test.id, kind ~= "" and number or "", kind, words, "" }
    if line.kind == "check" then
      row[4], row[5] = "", words
    end
    workbook:row(row)
  end
end

local function refuse_if_filled_in(path)
  if weft.file_kind(path) then
    local is_ours, outcomes = weft.catch(require("weft.plans.results").read_rows, path)
    if not is_ours or outcomes[1] then
      local message = "this workbook has been filled in, or is not Weft's; move it, or change -o"
      weft.raise("output/replaces-edits", path, message)
    end
  end
end

---@type plans.Engine
local manual = { name = "manual", description = "a workbook to test by hand from" }

function manual.generate(platform, output)
  local workbook <close> = xlsx.workbook()
  workbook:sheet("Tests", COLUMNS)
  for _, file in ipairs(code.files(platform)) do
    for _, scenario in ipairs(file.folder.scenarios) do
      for _, script in ipairs(scenario.scripts) do
        local steps, tear_down = lines.of(script)
        local all = weft.list(steps):union(tear_down)
        for _, test in ipairs(script.tests) do
          write_test(workbook, scenario, test, all)
        end
      end
    end
  end
  workbook:sheet("Guide", { { title = platform.name, width = 110 } })
  for _, advice in ipairs(GUIDE) do
    workbook:row({ advice })
  end
  workbook:row({ stored.label("test workbook") })
  local path = weft.path.join(weft.temporary_folder(), "tests.xlsx")
  local stream = weft.output(path)
  workbook:write(stream)
  stream:close()
  local file = output:put("tests.xlsx", assert(weft.read_output(path)))
  file.main, file.guard = true, refuse_if_filled_in
end

return manual
