-- Reports of a plan's verdicts, as text, HTML or JSON.
local json = require("weft.json")
local listing = require("transforms.plans.listing")
local one_line = require("weft.strings").one_line
local option_table = require("weft.options")
local outcomes = require("transforms.plans.results.outcomes")
local store = require("transforms.plans.results.store")
local verdicts = require("transforms.plans.results.verdicts")
local weft = require("weft")

local SECTIONS = { "tree", "history", "coverage", "affected" }
local FORMATS = { "text", "html", "json" }
local SHOWN_TESTS = 20

local report = {}

local function write_line(stream, verdict, depth, format, ...)
  stream:write(("%-12s%s"):format(verdict, ("  "):rep(depth)), one_line(format:format(...)), "\n")
end

local function write_some(stream, items, depth, write)
  for index = 1, math.min(#items, SHOWN_TESTS) do
    write(items[index])
  end
  if #items > SHOWN_TESTS then
    write_line(stream, "", depth, "and %d more", #items - SHOWN_TESTS)
  end
end

local function write_part(stream, part, depth)
  write_line(stream, part.verdict, depth, "%s (%s)", part.node.name, verdicts.summary(part))
  local troubled = weft.list(part.tests):reject(function(test)
    return test.verdict == "pass" or test.verdict == "not run"
  end)
  write_some(stream, troubled, depth + 1, function(test)
    local label = test.test.label
    write_line(stream, test.verdict, depth + 1, "%s%s", test.test.id, label ~= "" and " " .. label or "")
    for _, last in ipairs(test.latest) do
      for _, message in ipairs(last.execution.messages) do
        write_line(stream, "", depth + 2, "%s: %s", last.engine, (message:gsub("%s*\n%s*", " ")))
      end
    end
  end)
  for _, child in ipairs(part.children) do
    write_part(stream, child, depth + 1)
  end
end

local TEXT = {}

function TEXT.tree(stream, all)
  write_part(stream, all.project, 0)
end

function TEXT.history(stream, all)
  stream:write(all.history[1] and "History\n" or "History: no run yet\n")
  for _, run in ipairs(all.history) do
    local facts = weft.list({ run.engine }):union({ run.time }):union({ run.source }):join(", ")
    write_line(stream, run.verdict, 0, "run %d: %s (%s)", run.number, facts, verdicts.summary(run))
    write_some(stream, run.changes, 1, function(change)
      local label = change.label ~= "" and (" [%s]"):format(change.label) or ""
      write_line(stream, "", 1, "%s to %s: %s%s", change.from, change.to, change.path, label)
    end)
  end
end

function TEXT.coverage(stream, all)
  stream:write(all.requirements[1] and "Requirements\n" or "Requirements: the plan has none\n")
  for _, entry in ipairs(all.requirements) do
    local requirement = entry.requirement
    local title = requirement.name .. (requirement.description and ": " .. requirement.description or "")
    local note = entry.stale[1] and "; reworded since" or ""
    local verdict = entry.total > 0 and entry.verdict or "uncovered"
    write_line(stream, verdict, 0, "%s (%s%s)", title, verdicts.summary(entry), note)
  end
end

function TEXT.affected(stream, _, affected)
  stream:write(affected[1] and "" or "No requirement has been reworded since its tests ran\n")
  for _, entry in ipairs(affected) do
    stream:write("Affected by ", one_line(entry.requirement.name), entry.tests[1] and "\n" or ": no test\n")
    for _, test in ipairs(entry.tests) do
      write_line(stream, test.verdict, 0, "%s", listing.line(test.test))
    end
  end
end

local function counts_of(entry)
  return next(entry.counts) and entry.counts or json.object()
end

local function json_part(part)
  local tests = weft.list(part.tests):collect(function(test)
    local executions = weft.list(test.latest):collect(function(last)
      local execution = last.execution
      local entry = { engine = last.engine, run = last.number, verdict = execution.verdict, time = execution.time }
      entry.seconds = execution.seconds
      entry.data, entry.messages = execution.data:toArray(), execution.messages:toArray()
      return entry
    end)
    return { id = test.test.id, name = test.test.label, verdict = test.verdict, executions = executions }
  end)
  local node = part.node
  local result =
    { name = node.name, kind = node.kind, path = node.path, verdict = part.verdict, counts = counts_of(part) }
  result.children, result.tests = weft.list(part.children):collect(json_part), tests
  return result
end

local function as_json(all, affected)
  return {
    version = 1,
    verdict = all.project.verdict,
    unreadable = all.unreadable[1] and weft.list(all.unreadable):collect("path"),
    project = json_part(all.project),
    history = weft.list(all.history):collect(function(run)
      local entry =
        { run = run.number, engine = run.engine, time = run.time, source = run.source, verdict = run.verdict }
      entry.counts, entry.changes = counts_of(run), run.changes
      return entry
    end),
    requirements = weft.list(all.requirements):collect(function(entry)
      local result = { name = entry.requirement.name, description = entry.requirement.description }
      result.verdict, result.counts = entry.total > 0 and entry.verdict or "uncovered", counts_of(entry)
      result.tests = weft.list(entry.parts):collect("tests"):collect("test"):collect("id")
      return result
    end),
    affected = weft.list(affected):collect(function(entry)
      return { requirement = entry.requirement.name, tests = weft.list(entry.tests):collect("test"):collect("id") }
    end),
  }
end

---Checks the options, so that a mistake in them stops the command before it does anything.
---@param options {format: string?, output: string?, report: string[]?, changed: string[]?}
---@return string format
---@return string[] sections of a text
function report.choose(options)
  local sections = weft.list(options.report or {}):collect(function(name)
    return name == "all" and SECTIONS or name
  end)
  sections = (options.changed or {})[1] and sections:including("affected") or sections
  return option_table.format(options, FORMATS), sections[1] and sections:asSet() or { "tree" }
end

---Writes the report, and logs the project's verdict.
---@param all plans.Verdicts
---@param options table
function report.write(all, options)
  local format, sections = report.choose(options)
  local affected = verdicts.affected(all, options.changed or {})
  local stream <close> = weft.output(options.output)
  if format == "json" then
    stream:write(json.encode(as_json(all, affected), { indent = 2 }), "\n")
  elseif format == "html" then
    local variables = { all = all, affected = affected, summary = verdicts.summary, worst_first = outcomes.VERDICTS }
    weft.template("templates/plan/report.html.tpl"):write(stream, variables)
  else
    for index, section in ipairs(sections) do
      stream:write(index > 1 and "\n" or "")
      TEXT[section](stream, all, affected)
    end
  end
  stream:close()
  weft.log("%s: %s (%s)", all.project.node.name, all.project.verdict, verdicts.summary(all.project))
end

---The same for all the runs that are kept, or for those of one engine. Names those that cannot be read.
---@param expansion plans.Expansion
---@param options table
---@param engine? string
---@return plans.Verdicts
function report.write_stored(expansion, options, engine)
  local plan = expansion.plan
  local runs, unreadable = store.read(plan, { results = options.results, engine = engine })
  for _, run in ipairs(unreadable) do
    weft.report(run.fault)
  end
  if not (runs[1] or unreadable[1]) then
    local others = store.read(plan, { results = options.results }):collect("run"):collect("engine"):asSet()
    local hint = others[1] and (" of %s, only of %s"):format(engine, others:join(", ")) or ""
    weft.log("%s: there is no run%s", store.folder(plan, options), hint)
  end
  local all = verdicts.of(expansion, runs, unreadable)
  report.write(all, options)
  return all
end

return report
