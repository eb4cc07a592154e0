-- What the words of a loop say about the number of its rounds.
local strings = require("weft.strings")

local rounds = {}

-- A test runs a loop to a bound up to this one.
rounds.LONGEST = 20

local RANGES = { "^%(%s*(%d+)%s*[,.]+%s*([%w*]+)%s*%)", "^(%d+)%s*%.%.+%s*([%w*]+)", "^(%d+)%s*[,%-]%s*([%dn*]+)$" }
local EXACT = { "^%(%s*(%d+)%s*%)", "^(%d+)$", "^(%d+) ?x$", "^x ?(%d+)$", "^(%d+) times?$", "^(%d+) iterations?$" }
local COUNTERS = { "^%a%w* ?:?= ?(%d+) to (%d+)$", "^%a%w* ?:?= ?(%d+) ?%.%. ?(%d+)$", "^%a%w* from (%d+) to (%d+)$" }
local AT_LEAST = { "at least (%d+) time", "^(%d+) or more" }
-- stylua: ignore
local AT_MOST = {
  "at most (%d+) time", "up to (%d+) time", "no more than (%d+) time", "max[imu]*%.? o?f? ?(%d+) time",
  "(%d+) times,? max", "(%d+) times at most", "%f[%a]max[imu]*[.:= ]+(%d+)%)?$", "^up to (%d+)$", "^retry (%d+) times?$",
  "^(%d+) tries$",
}
-- stylua: ignore
local SYNONYMS = {
  once = "1 time", twice = "2 times", two = "2", three = "3", four = "4", five = "5", six = "6", seven = "7",
  eight = "8", nine = "9", ten = "10", one = "1", forever = "1..*", attempts = "tries", retries = "tries",
  rounds = "times",
}
local ITERATIONS = strings.set("forall each every all over per")

local function count(text)
  if text == "*" or text == "n" then
    return -1
  elseif not text:find("^%d+$") then
    return nil
  end
  return #text > 9 and 999999999 or tonumber(text)
end

local function first_match(text, patterns)
  for _, pattern in ipairs(patterns) do
    local first, second = text:match(pattern)
    if first then
      return count(first), second and count(second)
    end
  end
  return nil
end

---The least and greatest number of rounds, as far as the words give them; -1 is any number.
---@param guard string?
---@return integer? least
---@return integer? most
function rounds.bounds(guard)
  local text = (strings.squeeze(guard) or ""):lower():gsub(" ?%?$", ""):gsub("%a+", SYNONYMS)
  text = text:gsub("^repeat ", ""):gsub("^for ", ""):gsub("^exactly ", "")
  local least, most = first_match(text:gsub("^(%d+) to (%d+) times$", "%1..%2"):gsub(" times$", ""), RANGES)
  local from, to = first_match(text, COUNTERS)
  local exact = first_match(text, EXACT)
  -- A longer counter, unlike "1000 times", is seldom meant to be tested round by round.
  if not exact and to and to - from < rounds.LONGEST then
    exact = to - from + 1
  end
  local as_times = text:gsub("(%d) tries", "%1 times"):gsub("(%d) iterations", "%1 times")
  return least or exact or first_match(as_times, AT_LEAST),
    most or exact or first_match(text, AT_MOST) or first_match(as_times, AT_MOST)
end

local counts = {}

---Whether words plainly say how often a loop runs, or over what.
---@param guard string
---@return boolean
function rounds.is_count(guard)
  if counts[guard] == nil then
    local text, least, most = guard:lower(), rounds.bounds(guard)
    local goes_through = text:find("^for ?each") or text:find("^for ") or first_match(text, COUNTERS)
    counts[guard] = (least or most or goes_through) ~= nil
  end
  return counts[guard]
end

---The part of a loop frame's guard that says when it goes on: all of it, what follows its bounds, or nothing.
---@param guard string
---@return string?
function rounds.condition(guard)
  local bounds, rest = guard:match("^(%b())%s*(%S.*)$")
  if bounds and rounds.is_count(bounds) then
    return rounds.condition(rest:match("^%[(.*)%]$") or rest)
  end
  local text = guard:lower()
  if rounds.is_count(guard) or ITERATIONS[text:match("^%a*")] or text:find("^%a*%s?times$") then
    return nil
  end
  -- "poll until done" says what a round does, and then when it goes on.
  return guard:match("^.- (until .+)$") or guard:match("^.- while (.+)$") or guard
end

return rounds
