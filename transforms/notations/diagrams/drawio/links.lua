-- Finds which shapes the lines of a page join, whether they are attached, only touch, or run into each other.
local Index = require("transforms.notations.diagrams.drawio.index")
local Sets = require("transforms.notations.diagrams.drawio.sets")
local geometry = require("transforms.notations.diagrams.common.geometry")
local tables = require("weft.tables")
local weft = require("weft")

---@class drawio.Link
---@field from drawio.Cell?
---@field to drawio.Cell?
---@field lines drawio.Cell[] those that draw it; their labels are its label
---@field line drawio.Cell the one of them that has its arrowhead
---@field is_gone? boolean it has been joined to those that go on from it

local links = {}

local TOUCHING, NEAR, ON_LINE = 12, 40, 8
local MAX_PIECES = 50

-- A shape with others in it is reached at its outline, so that a line may end inside it on one of those.
local function shape_at(point, reach, shapes, excluded)
  return shapes:best(geometry.box(point), reach, function(shape)
    if shape == excluded or shape.is_backdrop then
      return nil
    end
    local distance = shape.is_holder and geometry.to_outline(point, shape) + 2
      or geometry.gap(geometry.box(point), shape)
    return distance <= reach and distance + geometry.area(shape) * 1e-7
  end)
end

-- A frame that an arrow from outside ends on is a composite state or step.
local function frame_at(point, line, shapes)
  return shapes:best(geometry.box(point), TOUCHING, function(shape)
    local is_outside = shape.form == "frame" and not geometry.holds(shape, line)
    return is_outside and geometry.to_outline(point, shape) <= TOUCHING and geometry.area(shape)
  end)
end

local function is_thick(line)
  return not line.head and (tonumber(line.style.strokeWidth or "") or 1) >= 3
end

local function line_at(point, line, segments)
  local segment = segments:best(geometry.box(point), TOUCHING + ON_LINE, function(segment)
    local _, distance = geometry.on_segment(point, segment.from, segment.to)
    distance = distance - (is_thick(segment.line) and TOUCHING or 0)
    return segment.line ~= line and not segment.line.is_divider and distance <= ON_LINE and distance
  end)
  return segment and segment.line
end

-- A line that is attached to a group or a lane means the shape that it ends on, if there is one.
local function attached_to(cell, point, shapes)
  cell = cell and (cell.owner or cell)
  if cell and (cell.form == "group" or cell.is_backdrop) then
    return shape_at(point, TOUCHING, shapes) or cell.form == "frame" and cell or nil
  end
  return cell and not cell.taken and cell or nil
end

-- The dot on an arrow's loose tail is a start.
local function dot_of(line, shapes)
  local point = line.route[1]
  if line.is_found and not line.is_dashed and not shape_at(point, 3, shapes) then
    local dot = geometry.box(point) ---@type table
    dot.form, dot.label, dot.style, dot.id, dot.where, dot.width = "start", "", {}, line.id, line.where, 0
    dot.is_guessed, dot.holder = true, shapes:holder(dot)
    return dot
  end
end

local function is_pool(cell)
  return cell and cell.is_backdrop
end

-- Whether a line is no flow: it rules a shape off, lies hidden under one, or is a dashed remark or message to a pool.
local function is_divider(line, shapes)
  local is_remark = line.is_dashed and (not line.head or is_pool(line.source) or is_pool(line.target))
  local is_rule = not line.head and line.from and line.from == line.to
  if is_remark or is_rule then
    return true
  end
  local function is_cover(shape)
    return not shape.is_holder and not shape.is_backdrop and shape.form ~= "bar"
  end
  local is_attached, is_aimed = line.source and line.target, line.head and line.from and line.to
  local may_hide = line.label == "" and #line.route == 2 and not (is_attached or is_aimed)
  return may_hide and shapes:holder(line, is_cover) ~= nil
end

