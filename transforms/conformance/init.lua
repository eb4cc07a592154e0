-- Architecture conformance: views are checked for their form, against each other, and against code and files.
local weft = require("weft")
local Check = require("transforms.conformance.check")
local constraints = require("transforms.conformance.constraints")
local coverage = require("transforms.conformance.coverage")
local tables = require("weft.tables")

local conformance = {}

---@class conformance.Run: conformance.Surroundings
---@field views conformance.View[]|weft.List those that are well formed
---@field mappings table<conformance.View, conformance.Mapping> of those that were compared with code or files
---@field waived string[] by --waive
---@field rules { id: string, about: string? }[] what was applied

local function id_of(view, criterion)
  return view.viewpoint.name .. "/" .. criterion.id
end

local function refuse_unknown(ids, known, where, complaint)
  for _, id in ipairs(ids) do
    if not known:includes(id) then
      weft.raise("view/unknown-criterion", where, "%s '%s'%s", complaint, id, weft.suggest(id, known))
    end
  end
end

---@param all conformance.View[]
---@param off string[] criteria that are switched off in all views, with or without their viewpoint
local function choose_criteria(all, off)
  local known = weft.list()
  for _, view in ipairs(all) do
    local own, unwanted = weft.list(), view.settings.off:union(off)
    for _, criterion in ipairs(view.viewpoint.criteria) do
      own:addAll({ criterion.id, id_of(view, criterion) })
      view.off[criterion.id] = unwanted:includes(criterion.id) or unwanted:includes(id_of(view, criterion))
      if not view.off[criterion.id] and (not criterion.applies or criterion.applies(view)) then
        table.insert(view.criteria, criterion)
      end
    end
    refuse_unknown(view.settings.off, own, view.settings, "'off': the viewpoint has no criterion")
    known:addAll(own)
  end
  return known
end

---@param run conformance.Run
---@param view conformance.View
local function is_well_formed(run, view)
  local validation = constraints.new()
  validation:include(view.viewpoint.constraints or validation)
  local report = validation:check(view.model, { structure = true })
  for _, finding in ipairs(report:findings()) do
    local id = id_of(view, finding.rule)
    table.insert(run.rules, { id = id, about = finding.rule.description })
    local where = { file = finding.file or view.path, line = finding.line, column = finding.column }
    table.insert(run.findings, {
      view = view,
      rule = id,
      category = "ill-formed",
      severity = finding.severity,
      message = finding.message,
      element = finding.element,
      where = finding.line == 0 and weft.position(view.settings) or where,
      key = finding.message,
    })
  end
  return report:status() == 0
end

---Checks the form of the views, and chooses their criteria.
---@param all conformance.View[]
---@param options { root: string?, off: string[]?, exclude: string[]?, forbid: string[]?, waive: string[]? }
---@return conformance.Run
function conformance.start(all, options)
  local run = { views = weft.list(), rules = {}, findings = {}, mappings = {}, root = options.root or "." }
  run.waived = options.waive or {}
  for _, view in ipairs(all) do
    view.settings.exclude:addAll(options.exclude or {})
    view.excluded_by_option = tables.set(options.exclude or {})
    view.settings.waive:addAll(run.waived)
    if view:reads_code() then
      view.settings.forbid:addAll(options.forbid or {})
    end
    if is_well_formed(run, view) then
      run.views:add(view)
    else
      weft.report("view/ill-formed", view.path, "the view is not well formed, so nothing is checked against it")
    end
  end
  for _, view in ipairs(run.views) do
    view.companions = run.views:excluding(view)
  end
  local known = choose_criteria(run.views, options.off or {})
  if #run.views == #all then
    refuse_unknown(options.off or {}, known, nil, "--off: the views have no criterion")
  end
  return run
end

---The view's own criteria, between those that hold for every view.
---@param check conformance.Check
local function criteria_of(check, has_evidence)
  local view, chosen = check.view, weft.list()
  chosen:add(check.mapping and not view.off.exists and coverage.elements or nil)
  for _, criterion in ipairs(view.criteria) do
    chosen:add((has_evidence or criterion.evidence == "views") and criterion or nil)
  end
  if has_evidence and view:reads_code() and check.code.options.sources then
    chosen:add(require("transforms.conformance.unread"))
  end
  return chosen
end

---Applies the criteria of every view.
---@param run conformance.Run
---@param views_only? boolean leaves out those that need code or files
function conformance.check(run, views_only)
  local with_waivers = {}
  local function apply(check, criterion)
    table.insert(run.rules, { id = id_of(check.view, criterion), about = criterion.about })
    check:run(criterion)
  end
  for _, view in ipairs(run.views) do
    local check = Check.new(view, run)
    local has_evidence = not views_only and (run.code or not view:reads_code())
    if has_evidence then
      check:map()
      run.mappings[view] = check.mapping
      with_waivers[#with_waivers + 1] = view.settings.waive[1] and check
    elseif not views_only then
      check:run(coverage.without_code)
    end
    for _, criterion in ipairs(criteria_of(check, has_evidence)) do
      apply(check, criterion)
    end
  end
  for _, check in ipairs(with_waivers) do
    apply(check, require("transforms.conformance.waivers")(run.waived))
  end
end

return conformance
