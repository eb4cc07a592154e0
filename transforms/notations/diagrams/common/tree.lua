-- Small questions about the element trees of `weft.xml`.
local strings = require("weft.strings")

local tree = {}

---The position of an element, or of anything else with a file, line and column.
---@param node table
---@return weft.Position
function tree.place(node)
  return { file = node.file, line = node.line, column = node.column }
end

---The first child with a name, and so on down a path of names.
---@param node table?
---@param name string?
---@param ... string
---@return table?
function tree.child(node, name, ...)
  if not name then
    return node
  end
  for _, child in ipairs(node or {}) do
    if child.name == name then
      return tree.child(child, ...)
    end
  end
  return nil
end

---The children with a name.
---@param node table?
---@param name string
---@return table[]
function tree.children(node, name)
  local found = {}
  for _, child in ipairs(node or {}) do
    found[#found + 1] = child.name == name and child or nil
  end
  return found
end

---The attributes of the element down a path of names; empty if there is no such element.
---@param node table?
---@param ... string
---@return table<string, string>
function tree.attributes(node, ...)
  node = tree.child(node, ...)
  return node and node.attributes or {}
end

---Calls `visit(child, context)` on the descendants in file order. What it returns is the context of that child's own
---children; `false` skips them.
---@param node table?
---@param visit fun(node: table, context: any): any
---@param context any
function tree.walk(node, visit, context)
  for _, child in ipairs(node or {}) do
    local inner = visit(child, context)
    if inner ~= false then
      tree.walk(child, visit, inner or context)
    end
  end
end

local GENERIC_TYPES =
  strings.set("eGenericType eGenericSuperTypes eGenericExceptions eTypeArguments eBounds eUpperBound eLowerBound")

---How many objects a file holds: its elements, less extensions, references and the values of attributes.
---@param root table
---@return integer
function tree.count_objects(root)
  local count = root.name == "XMI" and 0 or 1
  tree.walk(root, function(node)
    local attributes = node.attributes
    local is_reference = attributes.href or attributes["xmi:idref"] or attributes["xmi.idref"] or attributes.Idref
    local is_extension = node.name == "Extension" and node.prefix == "xmi" or node.name == "XMI.extension"
    if is_extension or attributes.href or GENERIC_TYPES[node.name] then
      return false
    end
    local is_bare = #node == 0 and next(attributes) == nil
    local is_text = is_bare and (node.name == "body" or (node.text or ""):find("%S"))
    local is_value = is_text or attributes["xsi:nil"]
    if not is_value and not (is_reference and not attributes["xmi:id"]) then
      count = count + 1
    end
  end)
  return count
end

return tree
