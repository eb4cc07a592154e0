-- The text of a baseline. Every entry is a line that stands alone, so the file sorts, diffs and merges:
--
--   RULE KEY | view LABEL | [SCOPE] | DETAIL | N times
--
-- All that follows the key is optional. An entry of format 1 is only RULE KEY, and accepts whatever has that key; in
-- format 2, `| unpinned` marks such a one. A comment of a fixed form records each view.
local weft = require("weft")
local stored = require("weft.stored")
local strings = require("weft.strings")

local file = {}

---@class baseline.Entry
---@field rule string
---@field key string
---@field label string tells apart the views of one viewpoint
---@field scope string the elements concerned, or the `forbid`
---@field detail string
---@field count integer
---@field is_unpinned? boolean
---@field where? weft.Position

---@class baseline.Record what a baseline remembers of a view, to know it again
---@field viewpoint string
---@field label string its name in quotes, a number, or nothing
---@field names string[] of its outermost elements
---@field digest? string
---@field where? weft.Position

---@class baseline.File
---@field path string
---@field version number
---@field is_labelled boolean it states its version
---@field lines string[]
---@field entries baseline.Entry[]|weft.List
---@field records baseline.Record[]|weft.List

local SEPARATOR, UNPINNED, BOM = " | ", " | unpinned", "\u{FEFF}"
local HEADER = ("# %s. --prune-baseline drops the findings that are fixed; nothing adds any."):format(
  stored.label("baseline")
)

---A text as it stands in an entry.
---@param text string
function file.escape(text)
  return strings.trim((text:gsub("%c", " "):gsub("|", "\\|")))
end

---@param entry baseline.Entry
---@return string
function file.viewpoint_of(entry)
  return entry.rule:match("^[^/]*")
end

local function label_of(field)
  return field:match("^view (%d+)$") or field:match('^view (".*")$')
end

local function scope_of(field)
  return field:match("^%[(.*)%]$")
end

local function count_of(field)
  return math.tointeger(tonumber(field:match("^(%d+) times?$")))
end

---A detail, which must not look like another field.
---@param text string
function file.escape_detail(text)
  text = file.escape(text)
  local is_like_another = label_of(text) or scope_of(text) or count_of(text)
  return (is_like_another or text == "unpinned") and "\\" .. text or text
end

---@param entry baseline.Entry
---@return string
function file.spell(entry)
  local fields = { strings.trim(entry.rule .. " " .. entry.key) }
  if entry.is_unpinned then
    return fields[1] .. UNPINNED
  end
  fields[#fields + 1] = entry.label ~= "" and "view " .. entry.label or nil
  fields[#fields + 1] = entry.scope ~= "" and "[" .. entry.scope .. "]" or nil
  fields[#fields + 1] = entry.detail ~= "" and entry.detail or nil
  fields[#fields + 1] = entry.count ~= 1 and entry.count .. " times" or nil
  return table.concat(fields, SEPARATOR)
end

---@param record baseline.Record
---@return string
function file.spell_record(record)
  local view = strings.trim(record.viewpoint .. " " .. record.label)
  return ("# view %s | %s | %s"):format(view, table.concat(record.names, ", "), record.digest)
end

local function split(text, separator)
  return strings.matches(text .. separator, "(.-)" .. separator)
end

---@return baseline.Record?
local function read_record(text, where)
  local viewpoint, label, names, digest = text:match("^# view (%S+) ?(.-) | (.*) | (%x+)$")
  names = viewpoint and split(names, ", "):excluding("")
  return viewpoint and { viewpoint = viewpoint, label = label, names = names, digest = digest, where = where }
end

---@param entry baseline.Entry
local function read_fields(entry, text)
  local fields, next_field = split(text, SEPARATOR), 2
  local function take(read)
    local value = fields[next_field] and read(strings.trim(fields[next_field]))
    next_field = value and next_field + 1 or next_field
    return value
  end
  entry.key, entry.label, entry.scope = strings.trim(fields[1]), take(label_of) or "", take(scope_of) or ""
  entry.detail = take(function(field)
    return not count_of(field) and field
  end) or ""
  entry.count = take(count_of) or 1
  if fields[next_field] then
    weft.raise("baseline/syntax", entry.where, "expected a count such as '2 times', not '%s'", fields[next_field])
  end
end

---@param version number? that the file states
---@return baseline.Entry
local function read_entry(text, version, where)
  local rule, rest = text:match("^([^%s/]+/%S+)(.*)$")
  if text:find("^[<=>|][<=>|][<=>|][<=>|]") then
    weft.raise("baseline/syntax", where, "this is the mark of a merge conflict; keep the lines of both sides")
  elseif not rule then
    weft.raise("baseline/syntax", where, "expected a criterion such as layered/upward-use")
  elseif not version and rest:find(SEPARATOR, 1, true) then
    weft.raise("baseline/syntax", where, "this entry needs the first line '# %s'", stored.label("baseline"))
  end
  local entry = { rule = rule, label = "", scope = "", detail = "", count = 1, where = where }
  local unpinned = (version or 1) < 2 and rest or rest:match("^(.*)" .. UNPINNED .. "$")
  if unpinned then
    entry.key, entry.is_unpinned = strings.trim(unpinned), true
  else
    read_fields(entry, rest)
  end
  return entry
end

---@param path string
---@return baseline.File
function file.read(path)
  if not weft.file_kind(path) then
    weft.raise("file/unreadable", path, "no such baseline; --create-baseline writes one")
  end
  local text, entries, records = weft.read_text(path), weft.list(), weft.list()
  local version = stored.admit_text("baseline", text, path)
  local lines = text == "" and {} or strings.matches(text:gsub("\n$", "") .. "\n", "([^\n]*)\n")
  for number, line in ipairs(lines) do
    local filled, where = strings.filled(line), { file = path, line = number }
    if filled and filled:sub(1, 1) == "#" then
      records:add(read_record(filled, where))
    elseif filled then
      entries:add(read_entry(filled, version, where))
    end
  end
  local read = { path = path, lines = lines, entries = entries, records = records }
  read.version, read.is_labelled = version or 1, version ~= nil
  return read
end

---@param path string
---@param records baseline.Record[]
---@param entries baseline.Entry[]
function file.create(path, records, entries)
  local lines = weft.list({ HEADER })
  lines:addAll(weft.list(records):collect(file.spell_record):sortBy())
  lines:addAll(weft.list(entries):collect(file.spell):sortBy())
  weft.write(path, lines:including(""):join("\n"))
end

---Writes the file anew, in today's format. The team's comments, order and line ends stay.
---@param read baseline.File
---@param replacements table<integer, string[]> by the number of the line that they stand in for
---@param added string[] lines that go after the header
function file.edit(read, replacements, added)
  local lines, pending = weft.list(), added
  if not read.is_labelled then
    lines, pending = weft.list({ HEADER }):union(added), {}
  end
  for number, line in ipairs(read.lines) do
    local relabelled, is_header = line:gsub("^([# \t]*)weft baseline, format %d+", "%1" .. stored.label("baseline"))
    lines:addAll(replacements[number] or { relabelled })
    if is_header > 0 then
      lines:addAll(pending)
      pending = {}
    end
  end
  local bytes = weft.read_bytes(read.path)
  local text = lines:including(""):join(bytes:find("\r\n", 1, true) and "\r\n" or "\n")
  weft.write(read.path, bytes:sub(1, #BOM) == BOM and BOM .. text or text)
end

return file
