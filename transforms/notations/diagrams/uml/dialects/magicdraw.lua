-- MagicDraw and Cameo: standard XMI, plain or zipped, with the drawings' names in an extension of their behaviour.
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local read_xmi = require("transforms.notations.diagrams.uml.xmi.xmi2")
local tree = require("transforms.notations.diagrams.common.tree")
local weft = require("weft")
local xml = require("weft.xml")

local magicdraw = {}

-- A project that shares packages keeps those in an entry of their own.
local MODEL_ENTRIES = { "com.nomagic.magicdraw.uml_model.model", "com.nomagic.magicdraw.uml_model.shared_model" }

local function adapt(source)
  for _, element in ipairs(source.elements) do
    local node = element.node
    for _, extension in ipairs(tree.children(node, "Extension")) do
      local drawn = tree.attributes(extension, "modelExtension", "ownedDiagram").name
      element.drawn_name = element.drawn_name or plain.line(drawn)
    end
  end
  return source
end

---@param root table
---@param path string
---@return uml.Sketch
function magicdraw.read(root, path)
  return adapt((read_xmi(root, path)))
end

-- Before version 17.0.1, the archive holds one plain file.
local function model_entries(archive)
  local names = weft.list(archive:names())
  local entries = weft.list(MODEL_ENTRIES):intersection(names)
  return entries[1] and entries
    or names:select(function(name)
      return name:find("%.mdxml$") ~= nil or name:find("%.xml$") ~= nil
    end)
end

---@param archive table
---@param path string
---@return uml.Sketch
function magicdraw.read_archive(archive, path)
  local root
  for _, name in ipairs(model_entries(archive)) do
    local part = xml.parse(archive:read(name), path .. "!/" .. name)
    root = root and table.move(part, 1, #part, #root + 1, root) or part
  end
  if not root then
    weft.fail(path, "this archive has no entry %s, so it is no MagicDraw project", MODEL_ENTRIES[1])
  end
  return magicdraw.read(root, path)
end

return magicdraw
