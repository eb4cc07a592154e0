-- The parameters of a part's `configure` as nodes, and back. Each remembers its text as `short`, so that an edit
-- changes that text alone.
local nodes = require("runtime.explorer.views.plan.nodes")
local parameters = require("transforms.plans.parameters")
local strings = require("weft.strings")
local weft = require("weft")

local shorthand = {}

local function as_nodes(list, id)
  local result = weft.list()
  for index, parameter in ipairs(list) do
    local node = { class = "Parameter", id = ("%s-%d"):format(id, index), name = parameter.name, options = {} }
    for place, option in ipairs(parameter.options) do
      local own = ("%s-%d"):format(node.id, place)
      node.options[place] =
        { class = "Option", id = own, name = option.name, parameters = as_nodes(option.parameters, own) }
    end
    result[index] = node
  end
  return result
end

---Puts nodes in the place of a part's `configure`, unless a text is malformed: then the page shows the texts.
---@param part explore.PlanNode
function shorthand.unfold(part)
  local all = weft.list(part.parameters or {}):toArray()
  for place, text in ipairs(part.configure) do
    local list = parameters.parse(text)
    if not list then
      return
    end
    for _, node in ipairs(as_nodes(list, ("%s-%d"):format(part.id, place))) do
      node.short, all[#all + 1] = { text = text, place = place }, node
    end
  end
  part.parameters, part.configure = all, nil
end

local function word(name)
  name = name or ""
  local is_plain = name:find("^[^{},;=]+$") and name == strings.trim(name)
  return is_plain and name or "'" .. name .. "'"
end

local function spelt(list)
  local texts = weft.list(list):collect(function(parameter)
    local is_nested = false
    local options = weft.list(parameter.options or {}):collect(function(option)
      local inner = option.parameters or {}
      is_nested = is_nested or inner[1] ~= nil
      return inner[1] and ("%s = {%s}"):format(word(option.name), spelt(inner)) or word(option.name)
    end)
    return (is_nested and "%s = {%s}" or "%s = %s"):format(word(parameter.name), options:join(", "))
  end)
  return texts:join("; ")
end

local function signature_of(list)
  return nodes.signature({ class = "Option", parameters = list })
end

-- None can say that a parameter is secret, for example.
local function text_of(list)
  return weft.list({ list[1].short and list[1].short.text }):including(spelt(list)):any(function(text)
    return signature_of(as_nodes(parameters.parse(text) or {}, "")) == signature_of(list)
  end)
end

local function share_a_text(one, other)
  return one.short and other.short and one.short.place == other.short.place
end

---The reverse, also for the parameters that were added after those. The short ones come last, so each that cannot be
---short keeps those before it as objects too.
---@param part explore.PlanNode
function shorthand.fold(part)
  local all, texts = weft.list(part.parameters), weft.list()
  while all:exists("short") and not all:last().origin do
    local first = #all
    while first > 1 and share_a_text(all[first - 1], all[first]) do
      first = first - 1
    end
    local text = text_of(table.move(all, first, #all, 1, {}))
    if not text then
      break
    end
    table.insert(texts, 1, text)
    all = weft.list(table.move(all, 1, first - 1, 1, {}))
  end
  part.parameters, part.configure = all, texts:union(part.configure or {})
end

return shorthand
