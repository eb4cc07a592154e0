-- One token at a time from a text with C's comments, for readers that descend by hand and so can say what they expect.
local lpeg = require("lpeg")
local weft = require("weft")

local C, Cc, Cp, P, S = lpeg.C, lpeg.Cc, lpeg.Cp, lpeg.P, lpeg.S

---@class notation.Scanner
---@field kind string "name", "string", "end"…; punctuation is its own kind
---@field text string
---@field start integer offset of the token
---@field stop integer offset after it
---@field source string
---@field syntax_id string of the diagnostic for a text that breaks the grammar
---@field pattern any
---@field locate fun(offset: integer): weft.Position
local Scanner = {}
Scanner.__index = Scanner

local scanner = {}

local comment = "//" * (1 - P("\n")) ^ 0 + "/*" * (1 - P("*/")) ^ 0 * "*/"
scanner.comment = comment
local no_break_space = P("\u{A0}")
local blank = (S(" \t\n\r\f") ^ 1 + comment + no_break_space) ^ 0
local quoted = '"' * C(((1 - S('"\\')) ^ 1 + "\\" * P(1)) ^ 0) * '"'
local character = P(1) * lpeg.R("\x80\xBF") ^ 0

---Letters beyond ASCII; spaces and quotation marks that word processors put in are none.
scanner.wide_letter = lpeg.R("\x80\xFF") - no_break_space - "\xE2\x80"

---Completes a language's words, a pattern that captures a kind and a text, with strings and punctuation.
---@param words any
---@return any pattern
function scanner.tokens(words)
  local token = words
    + Cc("string") * quoted
    + Cc("unclosed") * ('"' * Cc("string") + "/*" * Cc("comment"))
    + C(C(character))
    + Cc("end", "")
  return blank * Cp() * token * Cp()
end

local has_comment = (quoted / 0 + (1 - comment)) ^ 0 * comment

---@param source string
---@return boolean
function scanner.has_comment(source)
  return has_comment:match(source) ~= nil
end

---A scanner that stands on the file's first token.
---@param syntax_id string
---@param pattern any from `scanner.tokens`
---@param path string
---@param source? string its text, if that has been read
---@return notation.Scanner
function scanner.open(syntax_id, pattern, path, source)
  source = source or weft.read_text(path)
  local self = { syntax_id = syntax_id, source = source, pattern = pattern, locate = weft.locator(path, source) }
  setmetatable(self, Scanner)
  self:seek(1)
  return self
end

---Stands on the first token at or after an offset.
---@param offset integer
function Scanner:seek(offset)
  self.start, self.kind, self.text, self.stop = self.pattern:match(self.source, offset)
end

---Moves on.
---@return string text of the token left behind
---@return integer offset of it
function Scanner:take()
  local text, start = self.text, self.start
  self.start, self.kind, self.text, self.stop = self.pattern:match(self.source, self.stop)
  return text, start
end

---The kind of the next token, or of the one after it.
---@param second boolean?
---@return string
function Scanner:peek(second)
  local _, kind, _, stop = self.pattern:match(self.source, self.stop)
  if second then
    _, kind = self.pattern:match(self.source, stop)
  end
  return kind
end

---Moves past a token of that kind, if it stands on one.
---@param kind string
---@return string? text
function Scanner:accept(kind)
  return self.kind == kind and self:take() or nil
end

---@param kind string
---@param wanted string? what to call it in an error
---@return string text
---@return integer offset
function Scanner:expect(kind, wanted)
  if self.kind ~= kind then
    self:unexpected(wanted or ("'" .. kind .. "'"))
  end
  return self:take()
end

---Whether a block goes on; at its closing brace, moves past it.
---@param opening integer offset to blame if the file ends first
---@return boolean
function Scanner:inside(opening)
  if self.kind == "end" then
    self:fail(opening, "this block has no closing '}'")
  end
  return not self:accept("}")
end

---@param id string
---@param offset integer
---@param format string
---@return any never
function Scanner:raise(id, offset, format, ...)
  return weft.raise(id, self.locate(offset), format, ...)
end

---Raises an error of syntax.
---@param offset integer
---@param format string
---@return any never
function Scanner:fail(offset, format, ...)
  return self:raise(self.syntax_id, offset, format, ...)
end

local DESCRIBED = { ["end"] = "the end of the file", string = "a string" }

---@param wanted string
function Scanner:unexpected(wanted)
  if self.kind == "unclosed" then
    self:fail(self.start, "this %s is never closed", self.text)
  end
  local found = DESCRIBED[self.kind] or self.text:find("^%c") and "a control character" or ("'" .. self.text .. "'")
  self:fail(self.start, "expected %s, found %s", wanted, found)
end

return scanner
