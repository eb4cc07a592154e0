-- A parameter model or a file of levels as the page has it, with the user's tests; readers see those in place of the
-- files. A subject is what tests are designed for: the parameter model, or one operation on one level.
local alerts = require("transforms.combinatorial.refinement.alerts")
local create_space = require("transforms.models.parameters.space")
local files = require("runtime.explorer.views.array.files")
local open_session = require("runtime.cli.refine.session")
local read_model = require("transforms.diagrams.parameter_model")
local tables = require("runtime.explorer.views.array.tables")
local weft = require("weft")

---@class explore.Design
---@field session explore.Session
---@field options table as `weft combine` and `weft refine` take them
---@field subjects weft.List of refinement.View; for a parameter model, one with just `space`, `strength` and `tests`
---@field levels? cli.RefineSession
---@field of_features? boolean
---@field faults weft.List why the levels are not well formed
---@field private stored table<refinement.View, explore.Table?> as the subject's file had it
local Design = {}
Design.__index = Design

local draft = {}

local MARK = "\u{FEFF}"

---Under which key the page's document holds the user's tests of a subject.
---@param subject refinement.View
---@return string?
function draft.key(subject)
  return not subject.level and "own" or subject.where.tests
end

---The subject that the page asks for, or else the first.
---@param choice {level: string?, operation: string?}
---@return refinement.View
function Design:subject(choice)
  if self.faults[1] then
    weft.raise("refinement/ill-formed", self.faults[1].where, "%s", self.faults[1].message)
  end
  local of_level = self.subjects:select(function(subject)
    return subject.level and subject.level.name == choice.level
  end)
  return of_level:indexBy("operation")[choice.operation or false] or of_level[1] or self.subjects[1]
end

---The user's tests of a subject.
---@param subject refinement.View
---@return explore.Table now
---@return explore.Table opened before any edit
function Design:table(subject)
  local opened = self.stored[subject] or tables.blank(subject.space)
  return self.session.document.tables[draft.key(subject) or false] or opened, opened
end

---The index, from 0, of the row of that table from which a test was read.
---@param test combinatorial.Test|refinement.Test
---@return integer
function draft.row_of(test)
  return test.where.line - 3
end

-- Each row takes one line, after that of the separator and the header.
local function plain_bytes(held)
  local bytes = tables.bytes(held, "csv"):gsub('"[^"]*"', function(quoted)
    return (quoted:gsub("\n", " "))
  end)
  return MARK .. "sep=,\n" .. bytes
end

---@private
function Design:pretend_tests(subject)
  local session, key = self.session, draft.key(subject) or false
  local source = session.document.sources[key] and session.upload(session.document.sources[key])
  self.stored[subject] = source and tables.read(subject.space, source)
  if source and not (self.stored[subject] or session.document.tables[key]) then
    session:pretend(weft.read_bytes(source), subject.tests)
  elseif source or session.document.tables[key] or not subject.level then
    session:pretend(plain_bytes(self:table(subject)), subject.tests)
  end
end

---Makes readers see the page's text in place of the file's.
---@param session explore.Session
---@return string text
function draft.pretend(session)
  local text = files.admitted_text(session)
  session:pretend(files.model_bytes(session, text))
  return text
end

---@param session explore.Session
---@param choice {strength: integer?, effort: string?}
---@return explore.Design
function draft.open(session, choice)
  local options =
    { strength = choice.strength, effort = choice.effort or "default", seed = session.options.seed, list = 0 }
  local self = setmetatable({ session = session, options = options, faults = weft.list(), stored = {} }, Design)
  draft.pretend(session)
  if files.has_levels(session) then
    self.levels = open_session(session.path, options, function(where, ...)
      self.faults:add(alerts.new("ill-formed", where, ...))
    end)
    self.subjects = self.faults[1] and weft.list() or self.levels.views:all()
  else
    local model, of_features = read_model({ session.path })
    options.strength, self.of_features = options.strength or 2, of_features
    local tests = files.tests_file(session, session.path)
    self.subjects = weft.list({ { space = create_space(model), strength = options.strength, tests = tests } })
  end
  for _, subject in ipairs(self.subjects) do
    self:pretend_tests(subject)
  end
  return self
end

return draft
