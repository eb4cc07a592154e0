-- A view with its viewpoint, and small questions about the elements of any view.
local weft = require("weft")
local Rules = require("transforms.conformance.matching.rules")
local classes = require("weft.ecore.classes")

local views = {}

---@class conformance.View
---@field path string
---@field model weft.Model
---@field viewpoint conformance.Viewpoint
---@field settings weft.Object an instance of view.View
---@field criteria conformance.Criterion[] those that apply and are not switched off
---@field off table<string, boolean> by the criterion's id
---@field used_waivers table<string, boolean> the entries of `waive` that have waived something
---@field private is_of_parts table<weft.Object, boolean> by class
---@field excluded_by_option table<string, boolean> the entries of `exclude` that came from --exclude, for all views
---@field companions? conformance.View[] the well-formed views that were given with it
local View = {}
View.__index = View

---@param path string
---@param model weft.Model
---@param viewpoint conformance.Viewpoint
---@return conformance.View
function views.new(path, model, viewpoint)
  local package = viewpoint.package
  local settings = model:all("view.View")[1] or model:create(weft.class(package.name, package), {}, { file = path })
  local view = { path = path, model = model, viewpoint = viewpoint, settings = settings, criteria = {}, off = {} }
  view.is_of_parts, view.used_waivers, view.excluded_by_option = {}, {}, {}
  return setmetatable(view, View)
end

---@param class string a class of the viewpoint, or `view.NAME`
---@return weft.Object
function View:class(class)
  return weft.class(class, self.viewpoint.package, weft.metamodel("urn:weft:view:1"))
end

---@param class string
---@return weft.List
function View:all(class)
  return self.model:all(self:class(class))
end

function View:reads_code()
  return self.settings:isKindOf("view.CodeView")
end

---@private
function View:is_any_of(element, class_names)
  return weft.list(class_names):exists(function(class)
    return element:isKindOf(self:class(class))
  end)
end

---Whether the element competes with others for code.
function View:is_part(element)
  local class = element:eClass()
  if self.is_of_parts[class] == nil then
    self.is_of_parts[class] = self:is_any_of(element, self.viewpoint.parts)
  end
  return self.is_of_parts[class]
end

---@return weft.List
function View:parts()
  return self:mappable():select(function(element)
    return self:is_part(element)
  end)
end

---The elements that can be mapped to code.
---@return weft.List
function View:mappable()
  return self:all("view.Named"):select(function(element)
    return element:isKindOf("view.Element") or self:is_part(element)
  end)
end

---Whether the element needs no mapping, because elements inside it have one.
function View:is_group(element)
  return self.viewpoint.groups and element:eAllContents():exists(views.is_mapped)
end

---Whether the viewpoint has something to check of the element even without a pattern.
function View:stands_alone(element)
  return self.viewpoint.stands_alone and self.viewpoint.stands_alone(element)
end

---Whether the element stands for something that is no code, such as a database, and so needs no mapping.
function View:is_outside(element)
  return self:is_any_of(element, self.viewpoint.outside)
end

---Whether `waive` has the name, or that of the element. A detail, such as a port, also goes with its element.
---@param subject string|weft.Object|nil
---@return boolean
function View:waives(subject)
  if type(subject) == "string" then
    self.used_waivers[subject] = self.settings.waive:includes(subject)
    return self.used_waivers[subject]
  elseif not (subject and subject:isKindOf("view.Named")) then
    return false
  elseif self:waives(subject.name) or self:waives(views.qualified_name(subject)) then
    return true
  end
  return subject:isKindOf("view.Detail") and self:waives(views.parent(subject))
end

---The view's settings and the elements that forbid something.
---@return weft.List
function View:forbidders()
  return weft.list({ self.settings }):union(self:all("view.Element")):select(function(holder)
    return #holder.forbid > 0
  end)
end

---Whether code is judged even if no element claims it.
function View:judges_all_code()
  local forbids = self:reads_code() and #self.settings.forbid > 0
  return self.settings.complete or forbids or self:criterion("package-cycle") ~= nil
end

---The criterion, if it applies and is not switched off.
---@return conformance.Criterion?
function View:criterion(id)
  return weft.list(self.criteria):indexBy("id")[id]
end

---Whether the viewpoint has a criterion for `forbid`, though the view may switch it off.
function View:knows_forbid()
  return weft.list(self.viewpoint.criteria):collect("id"):includes("forbidden")
end

---The elements that have no mapping and should have one.
---@return weft.List
function View:unmapped()
  return self:mappable():reject(function(element)
    return views.is_mapped(element) or self:is_group(element) or self:stands_alone(element)
  end)
end

local function has_feature(element, name)
  return classes.of_object(element).by_name[name] ~= nil
end

---The patterns that an element is mapped by.
---@param element weft.Object
---@return { kind: string, text: string }[]
function views.rules(element)
  local rules = {}
  for _, kind in ipairs(Rules.KINDS) do
    for _, text in ipairs(has_feature(element, kind) and element[kind] or {}) do
      rules[#rules + 1] = { kind = kind, text = text }
    end
  end
  return rules
end

function views.is_mapped(element)
  return #views.rules(element) > 0
end

function views.is_external(element)
  return has_feature(element, "external") and element.external
end

---The element around this one, if any.
---@return weft.Object?
function views.parent(element)
  local container = element:eContainer()
  return container and container:isKindOf("view.Named") and container or nil
end

---Whether `element` is `outer` or lies inside it.
function views.is_within(element, outer)
  while element and element ~= outer do
    element = element:eContainer()
  end
  return element ~= nil
end

---The names from the outermost element down, which tell apart elements of one name.
function views.qualified_name(element)
  local parent = views.parent(element)
  return (parent and views.qualified_name(parent) .. "/" or "") .. (element.name or "")
end

---Suggests a candidate only if it could be a slip for the name: it ends alike, or differs little in its last part.
---@param name string
---@param candidates string[]
function views.suggest(name, candidates)
  local start, last = name:lower():match("^(.-)([^./]*)$")
  local alike = weft.list(candidates):select(function(candidate)
    local own_start, own_last = candidate:lower():match("^(.-)([^./]*)$")
    local is_like = own_last:sub(1, 1) == last:sub(1, 1) and math.abs(#own_last - #last) <= 2
    return own_last == last or (own_start == start and is_like)
  end)
  return weft.suggest(name, alike)
end

return views
