-- Warns of a stereotype that is nearly one of SMarty's: left as text, it would put its variant in every product.
local annotations = require("transforms.models.behaviour.annotations")
local tables = require("weft.tables")
local weft = require("weft")

local VARIANTS = weft.list({ "optional", "mandatory", "alternative_OR", "alternative_XOR" })
local MEANT = tables.by_word({
  alternative_XOR = "alternative xor",
  alternative_OR = "or",
  requires = "require",
  mutex = "exclude excludes",
})
local SLIP = 2

local function meant_by(word)
  local key = annotations.key(word)
  if MEANT[key] or VARIANTS:collect(annotations.key):includes(key) then
    return MEANT[key]
  end
  local hint = weft.suggest(word, VARIANTS)
  local near = hint ~= "" and VARIANTS:any(function(variant)
    return weft.suggest(word, { variant }) == hint
  end)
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
