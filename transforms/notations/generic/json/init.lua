-- Models as JSON, in the form of emfjson: `eClass` names an object's class, `$ref` a reference's target, `_id` the id.
local json = {}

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
