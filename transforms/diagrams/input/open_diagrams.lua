-- Opens the files of a command line as the source of tests: a product line, and an entry for each diagram that is asked
-- for. Diagrams without variants are a line of one product.
local annotations = require("transforms.models.behaviour.annotations")
local create_entries = require("transforms.diagrams.input.entries")
local create_library = require("transforms.models.behaviour.library")
local create_line = require("transforms.diagrams.variability.line")
local create_unfolder = require("transforms.diagrams.input.unfolder")
local flows = require("transforms.models.flow")
local load_files = require("transforms.diagrams.input.load_files")
local omissions = require("transforms.models.behaviour.omissions")
local repository = require("transforms.diagrams.input.repository")
local weft = require("weft")

---@class input.Source
---@field line variability.Line
---@field entries input.Entry[]
---@field unfolder input.Unfolder? absent for a repository
---@field dead integer how many dead features and steps have been reported
---@field package lost weft.List of behaviour.Omission, beside those of the models
---@field package models weft.Model[]
---@field package path string
---@field named boolean whether the user chose the diagrams
local Source = {}
Source.__index = Source

local DEFAULT_ORDERS = 1000

function Source:report_dead_features()
  for _, feature in ipairs(self.line.varies and self.line:analysis():dead_features() or {}) do
    weft.report("variability/dead", feature, "the feature %s is dead: no valid product has it", feature.name)
    self.dead = self.dead + 1
  end
end

---@package
---@return string? why_empty
function Source:unfold(entry)
  local why_empty, dead = assert(self.unfolder):flow(entry)
  for _, step in ipairs(dead) do
    weft.report("variability/dead", flows.place(step), "no valid product reaches '%s' in '%s'", step.action, entry.name)
  end
  self.dead = self.dead + #dead
  return why_empty
end

---The entries that have a machine and pass `prepare`. The others are skipped with a warning, unless the user asked
---for one by name, or none is left.
---@param prepare fun(entry: input.Entry)
---@param may_be_empty boolean?
---@return weft.List
function Source:usable(prepare, may_be_empty)
  local usable, problems = weft.list(), weft.list()
  for _, entry in ipairs(self.entries) do
    local why_empty
    local ok, problem = weft.catch(function()
      why_empty = not entry.machine and self:unfold(entry)
      if why_empty then
        weft.raise("diagram/empty", entry.diagram, "%s", why_empty)
      end
      prepare(entry)
    end)
    if ok then
      usable:add(entry)
    elseif not problem.file then
      weft.raise(problem) -- It has no place, so it is not the diagram's.
    else
      problems:add({ name = entry.name, diagnostic = problem })
      if not why_empty then
        local text = ("the diagram '%s'"):format(entry.name)
        self.lost:add({ where = entry.diagram or entry.machine, text = text, diagram = entry.diagram })
      end
    end
  end
  local usable_names = usable:groupBy("name")
  for _, problem in ipairs(problems) do
    local name, diagnostic = problem.name, problem.diagnostic
    local is_needed = #self.entries == 1 or self.named and not usable_names[name]
    if is_needed and not may_be_empty then
      weft.raise(diagnostic.id, diagnostic, "cannot test '%s': %s", name, diagnostic.message)
    end
    omissions.has_skipped = true
    weft.report(diagnostic.id, diagnostic, "skipped '%s': %s", name, diagnostic.message)
  end
  if #usable == 0 and not may_be_empty then
    weft.raise("diagram/none", self.path, "none of the diagrams can be tested")
  end
  return usable
end

---What the files draw and the tests lack, because it could not be read or used.
---@return behaviour.Omission[]
function Source:omissions()
  local all = self.lost:union(weft.list(self.models):collect("omissions"))
  if not self.named then
    return all
  end
  -- A ref with no body may stand for a diagram that could not be read.
  local used, has_bare_ref = {}, false
  for _, entry in ipairs(self.entries) do
    used[entry.diagram or entry] = true
    for _, label in ipairs(entry.machine and entry.machine.labels or {}) do
      used[weft.enclosing(label.origin, "behaviour.Diagram") or entry] = true
      has_bare_ref = has_bare_ref or label:isKindOf("flow.Step") and label.opaque
    end
  end
  return all:select(function(omission)
    if omission.diagram then
      return used[omission.diagram]
    end
    return has_bare_ref
  end)
end

-- A lifeline's own name may hold a comma.
local function names_under_test(library, given)
  local names = weft.list()
  for _, text in ipairs(given) do
    local is_one, lifelines = weft.try(library.lifelines, library, text)
    if is_one then
      names:addAll(lifelines)
    else
      for name in text:gmatch("%s*([^,]*[^,%s])") do
        names:addAll(library:lifelines(name))
      end
    end
  end
  return names[1] and names:collect(annotations.participant):asSet()
end

---@param paths string[]
---@param options table
---@return input.Source
return function(paths, options)
  local inputs = load_files(paths, options.features)
  local self = setmetatable({ path = paths[1], named = #(options.diagram or {}) > 0, dead = 0 }, Source)
  self.lost, self.models = inputs.omissions, inputs.models
  if inputs.repository then
    self.line, self.entries = create_line(nil, inputs.features), repository.entries(inputs.repository, options.diagram)
    return self
  end
  local library = create_library(inputs.models, paths[1])
  local sut = names_under_test(library, options.sut or {})
  local orders = options.interleave and (options.max_orders or DEFAULT_ORDERS) or nil
  self.line = create_line(library, inputs.features)
  self.unfolder = create_unfolder(library, self.line, { sut = sut, black_box = options.black_box, orders = orders })
  self.entries = create_entries(library, library:choose(options.diagram))
  return self
end
