-- Which objects each top block of a HUTN file declares, after its model has been edited.
local Reader = require("transforms.notations.generic.hutn.reader")
local Scope = require("transforms.notations.generic.scope")
local classes = require("weft.ecore.classes")
local spec = require("transforms.notations.generic.hutn.spec")
local weft = require("weft")

---@class hutn.Block
---@field name string
---@field node? revision.Node
---@field scope table
---@field settings? weft.Object the object that its own slots belong to
---@field declared weft.List
---@field contained weft.List those among them that another object contains by reference

---@class hutn.Blocks
---@field [integer] hutn.Block
---@field has_views boolean? each is an architecture view, which holds what it declares
---@field is_settings table<weft.Object, boolean>
---@field is_apart table<weft.Object, boolean> contained by reference

local function new_block(name, scope, node)
  return { name = name, scope = scope, node = node, declared = weft.list(), contained = weft.list() }
end

local function could_be_settings(root, block, referred)
  local class = classes.of_object(root)
  local is_plain = not referred[root] and not root:eContents()[1]
  return is_plain and classes.is_wefts(class.object.ePackage) and class == block.scope:settings_class()
end

-- Each root goes to its own block, or else to that of the root before it. A new view needs one of its own.
local function place_roots(blocks, roots, origins, referred)
  local by_node, block = weft.list(blocks):indexBy("node"), blocks[1]
  for _, root in ipairs(roots) do
    local node, package = origins[root], weft.class_of(root).ePackage
    local home = node and (node.block or node)
    block = by_node[home or false] or block
    local is_settings = node == block.node or not node and could_be_settings(root, block, referred)
    if blocks.has_views and Reader.is_view(classes.of_object(root)) and (block.settings or node ~= block.node) then
      block, is_settings = new_block(package.name, Scope.new({ package })), true
      table.insert(blocks, block)
    end
    if is_settings and not block.settings then
      block.settings, blocks.is_settings[root] = root, true
      block.declared:addAll(blocks.has_views and root.elements or {})
    else
      block.declared:add(root)
    end
  end
end

-- An object that was declared at the top, and was referred to, stays there.
local function place_contained(blocks, model, origins, mentioned)
  local by_node, is_taken = weft.list(blocks):indexBy("node"), {}
  for object in model:objects() do
    local container, node = object:eContainer(), origins[object]
    local block = container and node and by_node[node.block or false]
    local is_element = block and blocks.has_views and blocks.is_settings[container]
    if block and not (is_element or is_taken[node]) and mentioned[node.identifier] then
      blocks.is_apart[object], is_taken[node] = true, true
      block.contained:add(object)
    end
  end
end

-- Roots keep their order, and the others their places among them.
local function interleave(block, origins)
  local function start_of(object)
    return origins[object] and origins[object].start or math.huge
  end
  local all, waiting = weft.list(), block.contained:sortBy(start_of):reverse()
  for _, root in ipairs(block.declared) do
    while waiting[1] and start_of(waiting:last()) < start_of(root) do
      all:add(table.remove(waiting))
    end
    all:add(root)
  end
  block.declared = all:union(waiting:reverse())
end

---@param model weft.Model
---@param file revision.File
---@param origins table<weft.Object, revision.Node>
---@param referred table<weft.Object, boolean>
---@return hutn.Blocks
return function(model, file, origins, referred)
  local outline, blocks = file:outline(), { is_settings = {}, is_apart = {} }
  for index, node in ipairs(outline.root.lists[1]) do
    blocks[index] = new_block(node.class, spec.scope(outline.spec, node.class, file.path), node)
  end
  blocks.has_views = blocks[2] and Reader.is_view(blocks[1].scope:settings_class())
  place_roots(blocks, model:roots(), origins, referred)
  place_contained(blocks, model, origins, outline.mentioned)
  for _, block in ipairs(blocks) do
    interleave(block, origins)
  end
  return blocks
end
