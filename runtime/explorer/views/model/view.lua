-- Any model as a tree, with a form for each object and `weft validate` beside it.
local classes = require("weft.ecore.classes")
local create_draft = require("runtime.explorer.views.model.draft")
local literals = require("transforms.notations.generic.literals")
local neighbours = require("runtime.explorer.views.model.neighbours")
local notations = require("weft.notations")
local outline = require("runtime.explorer.views.model.outline")
local properties = require("runtime.explorer.views.model.properties")
local server = require("weft.server")
local strays = require("runtime.explorer.views.model.strays")
local tables = require("weft.tables")
local targets = require("runtime.explorer.views.model.targets")
local weft = require("weft")

local MOST_BYTES, MOST_OBJECTS = 16 * 1024 * 1024, 100000

-- These notations hold nothing but a model. Files in the others are saved as one of them.
local is_generic = notations.is_generic

local drafts = tables.memo(create_draft)

local function format_for(session, path)
  local document, extension = session.document, weft.path.extension(path)
  if extension == document.extension and is_generic(document.format) then
    return document.format
  end
  return is_generic(extension) and extension or "xmi"
end

local function has_strays(session)
  local _, problem = session:package()
  return problem ~= nil and strays.guesses(problem, session.path)[1] ~= nil
end

local function check_size(session, bytes, objects)
  if #bytes > MOST_BYTES or objects > MOST_OBJECTS then
    local cause = "the tree takes at most 16 MiB and 100,000 objects; weft query reads larger models"
    weft.raise("limit/file-size", session.path, cause)
  end
end

local function open(session)
  local document = { name = weft.path.name(session.path), extension = session.extension, edits = {} }
  document.format = is_generic(session.extension) and session.extension or "xmi"
  if session:is_new() then
    return document
  end
  local bytes = weft.read_bytes(session.path)
  local model = not has_strays(session) and weft.load(session.path) or nil
  document.source = server.to_base64(bytes)
  check_size(session, bytes, model and model:count() or 0)
  if model then
    local package = model:root() and weft.class_of(model:root()).ePackage
    document.format, document.is_metamodel = model.format, package == weft.metamodel("ecore")
  end
  document.neighbours = is_generic(document.format) and neighbours.sources(session, model) or nil
  return document
end

local documents = tables.memo(open)

-- An edit that was once made fails only if another file has changed since.
local function flaw_of(draft)
  local refusal = draft.refusals[tables.keys(draft.refusals)[1]]
  return refusal and ("an earlier edit can no longer be made: %s"):format(refusal) or draft.neighbours:breach()
end

-- Unlike XMI's, their readers refuse such a value.
local function check_values(model, format)
  for object in model:objects() do
    for _, feature in ipairs(classes.of_object(object).values) do
      local is_typed = feature.kind ~= "reference" and feature.kind ~= "string" and object:eIsSet(feature.name)
      for _, text in ipairs(is_typed and literals.of(object, feature) or {}) do
        local _, complaint = literals.parse(feature, text and literals.show(feature, text) or "")
        if text and complaint then
          local cause = "%s: %s, and %s cannot hold that"
          weft.raise("format/unsuitable", nil, cause, weft.describe(object), complaint, format:upper())
        end
      end
    end
  end
end

local calls = {}

function calls.outline(session)
  local draft = drafts[session]
  local answer = { rows = outline.rows(draft), count = draft.model:count(), result = draft.ids[draft.result or false] }
  answer.flaw, answer.failed = flaw_of(draft), tables.keys(draft.refusals)
  answer.followers = draft.neighbours.files:select("follows"):collect("path"):collect(weft.path.name)
  local is_checked, problems = weft.catch(outline.problems, draft, session.options)
  if is_checked then
    answer.problems = problems
  else
    answer.failure = tostring(problems)
  end
  return answer
end

-- What the page shows after one more edit, or why that is refused.
function calls.edit(session, parameters)
  local edits = session.document.edits
  edits[#edits + 1] = parameters.edit
  local draft = drafts[session]
  local refused = draft.refusals[#edits] or draft.neighbours:breach()
  if refused then
    return { refused = refused }
  end
  local answer = calls.outline(session)
  return { outline = answer, properties = properties.of(draft, answer.result or parameters.selected) }
end

function calls.properties(session, parameters)
  return properties.of(drafts[session], parameters.object)
end

function calls.candidates(session, parameters)
  return targets.candidates(drafts[session], parameters)
end

---@type explore.View
return {
  calls = calls,

  accepts = function(session)
    if session:is_new() then
      return session.extension == "ecore" or session:has_metamodel()
    end
    return select(2, session:package()) == nil or has_strays(session)
  end,

  open = function(session)
    return documents[session], { constraints = session.options.constraints or {} }
  end,

  extensions = function(session)
    local document = session.document or documents[session]
    local own = is_generic(document.format) and document.extension or nil
    local neutral = { document.is_metamodel and "ecore" or "xmi", "hutn", "json" }
    local found = weft.list({ own }):union(neutral):asSet()
    return own and found or found:excluding(document.extension)
  end,

  serialise = function(session, path)
    local draft, format = drafts[session], format_for(session, path)
    local flaw = flaw_of(draft)
    if flaw then
      weft.raise("explorer/edit-refused", nil, "%s", flaw)
    elseif format == "hutn" or format == "json" then
      check_values(draft.model, format)
    end
    local contents = path == session.path and draft.neighbours:changes(session.versions) or {}
    contents[path] = weft.serialize(draft.model, format, path)
    return contents
  end,
}
