-- A folder of generated files, some of whose text is hand-written.
--
-- Its manifest records, for each file of the last run, a digest of the text outside the regions and of each region's
-- generated body. Whatever no longer has its digest is hand-written, and hand-written text is moved but never
-- dropped. Without a record, every region that holds other text than the template's counts as hand-written.
local json = require("weft.json")
local locator = require("weft.locator")
local regions = require("weft.generation.regions")
local weft = require("weft.base")

local MANIFEST_VERSION = 1
local LOST_HEADING = "Hand-written regions that %s no longer has. Each goes back if its region returns.\n"
  .. "Move what you need, then delete this file.\n"

---@class weft.FileRecord
---@field frame string
---@field regions? table<string, string>

---@class weft.GeneratedFolder
---@field path string
---@field counts {written: integer, unchanged: integer, removed: integer, stale: integer}
---@field private check boolean
---@field private manifest? string
---@field private old table<string, weft.FileRecord>
---@field private new table<string, weft.FileRecord>
local Folder = {}
Folder.__index = Folder

---@param text string
local function digest(text)
  return weft.digest(text):sub(1, 16)
end

---A file's text as a template would give it, and whether the file has Windows line ends.
---@param bytes string
---@return string, boolean
local function normalise(bytes)
  local first_end = bytes:find("\n", 1, true)
  local windows = first_end ~= nil and bytes:byte(first_end - 1) == 13
  bytes = bytes:sub(1, 3) == "\u{FEFF}" and bytes:sub(4) or bytes
  return windows and bytes:gsub("\r\n", "\n") or bytes, windows
end

---@param path string
---@param text string
---@param repeats? boolean
local function parse_file(path, text, repeats)
  return regions.parse(text, function(offset, cause)
    local where = locator(path, text)(offset)
    weft.raise("generation/markers", where, "%s; repair the markers, so that no hand-written text is lost", cause)
  end, repeats)
end

