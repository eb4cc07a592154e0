-- Decides which elements of a sketch make up which diagram.
--
-- A drawing takes what it shows, what that contains, and the links between them. A behaviour of which nothing is drawn
-- is a diagram as the file nests it. What is left over was deleted from its drawing, or lies outside every behaviour.
local sketch = require("transforms.notations.diagrams.uml.sketch")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local FAMILIES = sketch.FAMILIES
local BEHAVIOURS = strings.set("interaction activity machine")
local CONTAINERS = strings.set("state region structured fragment")
local WORTH_REPORTING = strings.set("message action call send accept state link")
local NOUNS = { link = "edge", call = "action", send = "action", accept = "action" }
local MAKES_A_DIAGRAM = strings.set("lifeline fragment reference")

local function belongs(element, kind)
  local family = FAMILIES[element.form or ""]
  return family == kind or family == "graph" and kind ~= "interaction"
end

-- What each element contains, what links leave it, and what lifelines stand for it.
local function index(source)
  local contents, leaving, standing = {}, {}, {}
  for _, element in ipairs(source.elements) do
    local owner = element.owner
    if element.form == "link" then
      tables.append(leaving, element.source, element)
    elseif owner and (CONTAINERS[owner.form or ""] or element.form == "pin") then
      tables.append(contents, owner, element)
    end
    tables.append(standing, element.form == "lifeline" and element.stands_for, element)
  end
  return { contents = contents, leaving = leaving, standing = standing }
end

-- A set of members that grows by whole subtrees, and by the ends of each link. With a `home`, an end that lies in
-- another behaviour stays out: moving nodes between activities leaves such links behind.
local function collector(kind, related, home)
  local members, included = weft.list(), {}
  local function include(element)
    if not element or not element.form or included[element] then
      return
    end
    if home and element.form ~= "link" and (sketch.enclosing(element, BEHAVIOURS) or home) ~= home then
      return
    end
    included[element] = true
    members[#members + 1] = element
    for _, content in ipairs(related.contents[element] or {}) do
      include(belongs(content, kind) and content)
    end
    if element.form == "link" then
      include(element.source)
      include(element.target)
    elseif element.form == "pin" then
      include(element.owner)
    end
  end
  return members, included, include
end

local function drawn_members(drawing, related)
  local members, included, include = collector(drawing.kind, related)
  local shown = tables.set(drawing.shown)
  for _, element in ipairs(drawing.shown) do
    include(belongs(element, drawing.kind) and element)
    for _, lifeline in ipairs(drawing.kind == "interaction" and related.standing[element] or {}) do
      include(sketch.enclosing(lifeline, BEHAVIOURS) == drawing.home and lifeline)
    end
  end
  if drawing.kind ~= "interaction" then
    -- Not every tool lists the links that it draws, nor those inside a state that it shows closed.
    for _, list in ipairs({ drawing.shown, members }) do
      for _, element in ipairs(list) do
        for _, link in ipairs(related.leaving[element] or {}) do
          include(link.target and (shown[link.target] or included[link.target]) and link)
        end
      end
    end
  end
  return members:sortBy("index")
end

-- The behaviour that holds most of what a drawing shows.
local function home_of(drawing)
  local votes, best = {}, nil
  for _, element in ipairs(drawing.shown) do
    local home = belongs(element, drawing.kind) and sketch.enclosing(element, BEHAVIOURS)
    if home and home.form == drawing.kind then
      votes[home] = (votes[home] or 0) + 1
      if not best or votes[home] > votes[best] then
        best = home
      end
    end
  end
  return best
end

local function is_substance(element)
  return WORTH_REPORTING[element.form] or MAKES_A_DIAGRAM[element.form]
end

-- The behaviour of an element; a link outside any goes with one of its ends.
local function behaviour_of(element)
  local home = sketch.enclosing(element, BEHAVIOURS)
  if not home and element.form == "link" then
    home = element.source and sketch.enclosing(element.source, BEHAVIOURS)
      or element.target and sketch.enclosing(element.target, BEHAVIOURS)
  end
  return home and belongs(element, home.form) and home or nil
end

---@class uml.Group
---@field kind "interaction"|"activity"|"machine"
---@field drawing uml.Drawing? absent where the file draws nothing
---@field behaviour uml.Element? absent where a drawing does not stand for one behaviour
---@field members weft.List its elements, in file order

---The diagrams of a sketch, in file order.
---@param source uml.Sketch
---@return uml.Group[]
return function(source)
  local related, groups, taken, drawn = index(source), {}, {}, {}
  local function add(group)
    if not group.members:exists(is_substance) then
      return false
    end
    groups[#groups + 1] = group
    for _, element in ipairs(group.members) do
      taken[element] = true
      drawn[group.drawing and behaviour_of(element) or false] = true
    end
    return true
  end

  for _, drawing in ipairs(source.drawings) do
    drawing.home = home_of(drawing)
    local owner = drawing.owner and drawing.owner.form == drawing.kind and drawing.owner
    local group = { kind = drawing.kind, drawing = drawing, members = drawn_members(drawing, related) }
    group.behaviour = owner or drawing.home
    if not add(group) then
      sketch.skip(drawing.where, "diagram", drawing.name, "it is empty")
    end
  end

  local undrawn = {}
  for _, element in ipairs(source.elements) do
    tables.append(undrawn, not taken[element] and behaviour_of(element), element)
  end
  for _, behaviour in ipairs(source.elements) do
    if undrawn[behaviour] and not drawn[behaviour] then
      local members, _, include = collector(behaviour.form, related, behaviour)
      for _, element in ipairs(undrawn[behaviour]) do
        include(element)
      end
      add({ kind = behaviour.form, behaviour = behaviour, members = members:sortBy("index") })
    end
  end

  for _, element in ipairs(source.elements) do
    if not taken[element] and WORTH_REPORTING[element.form] then
      local what = NOUNS[element.form] or element.form
      -- Tools keep what was deleted from a drawing. The diagram as drawn lacks nothing.
      if drawn[behaviour_of(element) or element] or element.form == "link" and source.drawings[1] then
        sketch.skip(element.where, what --[[@as string]], element.name, "it is in no diagram")
      else
        source:omit(element, what --[[@as string]], "it is in no diagram")
      end
    end
  end
  return groups
end
