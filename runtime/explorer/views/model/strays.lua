-- Opens a model that uses features or classes which its metamodel no longer has. Each such stray is declared in the
-- metamodel, for this call alone, so that every reader and writer treats it as it treats the rest.
--
-- A file does not say what kind of feature a stray was, so each kind is tried until the file loads. A class cannot
-- change once it has had objects, so each trial runs in a process of its own.
local json = require("weft.json")
local metamodels = require("weft.metamodels")
local server = require("weft.server")
local store = require("weft.store")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local MOST_TRIALS = 500
local LACKS_FEATURE = "(%S+) has no feature '(.-)'"

---@alias explore.Address string[] a metamodel's file, and a fragment
---@class explore.Stray
---@field name string
---@field owner explore.Address the class of a feature, or the package of a class
---@field kind "EAttribute"|"EReference"|"EClass"
---@field type? explore.Address|string a feature's, where a string is one of Ecore's; or a class's supertype
---@field many? boolean
---@field containment? boolean

local strays = {}

local function address_of(element)
  return { element:eResource().path, weft.fragment(element) }
end

local function at(address)
  if type(address) == "string" then
    return weft.metamodel("ecore"):eResource():find("//" .. address)
  end
  return metamodels.load(address[1]):eResource():find(address[2])
end

local function is_own(element)
  local package = weft.enclosing(element, "ecore.EPackage")
  return package ~= nil and not metamodels.is_built_in(package)
end

local function declare(found)
  local declared = {}
  for _, stray in ipairs(found) do
    local owner = at(stray.owner)
    local element = owner:eResource():create("ecore." .. stray.kind, { name = stray.name })
    declared[element] = true
    if stray.kind == "EClass" then
      owner.eClassifiers:add(element)
      element.eSuperTypes:add(at(stray.type))
    else
      owner.eStructuralFeatures:add(element)
      element.eType, element.upperBound = at(stray.type), stray.many and -1 or 1
    end
    if stray.containment then
      element.containment = true
    end
  end
  return declared
end

local function own_packages()
  return weft.packages():reject(metamodels.is_built_in)
end

local function own_classes()
  return own_packages():collect("eClassifiers"):selectByKind("ecore.EClass")
end

local words_in = tables.memo(function(text)
  return tables.set(strings.matches(text, "[%w_\x80-\xFF]+"))
end)

-- What was renamed has a new name that the file does not use yet.
local function likeliest_first(elements, name, text)
  local suggestion = weft.suggest(name, elements:collect("name")):match("'(.*)'")
  return elements:sortBy(function(element)
    local rank = element.name == suggestion and 0 or 1
    return words_in[text][element.name] and rank + 2 or rank
  end)
end

