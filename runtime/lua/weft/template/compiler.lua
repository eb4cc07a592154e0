-- Turns a template into Lua whose lines are the template's own, so that errors need no mapping.
local environment = require("weft.environment")
local host = require("weft.host")

---@class weft.TemplatePiece
---@field kind "text"|"code"|"value"|"raw"|"comment"
---@field text string
---@field line integer
---@field trim_before? boolean
---@field trim_after? boolean
---@field indent? string of a value that stands first on its line
---@field alone? boolean whether nothing follows it there

local KINDS = { ["="] = "value", ["=="] = "raw", ["#"] = "comment" }

local function count_lines(text)
  return select(2, text:gsub("\n", ""))
end

---@return weft.TemplatePiece[] pieces text and tags by turns, text first and last
local function split(source, file)
  local pieces, at, line = {}, 1, 1
  while true do
    local open = source:find("<%", at, true)
    while open and source:sub(open + 2, open + 2) == "%" do
      open = source:find("<%", open + 3, true)
    end
    local text = source:sub(at, open and open - 1)
    pieces[#pieces + 1] = { kind = "text", text = text:gsub("<%%%%", "<%%"), line = line }
    if not open then
      return pieces
    end
    line = line + count_lines(text)
    local close = source:find("%>", open + 2, true)
      or host.raise("template/syntax", require("weft.locator")(file, source)(open), "this <% is never closed by %>")
    local tag = source:sub(open + 2, close - 1)
    local before, sign, code = tag:match("^(%-?)([=#]?=?)(.*)$")
    local trim_after = code:sub(-1) == "-"
    pieces[#pieces + 1] = {
      kind = KINDS[sign] or (sign == "" and "code" or "comment"),
      text = trim_after and code:sub(1, -2) or code,
      line = line,
      trim_before = before == "-",
      trim_after = trim_after,
    }
    line, at = line + count_lines(tag), close + 2
  end
end

local function is_silent(piece)
  return piece.kind == "code" or piece.kind == "comment"
end

-- The blanks between the start of a line and the tag at `index`, if nothing else is there.
local function indent_of(pieces, index)
  local text = pieces[index - 1].text
  local blanks = text:reverse():match("^[ \t]*"):reverse()
  local before = #text - #blanks
  if before == 0 then
    return index == 2 and blanks or nil
  end
  return text:sub(before, before) == "\n" and blanks or nil
end

local function ends_line(pieces, index)
  local text = pieces[index + 1].text
  return text:find("^[ \t]*\n") ~= nil or (index + 1 == #pieces and not text:find("[^ \t]"))
end

-- Notes in `cuts` how much goes from the front and back of each text.
local function cut_blank_lines(pieces, index, cuts)
  local indent, last = indent_of(pieces, index), index
  if indent and not is_silent(pieces[index]) then
    local alone = not pieces[index].trim_before and not pieces[index].trim_after and ends_line(pieces, index)
    pieces[index].indent, pieces[index].alone = indent, alone and pieces[index + 1].text:sub(1, 1) == "\n"
    cuts[index - 1].back = pieces[index].alone and #indent or nil
    cuts[index + 1].front = pieces[index].alone and 1 or nil
  end
  while indent and is_silent(pieces[last]) and pieces[last + 2] and not pieces[last + 1].text:find("[^ \t]") do
    last = last + 2
  end
  if indent and is_silent(pieces[last]) and ends_line(pieces, last) then
    cuts[index - 1].back = #indent
    for between = index + 1, last + 1, 2 do
      cuts[between].front = #pieces[between].text:match("^[ \t]*\n?")
    end
  end
end

local function trim(pieces)
  local cuts = {}
  for index = 1, #pieces, 2 do
    cuts[index] = {}
  end
  for index = 2, #pieces, 2 do
    cut_blank_lines(pieces, index, cuts)
    if pieces[index].trim_before then
      cuts[index - 1].back, pieces[index].indent = #pieces[index - 1].text:reverse():match("^%s*"), nil
    end
    if pieces[index].trim_after then
      cuts[index + 1].front = #pieces[index + 1].text:match("^[ \t]*\n?")
    end
  end
  for index = 1, #pieces, 2 do
    local text = pieces[index].text
    pieces[index].text = text:sub((cuts[index].front or 0) + 1, #text - (cuts[index].back or 0))
  end
end

local function quoted(text)
  return (("%q"):format(text):gsub("\\\n", "\\n"))
end

local function statement_for(piece)
  local code = piece.text
  if piece.kind == "text" or piece.kind == "comment" then
    return piece.kind == "text" and code ~= "" and ("__text(%s);"):format(quoted(code)) or ""
  end
  local ending = code:reverse():match("^[^\n]*"):find("--", 1, true) and "\n" or " "
  if piece.kind == "code" then
    return code .. ending
  end
  local escape = piece.kind == "value" and "__escape" or "nil"
  local indent = piece.indent and quoted(piece.indent) or "nil"
  return ("__value((%s%s), %s, %s, %s, %s);"):format(code, ending, escape, indent, piece.alone, quoted(code))
end

---@param source string
---@param chunk_name string
---@return fun(variables: table, text: function, value: function, escape: function?): any
return function(source, chunk_name)
  local pieces = split(source, chunk_name:sub(2))
  trim(pieces)
  local code, line = { "local _ENV, __text, __value, __escape = ...;" }, 1
  for _, piece in ipairs(pieces) do
    local statement = ("\n"):rep(piece.line - line) .. statement_for(piece)
    code[#code + 1], line = statement, line + count_lines(statement)
  end
  -- Nothing may follow the `return` of a template for import, not even its last line end.
  local ends_blank = #pieces > 1 and pieces[#pieces - 1].kind == "code" and not pieces[#pieces].text:find("%S")
  if ends_blank and not load(table.concat(code)) then
    code[#code] = nil
  end
  return environment.compile(table.concat(code), chunk_name)
end
