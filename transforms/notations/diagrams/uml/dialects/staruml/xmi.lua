-- StarUML's XMI export: standard XMI with stereotypes, tags and documentation in extensions.
local read_xmi = require("transforms.notations.diagrams.uml.xmi.xmi2")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local strings = require("weft.strings")
local tree = require("transforms.notations.diagrams.common.tree")

local function read_extension(source, document, element, extension)
  for _, entry in ipairs(extension) do
    local value = entry.attributes.value
    if entry.name == "stereotype" then
      local defined = document.by_id[value or ""]
      sketch.apply(element, defined and defined.attributes.name or value)
    elseif entry.name == "documentation" then
      source:document(element, value)
    elseif entry.name == "tag" then
      for name, text in pairs(entry.attributes) do
        sketch.tag(element, name, text)
      end
    end
  end
end

local TEXTS = strings.set("name value specification body")

-- Whether JavaScript's encodeURI could have written this: it escapes every blank and percent sign, and little else.
local function is_encoded(value)
  local decoded = strings.percent_decoded(value)
  local again = decoded:gsub("[^%w;,/?:@&=+$_.!~*'()#-]", function(byte)
    return ("%%%02X"):format(byte:byte())
  end)
  return again == value and utf8.len(decoded) ~= nil
end

-- Since 2018 the exporter passes each attribute through encodeURI, under the same version number as before. One text
-- that it cannot have written shows an older file, whose percent signs are meant.
local function decode(root)
  local escaped, is_older = {}, false
  tree.walk(root, function(node)
    for name, value in pairs(node.attributes) do
      local has_escape = name ~= "href" and value:find("%", 1, true)
      is_older = is_older or (has_escape or TEXTS[name]) and not is_encoded(value)
      escaped[#escaped + 1] = has_escape and { attributes = node.attributes, name = name } or nil
    end
  end)
  for _, place in ipairs(is_older and {} or escaped) do
    place.attributes[place.name] = strings.percent_decoded(place.attributes[place.name])
  end
end

---@type uml.Dialect
return function(root, path)
  decode(root)
  local source, document = read_xmi(root, path)
  for _, element in ipairs(source.elements) do
    for _, extension in ipairs(tree.children(element.node, "Extension")) do
      read_extension(source, document, element, extension)
    end
    if element.form == "fragment" then
      local reason = "StarUML's XMI does not say which messages lie in it, so all are taken in order; use the .mdj file"
      source:omit(element, "the contents of fragment", reason)
    end
  end
  return source
end
