-- Writes a file of a plan with as little change as its edits need. An object keeps its own text and comments wherever it
-- moves; a changed value is replaced in its place; only a list that has gained, lost or reordered items is laid out anew.
local nodes = require("runtime.explorer.views.plan.nodes")
local outline = require("transforms.notations.generic.hutn.outline")
local syntax = require("transforms.notations.generic.hutn.syntax")
local weft = require("weft")

local WIDTH = 120
local STEP = "  "
-- Each item of these gets a slot of its own, unless the file does otherwise.
local ONE_BY_ONE = { roots = true, suites = true, cases = true, elements = true }

local Writer = {}
Writer.__index = Writer

local function literal(feature, text)
  local is_bare = feature.kind ~= "string" and text:find("^[%w.+-]+$")
  return is_bare and text or (syntax.quote(text):gsub("\n", outline.STRING_BREAK))
end

local function spans_of(origin, name)
  local slots = weft.list(origin and origin.slots or {}):select(function(slot)
    return slot.feature == name
  end)
  return slots:collect("values"), slots
end

-- Whether a feature is an adjective or the identifier.
local function is_in_head(feature, origin)
  return (feature.kind == "boolean" or feature.name == "name") and not spans_of(origin, feature.name)[1]
end

local function head(node, origin, dropped)
  local words = {}
  for _, feature in ipairs(nodes.features[node.class]) do
    local is_adjective = feature.kind == "boolean" and (is_in_head(feature, origin) or dropped[feature.name])
    words[#words + 1] = is_adjective and node[feature.name] and feature.name or nil
  end
  words[#words + 1] = node.class
  words[#words + 1] = node.name and not spans_of(origin, "name")[1] and literal({ kind = "string" }, node.name) or nil
  return table.concat(words, " ")
end

function Writer:value(feature, value, indent)
  return feature.containment and self:object(value, indent) or literal(feature, value)
end

-- For each value, where it stood, which tells its comments.
function Writer:places(feature, values, spans)
  local places, by_literal = {}, feature.containment and {} or spans:indexBy("literal")
  for index, value in ipairs(values) do
    places[index] = feature.containment and self.origins[value.origin] or by_literal[value] or { above = {} }
  end
  return places
end

local function lines_of(place, indent, text)
  local lines = weft.list(place.above):including(text .. (place.beside and " " .. place.beside or ""))
  return "\n" .. indent .. lines:join("\n" .. indent)
end

function Writer:one_by_one(feature, values, places, indent, is_first)
  local out, spaced = {}, feature.name ~= "cases"
  for index, value in ipairs(values) do
    local label = feature.name == "roots" and "" or feature.name .. ": "
    spaced = places[index].spaced or spaced and (not places[index].start or places[index].opens_body)
    local opens_body = is_first and index == 1
    out[index] = (spaced and not opens_body and "\n" or "")
      .. lines_of(places[index], indent, label .. self:value(feature, value, indent))
  end
  return table.concat(out)
end

---The lines of a feature, each after a line feed.
function Writer:slot(node, feature, origin, indent, is_first)
  local values, spans, slots = nodes.values(node, feature), spans_of(origin, feature.name)
  local places, label, out = weft.list(self:places(feature, values, spans)), feature.name .. ":", {}
  local was_one_by_one = slots[2] and feature.containment
  local starts_one_by_one = ONE_BY_ONE[feature.name] and not spans[2]
  if not values[1] then
    return ""
  elseif was_one_by_one or starts_one_by_one or feature.name == "roots" then
    return self:one_by_one(feature, values, places, indent, is_first)
  end
  local first = spans[1] or {}
  local opening = first.spaced and not is_first and "\n" or ""
  if not values[2] and not first.hangs then
    return opening .. lines_of(places[1], indent, label .. " " .. self:value(feature, values[1], indent))
  end
  for index, value in ipairs(values) do
    out[index] = self:value(feature, value, indent .. STEP) .. (values[index + 1] and "," or "")
  end
  local line = indent .. label .. " " .. table.concat(out, " ")
  local has_comments = places:exists("beside") or places:collect("above")[1]
  if not feature.containment and not has_comments and #line <= WIDTH then
    return opening .. "\n" .. line
  end
  for index, text in ipairs(out) do
    out[index] = (index > 1 and places[index].spaced and "\n" or "") .. lines_of(places[index], indent .. STEP, text)
  end
  return ("%s\n%s%s%s"):format(opening, indent, label, table.concat(out))
end

function Writer:afresh(node, indent)
  local slots = weft.list()
  for _, feature in ipairs(nodes.features[node.class]) do
    local text = not is_in_head(feature) and self:slot(node, feature, nil, indent .. STEP, not slots[1]) or ""
    slots[#slots + 1] = text ~= "" and text or nil
  end
  local opening, body = head(node, nil, {}) .. " {", slots:join("")
  local _, breaks = body:gsub("\n", "")
  local line = opening .. body:gsub("\n *", "  "):sub(2) .. (slots[1] and " }" or "}")
  local is_short = breaks == #slots and #indent + #line <= WIDTH - #"otherwise: "
  if is_short and node.class ~= "Plan" and not nodes.children(node)[1] then
    return line
  end
  return opening .. body .. "\n" .. indent .. "}"
end

-- Whether the same values stand in the same places, though literals may read otherwise.
local function keeps_shape(node, feature, spans)
  local values = nodes.values(node, feature)
  if feature.kind == "boolean" then
    return (values[1] == true) == (tostring(spans[1].literal) == "true")
  end
  for index, value in ipairs(feature.containment and values or {}) do
    if not spans[index] or value.origin ~= spans[index].origin then
      return false
    end
  end
  return #values == #spans
end

function Writer:in_place(node, feature, origin, slot, counts)
  local out, at = {}, slot.start
  for _, span in ipairs(feature.kind ~= "boolean" and slot.values or {}) do
    counts[feature] = (counts[feature] or 0) + 1
    local value = nodes.values(node, feature)[counts[feature]]
    if value ~= span.literal then
      out[#out + 1], at = origin.source:sub(at, span.start - 1) .. self:value(feature, value, span.indent), span.stop
    end
  end
  return table.concat(out) .. origin.source:sub(at, slot.stop - 1)
end

-- The slots to write: the origin's, and one for each new feature before the first that the class has after it.
local function slots_for(node, origin, relaid)
  local slots, features = weft.list(origin.slots):toArray(), nodes.features[node.class]
  local names = features:collect("name")
  for rank, feature in ipairs(features) do
    if relaid[feature.name] and not spans_of(origin, feature.name)[1] then
      local later = slots:any(function(slot)
        return names:indexOf(slot.feature) > rank and features[names:indexOf(slot.feature)].containment
      end)
      table.insert(slots, later and slots:indexOf(later) or #slots + 1, { feature = feature.name })
    end
  end
  return slots
end

function Writer:body(node, origin, relaid)
  local source, features, out, counts, written = origin.source, nodes.features[node.class]:indexBy("name"), {}, {}, {}
  local first, last = origin.slots[1], origin.slots[#origin.slots]
  local indent = first and source:sub(first.start, first.stop):match("^%s*\n([ \t]*)%S") or origin.indent .. STEP
  local must_break = false -- what was written last may end in a comment
  local function keep(text, own_indent)
    out[#out + 1] = must_break and not text:find("^[ \t]*\n") and "\n" .. own_indent .. text:gsub("^[ \t]+", "") or text
    must_break = false
  end
  for _, slot in ipairs(slots_for(node, origin, relaid)) do
    local feature = features[slot.feature]
    if not relaid[feature.name] then
      keep(self:in_place(node, feature, origin, slot, counts), indent)
    else
      local is_due = not written[feature] and feature.kind ~= "boolean"
      local text = is_due and self:slot(node, feature, origin, indent, not out[1]) or ""
      out[#out + 1], written[feature], must_break = text ~= "" and text or nil, true, true
    end
  end
  keep(source:sub(last and last.stop or origin.body, origin.stop - 1), origin.indent)
  return source:sub(origin.head_stop, origin.body - 1) .. table.concat(out)
end

function Writer:revised(node, origin)
  local relaid, has_new_head = {}, false
  for _, feature in ipairs(nodes.features[node.class]) do
    if is_in_head(feature, origin) then
      has_new_head = has_new_head or (node[feature.name] or false) ~= (origin.head[feature.name] or false)
    elseif not keeps_shape(node, feature, spans_of(origin, feature.name)) then
      relaid[feature.name], has_new_head = true, has_new_head or feature.kind == "boolean"
    end
  end
  local rest = origin.source:sub(origin.head_stop, origin.stop - 1)
  if next(relaid) and not rest:find("\n") and node.class ~= "Plan" then
    return self:afresh(node, origin.indent)
  end
  return (has_new_head and head(node, origin, relaid) or origin.source:sub(origin.start, origin.head_stop - 1))
    .. (origin.body and self:body(node, origin, relaid) or rest)
end

---@param indent string of the line on which the object starts
function Writer:object(node, indent)
  local origin = self.origins[node.origin]
  if not origin or origin.class ~= node.class then
    return self:afresh(node, indent)
  end
  local text = self:revised(node, origin)
  return indent == origin.indent and text or (text:gsub("\n" .. origin.indent .. "([^\n])", "\n" .. indent .. "%1"))
end

---@param root explore.PlanNode
---@param origins table<string, explore.Origin> of all files of the plan
---@return string
return function(root, origins)
  local text = setmetatable({ origins = origins }, Writer):object(root, "")
  return (text:gsub(outline.STRING_BREAK, "\n")) .. (origins[root.origin] and "" or "\n")
end
