-- What engines and readers need to know of an action, validation or group.
local strings = require("weft.strings")
local texts = require("transforms.plans.texts")
local weft = require("weft")

---@class plans.Element
---@field name string unique among the elements that a plan uses
---@field validation boolean
---@field says string a sentence with a placeholder for every input
---@field inputs string[]
---@field object weft.Object

---@alias plans.Input {name: string, key: string, value: string?, where: weft.Object}

local elements = {}

---The inputs in order, and by key.
---@param plan plans.Plan
---@param element weft.Object
---@return plans.Input[]
---@return table<string, plans.Input>
function elements.inputs(plan, element)
  local known = plan:memo("inputs")
  if not known[element] then
    local inputs, by_key = {}, {}
    for _, text in ipairs(element.inputs) do
      local name, default = texts.assignment(text)
      name = name or strings.trim(text)
      local input = { name = name, key = texts.key(name), value = default, where = element }
      if by_key[input.key] then
        plan:complain(element, "duplicate", "'%s' has two inputs called '%s'", element.name, name)
      else
        inputs[#inputs + 1], by_key[input.key] = input, input
      end
    end
    known[element] = { inputs, by_key }
  end
  return known[element][1], known[element][2]
end

local function sentence(plan, element)
  local inputs, by_key = elements.inputs(plan, element)
  local template = texts.template(element.says or element.name or "")
    or plan:complain(element, "malformed", "a ${ in 'says' is empty or never closed")
  local words, mentioned, joint = {}, {}, " with "
  for index, part in ipairs(template or {}) do
    local input = type(part) == "table" and by_key[texts.key(part.name)]
    if input then
      words[index], mentioned[input] = "${" .. input.name .. "}", true
    elseif type(part) == "table" then
      words[index] = plan:complain(element, "unbound", "'%s' has no input '%s'", element.name, part.name) or ""
    else
      words[index] = texts.protect(part):gsub("%s+", " ")
    end
  end
  for _, input in ipairs(inputs) do
    if not input.name:find("^[^{}|]+$") then
      local format = "'%s' cannot name an input; give a name without {, } or |"
      plan:complain(element, "malformed", format, input.name)
    elseif not mentioned[input] then
      words[#words + 1], joint = ("%s%s ${%s}"):format(joint, input.name, input.name), " and "
    end
  end
  return strings.trim(table.concat(words))
end

---@param plan plans.Plan
---@param element weft.Object an action or validation
---@return plans.Element
function elements.describe(plan, element)
  local known = plan:memo("elements")
  if not known[element] then
    local inputs, name = elements.inputs(plan, element), element.name or ""
    local pool = element:eContainer().name or ""
    -- An engine's entry for "click" must not be taken for a namesake from another pool.
    local namesakes = plan:memo("element names")
    if not next(namesakes) then
      for _, file in ipairs(weft.list(plan:tiers(element)[3]):union(plan.files)) do
        for known_name, found in pairs(file.defined.element or {}) do
          namesakes[known_name] = namesakes[known_name] or found[1]
        end
      end
    end
    known[element] = {
      name = namesakes[name] == element and name or pool .. "/" .. name,
      validation = element:isKindOf("Validation"),
      says = sentence(plan, element),
      inputs = weft.list(inputs):collect("name"),
      object = element,
    }
  end
  return known[element]
end

return elements
