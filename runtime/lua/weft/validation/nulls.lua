-- XMI, HUTN and JSON can spell a null among a list's values. In Weft's own kinds of model it has no meaning.
local classes = require("weft.ecore.classes")
local faults = require("weft.faults")
local weft = require("weft")

local function refuse_in(objects, name)
  for _, object in ipairs(objects) do
    for _, text in ipairs(weft.literal(object, name)) do
      if not text then
        weft.fail(object, "'%s' cannot hold null; leave it out, or write the text \"null\"", name)
      end
    end
  end
end

---Stops at the first such null.
---@param model weft.Model
return function(model)
  for _, eclass in ipairs((select(2, faults.find(model)))) do
    for _, feature in ipairs(classes.of[eclass].features) do
      if feature.many and feature.kind ~= "reference" and not feature.derived then
        refuse_in(model:allOfType(eclass), feature.name)
      end
    end
  end
end
