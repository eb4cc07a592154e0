-- XMI, for revising.
local Outline = require("weft.revision.outline")
local classes = require("weft.ecore.classes")
local outline_of = require("weft.revision.xml")
local weft = require("weft.base")
local xmi = require("weft.xmi")

local function root_attributes(outline)
  return outline.root.lists[1][1].lists[1]
end

local function uses(text, prefix)
  return text:find("[<\"' ]" .. prefix:gsub("%p", "%%%0") .. ":")
end

-- The writer declares every prefix in the outermost tag. The file may use a default namespace, or declare it deeper.
local function declare_prefixes(text, wanted)
  local attributes, added = root_attributes(outline_of(text)), ""
  local declared = weft.list():union(attributes):indexBy("name")
  for _, attribute in ipairs(root_attributes(wanted)) do
    local prefix = not declared[attribute.name] and attribute.name:match("^xmlns:(.*)")
    added = prefix and uses(text, prefix) and added .. " " .. Outline.text_of(attribute) or added
  end
  return text:sub(1, attributes.stop - 1) .. added .. text:sub(attributes.stop)
end

---@type revision.Syntax
return {
  outline = outline_of,
  amend = declare_prefixes,

  bind = function(outline, model)
    outline:bind(model:roots(), classes.children)
  end,

  read = function(path, _, bytes)
    return xmi.try_text(path, bytes, weft.load)
  end,
}
