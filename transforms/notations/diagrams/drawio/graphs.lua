-- Sorts the shapes and arrows of a page into activities and state diagrams.
local Figure = require("transforms.notations.diagrams.drawio.figure")
local Index = require("transforms.notations.diagrams.drawio.index")
local Sets = require("transforms.notations.diagrams.drawio.sets")
local captions = require("transforms.notations.diagrams.drawio.captions")
local geometry = require("transforms.notations.diagrams.common.geometry")
local kinds = require("transforms.notations.diagrams.drawio.kinds")
local links = require("transforms.notations.diagrams.drawio.links")
local nodes = require("transforms.notations.diagrams.drawio.nodes")
local omissions = require("transforms.models.behaviour.omissions")
local text = require("transforms.notations.diagrams.common.text")
local unread = require("transforms.notations.diagrams.drawio.unread")
local weft = require("weft")
local words = require("transforms.notations.diagrams.drawio.words")

local BUILDERS =
  { activity = "transforms.notations.diagrams.drawio.activity", state = "transforms.notations.diagrams.drawio.machine" }
local BESIDE = 60

-- Small circles with one letter stand for a line between them.
local function join_connectors(found)
  local ins, outs = links.count(found)
  local function mark(node)
    local is_connector = node and (node.form == "round" or node.shape and node.shape:find("page"))
    return is_connector and node.label ~= "" and weft.width(node.label) <= 2 and node.label
  end
  local onward = {}
  for _, link in ipairs(found) do
    if mark(link.from) and not ins[link.from] then
      onward[link.from.label] = link.from
    end
  end
  for _, link in ipairs(found) do
    local twin = mark(link.to) and not outs[link.to] and onward[link.to.label]
    if twin then
      link.to.taken, link.to, twin.form = true, twin, "point"
    end
  end
end

local function is_store(cell)
  return cell and cell.form == "store"
end

-- An arrow to or from a data store is no flow, if the step has another.
local function without_data(found)
  local ins, outs = links.count(found)
  local function is_beside(store, others)
    return is_store(store)
      and weft.list(others):exists(function(other)
        return not (is_store(other.from) or is_store(other.to))
      end)
  end
  local in_flow = {}
  for _, link in ipairs(found) do
    link.store = is_beside(link.to, outs[link.from]) and link.to or is_beside(link.from, ins[link.to]) and link.from
    if not link.store then
      in_flow[link.from or link], in_flow[link.to or link] = true, true
    end
  end
  return found:reject(function(link)
    link.is_data = link.store and not in_flow[link.store] or false
    if link.is_data then
      link.store.taken = true
    end
    return link.is_data
  end)
end

local function ends_of(link)
  return { link.from or link.to, link.to }
end

