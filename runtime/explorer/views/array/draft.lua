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
---@field new_sources table<string, table> of the tables that the page has yet to hold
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

---What the page knows the row by, from which a test of that table was read.
---@param subject refinement.View
---@param test combinatorial.Test|refinement.Test
---@return integer|string
function Design:tag_of(subject, test)
  local edited = self.session.document.tables[draft.key(subject)]
  if not edited then
    return test.where.line
  end
  local row = edited.rows[test.where.line - 2]
  return row.line or row.tag
end

---Whether another subject has its tests on another sheet of the same workbook. The page holds one table for a file.
---@param subject refinement.View
---@return boolean
function Design:shares_workbook(subject)
  local own = self.stored[subject]
  return own ~= nil
    and self.subjects:exists(function(other)
      local theirs = draft.key(other) == draft.key(subject) and self.stored[other]
      return theirs and theirs.origin.sheet ~= own.origin.sheet
    end)
end

-- Each row takes one line, after that of the separator and the header.
local function plain_bytes(held)
  local bytes = tables.bytes(held, "csv"):gsub('"[^"]*"', function(quoted)
    return (quoted:gsub("\n", " "))
  end)
  return MARK .. "sep=,\n" .. bytes
end

function Design:pretend_tests(subject)
  local session, key = self.session, draft.key(subject) or false
  local sent = session.document.sources[key] or self.new_sources[key]
  local source = sent and session.upload(sent)
  self.stored[subject] = source and tables.read(subject.space, source)
  if source and not session.document.tables[key] then
    session:pretend(weft.read_bytes(source), subject.tests)
  elseif session.document.tables[key] or not subject.level then
    session:pretend(plain_bytes(self:table(subject)), subject.tests)
  end
end

---@param session explore.Session
---@param choice {strength: integer?, effort: string?}
---@return explore.Design
function draft.open(session, choice)
  local options =
    { strength = choice.strength, effort = choice.effort or "default", seed = session.options.seed, list = 0 }
  local self = setmetatable({ session = session, options = options, faults = weft.list(), stored = {} }, Design)
  local text = files.admitted_text(session)
  session:pretend(files.model_bytes(session, text))
  self.new_sources = files.new_sources(session, text)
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
