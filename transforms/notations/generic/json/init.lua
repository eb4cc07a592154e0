-- Models as JSON, in the form of emfjson: `eClass` names an object's class, `$ref` a reference's target, `_id` the id.
local json = {}

local RESERVED = { eClass = true, _id = true, ["$ref"] = true }

---The key for a feature; one whose name has a meaning of its own gets an @ in front.
---@param feature table
---@return string
function json.key(feature)
  return RESERVED[feature.name] and "@" .. feature.name or feature.name
end

---@param source weft.Source
---@return boolean
function json.recognise(source)
  return source.head:find('^[%s%[]*{.*"eClass"%s*:') ~= nil
end

---@param path string
---@return weft.Model
function json.read(path)
  return require("transforms.notations.generic.json.reader")(path)
end

---@param model weft.Model
---@param stream weft.Stream
---@param options table
function json.write(model, stream, options)
  require("transforms.notations.generic.json.writer")(model, stream, options)
end

return json
