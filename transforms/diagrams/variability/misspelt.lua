-- Warns of a stereotype that is nearly one of SMarty's: left as text, it would put its variant in every product.
local annotations = require("transforms.models.behaviour.annotations")
local weft = require("weft")

local VARIANTS = { "optional", "mandatory", "alternative_OR", "alternative_XOR" }
local MEANT = {
  alternative = "alternative_XOR",
  xor = "alternative_XOR",
  ["or"] = "alternative_OR",
  require = "requires",
  exclude = "mutex",
  excludes = "mutex",
}
local SLIP = 2

local function meant_by(word)
  local key = annotations.key(word)
  if MEANT[key] or weft.list(VARIANTS):collect(annotations.key):includes(key) then
    return MEANT[key]
  end
  local near = weft.suggest(word, VARIANTS):match("'(.*)'")
  return near and math.abs(#near - #word) <= SLIP and near or nil
end

local function check(word, where)
  local meant = meant_by(word)
  if meant then
    weft.report("variability/ignored", where, "<<%s>> says nothing about products; did you mean <<%s>>?", word, meant)
  end
end

local TEXTS = { Message = "name", Action = "name", Operand = "guard", Edge = "guard", Note = "text" }

---@param library behaviour.Library
return function(library)
  for _, stereotype in ipairs(library:all("Stereotype")) do
    check(stereotype.name or "", stereotype)
  end
  for class, feature in pairs(TEXTS) do
    for _, element in ipairs(library:all(class)) do
      for word in (element[feature] or ""):gmatch("<<([^<>]+)>>") do
        check(word, element)
      end
    end
  end
end