local function label_links(found, texts)
  local arrows, chooses = {}, {}
  for _, link in ipairs(found) do
    for _, line in ipairs(link.lines) do
      arrows[#arrows + 1] = line.route and chooses[line] == nil and line or nil
      chooses[line] = link.from ~= nil and link.from.form == "decision"
    end
  end
  local function answers_first(line)
    return chooses[line] and 0 or 10
  end
  captions.assign(texts, arrows, { answers_first })
  for _, link in ipairs(found) do
    link.label = text.join_lines(weft.list(link.lines):collect("label"):asSet():join("\n"))
  end
end

-- Arrows are often drawn twice, one on the other.
local function without_doubles(found)
  local seen = {}
  return found:select(function(link)
    local key = ("%p %p %s"):format(link.from, link.to, link.label)
    local is_first = not seen[key]
    seen[key] = true
    return is_first
  end)
end

-- Gives each node the nearest linked shape around it as its `outer`, and the nearest `lane`.
local function find_surroundings(node)
  local holder = node.holder
  for _ = 1, 200 do
    if not holder then
      break
    end
    node.outer = node.outer or holder.is_linked and holder or nil
    local is_lane = holder.form == "lane" and holder.is_backdrop and holder.label ~= ""
    node.lane = node.lane or is_lane and holder or nil
    holder = holder.holder
  end
  if node.outer then
    node.outer.is_composite = true
  end
end

local function connected_parts(linked, found)
  local sets, parts, part_of = Sets.new(), {}, {}
  for _, link in ipairs(found) do
    sets:join(link.from or link.to, link.to or link.from)
  end
  for _, node in ipairs(linked) do
    sets:join(node, node.outer or node)
  end
  for at, members in ipairs(sets:split(linked)) do
    parts[at] = { nodes = members, links = weft.list() }
    part_of[sets:find(members[1])] = parts[at]
  end
  for _, link in ipairs(found) do
    part_of[sets:find(link.from or link.to)].links:add(link)
  end
  return parts
end

-- StateSmith draws its frame with a lane's shape.
local function is_frame(shape)
  return (shape.form == "frame" or shape.label:find("^%$STATEMACHINE")) and not shape.is_linked
end

local function new_figure(part, shapes, texts, named, ins, outs)
  local figure = Figure.new(part.nodes)
  figure.box = shapes:holder(figure, function(shape)
    return shape.form ~= "lane"
  end)
  local frame = shapes:holder(figure, is_frame)
  if frame then
    figure:entitle(frame.label)
  end
  figure:find_caption(texts)
  figure.nodes, figure.links = part.nodes, part.links
  figure.kind = kinds.of(part, words.kind(figure.heading) or words.kind(figure.caption) or named, ins, outs)
  figure.has_start = part.nodes:exists(function(node)
    return node.form == "start" and not node.outer
  end)
  return figure
end

-- A part with no start of its own that stands by a diagram is a piece of it, which the author left unconnected.
local function is_piece_of(part, whole)
  local is_boxed_apart = part.box and whole.box and geometry.gap(part.box, whole.box) > 0
  local both_start = part.has_start and whole.has_start
  if part == whole or whole.host or both_start or is_boxed_apart then
    return false
  end
  return part.kind == "piece" or whole.has_start or #whole.nodes > #part.nodes and geometry.gap(whole, part) == 0
end

local function gather(candidates)
  local wholes = candidates:select(function(figure)
    return BUILDERS[figure.kind] ~= nil
  end)
  local index = Index.new(wholes)
  local smallest_first = candidates:sortBy(function(figure)
    return #figure.nodes
  end)
  for _, figure in ipairs(smallest_first) do
    figure.host = figure.kind
      and index:best(figure, BESIDE, function(whole)
        return is_piece_of(figure, whole) and geometry.gap(whole, figure)
      end)
    if figure.host then
      figure.host.nodes:addAll(figure.nodes)
      figure.host.links:addAll(figure.links)
      figure.host.has_start = figure.host.has_start or figure.has_start
    end
  end
  return wholes:reject("host")
end

local function look(shape)
  return ("%s %s %s"):format(shape.shape, shape.style.fillColor, shape.style.rounded == "1")
end

-- A shape that no arrow touches may be a step if it stands among the steps and looks like one of them.
local function report_strays(figures, shapes, strays)
  local index = Index.new(figures)
  for _, figure in ipairs(figures) do
    figure.looks = figure.nodes
      :select(function(node)
        return node.label ~= "" and node.shape ~= nil
      end)
      :indexBy(look)
  end
  for _, shape in ipairs(shapes) do
    local is_content = shape.holder and shape.holder.is_linked and not shape.holder.is_composite
    local is_placed = shape.taken or shape.is_holder or shape.is_backdrop or is_content
    local figure = not is_placed and #shape.label > 2 and index:at(shape)
    if figure and figure.looks[look(shape)] and not shape.label:find("^%$") then
      figure:omit("shape", shape, "has no arrow")
    end
  end
  for _, link in ipairs(strays) do
    local figure = link.label ~= "" and index:at(link.line)
    if figure then
      figure:omit("arrow", link.line, "touches no shape")
    end
  end
end

local function is_loose(link)
  return not link.from and not link.to
end

---@param drawing drawio.Drawing
---@param named "activity"|"state"|"other"|nil what the page or file calls it
---@return drawio.Figure[]
return function(drawing, named)
  local lines = drawing.lines:reject("taken")
  if not lines[1] then
    return {}
  end
  local shapes, texts = nodes.sort(drawing)
  local shape_index, text_index = Index.new(shapes), Index.new(texts)
  local all = links.find(lines, shape_index, text_index)
  join_connectors(all)
  local found = without_data(all:reject(is_loose))
  local linked, ins, outs = found:collect(ends_of):asSet(), links.count(found)
  for _, node in ipairs(linked) do
    node.is_linked, node.taken = true, true
  end
  for _, node in ipairs(linked) do
    nodes.settle(node, ins[node], outs[node])
    nodes.name(node, text_index)
    find_surroundings(node)
  end
  label_links(all, texts)
  local distinct = without_doubles(found)
  ins, outs = links.count(distinct)
  local candidates = weft.list()
  for _, part in ipairs(connected_parts(linked, distinct)) do
    candidates:add(new_figure(part, shape_index, text_index, named, ins, outs))
  end
  local figures = gather(candidates)
  for _, figure in ipairs(figures) do
    local builder = require(BUILDERS[figure.kind])
    figure.build, figure.steps = builder.build, builder.steps(figure)
    if figure.kind == "activity" then
      unread.drop_returns(figure)
    end
  end
  report_strays(figures, shapes, all:select(is_loose))
  unread.report(drawing.lines, found, figures)
  for _, part in ipairs(figures[1] and candidates or {}) do
    if part.kind == "piece" and not part.host then
      omissions.warn(part.where, "%s and those connected to it", Figure.describe("shape", part.nodes[1]))
    end
  end
  return figures
end
