-- The visible cells of a page, each with its label and its place on the page.
local forms = require("transforms.notations.diagrams.drawio.forms")
local geometry = require("transforms.notations.diagrams.common.geometry")
local markup = require("transforms.notations.diagrams.drawio.markup")
local routes = require("transforms.notations.diagrams.drawio.routes")
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local tree = require("transforms.notations.diagrams.common.tree")
local weft = require("weft")

---A shape or a line. A line runs the way its arrowhead points.
---@class drawio.Cell: common.Box
---@field id string
---@field where weft.Position
---@field attributes table<string, string> with those of its wrapper
---@field style table<string, string> `named` is the first name without a value
---@field shape string
---@field form drawio.Form "line" for a line
---@field label string a shape's keeps its line breaks
---@field body string? text below a rule, or in compartments
---@field parent drawio.Cell?
---@field children drawio.Cell[]
---@field route common.Point[] of a line
---@field source drawio.Cell? what a line is attached to
---@field target drawio.Cell?
---@field head string? a line's arrowheads
---@field tail string?
---@field taken boolean? it has found its meaning
---@field [string] any what the readers of diagrams find out

---@class drawio.Drawing
---@field shapes weft.List
---@field lines weft.List

local MAX_DEPTH = 1000
local MAX_PLACEHOLDER = 300 -- characters, so that a short file cannot swell
local FARTHEST = 1e9
local FOLDED_AWAY = 1e5
local DOTS = { oval = true, circle = true, sysMLFound = true, sysMLLost = true }
local PLACEHOLDERS = { Label = true, Text = true }
local NAMED_SHAPES = { "text", "edgeLabel", "ellipse", "rhombus", "swimlane", "triangle", "line", "image", "group" }

local function number(written)
  return math.max(-FARTHEST, math.min(FARTHEST, (tonumber(written or "") or 0) + 0.0))
end

local function parse_style(written)
  local style = {}
  for part in written:gmatch("[^;%s][^;]*") do
    local key, value = part:match("^([^=]*)=(.*)")
    if key then
      style[key] = value
    else
      style[part], style.named = "", style.named or part
    end
  end
  for _, name in ipairs(NAMED_SHAPES) do
    style.shape = style.shape or style[name] == "" and name or nil
  end
  return style
end

local function read_geometry(cell, element)
  local written = element.attributes
  cell.x, cell.y, cell.is_relative = number(written.x), number(written.y), written.relative == "1"
  cell.width, cell.height = math.abs(number(written.width)), math.abs(number(written.height))
  for _, part in ipairs(element) do
    for _, point in ipairs(part.name == "Array" and part or { part }) do
      local key = part.name == "Array" and #cell.points + 1 or part.attributes.as or ""
      cell.points[key] = { x = number(point.attributes.x), y = number(point.attributes.y) }
    end
  end
end

local function read_cell(element, where, styles)
  local inner = element.name ~= "mxCell" and element[1] or element
  local attributes = inner == element and element.attributes
    or setmetatable(element.attributes, { __index = inner.attributes })
  local written = inner.attributes.style or ""
  styles[written] = styles[written] or parse_style(written)
  local cell = { id = attributes.id or "", attributes = attributes, own = inner.attributes, style = styles[written] }
  cell.where = where or tree.place(element)
  cell.shape = (cell.style.shape or "rect"):lower():gsub("^mxgraph%.", "")
  cell.children, cell.points, cell.x, cell.y, cell.width, cell.height = {}, {}, 0, 0, 0, 0
  for _, part in ipairs(inner) do
    if part.name == "mxGeometry" then
      read_geometry(cell, part)
    end
  end
  return cell
end

local function read_label(cell)
  local written = cell.style.noLabel ~= "1" and (cell.attributes.label or cell.attributes.value) or ""
  if cell.attributes.placeholders == "1" then
    local function lookup(name)
      local holder = cell
      while holder and not rawget(holder.attributes, name) do
        holder = holder.parent
      end
      return holder and name ~= "label" and strings.shorten(holder.attributes[name], MAX_PLACEHOLDER)
    end
    written = lookup(cell.attributes.placeholder or "") or written:gsub("%%([^%%%s]+)%%", lookup)
  end
  cell.label, cell.body = markup(written, cell.style.html == "1")
end

local function place_shape(cell, origin)
  local x, y, parent = cell.x, cell.y, cell.parent
  if cell.is_relative and parent then
    local offset = cell.points.offset or { x = 0, y = 0 }
    x, y = x * parent.width + offset.x, y * parent.height + offset.y
  elseif cell.shape == "edgelabel" and cell.points.offset then
    x, y = x + cell.points.offset.x, y + cell.points.offset.y
  end
  cell.origin = { x = origin.x + x, y = origin.y + y }
  local middle = { x = cell.origin.x + cell.width / 2, y = cell.origin.y + cell.height / 2 }
  cell.rotation = math.rad(number(cell.style.rotation))
  local cosine, sine = math.abs(math.cos(cell.rotation)), math.abs(math.sin(cell.rotation))
  local dx, dy = (cell.width * cosine + cell.height * sine) / 2, (cell.width * sine + cell.height * cosine) / 2
  cell.left, cell.top, cell.right, cell.bottom = middle.x - dx, middle.y - dy, middle.x + dx, middle.y + dy
  cell.form = forms.of(cell)
end

