-- MagicDraw's `.mdzip` projects: its XMI, in one entry of an archive or two.
local read_xmi = require("transforms.notations.diagrams.uml.dialects.magicdraw.xmi")
local weft = require("weft")
local xml = require("weft.xml")

-- A project that shares packages keeps those in an entry of their own.
local MODEL_ENTRIES = { "com.nomagic.magicdraw.uml_model.model", "com.nomagic.magicdraw.uml_model.shared_model" }

-- Before version 17.0.1, the archive holds one plain file.
local function model_entries(archive)
  local names = weft.list(archive:names())
  local entries = weft.list(MODEL_ENTRIES):intersection(names)
  return entries[1] and entries
    or names:select(function(name)
      return name:find("%.mdxml$") ~= nil or name:find("%.xml$") ~= nil
    end)
end

---@type uml.Dialect
return function(archive, path)
  local root
  for _, name in ipairs(model_entries(archive)) do
    local part = xml.parse(archive:read(name), path .. "!/" .. name)
    root = root and table.move(part, 1, #part, #root + 1, root) or part
  end
  if not root then
    weft.raise("file/wrong-kind", path, "this archive has no entry %s, so it is no MagicDraw project", MODEL_ENTRIES[1])
  end
  return read_xmi(root, path)
end