-- XMI reads nearly anything as any kind of feature, so there the markup decides.
local function forms_of(name, text, line)
  if not text:find("^[%s\xEF\xBB\xBF]*<") then
    return { "text", "texts", "truth", "links", "children" }
  end
  local start, word = 1, name:gsub("%p", "%%%0")
  for _ = 2, line do
    start = (text:find("\n", start, true) or start) + 1
  end
  local element, _, tag, content = text:find("[<:]" .. word .. "%f[%s/>]([^>]*)>([^<]*)", start)
  local attribute, _, value = text:find("%s" .. word .. "%s*=%s*[\"']([^\"']*)", start)
  if attribute and attribute < (element or #text) then
    return { (value:find("^/%d*/[@%a]") or value:find("#/")) and "links" or "text" }
  elseif element and (tag:find("%shref%s*=") or tag:find(":idref%s*=")) then
    return { "links" }
  end
  return element and content:find("%S") and { "texts" } or { "children", "texts" }
end

local SHAPES = {
  text = { kind = "EAttribute", type = "EString" },
  texts = { kind = "EAttribute", type = "EString", many = true },
  truth = { kind = "EAttribute", type = "EBooleanObject" },
  links = { kind = "EReference", type = "EObject", many = true },
  children = { kind = "EReference", type = "EObject", many = true, containment = true },
}

-- A feature that a supertype has lost strays in all its subclasses, so it is declared as high up as its name is free.
local function owner_for(class, name)
  local holders = own_classes():select(function(other)
    return other.eAllStructuralFeatures:collect("name"):includes(name)
  end)
  return class.eAllSuperTypes:select(is_own):any(function(super)
    return not holders:collect("eAllSuperTypes"):includes(super)
  end) or class
end

local function guess_feature(problem, text)
  local class_name, name = problem.message:match(LACKS_FEATURE)
  local guesses = weft.list()
  for _, class in ipairs(own_classes():groupBy("name")[class_name or false] or {}) do
    local owner, containments = owner_for(class, name), likeliest_first(class.eAllContainments, name, text)
    for _, form in ipairs(forms_of(name, text, problem.line or 1)) do
      local types = form == "children" and containments:collect("eType"):select(is_own):asSet() or {}
      for index = 1, #types + 1 do
        local guess = tables.merge(SHAPES[form], { name = name, owner = address_of(owner) })
        guess.type = types[index] and address_of(types[index]) or guess.type
        guesses:add(guess)
      end
    end
  end
  return guesses
end

local function guess_class(problem, text)
  local subject, qualified = problem.message:match("^(.-) has no class '(.-)'")
  local word, guesses = subject and subject:match("^package (%S+)") or subject, weft.list()
  local package = own_packages():any(function(own)
    return own.nsURI == word or own.name == word
  end)
  local name = package and qualified:match("[^.]*$")
  for _, base in ipairs(package and likeliest_first(own_classes():reject("abstract"), name, text) or {}) do
    guesses:add({ kind = "EClass", name = name, owner = address_of(package), type = address_of(base) })
  end
  return guesses
end

local GUESSERS = { ["model/unknown-feature"] = guess_feature, ["model/unknown-class"] = guess_class }

---What a file that has failed to load may have meant; nothing, unless it names what the user's metamodel lacks.
---@param problem weft.Diagnostic
---@param path string
---@return explore.Stray[]
function strays.guesses(problem, path)
  local guess = problem.file == path and GUESSERS[problem.id]
  return guess and guess(problem, (weft.read_bytes(path):gsub("\0", ""))) or {}
end

local function try(found, path)
  local outcome, log = server.isolated(function()
    declare(found)
    local is_loaded, problem = weft.catch(weft.load, path)
    local objects = 0
    for _, model in pairs(store.models) do
      objects = objects + model:count()
    end
    local guesses = not is_loaded and strays.guesses(problem, path) or {}
    local faulty_class = not is_loaded and problem.message:match(LACKS_FEATURE) or nil
    return json.encode({ is_loaded = is_loaded, objects = objects, guesses = guesses, faulty_class = faulty_class })
  end)
  local trial = json.decode(outcome or '{"guesses": [], "objects": 0}', "a trial")
  trial.found, trial.warnings = found, select(2, log:gsub("\n", ""))
  return trial
end

-- Nothing speaks against a class whose trial ends at some other stray.
local function is_undisputed(guess, trial)
  local has_moved_on = guess.kind == "EClass" and trial.guesses[1] and trial.faulty_class ~= guess.name
  return trial.is_loaded or has_moved_on
end

-- Depth first, and first the guess with which most of the file is read.
local function search(trial, attempt)
  if trial.is_loaded then
    return trial.found
  end
  local trials = weft.list()
  for _, guess in ipairs(trial.guesses) do
    local next = attempt(trial.found:including(guess))
    local is_best = next and next.warnings <= trial.warnings and is_undisputed(guess, next)
    local found = is_best and search(next, attempt)
    if found then
      return found
    end
    trials:add(not is_best and next or nil)
  end
  local by_promise = trials:sortBy("warnings"):sortBy(function(next)
    return next.is_loaded and math.mininteger or -next.objects
  end)
  for _, next in ipairs(by_promise) do
    local found = search(next, attempt)
    if found then
      return found
    end
  end
end

local function find(path)
  local left = MOST_TRIALS
  local function attempt(found)
    left = left - 1
    return left >= 0 and try(found, path) or nil
  end
  return search(attempt(weft.list()), attempt) or {}
end

---Declares what it takes for a file to load, if that can be found. Nothing may have loaded the file yet.
---@param session explore.Session
---@param path string
---@return table<weft.Object, boolean> strays their features and classes
function strays.admit(session, path)
  local found = session:remembered(session.document.source, function()
    return json.encode(find(path))
  end)
  return declare(json.decode(found, "the strays"))
end

return strays
