-- The small notations inside a plan's texts, taken apart for the page's forms and put together again. What the user
-- has not changed goes back as it was spelt.
local nodes = require("runtime.explorer.views.plan.nodes")
local shorthand = require("runtime.explorer.views.plan.shorthand")
local strings = require("weft.strings")
local texts = require("transforms.plans.texts")
local weft = require("weft")

local forms = {}

local PAIRED = { with = true, renames = true, inputs = true }

local function holds_pairs(node, name)
  return PAIRED[name] or name == "values" and node.class == "Record"
end

local function to_pair(text)
  local name, value = texts.assignment(text)
  return { name = name or strings.trim(text), value = name and value, text = text }
end

local function from_pair(pair)
  local read = pair.text and to_pair(pair.text)
  if read and read.name == pair.name and read.value == pair.value then
    return pair.text
  elseif pair.value == "" then
    return pair.name .. " ="
  end
  return pair.value and pair.name .. " = " .. pair.value or pair.name
end

---Takes apart a feature's texts, if they are `name = value`.
---@param node explore.PlanNode
---@param name string
function forms.raise_pairs(node, name)
  for index, text in ipairs(holds_pairs(node, name) and node[name] or {}) do
    node[name][index] = to_pair(text)
  end
end

---Changes a node as it was read into what the page edits.
---@param node explore.PlanNode
---@return explore.PlanNode
function forms.raise(node)
  for _, child in ipairs(nodes.children(node)) do
    forms.raise(child)
  end
  for _, feature in ipairs(nodes.features[node.class]) do
    forms.raise_pairs(node, feature.name)
  end
  if node.configure then
    shorthand.unfold(node)
  elseif node.class == "Parameter" then
    node.options = node.options or {}
    for index, value in ipairs(node.values or {}) do
      table.insert(node.options, { class = "Option", id = ("%s-%d"):format(node.id, index), name = value })
    end
    node.values = nil
  end
  return node
end

-- A parameter's values come after its options, so only the last plain options can be written as values.
local function fold_values(node)
  local options, seen = weft.list(node.options or {}), {}
  local function is_plain(option)
    local is_nested, is_object = (option.parameters or {})[1], option.origin or option.description or option.apart
    return not (is_nested or is_object or seen[option.name])
  end
  node.values = {}
  while options[1] and is_plain(options:last()) do
    local name = table.remove(options).name or ""
    table.insert(node.values, 1, name)
    seen[name] = true
  end
end

---Has `lower` leave a node an object of its own, as a parameter in short or a plain value would not be.
---@param node explore.PlanNode
function forms.keep_apart(node)
  node.short, node.apart = nil, true
end

---The reverse of `raise`, in place too.
---@param node explore.PlanNode
---@return explore.PlanNode
function forms.lower(node)
  if node.class == "Parameter" then
    fold_values(node)
  elseif node.parameters and node.class ~= "Option" then
    shorthand.fold(node)
  end
  for _, feature in ipairs(nodes.features[node.class]) do
    if holds_pairs(node, feature.name) and node[feature.name] then
      node[feature.name] = weft.list(node[feature.name]):collect(from_pair)
    end
  end
  for _, child in ipairs(nodes.children(node)) do
    forms.lower(child)
  end
  return node
end

return forms
