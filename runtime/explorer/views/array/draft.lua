-- A parameter model or a file of levels as the page has it: its text, and the user's tests by the file that holds them.
-- A subject is what tests are designed for: the parameter model, or one operation on one level.
local alerts = require("transforms.combinatorial.refinement.alerts")
local create_space = require("transforms.models.parameters.space")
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
local Design = {}
Design.__index = Design

local draft = {}

local MARK = "\u{FEFF}"

---@param session explore.Session
---@return boolean
function draft.has_levels(session)
  return session.extension == "levels"
end

-- The files that the levels name, by "model" or "tests". The page may name no others to be read.
local function named_files(session)
  local named = { model = {}, tests = {} }
  if not draft.has_levels(session) then
    return named
  end
  local is_read, model = weft.try(require("transforms.notations.parameters.levels").read, session.path)
  for _, scope in ipairs(is_read and model:all("Level"):union(model:all("Operation")) or {}) do
    named.tests[scope.tests or false] = true
    named.model[scope:isKindOf("refinement.Level") and scope.model or false] = true
  end
  named.tests[false], named.model[false] = nil, nil
  return named
end

---The text of the file.
---@param session explore.Session
---@return string
function draft.text(session)
  return session:is_new() and "" or weft.read_text(session.path)
end

---Makes readers see the page's text in place of the file's.
---@param session explore.Session
---@param text string
function draft.pretend(session, text)
  if text == draft.text(session) then
    return
  end
  local before = named_files(session)
  session:pretend(MARK .. text)
  local after = named_files(session)
  for name in pairs(after.model) do
    if not before.model[name] then
      local format = "the explorer reads only the files that it opened; add 'model %s' in an editor"
      weft.raise("explorer/edit-refused", nil, format, name)
    end
  end
  for name in pairs(after.tests) do
    local file = weft.path.join(weft.path.folder(session.path), name)
    if not before.tests[name] and (weft.file_kind(file) or not session.document.tests[file]) then
      local format = "the explorer reads only the files that it opened; add 'tests %s' in an editor"
      weft.raise("explorer/edit-refused", nil, format, name)
    end
  end
end

---Where the user's tests of a parameter model are kept: in the file of --tests, else in a new one beside the model.
---A model that is saved under a new name gets a new file too.
---@param session explore.Session
---@param path string of the model
---@return string
function draft.tests_file(session, path)
  if path == session.given and session.options.tests then
    return session.options.tests
  end
  return session.free_name(path:gsub("%.[^./]*$", "") .. "-tests", "csv", function(file)
    return session.is_taken(file) and not session.opened:includes(file)
  end)
end

---Under which key the page's document holds the user's tests of a subject.
---@param subject refinement.View
---@return string|false
function draft.key(subject)
  return not subject.level and "own" or subject.tests or false
end

---The subject that the page asks for, or else the first.
---@param choice {level: string?, operation: string?}
---@return refinement.View
function Design:subject(choice)
  local of_level = self.subjects:select(function(subject)
    return subject.level and subject.level.name == choice.level
  end)
  return of_level:indexBy("operation")[choice.operation or false] or of_level[1] or self.subjects[1]
end

---Makes readers see the page's tests in place of the files'.
function Design:pretend_tests()
  for _, subject in ipairs(self.subjects) do
    local rows = self.session.document.tests[draft.key(subject)]
    if rows then
      self.session:pretend(MARK .. tables.bytes(subject.space, rows, "csv"), subject.tests)
    end
  end
end

---@param session explore.Session
---@param choice? {strength: integer?, effort: string?}
---@return explore.Design
function draft.open(session, choice)
  local document = session.document or {}
  local options = { strength = choice and choice.strength, effort = choice and choice.effort or "default", list = 0 }
  options.seed = session.options.seed
  local self = setmetatable({ session = session, options = options, faults = weft.list() }, Design)
  if document.text then
    draft.pretend(session, document.text)
  end
  if draft.has_levels(session) then
    self.levels = open_session(session.path, options, function(where, ...)
      self.faults:add(alerts.new("ill-formed", where, ...))
    end)
    self.subjects = self.faults[1] and weft.list() or self.levels.views:all()
    return self
  end
  local model, of_features = read_model({ session.path })
  options.strength, self.of_features = options.strength or 2, of_features
  self.subjects = weft.list({
    { space = create_space(model), strength = options.strength, tests = draft.tests_file(session, session.path) },
  })
  return self
end

return draft