local function find_ends(lines, shapes, texts)
  for _, line in ipairs(lines) do
    local first, last = line.route[1], line.route[#line.route]
    line.from, line.to = attached_to(line.source, first, shapes), attached_to(line.target, last, shapes)
    local may_loop = #line.route > 2
    line.from = line.from or dot_of(line, shapes) or shape_at(first, TOUCHING, shapes, not may_loop and line.to)
    line.to = line.to or shape_at(last, TOUCHING, shapes, not may_loop and line.from)
    line.is_divider = is_divider(line, shapes)
  end
  local segments = Index.of_segments(lines)
  for _, line in ipairs(lines) do
    for side, other in pairs({ from = "to", to = "from" }) do
      local point = line.route[side == "from" and 1 or #line.route]
      line[side] = line[side] or line_at(point, line, segments)
      if line.head and not line[side] then
        line[side] = shape_at(point, NEAR, shapes, line[other])
          or shape_at(point, TOUCHING, texts, line[other])
          or frame_at(point, line, shapes)
      end
    end
  end
end

local function is_line(cell)
  return cell and cell.route ~= nil
end

-- Lines without heads that meet other lines are one junction, and a thick one is a bar.
local function make_junctions(lines)
  local sets, is_part = Sets.new(), {}
  for _, line in ipairs(lines) do
    for _, other in ipairs({ line.from or false, line.to or false }) do
      if other and other.route and not line.is_divider then
        is_part[line], is_part[other] = not line.head, not other.head
        if not line.head and not other.head then
          sets:join(line, other)
        end
      end
    end
  end
  local pieces = lines:select(function(line)
    return is_part[line] == true
  end)
  for _, parts in ipairs(sets:split(pieces)) do
    local first = parts[1] --[[@as drawio.Cell]]
    local junction = geometry.bounds(parts) ---@type table
    junction.form = parts:exists(is_thick) and "bar" or "point"
    junction.id, junction.where, junction.label, junction.style = first.id, first.where, "", {}
    for _, part in ipairs(parts) do
      part.junction = junction
    end
  end
end

-- An arrow that ends on another goes where that one goes, and one that starts on it comes from where it comes.
local function follow(line, side)
  local cell = line[side]
  for _ = 1, MAX_PIECES do
    if not is_line(cell) then
      return cell
    end
    cell = cell.junction or cell[side]
  end
end

---The links that enter and leave each shape.
---@param found drawio.Link[]
---@return table<drawio.Cell, drawio.Link[]> ins
---@return table<drawio.Cell, drawio.Link[]> outs
function links.count(found)
  local ins, outs = {}, {}
  for _, link in ipairs(found) do
    tables.append(ins, link.to, link)
    tables.append(outs, link.from, link)
  end
  return ins, outs
end

-- What one end of a junction's line leads to, and whether it comes from there.
local function beyond(line, side)
  local cell = line[side]
  if not is_line(cell) then
    return cell, side == "from"
  end
  -- An arrow that starts or ends on the junction has its link already.
  local is_crossed = cell.head and follow(cell, "from") ~= line.junction and follow(cell, "to") ~= line.junction
  return is_crossed and follow(cell, "to") or nil, false
end

-- A line without a head runs as it was drawn, unless that leaves its junction with no way in, or none out.
local function add_junction_links(found, lines)
  local added = {}
  for _, line in ipairs(lines) do
    for _, side in ipairs(line.junction and { "from", "to" } or {}) do
      local cell, inwards = beyond(line, side)
      local link = { from = line.junction, to = line.junction, line = line, lines = { line } }
      link[inwards and "from" or "to"] = cell
      added[#added + 1] = cell and link
    end
  end
  found:addAll(added)
  local ins, outs = links.count(found)
  for _, link in ipairs(added) do
    local junction = link.line.junction
    if not ins[junction] and outs[junction][2] or not outs[junction] and ins[junction][2] then
      link.from, link.to, ins[junction], outs[junction] = link.to, link.from, {}, {}
    end
  end
end

local function is_passage(cell)
  local is_blank = cell.label == "" and (cell.form == "round" or cell.form == "box") and not cell.is_holder
  return cell.form == "point" or cell.form == "text" or is_blank and math.max(geometry.size(cell)) <= 20
end

-- A junction, or a text that a line was split at, is no node if only one link enters it.
local function bypass(found)
  local ins, outs = links.count(found)
  for _, link in ipairs(found) do
    local cell = link.to
    local entering, leaving = ins[cell], outs[cell]
    local is_cut = cell and (cell.form ~= "text" or not link.line.head or #cell.label <= 12)
    local is_sole_entry = is_cut and #entering == 1 and not link.is_gone and link.from ~= cell
    if is_sole_entry and leaving and is_passage(cell) then
      for _, onward in ipairs(leaving) do
        if not onward.is_gone then
          local lines = table.move(link.lines, 1, math.min(#link.lines, MAX_PIECES), 1, {})
          lines[#lines + 1] = cell.form == "text" and cell or nil
          onward.from, onward.lines = link.from, table.move(onward.lines, 1, #onward.lines, #lines + 1, lines)
          table.insert(outs[link.from] or {}, onward)
        end
      end
      link.is_gone, cell.taken = true, true
    end
  end
  return found:reject("is_gone")
end

---@param lines weft.List
---@param shapes drawio.Index
---@param texts drawio.Index
---@return weft.List links
function links.find(lines, shapes, texts)
  find_ends(lines, shapes, texts)
  make_junctions(lines)
  local found = weft.list()
  for _, line in ipairs(lines) do
    local from, to = follow(line, "from"), follow(line, "to")
    -- Of an arrow drawn in two pieces, the second is the link.
    local is_continued = is_line(line.to) and line.to.from == line and line.to.head
    local is_link = line.head or from and to
    if is_link and not (line.junction or line.is_divider or is_continued) then
      local before = is_line(line.from) and line.from.to == line and line.from
      found:add({ from = from, to = to, line = line, lines = before and { before, line } or { line } })
    end
  end
  add_junction_links(found, lines)
  return bypass(found)
end

return links
