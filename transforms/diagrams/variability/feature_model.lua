-- The feature model that the SMarty stereotypes of some diagrams imply. Variants with one name are one feature,
-- wherever they are drawn.
--
-- Each feature starts as a draft. Alternatives of one variation point are united into a set, whose leader holds the
-- point's bounds and its parent. A feature's parent is the variant that encloses it wherever it is drawn, or else the
-- root.
local Marks = require("transforms.models.behaviour.variants")
local annotations = require("transforms.models.behaviour.annotations")
local formula = require("transforms.models.conditions.formulas")
local graph = require("transforms.lib.graph")
local statements = require("transforms.diagrams.variability.statements")
local tree = require("transforms.models.features.tree")
local weft = require("weft")

---@class variability.Draft a feature, while its place in the tree is being worked out
---@field name string
---@field kind string
---@field element weft.Object where it is first drawn
---@field within variability.Draft|false|nil the variant that encloses it wherever it is drawn; false if none does
---@field leader variability.Draft? towards the representative of its variation point
---@field bounds variability.Statement? on a representative

local POINT_TAGS = { rootvp = true, variabilities = true, variationpoint = true }

local function leader(draft)
  while draft.leader do
    draft = draft.leader
  end
  return draft
end

local function unite(first, second)
  first, second = leader(first), leader(second)
  if first ~= second then
    second.leader, first.bounds = first, first.bounds or second.bounds
  end
end

-- In an activity, what encloses a node or edge is the last one that every way to it passes.
local function dominators(activity)
  local starts = activity.nodes:select(function(node)
    return #node.incoming == 0
  end)
  return graph.dominance(activity, function(element)
    if element == activity then
      return starts
    end
    return element:isKindOf("behaviour.Edge") and { element.target } or element.outgoing:toArray()
  end).parent
end

-- A function from a marked element to the mark of the variant that it lies in.
local function enclosure(marks)
  local parents = {}
  return function(element)
    if element:isKindOf("behaviour.Class") then
      local general = element.generals[1] and marks:own(element.generals[1])
      return general and general.kind ~= "mandatory" and general or nil
    end
    local activity, own = weft.enclosing(element, "behaviour.Activity"), Marks.key(marks:own(element).feature)
    if activity then
      parents[activity] = parents[activity] or dominators(activity)
    end
    repeat
      if activity then
        element = parents[activity][element]
      else
        element = element:eContainer()
      end
      local mark = element and not (activity and element:isKindOf("behaviour.Node")) and marks:own(element)
      if mark and mark.kind ~= "mandatory" and Marks.key(mark.feature) ~= own then
        return mark
      end
    until not element
    return nil
  end
end

-- The elements that tie an alternative to the others of its variation point.
local function anchors(element)
  local named, container = annotations.tag(element, POINT_TAGS), element:eContainer()
  local class = weft.class_name(element)
  if named then
    return { "named " .. Marks.key(named) }
  elseif class == "Operand" or class == "Lifeline" or class == "Partition" then
    return { container }
  elseif class == "Edge" or class == "Transition" then
    return { element.source }
  elseif class == "Action" or class == "State" then
    return element.incoming:collect("source"):including(element)
  elseif class == "Class" then
    return element.generals:toArray()
  end
  local opens_operand = container:isKindOf("behaviour.Operand") and container.items[1] == element
  return opens_operand and container:eContainer().operator == "alt" and { container:eContainer() } or {}
end

-- Alternatives belong together if they share an anchor, or are messages in a row. Those then left alone in one
-- diagram belong together too, since a choice of one is no choice.
local function group_alternatives(marked, draft_of, declared)
  local anchored, places = {}, {}
  local previous ---@type behaviour.Mark?
  local function tie(anchor, draft)
    local key = anchored[draft.kind] or {}
    anchored[draft.kind], key[anchor] = key, key[anchor] or draft
    unite(key[anchor], draft)
  end
  local function place(item)
    if not places[item] then
      local count = 0
      for _, sibling in ipairs(item:eContainer().items) do
        count = count + (sibling:isKindOf("behaviour.Message") and sibling.sort == "reply" and 0 or 1)
        places[sibling] = count
      end
    end
    return places[item]
  end
  local alternatives = marked:select(function(mark)
    return Marks.is_alternative(draft_of(mark.feature)) and not declared[draft_of(mark.feature)]
  end)
  for _, mark in ipairs(alternatives) do
    local draft, element = draft_of(mark.feature), mark.element
    for _, anchor in ipairs(anchors(element)) do
      tie(anchor, draft)
    end
    if element:isKindOf("behaviour.Item") then
      local other = previous and previous.kind == mark.kind and previous.element
      if previous and other and other:eContainer() == element:eContainer() and place(element) - place(other) <= 1 then
        unite(draft_of(previous.feature), draft)
      end
      previous = mark
    end
  end
  local accompanied = {}
  for _, mark in ipairs(alternatives) do
    local draft = draft_of(mark.feature)
    if draft.leader then
      accompanied[draft], accompanied[leader(draft)] = true, true
    end
  end
  for _, mark in ipairs(alternatives) do
    local draft = draft_of(mark.feature)
    if not accompanied[draft] then
      tie(weft.enclosing(mark.element, "behaviour.Diagram") or weft.enclosing(mark.element, "behaviour.Model"), draft)
    end
  end
end

