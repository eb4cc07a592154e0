-- Dates and times as people, spreadsheets and test runners write them.
local dates = {}

local DAY = 86400

---A date, with any time after it, as text that sorts. 01/02/2024 could be either of two, and is none.
---@param text string
---@return string?
function dates.sortable(text)
  local year, month, day, time = text:match("^(%d%d%d%d)[-/.](%d%d?)[-/.](%d%d?)%f[%D]T? ?(.*)$")
  if not year then
    day, month, year, time = text:match("^(%d%d?)%.(%d%d?)%.(%d%d%d%d)%f[%D] ?(.*)$")
  end
  local hour, minute, second, rest = (time == "" and "0:00" or time or ""):match("^(%d%d?):(%d%d):?(%d?%d?)(.*)$")
  local half = (rest or ""):lower():match("^%s*([ap])m$")
  if half then
    hour, rest = tonumber(hour) % 12 + (half == "p" and 12 or 0), ""
  end
  return hour and ("%s-%02d-%02d %02d:%s:%02d%s"):format(year, month, day, hour, minute, tonumber(second) or 0, rest)
end

-- Years are counted from March, so that a leap day is the last of its year.
local function day_number(year, month, day)
  year, month = year + (month - 3) // 12, (month - 3) % 12
  return 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day
end

-- Seconds east of Greenwich; nil for a name such as CST, which several zones have.
local function offset_of(zone)
  zone = zone:upper():gsub("^UTC", ""):gsub("^GMT", ""):gsub("^Z$", "")
  local sign, hours, minutes = (zone == "" and "+0" or zone):match("^([+-])(%d%d?):?(%d?%d?)$")
  return sign and tonumber(sign .. 60) * (hours * 60 + (tonumber(minutes) or 0))
end

---The earliest and the latest instant that a text can mean, in seconds: for a date its day, and for what is no date
---all time. A time without a zone is in UTC.
---@param text? string
---@return number earliest
---@return number latest
function dates.span(text)
  local sortable = dates.sortable(text or "") or ""
  local year, month, day, hour, minute, second, zone = sortable:match("^(%d+)-(%d+)-(%d+) (%d+):(%d+):([%d.,]+) ?(.*)$")
  local offset, seconds = year and offset_of(zone), year and tonumber((second:gsub(",", ".")))
  if not (text and offset and seconds) then
    return -math.huge, math.huge
  end
  local instant = day_number(year, month, day) * DAY + hour * 3600 + minute * 60 + seconds - offset
  return instant, text:find(":") and instant or instant + DAY - 0.001
end

return dates
