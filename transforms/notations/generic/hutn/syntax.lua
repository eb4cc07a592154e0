-- HUTN's words and strings.
local lpeg = require("lpeg")
local scanner = require("transforms.notations.generic.scanner")

local C, Cc, P, R, S = lpeg.C, lpeg.Cc, lpeg.P, lpeg.R, lpeg.S

local syntax = {}

local letter = R("az", "AZ") + S("_@$") + scanner.wide_letter
local name = letter * (letter + R("09") + S("-#")) ^ 0
local digits = R("09") ^ 1
local number = S("+-") ^ -1 * digits * ("." * digits) ^ -1 * (S("eE") * S("+-") ^ -1 * digits) ^ -1

syntax.tokens = scanner.tokens(Cc("name") * C(name) + Cc("number") * C(number) + "=" * Cc(":", "="))

local whole_name = (name - (P("true") + "false" + "null") * -1) * -1

---@param text string
---@return boolean
function syntax.is_name(text)
  return whole_name:match(text) ~= nil
end

---Whether an object's identifier fills its unset `name`. To Epsilon it never does, so in a file with @Spec, which
---Epsilon could read too, it does only for Weft's own metamodels.
---@param class ecore.Class
---@param has_spec boolean
---@return boolean
function syntax.identifier_is_name(class, has_spec)
  return class.named and (not has_spec or class.named_by_weft)
end

local UNESCAPED = { ['"'] = '"', ["\\"] = "\\", n = "\n", r = "\r", t = "\t" }
local ESCAPED = { ['"'] = '\\"', ["\\"] = "\\\\", ["\r"] = "\\r" }

---Moves past a string.
---@param tokens notation.Scanner
---@param wanted string?
---@return string text
---@return integer offset
function syntax.string(tokens, wanted)
  local text, start = tokens:expect("string", wanted or "a string")
  if text:find("\\", 1, true) then
    text = text:gsub("()\\(.)", function(offset, escaped)
      return UNESCAPED[escaped] or tokens:fail(start + offset, "unknown escape; a backslash is written \\\\")
    end)
  end
  return text, start
end

---Line feeds stay as they are, because Epsilon knows no escape for them.
---@param text string
---@return string
function syntax.quote(text)
  return '"' .. text:gsub('["\\\r]', ESCAPED) .. '"'
end

return syntax