-- The one variation point in or around the element that a variability without variants is attached to.
local function variation_point(statement, marked, draft_of)
  local scope = statement.point
  while scope do
    local points = marked
      :collect(function(mark)
        local draft, element = draft_of(mark.feature), mark.element
        local anchored = weft.list(anchors(element)):includes(scope)
        while element and element ~= scope do
          element = element:eContainer()
        end
        local is_in_scope = element or anchored
        return is_in_scope and Marks.is_alternative(draft) and leader(draft) or nil
      end)
      :asSet()
    if #points > 0 then
      return #points == 1 and points[1] or nil
    end
    scope = scope:eContainer()
  end
  return nil
end

local function draft_features(marks, marked)
  local drafts, by_key, encloser = weft.list(), {}, enclosure(marks)
  local function draft_of(name)
    return by_key[Marks.key(name)] or by_key[Marks.key(Marks.callee(name))]
  end
  for _, mark in ipairs(marked) do
    local draft = by_key[Marks.key(mark.feature)]
    if not draft then
      draft = { name = mark.feature, kind = mark.kind, element = mark.element }
      by_key[Marks.key(mark.feature)], drafts[#drafts + 1] = draft, draft
    elseif draft.kind == "mandatory" or draft.kind == "optional" and Marks.is_alternative(mark) then
      draft.kind = mark.kind
    end
  end
  for _, mark in ipairs(marked) do
    local draft, above = draft_of(mark.feature), encloser(mark.element)
    local within = above and draft_of(above.feature) or false
    draft.within = (draft.within == nil or draft.within == within) and within
  end
  return drafts, draft_of
end

local function apply_variabilities(variabilities, marked, draft_of)
  local declared = {}
  for _, statement in ipairs(variabilities) do
    local variants = weft.list(statement.names):collect(draft_of):select(Marks.is_alternative)
    for _, variant in ipairs(variants) do
      unite(variants[1], variant)
      declared[variant] = true
    end
    statement.variant = variants[1]
  end
  group_alternatives(marked, draft_of, declared)
  for _, statement in ipairs(variabilities) do
    local bounded = statement.minimum or statement.maximum
    local point = statement.variant
      or bounded and #statement.names == 0 and variation_point(statement, marked, draft_of)
    if point and (bounded or not leader(point).bounds) then
      leader(point).bounds = statement
    elseif bounded and not point and #weft.list(statement.names):collect(draft_of) == 0 then
      local problem = "skipped a variability's bounds: it does not name the variants of one point"
      weft.report("variability/ignored", statement.where, problem)
    end
  end
end

local function group_features(draft)
  if not Marks.is_alternative(draft) then
    return { kind = draft.kind }
  end
  local bounds = leader(draft).bounds or {}
  local stated = bounds.maximum ~= 0 and bounds.maximum or -1
  local most = draft.kind == "alternative_XOR" and 1 or stated
  return { kind = "choice", name = bounds.name, minimum = bounds.minimum or 1, maximum = most }
end

local function build_tree(model, root, drafts)
  local features, groups = {}, {}
  for _, draft in ipairs(drafts) do
    features[draft] = model:create("Feature", { name = draft.name }, draft.element)
    if leader(draft).within ~= draft.within then
      leader(draft).within = false
    end
  end
  for _, draft in ipairs(drafts) do
    local above, depth = leader(draft).within, 0
    while above and leader(above) ~= leader(draft) and depth < tree.MAXIMUM_DEPTH do
      above, depth = leader(above).within, depth + 1
    end
    -- Variants that enclose each other in different places have no parent but the root.
    leader(draft).within = not above and leader(draft).within
    local parent = features[leader(draft).within] or root
    local siblings, key = groups[parent] or {}, Marks.is_alternative(draft) and leader(draft) or draft.kind
    if not siblings[key] then
      local bounds = leader(draft).bounds
      siblings[key] = model:create("Group", group_features(draft), bounds and bounds.where or draft.element)
      parent.groups:add(siblings[key])
    end
    groups[parent] = siblings
    siblings[key].features:add(features[draft])
  end
end

local function add_constraints(model, statement, drafts, draft_of)
  local names = weft.list(statement.names):collect(function(name)
    local draft = draft_of(name)
    if not draft then
      local hint = weft.suggest(name, drafts:collect("name"))
      local format = "<<%s>> names '%s', which is no variant%s"
      weft.raise("variability/invalid", statement.where, format, statement.kind, name, hint)
    end
    return draft.name
  end)
  local requires = statement.kind == "requires"
  for first = 1, requires and 1 or #names do
    for second = first + 1, #names do
      local left, right = names[first], names[second]
      model:root().constraints:add(model:create("Constraint", {
        formula = (requires and "%s => %s" or "!(%s & %s)"):format(formula.quote(left), formula.quote(right)),
        text = (requires and "%s requires %s" or "%s and %s exclude each other (mutex)"):format(left, right),
      }, statement.where))
    end
  end
end

---@param library behaviour.Library
---@param marks behaviour.Marks
---@return weft.Object feature_model the root of a model of its own
return function(library, marks)
  local marked = marks:all()
  local drafts, draft_of = draft_features(marks, marked)
  local stated = weft.list(statements(library, marks)):groupBy(function(statement)
    return statement.kind == "variability"
  end)
  apply_variabilities(stated[true] or {}, marked, draft_of)

  local model, root_name = weft.model("features"), "ProductLine"
  while draft_of(root_name) do
    root_name = root_name .. "Root"
  end
  local feature_model = model:create("FeatureModel")
  feature_model.root = model:create("Feature", { name = root_name, abstract = true })
  build_tree(model, feature_model.root, drafts)
  for _, statement in ipairs(#drafts > 0 and stated[false] or {}) do
    add_constraints(model, statement, drafts, draft_of)
  end
  return feature_model
end
