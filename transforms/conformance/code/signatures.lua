-- Java's types, read from the signatures in class files and from source notation, and spelt for messages.
local lpeg = require("lpeg")
local tables = require("weft.tables")
local weft = require("weft")

local C, Cc, Ct, P, R, S, V = lpeg.C, lpeg.Cc, lpeg.Ct, lpeg.P, lpeg.R, lpeg.S, lpeg.V

---@class conformance.Type
---@field kind "primitive"|"class"|"array"|"wildcard"|"variable"|"open" `open` is yet to be inferred
---@field name string a class's is its binary name
---@field arguments conformance.Type[] of a class
---@field element conformance.Type of an array
---@field upper? conformance.Type of a wildcard
---@field lower? conformance.Type of a wildcard
---@field uppers conformance.Type[] of an open variable
---@field lowers conformance.Type[] of an open variable

---@class conformance.Signature of a class or a method
---@field variables { name: string, bounds: conformance.Type[] }[]
---@field types conformance.Type[] the supertypes, or the parameters
---@field result? conformance.Type

local signatures = {}

local DEEPEST = 20

signatures.PRIMITIVES =
  { B = "byte", C = "char", D = "double", F = "float", I = "int", J = "long", S = "short", Z = "boolean", V = "void" }

local LETTERS = {}
for letter, name in pairs(signatures.PRIMITIVES) do
  LETTERS[name] = letter
end

---The class or primitive type of a name.
---@param name string
---@param arguments? conformance.Type[]
---@return conformance.Type
function signatures.named(name, arguments)
  return { kind = LETTERS[name] and "primitive" or "class", name = name, arguments = arguments or {} }
end

local function array_of(element, dimensions)
  for _ = 1, dimensions do
    element = { kind = "array", element = element }
  end
  return element
end

local function bounded(side)
  return function(bound)
    return { kind = "wildcard", [side] = bound }
  end
end

local function unbounded()
  return { kind = "wildcard" }
end

local function variable(name)
  return { kind = "variable", name = name }
end

-- After the first type arguments, each dot leads to an inner class. Those of the classes around it are dropped.
local function nested(outer, name, arguments)
  return signatures.named(outer.name .. "$" .. name, arguments)
end

local STORED = P({
  "type",
  type = C(P("[") ^ -255) * V("element") / function(brackets, element)
    return array_of(element, #brackets)
  end,
  element = V("class") + "T" * ((1 - S(";<>")) ^ 1 / variable) * ";" + S("BCDFIJSZV") / function(letter)
    return signatures.named(signatures.PRIMITIVES[letter])
  end,
  class = "L" * lpeg.Cf(C((1 - S(";<>")) ^ 1) * V("arguments") / signatures.named * V("inner") ^ 0, nested) * ";",
  inner = lpeg.Cg("." * C((1 - S(";<>.")) ^ 1) * V("arguments")),
  arguments = Ct(("<" * V("argument") ^ 1 * ">") ^ -1),
  argument = P("*") / unbounded + "+" * V("type") / bounded("upper") + "-" * V("type") / bounded("lower") + V("type"),
})

local function field(name, pattern)
  return lpeg.Cg(pattern, name)
end

local VARIABLE = Ct(field("name", C((1 - S(":>")) ^ 1)) * field("bounds", Ct((P(":") ^ 1 * STORED) ^ 1)))
local VARIABLES = field("variables", Ct(("<" * VARIABLE ^ 1 * ">") ^ -1))
local TYPES = field("types", Ct(STORED ^ 0))
local SIGNATURE = Ct(VARIABLES * ("(" * TYPES * ")" * field("result", STORED) + TYPES * -1))

local BLANKS = S(" \t\r\n") ^ 0
local LETTER = R("az", "AZ", "\128\255") + S("_$")
local WORD = LETTER * (LETTER + R("09")) ^ 0

local function token(text)
  return P(text) * BLANKS
end

local function keyword(text)
  return text * -(LETTER + R("09")) * BLANKS
end

local function is_reference(_, _, found)
  return found.kind ~= "primitive", found
end

local function is_well_formed(_, _, name, arguments, brackets)
  local is_primitive_misused = LETTERS[name] and (#arguments > 0 or name == "void")
  return not is_primitive_misused, array_of(signatures.named(name, arguments), #brackets)
end

local WRITTEN = BLANKS
  * P({
    "type",
    type = lpeg.Cmt(C(WORD * ("." * WORD) ^ 0) * BLANKS * V("arguments") * V("brackets"), is_well_formed),
    brackets = Ct((token("[") * token("]") * Cc(true)) ^ -255),
    arguments = Ct((token("<") * V("argument") * (token(",") * V("argument")) ^ 0 * token(">")) ^ -1),
    reference = lpeg.Cmt(V("type"), is_reference),
    bound = keyword("extends") * V("reference") / bounded("upper")
      + keyword("super") * V("reference") / bounded("lower"),
    argument = token("?") * (V("bound") + P(true) / unbounded) + V("reference"),
  })
  * -1

local function parse(grammar, text)
  local depth = 0
  for bracket in text:gmatch("[<>]") do
    depth = depth + (bracket == "<" and 1 or -1)
    if depth > DEEPEST then
      return nil
    end
  end
  return grammar:match(text)
end

---@param text? string a class's or a method's signature, or a method's descriptor
---@return conformance.Signature? nil if it is malformed, as an obfuscator may leave it
function signatures.read(text)
  return text and parse(SIGNATURE, text)
end

---@param text string such as `Map<String, ? extends int[]>`; its names stay as they are written
---@return conformance.Type?
function signatures.parse(text)
  return parse(WRITTEN, text)
end

---A copy of a type in which each type directly inside it is replaced.
---@param type conformance.Type
---@param replace fun(part: conformance.Type): conformance.Type
---@return conformance.Type
function signatures.map(type, replace)
  if type.kind == "open" then
    return type
  end
  local copy = tables.merge(type)
  for _, part in ipairs({ "element", "upper", "lower" }) do
    copy[part] = type[part] and replace(type[part])
  end
  copy.arguments = type.arguments and weft.list(type.arguments):collect(replace)
  return copy
end

---As in Java source.
---@param type conformance.Type
---@return string
function signatures.spell(type)
  if type.kind == "array" then
    return signatures.spell(type.element) .. "[]"
  elseif type.kind == "wildcard" then
    local bound = type.upper or type.lower
    local start = type.upper and "? extends " or "? super "
    return bound and start .. signatures.spell(bound) or "?"
  end
  local arguments = weft.list(type.arguments or {}):collect(signatures.spell)
  return #arguments > 0 and ("%s<%s>"):format(type.name, arguments:join(", ")) or type.name
end

return signatures
