-- XMI, for revising.
local Outline = require("weft.revision.outline")
local classes = require("weft.ecore.classes")
local outline_of = require("weft.revision.xml")
local strings = require("weft.strings")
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

-- The attribute's values, in elements like that one.
local function as_elements(attribute, like)
  local value, text = Outline.text_of(attribute):match('"(.*)"$'), Outline.text_of(like)
  local front, back = text:match("^(<[^>]*:idref%s*=%s*[\"'])[^\"']*(.*)$")
  if not front then
    front, back = text:match("^(<[^>]*%shref%s*=%s*[\"']#)[^\"']*(.*)$")
  end
  if not front then
    local tag = text:match("^<([^%s/>]+)")
    return { ("<%s>%s</%s>"):format(tag, value, tag) }
  end
  return strings.matches(value, "#?(%S+)"):collect(function(target)
    return front .. target .. back
  end)
end

-- Where the file has an element for what the writer puts in an attribute, the writer's text is made to follow it.
local function reshaped(old, node)
  local stated, kept, moved = weft.list():union(old.lists[1]):indexBy("name"), weft.list(), weft.list()
  local children
  for _, attribute in ipairs(node.lists[1]) do
    local is_absent = not stated[attribute.name] and not attribute.name:find(":", 1, true)
    children = children or is_absent and weft.list():union(old.lists[2]):indexBy("name")
    local like = is_absent and children and children[attribute.name]
    moved:addAll(like and as_elements(attribute, like) or {})
    kept:add(not like and " " .. Outline.text_of(attribute) or nil)
  end
  if not moved[1] then
    return node
  end
  local source, indent, body = Outline.of(node), Outline.indent_of(node), node.lists[2]
  local tag, line = source.text:sub(node.start + 1, node.lists[1].start - 1), "\n" .. indent
  local rest = body.is_shut and line or source.text:sub(body.start, body.stop - 1)
  local elements = line .. "  " .. moved:join(line .. "  ")
  local outline = outline_of(("%s<%s%s>%s%s</%s>"):format(indent, tag, kept:join(""), elements, rest, tag))
  local element = outline.root.lists[1][1]
  outline.contents, element.object = source.contents, node.object
  return element
end

---@type revision.Syntax
return {
  outline = function(text)
    local outline = outline_of(text)
    outline.reshaped = reshaped
    return outline
  end,

  amend = declare_prefixes,

  bind = function(outline, model)
    outline:bind(model:roots(), classes.children)
  end,

  read = function(path, _, bytes)
    return xmi.try_text(path, bytes, weft.load)
  end,
}
