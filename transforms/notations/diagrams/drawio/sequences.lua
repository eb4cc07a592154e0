-- Sorts the lifelines, messages and frames of a page into sequence diagrams.
local Figure = require("transforms.notations.diagrams.drawio.figure")
local Index = require("transforms.notations.diagrams.drawio.index")
local Sets = require("transforms.notations.diagrams.drawio.sets")
local captions = require("transforms.notations.diagrams.drawio.captions")
local frames = require("transforms.notations.diagrams.drawio.frames")
local geometry = require("transforms.notations.diagrams.common.geometry")
local interaction = require("transforms.notations.diagrams.drawio.interaction")
local messages = require("transforms.notations.diagrams.drawio.messages")
local tables = require("weft.tables")
local weft = require("weft")

local NEIGHBOUR = 350
local OTHER_SIDE = 6
local NEAR_BLANK = 100

-- Joins two sets of lifelines unless they share a name. `names` has those of each set, as keys and as a list.
local function join_distinct(sets, names, one, other)
  if #names[one] < #names[other] then
    one, other = other, one
  end
  for _, name in ipairs(names[other]) do
    if name ~= "" and names[one][name] then
      return
    end
  end
  for _, name in ipairs(names[other]) do
    names[one][name], names[one][#names[one] + 1] = true, name
  end
  sets:join(one, other)
end

-- Lifelines belong together if messages join them, or if they stand in one row and no name repeats.
local function group(lifelines, arrows, columns)
  local sets, names = Sets.new(), {}
  for _, arrow in ipairs(arrows) do
    sets:join(arrow.from or arrow.to, arrow.to or arrow.from)
  end
  for _, lifeline in ipairs(lifelines) do
    local own = names[sets:find(lifeline)] or {}
    names[sets:find(lifeline)], own[lifeline.label], own[#own + 1] = own, true, lifeline.label
  end
  for _, lifeline in ipairs(lifelines) do
    local row = { left = lifeline.x, right = lifeline.x + NEIGHBOUR, top = lifeline.top, bottom = lifeline.head.bottom }
    local neighbour = columns:best(row, 0, function(other)
      return other.x > lifeline.x and other.head.bottom >= lifeline.top and other.x
    end)
    if neighbour and sets:find(neighbour) ~= sets:find(lifeline) then
      join_distinct(sets, names, sets:find(lifeline), sets:find(neighbour))
    end
  end
  return sets:split(lifelines)
end

local function figure_of(lifelines)
  local figure = Figure.new(lifelines)
  figure.build, figure.lifelines, figure.items = interaction, lifelines, {}
  for _, lifeline in ipairs(lifelines) do
    lifeline.figure = figure
  end
  return figure
end

-- A frame round the heads is the diagram's own.
local function fragments_of(drawing, columns)
  return weft.list(frames.find(drawing, columns)):select(function(frame)
    local first = columns:best(frame, 20, function(lifeline)
      return lifeline.top + geometry.gap(lifeline, frame) * 1000
    end)
    frame.figure = first.figure
    if not frame.operator and frame.top <= first.top + 5 then
      if not frame.is_boxed and frame.left <= frame.figure.left + 20 and frame.right >= frame.figure.right - 20 then
        frame.figure:entitle(frame.label)
      end
      return false
    end
    return true
  end)
end

local function nest(arrows, fragments)
  local index = Index.new(fragments)
  local function put(item, frame)
    table.insert(frame and frames.operand_at(frame, item.y).items or item.figure.items, item)
  end
  for _, frame in ipairs(fragments) do
    local top = { left = frame.left, right = frame.right, top = frame.top, bottom = frame.top }
    local around = index:best(top, 3, function(outer)
      local is_around = frame.bottom - frame.top < outer.bottom - outer.top and geometry.centre(frame).y < outer.bottom
      return is_around and outer.figure == frame.figure and outer.operator ~= "ref" and outer.bottom - outer.top
    end)
    put(frame, around)
  end
  for _, arrow in ipairs(arrows) do
    local span = { left = arrow.left + 1, right = arrow.right - 1, top = arrow.y, bottom = arrow.y }
    local around = index:best(span, 0, function(frame)
      return frame.figure == arrow.figure and frame.operator ~= "ref" and frame.bottom - frame.top
    end)
    put(arrow, around)
  end
end

-- `side` is -1 for labels above their arrows, 1 for below. A text in a frame under an arrow is more likely a guard.
local function habit(side, fragments)
  return function(arrow, middle, nearest)
    local frame = middle.y > nearest.y and fragments:holder(geometry.box(middle))
    local is_shut_off = frame and frame.top > arrow.bottom
    local cost = (nearest.y - middle.y) * side > 3 and OTHER_SIDE or 0
    return is_shut_off and cost + 2 * OTHER_SIDE or cost
  end
end

-- Each diagram has its own habit of writing above or below its arrows.
local function label_messages(texts, arrows, figures, fragments)
  local index, frame_index = Index.new(arrows), Index.new(fragments)
  local texts_of = texts:groupBy(function(cell)
    local ink = captions.ink(cell)
    local arrow = index:best(geometry.bounds({ cell, ink }), captions.REACH, function(arrow)
      return geometry.gap(ink, arrow)
    end)
    return arrow and arrow.figure or cell
  end)
  for _, figure in ipairs(figures) do
    captions.assign(texts_of[figure] or {}, figure.steps, { habit(-1, frame_index), habit(1, frame_index) })
  end
end

-- It is a step all the same, as a found or lost message is.
local function warn_if_loose(arrow)
  local tip
  if not (arrow.from or arrow.is_found) then
    tip = arrow.route[1]
  elseif not (arrow.to or arrow.is_lost) then
    tip = arrow.route[#arrow.route]
  end
  if tip and tip.x > arrow.figure.left and tip.x < arrow.figure.right then
    local verb = arrow.from and "ends" or "starts"
    weft.report("drawio/loose-end", arrow.where, "%s %s between lifelines", Figure.describe("arrow", arrow), verb)
  end
end

local function is_bare_link(line)
  local is_across = line.from and line.to and line.from ~= line.to and line.bottom - line.top < 5
  local is_drawn_as_link = not line.is_dashed or line.label ~= ""
  return is_across and line.touches and is_drawn_as_link and not line.taken
end

-- An arrow that is attached to other shapes may belong to a flowchart beside the lifelines.
local function is_time_span(line)
  local function is_free(cell)
    return not cell or cell.lifeline or cell.route
  end
  return line.is_measure and not line.taken and is_free(line.source) and is_free(line.target)
end

local function report_line(line, figure)
  local is_labelled, is_level = line.label ~= "", line.right - line.left > line.bottom - line.top
  local is_arrow = line.head and not line.is_measure
  if figure and is_arrow and (is_labelled or is_level) then
    figure:omit("arrow", line, "touches no lifeline")
  elseif is_bare_link(line) then
    local lack = is_labelled and "arrowhead" or "arrowhead or label"
    line.from.figure:omit("line", line, "joins two lifelines, and has no " .. lack)
  elseif is_labelled and is_time_span(line) then
    (line.from or line.to).figure:skip("arrow", line, "it runs along a lifeline, and is no message")
  elseif is_labelled and figure then
    figure:skip("line", line, "it is no message")
  end
end

-- A remark stays in the model as a note, unless a message near it may have lost it.
local function keep_remark(shape, figure, blanks)
  local ink = captions.ink(shape)
  local band =
    { left = figure.left, right = figure.right, top = ink.top - NEAR_BLANK, bottom = ink.bottom + NEAR_BLANK }
  if (shape.form == "text" or shape.form == "box" and shape.height <= 45) and blanks:near(band, 0)[1] then
    figure:skip("text", shape, "it labels no arrow, though one near it has no label")
  else
    local remark = shape.label .. (shape.body and "\n" .. shape.body or "")
    tables.append(figure, "notes", { text = remark, where = shape.where })
  end
end

local function report_strays(drawing, figures, arrows, fragments)
  local index = Index.new(figures)
  local blanks = Index.new(arrows:select(function(arrow)
    return arrow.label == ""
  end))
  local function around(cell)
    return not cell.taken and index:at(cell)
  end
  for _, line in ipairs(drawing.lines) do
    report_line(line, around(line))
  end
  for _, frame in ipairs(fragments) do
    frame.shape.taken = frame.shape.taken or frames.meaning(frame) ~= nil
  end
  local names = tables.set(figures:collect("lifelines"):collect("label"))
  for _, shape in ipairs(drawing.shapes) do
    local figure = around(shape)
    if figure and shape.form == "decision" then
      figure:omit("decision", shape, "has no meaning in a sequence diagram")
    elseif figure then
      shape.taken = true
      if shape.label ~= "" and shape.top > figure.top and not names[shape.label] then
        keep_remark(shape, figure, blanks)
      end
    end
  end
end

---@param drawing drawio.Drawing
---@return drawio.Figure[]
return function(drawing)
  local arrows, lifelines = messages.find(drawing)
  if not lifelines[1] then
    return {}
  end
  lifelines = weft.list(lifelines):sortBy("x")
  local columns = Index.new(lifelines)
  local figures = group(lifelines, arrows, columns):collect(figure_of)
  for _, arrow in ipairs(arrows) do
    arrow.figure = (arrow.from or arrow.to).figure
    table.insert(arrow.figure.steps, arrow)
    warn_if_loose(arrow)
  end
  local fragments = fragments_of(drawing, columns)
  local texts = drawing.shapes:select(function(shape)
    local is_boxed = shape.form == "box" and (shape.style.named == "text" or shape.label:find("%]$") ~= nil)
    return (shape.form == "text" or is_boxed and shape.height <= 45) and shape.label ~= ""
  end)
  texts = texts:sortBy("top")
  nest(arrows, fragments)
  frames.take_guards(texts, fragments, false)
  label_messages(texts, arrows, figures, fragments)
  frames.take_guards(texts, fragments, true)
  report_strays(drawing, figures, arrows, fragments)
  local text_index = Index.new(texts)
  for _, figure in ipairs(figures) do
    figure:find_caption(text_index)
  end
  return figures:select(function(figure)
    return figure.items[1] ~= nil or figure.omissions[1] ~= nil
  end)
end
