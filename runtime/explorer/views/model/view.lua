-- Any model as a tree, with a form for each object and `weft validate` beside it.
local classes = require("weft.ecore.classes")
local create_draft = require("runtime.explorer.views.model.draft")
local literals = require("transforms.notations.generic.literals")
local notations = require("weft.notations")
local outline = require("runtime.explorer.views.model.outline")
local properties = require("runtime.explorer.views.model.properties")
local scanner = require("transforms.notations.generic.scanner")
local server = require("weft.server")
local store = require("weft.store")
local weft = require("weft")

local MOST_BYTES, MOST_OBJECTS = 16 * 1024 * 1024, 100000
local ECORE = "http://www.eclipse.org/emf/2002/Ecore"

-- These notations hold nothing but a model. Files in the others are saved as one of them.
local is_generic = notations.is_generic

local drafts = setmetatable({}, {
  __index = function(known, session)
    known[session] = create_draft(session)
    return known[session]
  end,
})

local function format_for(session, path)
  local document, extension = session.document, weft.path.extension(path)
  if extension == document.extension and is_generic(document.format) then
    return document.format
  end
  return is_generic(extension) and extension or "xmi"
end

local function open(session)
  local document = { extension = session.extension, edits = {} }
  if session:is_new() then
    document.format = is_generic(session.extension) and session.extension or "xmi"
    return document
  end
  local bytes, model = weft.read_bytes(session.path), weft.load(session.path)
  if #bytes > MOST_BYTES or model:count() > MOST_OBJECTS then
    local cause = "the tree takes at most 16 MiB and 100,000 objects; weft query reads larger models"
    weft.raise("limit/file-size", session.path, cause)
  end
  local package = model:root() and weft.class_of(model:root()).ePackage
  document.source, document.format = server.to_base64(bytes), model.format
  document.is_metamodel = package == weft.metamodel(ECORE)
  return document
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
  local answer = { rows = outline.rows(draft), refused = draft.refused, result = draft.ids[draft.result or false] }
  answer.count = draft.model:count()
  local is_checked, problems = weft.catch(outline.problems, draft, session.options)
  if is_checked then
    answer.problems = problems
  else
    answer.failure = tostring(problems)
  end
  return answer
end

function calls.properties(session, parameters)
  return properties.of(drafts[session], parameters.object)
end

function calls.candidates(session, parameters)
  return properties.candidates(drafts[session], parameters)
end

---@type explore.View
return {
  calls = calls,

  accepts = function(session)
    if session:is_new() then
      return session.extension == "ecore" or session:has_metamodel()
    end
    return select(2, session:package()) == nil
  end,

  open = function(session)
    return open(session), { constraints = session.options.constraints or {} }
  end,

  extensions = function(session)
    local document = session.document or open(session)
    local own = is_generic(document.format) and document.extension or nil
    local neutral = { document.is_metamodel and "ecore" or "xmi", "hutn", "json" }
    local found = weft.list({ own }):union(neutral):asSet()
    return own and found or found:excluding(document.extension)
  end,

  losses = function(session, path)
    local is_hutn = session.extension == "hutn" and not session:is_new()
    local found = weft.list({ is_hutn and scanner.has_comment(weft.read_text(session.path)) and "its comments" or nil })
    local format = format_for(session, path)
    local is_foreign = format ~= "xmi" and format ~= "xml" and store.has_foreign_markup(drafts[session].model)
    return found:including(is_foreign and "its comments and other tools' extensions" or nil)
  end,

  serialise = function(session, path)
    local model, format = drafts[session].model, format_for(session, path)
    if drafts[session].lost then
      local cause = "%s, which you chose as a target, no longer exists"
      weft.raise("model/unresolved-reference", nil, cause, drafts[session].lost)
    elseif format == "hutn" or format == "json" then
      check_values(model, format)
    end
    return weft.serialize(model, format, path)
  end,
}
