-- Any view in DOT, by its metamodel: elements are boxes, containment nests them, and references are arrows.
local strings = require("weft.strings")
local weft = require("weft")
local escape = require("weft.escape")
local views = require("transforms.conformance.views")
local words = require("weft.words")

local RED, AMBER = "#c62828", "#a26500"

local function html(text)
  return escape.dot_html(strings.one_line(text))
end

local function links(element)
  return weft.list(weft.features(element)):select(function(feature)
    return feature.kind == "reference" and not feature.containment
  end)
end

-- An element that is nothing but two ends, such as a pipe, is drawn as an arrow.
local function is_arrow(element)
  return links(element):collect("name"):join(" ") == "from to"
end

-- The box that stands for an element: a detail is a row in its owner's.
local function box_of(element)
  while element and element:isKindOf("view.Detail") do
    element = views.parent(element)
  end
  local is_box = element and element:isKindOf("view.Named") and not is_arrow(element)
  return is_box and element or nil
end

---@class conformance.Picture
---@field lines weft.List
---@field ids table<weft.Object, string>
---@field faults table<weft.Object, integer> the errors of an element alone
---@field unchecked table<weft.Object, boolean>
---@field crossings table<string, integer> the errors between two boxes, by the DOT of their arrow
local Picture = {}
Picture.__index = Picture

function Picture:arrow_between(from, to)
  return self.ids[box_of(from)] and self.ids[box_of(to)] and self.ids[box_of(from)] .. " -> " .. self.ids[box_of(to)]
end

---@param finding conformance.Finding
function Picture:mark(finding)
  local element = finding.element
  local arrow = finding.other
    and box_of(element) ~= box_of(finding.other)
    and self:arrow_between(element, finding.other)
  if (finding.severity == "unchecked" or finding.category == "not-checked") and element then
    self.unchecked[element] = true
  elseif finding.severity ~= "error" or finding.accepted then
    return
  elseif arrow then
    self.crossings[arrow] = (self.crossings[arrow] or 0) + 1
  elseif element then
    for _, marked in ipairs(weft.list({ element, box_of(element) }):asSet()) do
      self.faults[marked] = (self.faults[marked] or 0) + 1
    end
  end
end

local function small(text, colour)
  return ('<br/><font point-size="9" color="%s">%s </font>'):format(colour or "#4a5866", html(text))
end

function Picture:box(element)
  local class, name = html(weft.class_name(element)), html(element.name or "")
  local label = ('<font point-size="9">%s</font><br/><b>%s </b>'):format(class, name)
  for _, rule in ipairs(views.rules(element)) do
    label = label .. small((rule.kind == "annotation" and "@" or "") .. rule.text)
  end
  for _, detail in ipairs(element:eContents():selectByKind("view.Detail")) do
    label = label .. small(tostring(detail), self.faults[detail] and RED)
  end
  local count, style = self.faults[element], ""
  if count then
    label = label .. small(words.count(count, "violation"), RED)
    style = (', class=violation, color="%s", fillcolor="#fdeaea", penwidth=2'):format(RED)
  elseif self.unchecked[element] then
    label = label .. small("not checked", AMBER)
    style = (', color="%s", fillcolor="#fff7e6"'):format(AMBER)
  end
  self.lines:add(("%s [label=<%s>%s]"):format(self.ids[element], label, style))
end

function Picture:nest(element)
  local inner = element:eContents():select(function(child)
    return self.ids[child]
  end)
  self.lines:add(#inner > 0 and ("subgraph cluster_%s {"):format(self.ids[element]) or "")
  self:box(element)
  for _, child in ipairs(inner) do
    self:nest(child)
  end
  self.lines:add(#inner > 0 and "}" or "")
end

function Picture:arrow(from, to, label, is_faulty)
  local arrow = self:arrow_between(from, to)
  local style = is_faulty and (', class=violation, color="%s", fontcolor="%s", penwidth=2'):format(RED, RED) or ""
  self.lines:add(arrow and ("%s [label=< %s >%s]"):format(arrow, html(label), style) or "")
end

function Picture:relations(element)
  if is_arrow(element) then
    return self:arrow(element.from, element.to, element.name or "", self.faults[element])
  end
  for _, feature in ipairs(links(element)) do
    local role = feature.name:gsub("%u", " %0"):lower()
    for _, target in ipairs(feature.many and element[feature.name] or { element[feature.name] }) do
      self:arrow(element, target, box_of(element) == element and role or element.name or role)
    end
  end
end

---@param view conformance.View
---@param findings conformance.Finding[] those of the view
---@return string dot
return function(view, findings)
  local self = setmetatable({ lines = weft.list(), ids = {}, faults = {}, unchecked = {}, crossings = {} }, Picture)
  local elements = view:all("view.Named")
  for index, element in ipairs(elements) do
    self.ids[element] = box_of(element) == element and "n" .. index or nil
  end
  for _, finding in ipairs(findings) do
    self:mark(finding)
  end
  for _, element in ipairs(elements) do
    if self.ids[element] and not views.parent(element) then
      self:nest(element)
    end
    self:relations(element)
  end
  for arrow, count in pairs(self.crossings) do
    local style = 'class=violation, color="%s", fontcolor="%s", penwidth=2, style=dashed, constraint=false'
    local label = words.count(count, "violation")
    self.lines:add(('%s [label=" %s ", %s]'):format(arrow, label, style:format(RED, RED)))
  end
  return table.concat({
    "digraph {",
    'graph [nodesep=0.5, ranksep=0.5, pad=0.2, style=rounded, color="#b8c2cc", bgcolor=white]',
    'node [shape=box, style="rounded,filled", color="#5b6b7c", fillcolor="#e8f0f9", fontname=Helvetica, fontsize=12]',
    'edge [color="#5b6b7c", fontcolor="#33414f", fontname=Helvetica, fontsize=9, arrowhead=vee, arrowsize=0.8]',
    self.lines:excluding(""):join("\n"),
    "}\n",
  }, "\n")
end