---@param parsed weft.RegionText
---@return weft.FileRecord
local function record_of(parsed)
  local record = { frame = digest(regions.frame(parsed)), regions = #parsed > 0 and {} or nil }
  for _, region in ipairs(parsed) do
    record.regions[region.id] = digest(region.body)
  end
  return record
end

---@param region weft.Region
---@param record? weft.FileRecord
local function is_hand_written(region, record)
  local generated = record and record.regions and record.regions[region.id]
  if generated then
    return digest(region.body) ~= generated
  end
  return region.body:find("%S") ~= nil
end

---The name of a file inside the folder, without `.` and `..`; nil if it would lie outside.
---@param name string
---@return string?
function Folder.inside(name)
  local parts = {}
  for part in name:gmatch("[^/]+") do
    if part ~= ".." then
      parts[#parts + 1] = part ~= "." and part or nil
    elseif not table.remove(parts) then
      return nil
    end
  end
  if #parts == 0 or name:find("^/") or name:find("%c") then
    return nil
  end
  return table.concat(parts, "/")
end

---@param path string
---@return table<string, weft.FileRecord>
local function read_manifest(path)
  local bytes = weft.read_output(path)
  if not bytes then
    return {}
  end
  local _, manifest = weft.try(json.decode, (normalise(bytes)), path)
  local files = type(manifest) == "table" and manifest.version == MANIFEST_VERSION and manifest.files
  local valid = type(files) == "table"
  for name, record in pairs(valid and files or {}) do
    valid = valid and type(name) == "string" and Folder.inside(name) == name
    valid = valid and type(record) == "table" and type(record.regions or {}) == "table"
  end
  if not valid then
    local cause = "not a list of generated files that this version of Weft wrote; delete it to start afresh"
    weft.raise("generation/manifest", path, cause)
  end
  return files --[[@as table]]
end

---@param path string
---@param owner string
---@return string
function Folder.manifest_path(path, owner)
  return weft.path.join(path, (".weft-%s.json"):format((owner:gsub("[/%c]", "-"))))
end

---Use it inside weft.transaction. With `check`, nothing is written and what would change is reported.
---@param path string
---@param options {owner: string?, check: boolean?} without an owner there is no manifest
---@return weft.GeneratedFolder
function Folder.open(path, options)
  local manifest = options.owner and Folder.manifest_path(path, options.owner)
  return setmetatable({
    path = path,
    check = options.check or false,
    manifest = manifest,
    old = manifest and read_manifest(manifest) or {},
    new = {},
    counts = { written = 0, unchanged = 0, removed = 0, stale = 0 },
  }, Folder)
end

---Whether the last run wrote that file.
---@param name string
---@return boolean
function Folder:knows(name)
  return self.old[name] ~= nil
end

---@private
---@param path string
---@param state string
function Folder:report_stale(path, state)
  self.counts.stale = self.counts.stale + 1
  weft.write(nil, ("%s: %s\n"):format(path, state))
end

---Moves to FILE.lost the hand-written regions that the new text lacks, and takes back those that it has again.
---@private
---@param path string
---@param orphans weft.Region[]
---@param vacant table<string, boolean> the new text's regions that hold nothing hand-written
---@param bodies table<string, string> receives what comes back
function Folder:exchange_lost(path, orphans, vacant, bodies)
  local lost_path = path .. ".lost"
  local bytes = weft.read_output(lost_path)
  local lost = parse_file(lost_path, bytes and normalise(bytes) or LOST_HEADING:format(weft.path.name(path)), true)
  local changed = #orphans > 0
  for index = #lost, 1, -1 do
    local region = lost[index]
    if vacant[region.id] then
      bodies[region.id], vacant[region.id], changed = region.body, nil, true
      region.before = region.before:gsub("\n\n$", "\n"):gsub("^\n$", "")
      region.opening, region.body, region.closing = "", "", ""
    end
  end
  if self.check or not changed then
    return
  end
  local pieces = { regions.join(lost, {}) }
  for _, region in ipairs(orphans) do
    local format = "protected region '%s' is no longer generated; its text is kept in %s"
    weft.report("generation/text-kept", path, format, region.id, lost_path)
    pieces[#pieces + 1] = "\n" .. region.opening .. region.body .. region.closing:gsub("\n?$", "\n", 1)
  end
  local text = table.concat(pieces)
  if text == LOST_HEADING:format(weft.path.name(path)) then
    weft.remove(lost_path)
  else
    weft.write(lost_path, text)
  end
end

---The new text with the hand-written bodies of the old.
---@private
---@param path string
---@param fresh weft.RegionText
---@param old weft.RegionText
---@param record? weft.FileRecord
---@return string
function Folder:merge(path, fresh, old, record)
  local vacant, bodies, orphans = {}, {}, {}
  local defaults = {}
  for _, region in ipairs(fresh) do
    vacant[region.id], defaults[region.id] = true, region.body
  end
  for _, region in ipairs(old) do
    local emptied = region.body:find("%S") == nil
    if not defaults[region.id] then
      orphans[#orphans + 1] = not emptied and is_hand_written(region, record) and region or nil
    elseif region.body ~= defaults[region.id] and (is_hand_written(region, record) or not record) then
      bodies[region.id], vacant[region.id] = region.body, emptied or nil
    end
  end
  if #fresh > 0 or #orphans > 0 then
    self:exchange_lost(path, orphans, vacant, bodies)
  end
  return regions.join(fresh, bodies)
end

---@param path string
---@param bytes string
---@return string copy
local function keep_copy(path, bytes)
  local copy, number = path .. ".edited", 1
  while weft.file_kind(copy) do
    number = number + 1
    copy = ("%s.edited%d"):format(path, number)
  end
  weft.write(copy, bytes)
  return copy
end

---Says so if text that the last run did not write is being replaced. People do edit a file that has regions, so that
---is copied, and so is one that they made themselves.
---@private
---@param path string
---@param bytes string
---@param old weft.RegionText
---@param record? weft.FileRecord
function Folder:report_edits(path, bytes, old, record)
  if not record then
    if next(self.old) and #old == 0 then
      local copy = keep_copy(path, bytes)
      local format = "the last run did not write this file; it is replaced, and kept as %s"
      weft.report("generation/edits-replaced", path, format, copy)
    end
  elseif digest(regions.frame(old)) == record.frame then
    return
  elseif #old > 0 or record.regions then
    local copy = keep_copy(path, bytes)
    local format = "edits outside the protected regions are replaced; the edited file is kept as %s"
    weft.report("generation/edits-replaced", path, format, copy)
  else
    weft.report("generation/edits-replaced", path, "edits to this generated file are replaced")
  end
end

---Writes a file unless it would stay the same, keeping the hand-written bodies of its regions.
---@param name string as Folder.inside gives it
---@param text string
---@param where? any blamed for faulty markers in `text`
function Folder:put(name, text, where)
  local path, record = weft.path.join(self.path, name), self.old[name]
  local fresh = regions.parse(text, function(offset, cause)
    local line = locator(path, text)(offset).line
    weft.raise("generation/markers", where, "line %d of the text for %s: %s", line, name, cause)
  end)
  self.new[name] = self.manifest and record_of(fresh)

  local bytes = weft.read_output(path)
  local old_text, windows = bytes or "", false
  if not text:find("\r", 1, true) and text:sub(1, 3) ~= "\u{FEFF}" then
    old_text, windows = normalise(old_text)
  end
  local old = parse_file(path, old_text)
  local merged = self:merge(path, fresh, old, record)
  if bytes and merged == old_text then
    self.counts.unchanged = self.counts.unchanged + 1
  elseif self.check then
    self:report_stale(path, bytes and "out of date" or "missing")
  else
    if bytes then
      self:report_edits(path, bytes, old, record)
    end
    weft.write(path, windows and merged:gsub("\n", "\r\n") or merged)
    self.counts.written = self.counts.written + 1
  end
end

---Writes a file only if there is none. It is the user's from then on: never rewritten, never removed.
---@param name string
---@param make_text fun(): string
function Folder:seed(name, make_text)
  local path = weft.path.join(self.path, name)
  self.old[name] = nil
  if weft.file_kind(path) then
    self.counts.unchanged = self.counts.unchanged + 1
  elseif self.check then
    self:report_stale(path, "missing")
  else
    weft.write(path, make_text())
    self.counts.written = self.counts.written + 1
  end
end

---@param path string
---@param bytes string
---@param record weft.FileRecord
local function holds_hand_written_text(path, bytes, record)
  for _, text in ipairs({ bytes, (normalise(bytes)) }) do
    local intact, parsed = weft.try(parse_file, path, text)
    if intact and digest(regions.frame(parsed)) == record.frame then
      return weft.list(parsed):exists(function(region)
        return region.body:find("%S") ~= nil and is_hand_written(region, record)
      end)
    end
  end
  return true
end

---@private
---@param name string
---@param record weft.FileRecord
function Folder:retire(name, record)
  local path = weft.path.join(self.path, name)
  local bytes = weft.read_output(path)
  if not bytes then
    return
  elseif holds_hand_written_text(path, bytes, record) then
    weft.report("generation/text-kept", path, "no longer generated, but kept: it holds hand-written text")
    self.new[name] = record
  elseif self.check then
    self:report_stale(path, "no longer generated")
  else
    weft.remove(path)
    self.counts.removed = self.counts.removed + 1
  end
end

---Removes the files of the last run that this one did not put, unless `keep_others`, and saves the manifest.
---@param options? {keep_others: boolean?}
function Folder:close(options)
  for name, record in pairs(self.old) do
    if options and options.keep_others then
      self.new[name] = self.new[name] or record
    elseif not self.new[name] then
      self:retire(name, record)
    end
  end
  if self.manifest and not self.check then
    local files = next(self.new) and self.new or json.object()
    local manifest = json.encode(json.object("version", MANIFEST_VERSION, "files", files), { indent = 1 })
    weft.write(self.manifest, manifest .. "\n", { keep_unchanged = true })
  end
end

---@return string
function Folder:summary()
  local counts = self.counts
  if self.check then
    return ("%s: %d stale, %d up to date"):format(self.path, counts.stale, counts.unchanged)
  end
  local format = "%s: %d written, %d unchanged, %d removed"
  return format:format(self.path, counts.written, counts.unchanged, counts.removed)
end

return Folder
