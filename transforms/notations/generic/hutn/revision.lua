-- HUTN, for revising.
local classes = require("weft.ecore.classes")
local outline_of = require("transforms.notations.generic.hutn.outline")
local weft = require("weft")

local function holds(link, feature, objects, identifiers)
  local source = objects[link.source.identifier]
  local own = source and classes.of_object(source).by_name[feature]
  return own
    and weft.list(classes.targets(source, own)):exists(function(target)
      return identifiers[target] == link.target.identifier or link.target.identifier:find("#", 1, true) ~= nil
    end)
end

-- A statement that has a line to itself takes that along.
local function without(text, start, stop)
  local line_start, line_stop = text:sub(1, start - 1):match(".*()\n[ \t]*$"), text:match("^[ \t]*()\n", stop)
  if line_start and line_stop then
    return text:sub(1, line_start - 1) .. text:sub(line_stop)
  end
  return text:sub(1, start - 1) .. text:sub(text:match("^[ \t]*()", stop))
end

-- The writer states a link as a slot, so an association that no longer holds is left over.
local function drop_associations(text, _, restated)
  if not restated.outline.associations[1] then
    return text
  end
  local objects = {}
  for object, identifier in pairs(restated.identifiers) do
    objects[identifier] = object
  end
  for _, association in ipairs(weft.list(outline_of(text, restated.path).associations):reverse()) do
    local stale = weft.list(association.links):reject(function(link)
      return holds(link, association.feature, objects, restated.identifiers)
    end)
    if #stale == #association.links then
      text, stale = without(text, association.start, association.stop), weft.list()
    end
    for _, link in ipairs(stale:reverse()) do
      text = without(text, link.source.start, link.target.stop)
    end
  end
  return text
end

-- People state one end of a link.
local function mark_opposites(node)
  local features = node.object and classes.of_object(node.object).by_name
  for _, item in ipairs(features and node.lists[2] or {}) do
    item.may_be_implied = item.may_be_implied or features[item.name] and features[item.name].opposite ~= nil
  end
end

---@type revision.Syntax
return {
  outline = outline_of,
  write = require("transforms.notations.generic.hutn.restate"),
  read = require("transforms.notations.generic.hutn.reader").read,
  amend = drop_associations,

  bind = function(outline, _, restated)
    for index, node in ipairs(outline.objects) do
      node.object = restated.written[index] or nil
      mark_opposites(node)
    end
  end,
}
