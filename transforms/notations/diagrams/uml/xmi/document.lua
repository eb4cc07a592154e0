-- An XMI 2 file of UML, read without UML's metamodel: types, references and texts in each form that tools write them.
--
-- Every node that defines something gets `type`, `parent`, `document` and `key`. The key is its id in the sketch: the
-- xmi:id, with the path in front for a file that is only referred to. If it calls into a broken file, it `lacks` that.
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local strings = require("weft.strings")
local tables = require("weft.tables")
local tree = require("transforms.notations.diagrams.common.tree")
local weft = require("weft")
local xml = require("weft.xml")

---@class uml.Document
---@field path string
---@field root table
---@field nodes table[] the definitions, in file order
---@field applications table[] the applications of stereotypes
---@field by_id table<string, table>
---@field xmi table<"id"|"idref"|"type"|"value", string> how this file spells those attributes
---@field key_prefix string
---@field library {list: uml.Document[], by_path: table<string, uml.Document|false>} all files opened so far
local Document = {}
Document.__index = Document

-- EMF leaves the type out where it is that of the containing feature.
local IMPLIED_TYPES = tables.by_word({
  Lifeline = "lifeline",
  Message = "message",
  InteractionOperand = "operand",
  Transition = "transition",
  Region = "region",
  Trigger = "trigger deferrableTrigger",
  ConnectionPointReference = "connection",
  Pseudostate = "connectionPoint",
  Gate = "formalGate actualGate cfragmentGate",
  Comment = "ownedComment",
  Operation = "ownedOperation",
  Property = "ownedAttribute ownedEnd",
  UseCase = "ownedUseCase",
  Generalization = "generalization",
  InterfaceRealization = "interfaceRealization",
  ActivityPartition = "partition subpartition",
  StructuredActivityNode = "structuredNode",
  ExceptionHandler = "handler",
  InputPin = "argument inputValue",
  OutputPin = "outputValue result",
})

local BEHAVIOUR_FEATURES = strings.set("behavior refersTo submachine")

---@param namespace string?
---@return boolean
function Document.is_uml(namespace)
  namespace = namespace or ""
  return namespace:find("eclipse%.org/uml2/[%d.]+/UML$") ~= nil
    or namespace:find("omg%.org/spec/UML/[%d.]+[%w./]-$") ~= nil
      and not namespace:find("Profile")
      and not namespace:find("UMLDI")
end

local function base_of(node)
  for name in pairs(node.attributes) do
    if name:find("^base_") then
      return name
    end
  end
  for _, child in ipairs(node) do
    if child.name:find("^base_") then
      return child.name
    end
  end
end

