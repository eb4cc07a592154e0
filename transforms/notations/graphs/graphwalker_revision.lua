-- GraphWalker's JSON, for revising.
local classes = require("weft.ecore.classes")
local graphs = require("transforms.models.graphs.model")
local weft = require("weft")

local FEATURES = { vertices = "nodes", edges = "edges" }

local function contents(owner, name)
  if weft.is_object(owner) then
    return classes.children(owner, FEATURES[name] or "")
  end
  return name == "models" and weft.list(graphs.read(owner:root())):collect("where") or {}
end

---@type revision.Syntax
return {
  outline = require("weft.revision.json"),
  read = require("transforms.notations.graphs.graphwalker").read,

  bind = function(outline, model)
    outline:bind({ model }, contents)
  end,
}
