-- Criteria between views that are given together. They need no code.
local weft = require("weft")
local Mapping = require("transforms.conformance.mapping")
local patterns = require("transforms.conformance.matching.patterns")
local tree = require("transforms.conformance.matching.tree")
local views = require("transforms.conformance.views")

local criteria = {}

---@param view conformance.View
---@param wanted fun(viewpoint: conformance.Viewpoint): any
---@return weft.List views
local function companions(view, wanted)
  return weft.list(view.companions):select(function(other)
    return wanted(other.viewpoint)
  end)
end

---The views of the named viewpoint that were given with this one.
function criteria.companions(view, name)
  return companions(view, function(viewpoint)
    return viewpoint.name == name
  end)
end

local function spellings(element)
  local words = { "name " .. element.name:lower() }
  for _, rule in ipairs(views.rules(element)) do
    for _, text in ipairs(patterns.alternatives(rule.kind, rule.text)) do
      words[#words + 1] = rule.kind .. " " .. text:gsub("%.%.$", "")
    end
  end
  return words
end

---A function from an element to the one among `elements` with its name, whatever the case, or with a pattern of its.
---@param elements weft.List
---@return fun(element: weft.Object): weft.Object?
local function counterparts(elements)
  local by_spelling = {}
  for _, element in ipairs(elements) do
    for _, word in ipairs(spellings(element)) do
      by_spelling[word] = by_spelling[word] or element
    end
  end
  return function(element)
    for _, word in ipairs(spellings(element)) do
      if by_spelling[word] then
        return by_spelling[word]
      end
    end
  end
end

---A function from an element of another view to the part of `view` that its code would belong to, and to the list of
---the parts for all its patterns.
---@param view conformance.View
---@return fun(element: weft.Object): weft.Object?, weft.Object[]?
function criteria.locator(view)
  local mapping, counterpart = Mapping.new(view, tree.facts({})), counterparts(view:parts())
  return function(element)
    local owners = {}
    for _, rule in ipairs(views.rules(element)) do
      for _, text in ipairs(patterns.alternatives(rule.kind, rule.text)) do
        local name = text:gsub("%.%.+", "."):gsub("^%.", ""):gsub("%.$", "")
        mapping.facts.is_file[name] = rule.kind == "path"
        owners[#owners + 1] = mapping:owners(rule.kind == "package" and name .. ".*" or name)[1]
      end
    end
    return owners[1] or counterpart(element), owners[1] and owners
  end
end

---How a message about one view names another, which may be in the same file.
local function place_of(other, view)
  if other.path ~= view.path then
    return other.path
  end
  return ("the %s view at %s:%d"):format(other.viewpoint.name, other.path, weft.position(other.settings).line)
end

local function consistency(id, about, wanted, missing)
  return {
    id = id,
    category = "inconsistency",
    evidence = "views",
    about = about,
    applies = function(view)
      return #companions(view, wanted) > 0
    end,
    check = function(check)
      local others = companions(check.view, wanted)
      local elements = others:collect(function(other)
        return other:parts()
      end)
      local places = others:collect(function(other)
        return place_of(other, check.view)
      end)
      local paths, names = places:join(" or "), elements:collect("name")
      for _, element in ipairs(missing(check.view, elements, counterparts(elements))) do
        check:report({ element = element }, "%s is not in %s%s", element, paths, views.suggest(element.name, names))
      end
    end,
  }
end

---Every element of exactly this class is a module of the decomposition, or holds the code of one.
---@param class string
---@return conformance.Criterion
function criteria.in_decomposition(class)
  local about = ("Every %s is in the decomposition view"):format(class:lower())
  return consistency("in-decomposition", about, function(viewpoint)
    return viewpoint.name == "decomposition"
  end, function(view, modules, counterpart)
    local holders = view.viewpoint.groups and modules:collect(criteria.locator(view)) or weft.list()
    return view:all(class):reject(function(element)
      local is_exempt = not element:isTypeOf(view:class(class)) or views.is_external(element)
      return is_exempt
        or counterpart(element)
        or holders:exists(function(holder)
          return views.is_within(holder, element)
        end)
    end)
  end)
end

criteria.in_runtime_view = consistency(
  "in-runtime-view",
  "Every component is in a component-and-connector view",
  function(viewpoint)
    return viewpoint.runtime
  end,
  function(view, _, counterpart)
    return view:all("Component"):reject(counterpart)
  end
)

return criteria
