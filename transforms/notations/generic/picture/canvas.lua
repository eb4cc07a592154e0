-- Boxes and arrows in DOT, in one style for class and object diagrams.
local escape = require("weft.escape")
local strings = require("weft.strings")

local Canvas = {}
Canvas.__index = Canvas

local TEXT_LIMIT, ROW_LIMIT = 48, 20

local FILLS = { plain = "#dbe8f6", abstract = "#eef1f5", value = "#e3f1dc", foreign = "#ffffff" }
local TITLES = { plain = "<b>%s</b>", abstract = "<i>%s</i>", value = "<b>%s</b>", foreign = "%s" }

local function shortened(text)
  return strings.shorten(strings.one_line(text), TEXT_LIMIT)
end

local function html(text)
  return escape.dot_html(shortened(text))
end

---@param stream weft.Stream
---@param direction "TB"|"LR"
function Canvas.open(stream, direction)
  stream:write(
    "digraph {\n",
    ("  graph [rankdir=%s, nodesep=0.35, ranksep=0.45, pad=0.2, fontname=Helvetica, fontsize=12]\n"):format(direction),
    '  node [shape=plain, fontname=Helvetica, fontsize=11, fontcolor="#1c2733"]\n',
    '  edge [fontname=Helvetica, fontsize=9, color="#5b6b7c", fontcolor="#33414f", arrowsize=0.8, arrowhead=vee]\n'
  )
  return setmetatable({ stream = stream, names = {}, count = 0 }, Canvas)
end

function Canvas:name(object)
  if not self.names[object] then
    self.count = self.count + 1
    self.names[object] = "n" .. self.count
  end
  return self.names[object]
end

local function compartment(rows)
  local lines = {}
  for index = 1, math.min(#rows, ROW_LIMIT) do
    lines[index] = html(rows[index])
  end
  lines[#lines + 1] = #rows > ROW_LIMIT and ("… and %d more"):format(#rows - ROW_LIMIT) or nil
  local text = table.concat(lines, " <br/>")
  return '<hr/><tr><td align="left" balign="left"><font point-size="10">' .. text .. " </font></td></tr>"
end

---@param object weft.Object
---@param box {title: string, above: string?, style: "plain"|"abstract"|"value"|"foreign", [integer]: string[]}
function Canvas:box(object, box)
  local title = TITLES[box.style]
  local above = box.above and '<font point-size="9">' .. html(box.above) .. "</font><br/>" or ""
  local border = box.style == "foreign" and ' style="dashed"' or ""
  local stream = self.stream
  stream:write("  ", self:name(object), ' [label=<<table border="1" cellborder="0" cellspacing="0" cellpadding="5"')
  stream:write(' color="#5b6b7c" bgcolor="white"', border, '><tr><td bgcolor="', FILLS[box.style], '">')
  stream:write(above, title:format(html(box.title ~= "" and box.title or " ")), "</td></tr>")
  for _, rows in ipairs(box) do
    stream:write(rows[1] and compartment(rows) or "")
  end
  stream:write("</table>>]\n")
end

local ARROWS = {
  inherits = "dir=back, arrowtail=empty, arrowsize=1.3, weight=4",
  contains = "dir=both, arrowtail=diamond, arrowhead=none, arrowsize=1, weight=2",
  refers = 'color="#8392a3"',
  pairs = 'color="#8392a3", dir=both, arrowtail=vee',
}

---An arrow that puts `upper` before `lower` where it can. A supertype and a container are the upper end.
---@param kind "inherits"|"contains"|"refers"|"pairs"
---@param ... string lines of the label
function Canvas:arrow(upper, lower, kind, ...)
  local lines = {}
  for index, line in ipairs({ ... }) do
    lines[index] = " " .. escape.dot(shortened(line)) .. " "
  end
  local label = lines[1] and ', label="' .. table.concat(lines, "\\n") .. '"' or ""
  self.stream:write("  ", self:name(upper), " -> ", self:name(lower), " [", ARROWS[kind], label, "]\n")
end

---Draws a frame round the boxes that `draw` adds.
function Canvas:frame(object, title, draw)
  self.stream:write("  subgraph cluster_", self:name(object), " {\n")
  self.stream:write("  graph [label=<", html(title), ' >, labeljust=l, style=rounded, color="#b8c2cc", margin=14]\n')
  draw()
  self.stream:write("  }\n")
end

function Canvas:close()
  self.stream:write("}\n")
end

return Canvas
