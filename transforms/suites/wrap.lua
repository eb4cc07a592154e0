-- Users' text as lines of a given width, in terminal cells.
local strings = require("weft.strings")
local weft = require("weft")

local FINER = { "[^%p]*%p*", utf8.charpattern }

local wrap = {}

---Adds the line to `lines`, broken between words. A word wider than `width` breaks after punctuation if it can.
---@param line string
---@param width integer
---@param lines string[]
local function add_wrapped(line, width, lines)
  local current, used = "", 0
  local function add(gap, piece)
    local size = weft.width(piece)
    if used > 0 and used + #gap + size > width then
      lines[#lines + 1] = current
      current, used, gap = "", 0, ""
    end
    current, used = current .. gap .. piece, used + #gap + size
  end
  local function add_split(gap, piece, level)
    if level > #FINER or weft.width(piece) <= width then
      return add(gap, piece)
    end
    for part in piece:gmatch(FINER[level]) do
      add_split(gap, part, level + 1)
      gap = ""
    end
  end
  for gap, word in line:gmatch("( *)([^ ]+)") do
    add_split(gap, word, 1)
  end
  lines[#lines + 1] = current
end

---@param source string
---@param width? integer without it, lines are as long as they come
---@return string[]
function wrap.lines(source, width)
  local lines = {}
  for line in (source .. "\n"):gmatch("(.-)\n") do
    line = strings.one_line(line)
    if width and weft.width(line) > width then
      add_wrapped(line, width, lines)
    else
      lines[#lines + 1] = line
    end
  end
  return lines
end

---@param lines string[]
---@return integer
function wrap.widest(lines)
  local widest = 0
  for _, line in ipairs(lines) do
    widest = math.max(widest, weft.width(line))
  end
  return widest
end

return wrap
