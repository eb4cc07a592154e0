-- What the readers of diagrams do to text beyond weft.strings. Each function takes linear time, whatever the text.
local strings = require("weft.strings")

local text = {}

---A line with single blanks between its words, as it is drawn. Patterns may then look past blanks at no cost.
---@param value string
---@return string
function text.tidy(value)
  return (strings.trim(value):gsub("%s%s+", " "))
end

---The lines of a label, trimmed and joined by blanks.
---@param value string
---@return string
function text.join_lines(value)
  if not value:find("\n", 1, true) then
    return strings.trim(value)
  end
  return table.concat(strings.matches(value, "[^\n]+"):collect(strings.filled), " ")
end

---What `clean` leaves of each line.
---@param value string
---@param clean fun(line: string): string?
---@return string? lines nil if it leaves none
function text.map_lines(value, clean)
  local lines = {}
  for line in value:gmatch("[^\r\n]+") do
    lines[#lines + 1] = clean(line)
  end
  return lines[1] and table.concat(lines, "\n")
end

---@param value string?
---@return string? value nil if it is empty
function text.present(value)
  return value ~= "" and value or nil
end

---Removes the square brackets round a whole guard.
---@param value string
---@return string
function text.unbracket(value)
  return value:match("^%b[]") == value and strings.trim(value:sub(2, -2)) or value
end

---@param value string
---@param patterns string[]
---@return boolean
function text.finds_any(value, patterns)
  for _, pattern in ipairs(patterns) do
    if value:find(pattern) then
      return true
    end
  end
  return false
end

---The place and message of an error, for quoting in the warning that it led to.
---@param problem weft.Diagnostic
---@return string
function text.cause(problem)
  local place = (problem.file or "weft"):gsub("[\r\n]", "?")
  if (problem.line or 0) > 0 then
    place = ("%s:%d:%d"):format(place, problem.line, math.max(problem.column or 1, 1))
  end
  return place .. ": " .. problem.message
end

---The start of a line, for quoting in a diagnostic.
---@param value string
---@return string
function text.excerpt(value)
  return strings.one_line(strings.shorten(value, 60))
end

---A line of a file. It serves as the position of what is written on it.
---@class common.Line: weft.Position
---@field text string without blanks at its ends, or runs of them

---@param content string
---@param file string
---@return common.Line[]
function text.lines(content, file)
  local lines = {}
  for raw in (content:sub(-1) == "\n" and content or content .. "\n"):gmatch("([^\n]*)\n") do
    -- Text pasted from web pages and word processors is indented with no-break spaces.
    raw = raw:gsub("\u{A0}", " "):gsub("\u{FEFF}", "")
    lines[#lines + 1] = { text = text.tidy(raw), file = file, line = #lines + 1, column = raw:find("%S") or 1 }
  end
  return lines
end

---A line at the same place with other text.
---@param line common.Line
---@param value string
---@return common.Line
function text.at(line, value)
  return { text = value, file = line.file, line = line.line, column = line.column }
end

return text
