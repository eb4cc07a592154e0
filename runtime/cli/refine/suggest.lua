-- weft refine suggest: the constraints of a level, as a table of conjuncts and as a model.
local alerts = require("transforms.combinatorial.refinement.alerts")
local columns = require("runtime.cli.refine.columns")
local constraints = require("transforms.combinatorial.refinement.constraints")
local expression = require("transforms.models.parameters.expression")
local open_session = require("runtime.cli.refine.session")
local tables = require("weft.tables")
local translate = require("transforms.combinatorial.refinement.translate")
local weft = require("weft")
local words = require("weft.words")

-- The exact translation, where the suggestion asks more.
local function weakest(view, step)
  local is_known, exact = weft.try(translate, view.level.mapping, step.origin.expression, false, step.where)
  return is_known and constraints.witness(view.level.space, exact, step.expression) and expression.text(exact) or nil
end

local function entries_of(view)
  local entries = view.steps:collect(function(step)
    local entry = { above = step.origin.text, status = step.status }
    entry.below = step.status ~= "dropped" and expression.text(step.expression) or nil
    entry.weakest = step.status == "suggested" and weakest(view, step) or nil
    return entry
  end)
  for _, conjunct in ipairs(view.conjuncts:reject("origin")) do
    entries:add({ below = conjunct.text, status = "new" })
  end
  return entries
end

local function add_lines(lines, view, entries, constraint)
  local rows = { { view.level.parent.name, view.level.name, "Status" } }
  for index, entry in ipairs(entries) do
    rows[index + 1] = { entry.above or "", entry.below or "", entry.status }
  end
  lines:add(#lines > 0 and "" or nil)
  lines:addAll({ view.name .. ":", constraint .. ";", "" }):addAll(columns(rows))
  for _, entry in ipairs(entries:select("weakest")) do
    lines:addAll({ "", ("%s asks more than %s needs: %s would do."):format(entry.below, entry.above, entry.weakest) })
  end
end

local function declaration(parameter)
  local values = weft.list(parameter.values):collect(function(value)
    local weight = value.weight > 1 and value.weight or nil
    return { name = value.name, aliases = value.aliases, negative = value.negative or nil, weight = weight }
  end)
  return tables.merge(parameter, { values = values })
end

local function save_model(view, options)
  local space = view.space
  local model = { name = view.name, caseSensitive = space.case_sensitive, where = view.where }
  model.parameters = space.parameters:collect(declaration)
  model.groups = space.groups:collect(function(group)
    local members = group.parameters:collect(function(parameter)
      return model.parameters[parameter.index]
    end)
    return tables.merge(group, { parameters = members })
  end)
  model.constraints = view.conjuncts:collect(function(conjunct)
    return { expression = conjunct.text, where = conjunct.where }
  end)
  weft.save(require("transforms.models.parameters.build")(model), options.output, { format = options.format })
end

-- The file's own text, with each open suggestion as a decision to keep or correct.
local function save_levels(session, path, output)
  local edit, model = require("transforms.combinatorial.refinement.edit"), weft.load(path)
  if not model:root():isKindOf("refinement.Hierarchy") then
    weft.raise("refinement/single-level", path, "there is nothing to suggest: no level refines another")
  end
  local names_files = model:all("Level"):exists("model") or model:all("Scope"):exists("tests")
  local folder = weft.path.absolute(weft.path.folder(path))
  if names_files and output and weft.path.absolute(weft.path.folder(output)) ~= folder then
    weft.raise("option/value", output, "write it beside %s, whose paths are relative", path)
  end
  local text, count = model.format == "levels" and weft.read_text(path) or weft.serialize(model, "levels"), 0
  for _, view in ipairs(session:selected():select("above")) do
    for _, step in ipairs(view.steps:groupBy("status").suggested or {}) do
      local line = ("%s -> %s;"):format(step.origin.text, expression.text(step.expression))
      text, count = edit.add(path, text, { level = view.level.name, operation = view.operation }, line), count + 1
    end
  end
  weft.write(output, text)
  weft.log("added %s, to keep or correct", words.count(count, "decision"))
end

---@param paths string[]
---@param options table
return function(paths, options)
  local session = open_session(paths[1], options)
  local format = options.format or options.output and weft.path.extension(options.output)
  if format == "pict" or format == "xmi" or format == "hutn" then
    return save_model(session:one(), options)
  elseif format == "levels" then
    return save_levels(session, paths[1], options.output)
  end
  local views, lines, data = session:selected():select("above"), weft.list(), {}
  if #views == 0 then
    local cause = "there is nothing to suggest: %s refines another"
    weft.raise("refinement/single-level", paths[1], cause, options.level and "that is no level that" or "no level")
  end
  for _, level in ipairs(views:collect("level"):asSet()) do
    session.warn(alerts.of_level(session.views, level))
  end
  for index, view in ipairs(views) do
    local entries = entries_of(view)
    local constraint = expression.text(view.constraint)
    add_lines(lines, view, entries, constraint)
    data[index] = { level = view.level.name, operation = view.operation, constraint = constraint, conjuncts = entries }
  end
  session:write(lines, data)
end
