-- Models as JSON, for revising.
local classes = require("weft.ecore.classes")

---@type revision.Syntax
return {
  outline = require("weft.revision.json"),
  read = require("transforms.notations.generic.json.reader"),

  bind = function(outline, model)
    outline:bind(model:roots(), classes.children)
  end,
}