function Document:index(node, parent)
  local attributes = node.attributes
  local id = attributes[self.xmi.id] ~= "" and attributes[self.xmi.id] or nil
  if node.name == "Extension" or node.name == "eAnnotations" or node.name == "Diagram" or attributes.href then
    return false
  elseif not id and (attributes[self.xmi.idref] or #node == 0 and next(attributes) == nil) then
    return false
  end
  node.parent, node.document = parent, self
  node.base = node.prefix and not Document.is_uml(node.namespace) and base_of(node)
  if node.base then
    self.applications[#self.applications + 1] = node
    return false
  elseif id and self.by_id[id] and not node[1] then
    return false -- StarUML writes an event once more inside each transition that it triggers.
  end
  local written = attributes[self.xmi.type] or attributes["xsi:type"]
  node.type = written and written:match("[^:]*$") or IMPLIED_TYPES[node.name] or node.name
  self.nodes[#self.nodes + 1] = node
  if id and not self.by_id[id] then
    self.by_id[id], node.key = node, self.key_prefix .. id
  else
    node.key = ("%s%s@%d"):format(self.key_prefix, node.type, #self.nodes)
  end
  return node
end

---@param root table
---@param path string
---@param library table? that of the document which refers to this one
---@return uml.Document
function Document.new(root, path, library)
  local prefix = "xmi"
  for name, namespace in pairs(root.namespaces or {}) do
    prefix = not root.namespaces.xmi and namespace:find("/XMI") and name or prefix
  end
  local self = setmetatable({
    path = path,
    root = root,
    nodes = {},
    applications = {},
    by_id = {},
    xmi = { id = prefix .. ":id", idref = prefix .. ":idref", type = prefix .. ":type", value = prefix .. ":value" },
    key_prefix = library and path .. "#" or "",
    library = library or { list = {}, by_path = {} },
  }, Document)
  table.insert(self.library.list, self)
  self.library.by_path[weft.path.absolute(path)] = self
  tree.walk(root.name == "XMI" and root or { root }, function(node, parent)
    return self:index(node, parent)
  end)
  return self
end

-- The document that an href leads to. A tool's own libraries (pathmap:, http:, .mdzip) are not the user's model.
---@return uml.Document|false|nil document false if the file cannot be read
function Document:open(location, where)
  local project_path = location:match("^platform:/resource/(.*)")
  location = strings.percent_decoded(project_path or location)
  if location:find("^%a[%w+.-]+:") or location:find("%.mdzip$") then
    return nil
  end
  local folder = weft.path.folder(self.path)
  local path = weft.path.join(folder, location)
  if project_path then
    -- Eclipse's workspace is the nearest folder above that has the project.
    folder = weft.path.absolute(folder)
    while not weft.file_kind(path) and weft.path.folder(folder) ~= folder do
      folder = weft.path.folder(folder)
      path = weft.path.join(folder, location)
    end
  end
  local by_path, key = self.library.by_path, weft.path.absolute(path)
  if by_path[key] == nil then
    by_path[key] = false
    local parsed, root = weft.catch(function()
      return xml.parse(weft.read_bytes(path), path)
    end)
    if parsed then
      Document.new(root, path, self.library)
    else
      sketch.skip(where, "the references into", location, root)
    end
  end
  return by_path[key]
end

-- Follows a path such as `//@packagedElement.0/@lifeline.1`, which EMF writes in a file without ids.
function Document:find(fragment)
  if self.by_id[fragment] or not fragment:find("^/") then
    return self.by_id[fragment]
  end
  local roots = self.root.name == "XMI" and self.root or { self.root }
  local node = roots[(tonumber(fragment:match("^/(%d+)")) or 0) + 1]
  for step in fragment:gsub("^/[^/]*", ""):gmatch("[^/]+") do
    local feature, position = step:match("^@([%w_]+)%.?(%d*)$")
    local candidates = feature and tree.children(node, feature) or node or {}
    node = candidates[(tonumber(position or "") or 0) + 1]
    if not feature then
      node = weft.list(table.move(candidates, 1, #candidates, 1, {})):any(function(child)
        return child.attributes.name == step
      end)
    end
  end
  return node and node.key and node
end

function Document:resolve(reference, node, feature, where)
  local location, fragment = reference:match("^([^#]*)#(.*)$")
  if not location or location == "" then
    return self:find(fragment or reference)
  end
  local document = self:open(location, where)
  if document then
    return document:find(fragment)
  elseif document == false and BEHAVIOUR_FEATURES[feature] then
    node.lacks = location
  end
end

---The nodes that a feature refers to or contains, whether written as an attribute, an idref, an href or in place.
---@param node table?
---@param feature string
---@return table[]
function Document.all(node, feature)
  local found = {}
  if not node then
    return found
  end
  local self = node.document
  for reference in (node.attributes[feature] or ""):gmatch("%S+") do
    found[#found + 1] = self:resolve(reference, node, feature, node)
  end
  for _, child in ipairs(node) do
    if child.name == feature then
      local reference = child.attributes[self.xmi.idref] or child.attributes.href or child.attributes[self.xmi.id]
      local target = child.key and child or reference and self:resolve(reference, node, feature, child)
      found[#found + 1] = target ~= found[#found] and target or nil
    end
  end
  return found
end

---@param node table?
---@param feature string
---@return table?
function Document.one(node, feature)
  return Document.all(node, feature)[1]
end

---The name of what a feature refers to in a library that is not read, as far as the reference tells.
---@param node table?
---@param feature string
---@return string?
function Document.foreign_name(node, feature)
  local child = tree.child(node, feature)
  local path = tree.attributes(child, "Extension", "referenceExtension").referentPath
  return path and path:match("[^:]*$")
end

---A text, written as an attribute or as child elements.
---@param node table?
---@param feature string
---@return string?
function Document.text(node, feature)
  local parts = { node and node.attributes[feature] }
  for _, child in ipairs(tree.children(node, feature)) do
    parts[#parts + 1] = plain.line(child.text) and child.text
  end
  local text = table.concat(parts, "\n")
  return text ~= "" and text or nil
end

local LITERAL_DEFAULTS = { LiteralBoolean = "false", LiteralInteger = "0", LiteralUnlimitedNatural = "0" }

---The text of a constraint or value specification, on one line.
---@param node table?
---@return string?
function Document.value(node)
  if not node then
    return nil
  end
  local inner = tree.child(node, "specification") or tree.child(node, "expr")
  local instance = Document.one(node, "instance") or Document.one(node, "element")
  local nested = inner and inner.key and Document.value(inner)
  local written = nested or Document.text(node, "body") or Document.text(node, "value")
  local named = node.attributes.symbol or instance and instance.attributes.name
  return plain.line(written or node.attributes.specification or named) or LITERAL_DEFAULTS[node.type]
end

return Document