-- Parents come before their children. What a folded shape holds is moved aside, where it touches nothing else.
local function place_visible(tops)
  local cells, folded = tops, 0
  for _, cell in ipairs(cells) do
    local origin = cell.parent and cell.parent.inner_origin or { x = 0, y = 0 }
    cell.depth, cell.is_shown = cell.parent and cell.parent.depth + 1 or 0, true
    if cell.depth > MAX_DEPTH then
      weft.raise("limit/depth", cell.where, "groups are nested more than %d deep", MAX_DEPTH)
    end
    read_label(cell)
    if cell.own.edge == "1" then
      cell.form, cell.origin = "line", origin
    elseif cell.parent and cell.parent.form == "line" then
      cell.form = "caption"
    elseif cell.own.vertex == "1" then
      place_shape(cell, origin)
    end
    cell.inner_origin = cell.origin or origin
    if cell.own.collapsed == "1" then
      folded = folded + 1
      cell.inner_origin = { x = FARTHEST + folded * FOLDED_AWAY, y = FARTHEST }
    end
    for _, child in ipairs(cell.children) do
      cells[#cells + 1] = child.own.visible ~= "0" and child or nil
    end
  end
end

local function arrowhead(written)
  return written ~= "none" and written ~= "" and written or nil
end

local function finish_line(line)
  local is_drawn = line.form == "line"
  line.route = is_drawn and routes.of_line(line) or routes.of_shape(line)
  line.tail = is_drawn and arrowhead(line.style.startArrow) or nil
  local may_point = is_drawn or line.form == "arrow"
  line.head = may_point and arrowhead(line.style.endArrow or "classic") or nil
  line.is_dashed, line.form = line.style.dashed == "1", "line"
  if line.tail and not DOTS[line.tail] and (not line.head or DOTS[line.head]) then
    line.route, line.source, line.target = weft.list(line.route):reverse(), line.target, line.source
    line.head, line.tail = line.tail, line.head
  end
  line.is_found, line.is_lost = DOTS[line.tail], DOTS[line.head]
  line.is_two_way = line.head and line.tail and not line.is_found
  local parts = { line.label, line.body }
  for _, child in ipairs(line.children) do
    local is_new = child.is_shown and child.label ~= parts[#parts] and not PLACEHOLDERS[child.label]
    parts[#parts + 1] = is_new and child.label or nil
  end
  line.label = text.join_lines(table.concat(parts, "\n"))
  local bounds = geometry.bounds(weft.list(line.route):collect(geometry.box))
  line.left, line.top, line.right, line.bottom = bounds.left, bounds.top, bounds.right, bounds.bottom
end

-- A line is not drawn if a shape that it is attached to is hidden.
local function attach(line, by_id)
  for _, side in ipairs({ "source", "target" }) do
    local other = by_id[line.own[side]]
    if other and not other.is_shown then
      return false
    end
    if other and other.form then
      line[side] = other.form == "caption" and other.parent or other
    end
    line.lacks_end = line.lacks_end or not line[side] and not line.points[side .. "Point"]
  end
  return true
end

-- Slips of the mouse leave lines that draw.io shows as nothing.
local function is_leftover(line)
  local style = line.style
  local is_on_one_shape = line.source and line.source == line.target
  local is_unused_port = is_on_one_shape and style.exitX and not style.entryX and not line.points[1]
  local is_stub = line.lacks_end or is_unused_port or math.max(geometry.size(line)) < 2
  local is_unseen = style.strokeColor == "none" and not style.fillColor
  return is_unseen or is_stub and line.label == ""
end

-- A cell that is its own ancestor would vanish without a word.
local function check_parents(all)
  local walk_of = {}
  for walk, cell in ipairs(all) do
    while cell and not walk_of[cell] do
      walk_of[cell], cell = walk, cell.parent
    end
    if cell and walk_of[cell] == walk then
      weft.raise("drawio/damaged", cell.where, "the cell '%s' lies inside itself", text.excerpt(cell.id))
    end
  end
end

---@param root table the page's <root> element
---@param where weft.Position? the place of every cell, if they have none of their own
---@return drawio.Drawing
return function(root, where)
  local all, by_id, styles, tops = {}, {}, {}, {}
  for index, element in ipairs(root) do
    local cell = read_cell(element, where, styles)
    all[index], by_id[cell.id] = cell, by_id[cell.id] or cell
  end
  for _, cell in ipairs(all) do
    cell.parent = by_id[cell.own.parent]
    if cell.parent then
      table.insert(cell.parent.children, cell)
    elseif cell.own.visible ~= "0" then
      table.insert(tops, cell)
    end
  end
  check_parents(all)
  place_visible(tops)
  local drawing = { shapes = weft.list(), lines = weft.list() }
  for _, cell in ipairs(all) do
    if cell.form == "rule" or cell.form == "arrow" or cell.form == "line" and attach(cell, by_id) then
      drawing.lines:add(cell)
    elseif cell.form and cell.form ~= "line" and cell.form ~= "caption" then
      drawing.shapes:add(cell)
    end
  end
  for _, line in ipairs(drawing.lines) do
    finish_line(line)
  end
  drawing.lines = drawing.lines:reject(is_leftover)
  for _, line in ipairs(drawing.lines) do
    -- It may be attached to a line that is not drawn.
    line.source = line.source and line.source.left and line.source
    line.target = line.target and line.target.left and line.target
  end
  return drawing
end
