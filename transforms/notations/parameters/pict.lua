-- PICT's model language as a notation.
local weft = require("weft")

local pict = {}

---@param path string
---@return weft.Model
function pict.read(path)
  local source = require("transforms.notations.parameters.pict_reader")(path)
  local last = source.constraints[#source.constraints]
  if last and last.unfinished then
    require("transforms.models.parameters.expression").parse(last.expression, last.where)
    weft.raise("constraint/syntax", last.unfinished, "the constraint needs a semicolon at its end")
  end
  return require("transforms.models.parameters.build")(source)
end

local function checked(owner, name, forbidden)
  if name:find(forbidden) or name:find("^%s") or name:find("%s$") then
    weft.raise("format/unsuitable", owner, "PICT's syntax cannot hold the name '%s'", name)
  end
  return name
end

local function value_text(value)
  local names = weft.list({ value.name or "" }):union(value.aliases):collect(function(name)
    return checked(value, name, "[,|\n]")
  end)
  local needs_weight = value.weight > 1 or names:last():find("%(%s*[%d.]+%s*%)$")
  checked(value, names[1], "^~")
  local weight = needs_weight and (" (%d)"):format(value.weight) or ""
  return (value.negative and "~" or "") .. names:join(" | ") .. weight
end

local function strength_text(owner)
  return owner.strength > 0 and (" @ %d"):format(owner.strength) or ""
end

---@param model weft.Model
---@param stream weft.Stream
function pict.write(model, stream)
  local root = model:root()
  for _, parameter in ipairs(root.parameters) do
    local name = checked(parameter, parameter.name, "[:\n]")
    stream:write(name, strength_text(parameter), ": ", parameter.values:collect(value_text):join(", "), "\n")
  end
  for index, group in ipairs(root.groups:select("bundled")) do
    local names = group.parameters:collect("name"):join(", ")
    stream:write(index == 1 and "\n" or "", "{ ", names, " }", strength_text(group), "\n")
  end
  for index, constraint in ipairs(root.constraints) do
    stream:write(index == 1 and "\n" or "", constraint.expression, ";\n")
  end
  for _, lost in ipairs(root.groups:reject("bundled"):union(root.interactions):union(root.seeds)) do
    local format = "PICT's syntax has no place for this %s, which is left out"
    weft.report("format/left-out", lost, format, weft.class_name(lost):lower())
  end
end

return pict
