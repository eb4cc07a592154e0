-- What a plan's tests do, apart from all names, and what errors it has. An edit should change neither.
local check = require("transforms.plans.check")
local tables = require("weft.tables")
local tree = require("transforms.plans.tree")
local unfold = require("transforms.plans.unfold")
local values = require("transforms.plans.values")
local weft = require("weft")

-- An edit changes no record, so a few tell one value from another.
local SAMPLES = 20
local READ_BY_ENGINES = { "browser", "browser.version" }

---@class plans.Meaning
---@field parts plans.Parts
---@field tests table<string, string> by the identity of a scenario; "" for one that is not watched
---@field secrets table<string, integer> likewise, how many pieces of their steps are masked
---@field errors weft.List of findings

local meaning = {}

-- Each dimension goes through its own choices, so their order does not count.
local function samples_of(dimensions)
  local rows, most = {}, 1
  for _, dimension in ipairs(dimensions) do
    most = math.max(most, #dimension.choices)
  end
  for row = 1, math.min(most, SAMPLES) do
    rows[row] = {}
    for place, dimension in ipairs(dimensions) do
      rows[row][place] = dimension.choices[(row - 1) % math.max(#dimension.choices, 1) + 1] or { values = {} }
    end
  end
  return rows
end

local function tests_of(edit, node, watches_browser)
  local own = values.of(edit.plan, node)
  local script, rows = unfold(edit.plan, node, own), samples_of(own.dimensions)
  local sizes, memory = weft.list(), tables.positions(script.remembered)
  for _, dimension in ipairs(own.dimensions) do
    sizes[#sizes + 1] = #dimension.choices ~= 1 and #dimension.choices or nil
  end
  local words = { sizes:sortBy():join(" "), own.pairwise and sizes[3] and "pairwise" or "" }
  local function add_text(pieces)
    for _, piece in ipairs(pieces) do
      for _, picks in ipairs(piece.get and rows or {}) do
        words[#words + 1] = piece.get(picks)
      end
      if not piece.get then
        words[#words + 1] = tostring(piece.kind == "remembered" and memory[piece.text] or piece.text)
      end
    end
    words[#words + 1] = ";"
  end
  local function add_steps(steps)
    for _, step in ipairs(steps or {}) do
      if step.kind == "block" then
        add_steps(step.steps)
      else
        local element = step.element and edit.numbers[step.element.object]
        words[#words + 1] = ("%s %s %s %s %s"):format(step.kind, element, step.weak, step.times, memory[step.into])
        for _, argument in ipairs(step.arguments or {}) do
          add_text(argument.pieces)
        end
        for _, inner in ipairs({ step.steps, step.otherwise }) do
          add_steps(inner)
          words[#words + 1] = "end"
        end
      end
    end
  end
  add_steps(script.steps)
  words[#words + 1] = "tear down"
  add_steps(script.tearDown)
  for _, operand in ipairs(script.operands) do
    add_text(operand)
  end
  for _, key in ipairs(watches_browser and READ_BY_ENGINES or {}) do
    add_text(own.listed(key) or {})
  end
  return table.concat(words, "\0"), weft.list(script.secrets):count("secret")
end

local function scenarios_of(project)
  return weft.list(tree.scenarios(project))
end

---Unfolding all tests twice is slow, so an edit watches only those that it can reach: those of some nodes, of the nodes
---under them, and of all that start from any of these.
---@param edit plans.Edit
---@param concerns fun(node: plans.Node): any
---@return table<string, boolean> identities
function meaning.watched(edit, concerns)
  local dependants, watched = {}, {}
  for _, node in ipairs(edit.before.nodes) do
    tables.append(dependants, node.parent, node)
    for _, layer in ipairs(weft.list(node.layers):select("startsFrom")) do
      local start = tree.start_of(edit.plan, node, layer)
      tables.append(dependants, start and (start.children[1] or start), node)
    end
  end
  local concerned = edit.before.nodes:select(concerns)
  for _, node in
    ipairs(concerned:union(concerned:closure(function(each)
      return dependants[each]
    end)))
  do
    watched[edit.before.identity[node]] = true
  end
  return watched
end

---@param edit plans.Edit
---@param parts plans.Parts
---@param watched table<string, boolean>
---@param watches_browser boolean
---@return plans.Meaning
function meaning.of(edit, parts, watched, watches_browser)
  local tests, secrets = {}, {}
  check.files(edit.plan)
  for _, node in ipairs(parts.nodes) do
    for _, layer in ipairs(weft.list(node.layers):select("startsFrom")) do
      tree.start_of(edit.plan, node, layer)
    end
  end
  -- What is only planned as yet has no test that its surroundings could change.
  for _, node in ipairs(parts.nodes:reject("parent"):collect(scenarios_of):reject(tree.is_empty)) do
    local identity = parts.identity[node]
    tests[identity] = ""
    if watched[identity] then
      tests[identity], secrets[identity] = tests_of(edit, node, watches_browser)
    end
  end
  local errors = edit.plan.report:findings():select(function(finding)
    return finding.severity == "error"
  end)
  return { parts = parts, tests = tests, secrets = secrets, errors = errors }
end

local function place_of(edit, finding)
  local where = finding.element and edit.numbers[edit.originals[finding.element] or finding.element]
  return ("%s %s"):format(finding.rule.id, where or finding.file)
end

---Refuses an edit that has made an error.
---@param edit plans.Edit
---@param before plans.Meaning
---@param after plans.Meaning
function meaning.refuse_errors(edit, before, after)
  local known = before.errors:indexBy(function(finding)
    return place_of(edit, finding)
  end)
  for _, finding in ipairs(after.errors) do
    if not known[place_of(edit, finding)] then
      edit.refuse("That would be an error: %s", (finding.message:gsub("[^?]$", "%0.")))
    end
  end
end

---Notes how an edit has changed the tests, unless it has mended an error.
---@param edit plans.Edit
---@param before plans.Meaning
---@param after plans.Meaning
function meaning.note_changes(edit, before, after)
  local function compare(one, other, lacking)
    for _, node in ipairs(one.parts.nodes) do
      local identity = one.parts.identity[node]
      if one.tests[identity] and one.tests[identity] ~= other.tests[identity] then
        local format = other.tests[identity] and "That would change the values or steps of '%s'." or lacking
        edit:note_side_effect(format, node.path)
      end
    end
  end
  if #after.errors >= #before.errors then
    compare(before, after, "The plan would lose the test '%s', which comes from reuse.")
    compare(after, before, "The plan would gain the test '%s' by reuse.")
  end
  for identity, count in pairs(before.secrets) do
    if (after.secrets[identity] or count) < count then
      edit:note_side_effect("A secret of '%s' would no longer be masked.", after.parts.by_identity[identity].path)
    end
  end
end

return meaning
