-- A Papyrus file in the making: a tree of XML nodes, with ids for the objects of a behaviour model.
--
-- Stereotypes are written as keywords, which Papyrus shows in guillemets without a profile. Tags, and the features that
-- UML has no place for, go into annotations that the reader restores.
local SOURCES = require("transforms.notations.diagrams.uml.xmi.annotations").SOURCES
local escape = require("weft.escape")
local is_typed = require("transforms.models.behaviour.annotations").is_typed
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local tables = require("weft.tables")
local weft = require("weft")

---@alias uml.Node {tag: string, attributes: table<string, string|boolean|nil>, text: string?, [integer]: uml.Node}

---@class uml.File
---@field model weft.Model
---@field root uml.Node the UML model, which holds every packaged element
---@field nodes table<weft.Object, uml.Node>
---@field private ids table<any, string>
---@field private count integer
local File = {}
File.__index = File

---@param model weft.Model
---@return uml.File
function File.new(model)
  return setmetatable({ model = model, nodes = {}, ids = {}, count = 0 }, File)
end

---The id of an object or any other key; without one, a fresh id.
---@param key any
---@return string
function File:id(key)
  if not key or not self.ids[key] then
    self.count = self.count + 1
    self.ids[key or false] = "_" .. self.count
  end
  return self.ids[key or false]
end

---A reference to an object or a list of them; nil for none, or for an object of another model.
---@param objects weft.Object|weft.List|nil
---@return string?
function File:refer(objects)
  local ids = {}
  for _, object in ipairs(weft.is_object(objects) and { objects } or objects or {}) do
    ids[#ids + 1] = object:eResource() == self.model and self:id(object) or nil
  end
  return ids[1] and table.concat(ids, " ")
end

---Adds a node that stands for no object.
---@param parent uml.Node
---@param tag string
---@param type string the metaclass
---@param attributes table?
---@return uml.Node
function File:add(parent, tag, type, attributes)
  local node = { tag = tag, attributes = attributes or {} }
  node.attributes["xmi:type"] = type:find(":") and type or "uml:" .. type
  node.attributes["xmi:id"] = node.attributes["xmi:id"] or self:id()
  parent[#parent + 1] = node
  return node
end

local function add_body(node, text)
  node[#node + 1] = { tag = "body", attributes = {}, text = text }
end

---Adds an expression, if there is a text.
---@param parent uml.Node
---@param tag string
---@param text string?
function File:expression(parent, tag, text)
  if text then
    add_body(self:add(parent, tag, "OpaqueExpression"), text)
  end
end

---Adds a constraint, if there is a text, and returns its id.
---@param parent uml.Node
---@param tag string
---@param text string?
---@param name string?
---@return string?
function File:constraint(parent, tag, text, name)
  if not text then
    return nil
  end
  local id = self:id()
  self:expression(self:add(parent, tag, "Constraint", { ["xmi:id"] = id, name = name }), "specification", text)
  return id
end

---Adds an entry to one of a node's annotations.
---@param node uml.Node
---@param kind "keywords"|"features"|"tags"
---@param key string
---@param value string?
function File:annotate(node, kind, key, value)
  if not node[kind] then
    node[kind] = self:add({}, "eAnnotations", "ecore:EAnnotation", { source = SOURCES[kind] })
    table.insert(node, 1, node[kind])
  end
  self:add(node[kind], "details", "ecore:EStringToStringMapEntry", { key = key, value = value })
end

---Records the value of an attribute for the reader, if it is set.
---@param object weft.Object
---@param ... string names of attributes
function File:keep(object, ...)
  for _, name in ipairs({ ... }) do
    if object:eIsSet(name) then
      local value = weft.literal(object, name)
      self:annotate(self.nodes[object], "features", name, type(value) == "table" and table.concat(value, "\n") or value)
    end
  end
end

---Records a label that the reader would take for a tool's default, or would take apart.
---@param object weft.Object
---@param name string
function File:keep_if_ambiguous(object, name)
  local text = object[name]
  if text and (not plain.chosen(text) or text == "true" or text:find("^%[")) then
    self:keep(object, name)
  end
end

function File:add_tags(node, tags, prefix)
  for _, tag in ipairs(tags) do
    self:annotate(node, "tags", prefix .. tag.name, tag.values:join(", "))
  end
end

function File:add_note(node, note)
  local comment = self:element(node, "ownedComment", "Comment", note, { annotatedElement = node.attributes["xmi:id"] })
  comment.attributes.name = nil
  -- A tool's plain comment is a step's expected result, and a typed note is not.
  if is_typed(note) and #note.stereotypes == 0 and not (note.text or ""):lower():find("^expect") then
    self:annotate(comment, "keywords", "remark")
  end
  add_body(comment, note.text or "")
end

---Adds the node of an object, with its name, stereotypes, tags and notes.
---@param parent uml.Node
---@param tag string
---@param type string
---@param object weft.Object
---@param attributes table?
---@return uml.Node
function File:element(parent, tag, type, object, attributes)
  attributes = attributes or {}
  attributes["xmi:id"], attributes.name = self:id(object), object.name ~= "" and object.name or nil
  local node = self:add(parent, tag, type, attributes)
  self.nodes[object] = node
  for _, stereotype in ipairs(object.stereotypes) do
    self:annotate(node, "keywords", stereotype.name, stereotype.argument)
    self:add_tags(node, stereotype.tags, stereotype.name .. "::")
  end
  self:add_tags(node, object.tags, "")
  for _, note in ipairs(object.notes) do
    self:add_note(node, note)
  end
  return node
end

local FIRST = { "xmi:type", "xmi:id", "name" }
local IS_FIRST = tables.set(FIRST)

local function write_node(stream, node, indent)
  local function attribute(name)
    local value = node.attributes[name]
    if value then
      stream:write(" ", name, '="', escape.xml(tostring(value)), '"')
    end
  end
  stream:write(indent, "<", node.tag)
  for _, name in ipairs(FIRST) do
    attribute(name)
  end
  for name in pairs(node.attributes) do
    attribute(not IS_FIRST[name] and name)
  end
  if node.text then
    stream:write(">", escape.xml(node.text), "</", node.tag, ">\n")
  elseif node[1] then
    stream:write(">\n")
    for _, child in ipairs(node) do
      write_node(stream, child, indent .. "  ")
    end
    stream:write(indent, "</", node.tag, ">\n")
  else
    stream:write("/>\n")
  end
end

---@param stream weft.Stream
function File:write(stream)
  local attributes = self.root.attributes
  attributes["xmi:type"], attributes["xmi:version"] = nil, "20131001"
  attributes["xmlns:xmi"] = "http://www.omg.org/spec/XMI/20131001"
  attributes["xmlns:ecore"] = "http://www.eclipse.org/emf/2002/Ecore"
  attributes["xmlns:uml"] = "http://www.eclipse.org/uml2/5.0.0/UML"
  stream:write('<?xml version="1.0" encoding="UTF-8"?>\n')
  write_node(stream, self.root, "")
end

return File
