-- What XMI adds to an element from outside: applied stereotypes, Eclipse's keywords, and what Weft's writer leaves for
-- the features that UML has no place for.
local Document = require("transforms.notations.diagrams.uml.xmi.document")
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tree = require("transforms.notations.diagrams.common.tree")
local strings = require("weft.strings")
local weft = require("weft")

local annotations = {}

---The sources of the annotations that Weft writes.
annotations.SOURCES = {
  keywords = "UML",
  features = "urn:weft:behaviour:1",
  tags = "urn:weft:behaviour:1#tags",
}

-- A value that is a list of ids becomes the names of those elements.
local function tag_values(document, text)
  local names = {}
  for id in text:gmatch("%S+") do
    local node = document.by_id[id]
    if not node then
      return { plain.paragraphs(text) }
    end
    names[#names + 1] = plain.line(node.attributes.name) or Document.value(tree.child(node, "guard")) or id
  end
  return names
end

local function add_tag(tags, name, values)
  local last = tags[#tags]
  if last and last.name == name then
    table.move(values, 1, #values, #last.values + 1, last.values)
  elseif values[1] then
    tags[#tags + 1] = { name = name, values = values }
  end
end

---Applies the stereotype of a `<profile:Name base_X="id">` node. Its tag `feature` names the variant.
---@param element uml.Element?
---@param application table
function annotations.apply(element, application)
  if not element then
    return
  end
  local document, tags = application.document, {}
  local stereotype = sketch.apply(element, application.attributes.__EAStereoName or application.name) or {}
  for name, text in pairs(application.attributes) do
    if name == "feature" then
      stereotype.argument = plain.line(text)
    elseif not name:find(":") and not name:find("^base_") and not name:find("^__") then
      add_tag(tags, name, tag_values(document, text))
    end
  end
  for _, child in ipairs(application) do
    if not child.name:find("^base_") then
      add_tag(tags, child.name, tag_values(document, child.attributes[document.xmi.idref] or child.text or ""))
    end
  end
  stereotype.tags = tags
end

local function details(annotation)
  local tags = {}
  for _, detail in ipairs(tree.children(annotation, "details")) do
    add_tag(tags, detail.attributes.key or "", { detail.attributes.value or "" })
  end
  return tags
end

local function restorer(features, where)
  return function(object)
    for _, feature in ipairs(features) do
      local restored, problem = weft.catch(function()
        local text, declared = feature.values[1], weft.features(object):indexBy("name")[feature.name] or {}
        if declared.kind == "integer" and not text:find("^%-?%d+$") then
          weft.raise("model/wrong-type", where, "'%s' is no whole number", text)
        end
        weft.set_literal(object, feature.name, declared.many and strings.matches(text, "[^\n]+") or text)
      end)
      if not restored then
        sketch.skip(where, "annotation", feature.name, problem)
      end
    end
  end
end

---Reads the EAnnotations of a node.
---@param element uml.Element
---@param node table
function annotations.read_keywords(element, node)
  for _, annotation in ipairs(tree.children(node, "eAnnotations")) do
    local source = annotation.attributes.source
    if source == annotations.SOURCES.keywords then
      for _, keyword in ipairs(details(annotation)) do
        local stereotype = sketch.apply(element, keyword.name) or {}
        stereotype.argument = plain.line(keyword.values[1])
      end
    elseif source == annotations.SOURCES.tags then
      -- A key is `tag`, or `stereotype::tag`.
      for _, tag in ipairs(details(annotation)) do
        local stereotype, name = tag.name:match("^(..-)::(.+)$")
        local holder = stereotype and sketch.apply(element, stereotype) or element
        holder.tags = holder.tags or {}
        add_tag(holder.tags, name or tag.name, tag.values)
      end
    elseif source == annotations.SOURCES.features then
      element.restore = restorer(details(annotation), element.where)
    end
  end
end

return annotations
