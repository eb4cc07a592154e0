-- Which of the views that a baseline remembers is which view of this run. A view is known by what it holds and not by
-- its path, so it may be moved, edited, or given in another order.
local weft = require("weft")
local file = require("transforms.conformance.baseline.file")
local tables = require("weft.tables")
local views = require("transforms.conformance.views")

local roster = {}

local DIGEST_LENGTH = 8

---@param view conformance.View
---@return baseline.Record
local function record_of(view)
  local name = view.settings.name
  local outermost = view:all("view.Named"):reject(function(element)
    return element:isKindOf("view.View") or views.parent(element)
  end)
  return {
    viewpoint = view.viewpoint.name,
    label = name and '"' .. file.escape(name) .. '"' or "",
    names = outermost:collect("name"):collect(file.escape):asSet():sortBy(),
    digest = weft.digest(weft.serialize(view.model, "xmi")):sub(1, DIGEST_LENGTH),
  }
end

local function id_of(viewpoint, label)
  return viewpoint .. " " .. label
end

---The id of the view that an entry belongs to.
---@param entry baseline.Entry
function roster.id_of_entry(entry)
  return id_of(file.viewpoint_of(entry), entry.label)
end

---@param record baseline.Record
function roster.id_of(record)
  return id_of(record.viewpoint, record.label)
end

local function key_of(entry)
  return entry.rule .. " " .. entry.key .. " " .. entry.scope
end

---@class baseline.Remembered: baseline.Record
---@field keys table<string, true> of its entries
---@field size integer how many keys

---The views of a file, also those whose comment is gone.
---@param read baseline.File
---@return baseline.Remembered[]
local function remembered(read)
  local list, by_id = {}, {}
  local function admit(record)
    local id = roster.id_of(record)
    if not by_id[id] then
      by_id[id] = tables.merge(record, { keys = {}, size = 0 })
      list[#list + 1] = by_id[id]
    end
    return by_id[id]
  end
  for _, record in ipairs(read.records) do
    admit(record)
  end
  for _, entry in ipairs(read.entries:reject("is_unpinned")) do
    local record = admit({ viewpoint = file.viewpoint_of(entry), label = entry.label, names = {} })
    local key = key_of(entry)
    record.size, record.keys[key] = record.size + (record.keys[key] and 0 or 1), true
  end
  return list
end

local function is_named(record)
  return record.label:sub(1, 1) == '"'
end

---How sure it is that the two are one view, or nil if they are not.
---@param old baseline.Remembered
---@param new baseline.Record
---@param entries baseline.Entry[] what the view finds today
---@return number?
local function likeness(old, new, entries)
  if old.viewpoint ~= new.viewpoint then
    return nil
  elseif is_named(old) and is_named(new) then
    return old.label == new.label and 8 or nil
  elseif old.digest == new.digest then
    return 4
  end
  local found = weft.list(entries):collect(key_of)
  local share_of_keys = found:asSet():count(function(key)
    return old.keys[key]
  end) / math.max(old.size, 1)
  local shared, fewest = #weft.list(old.names):intersection(new.names), math.min(#old.names, #new.names)
  if share_of_keys > 0.5 or 2 * shared >= fewest then
    return 2 * share_of_keys + shared / math.max(#old.names, #new.names, 1)
  end
end

---Gives the views that the baseline does not know a label that it has not used, whatever their order.
---@param records baseline.Record[]
---@param taken table<string, any>
local function label_newcomers(records, taken)
  for _, record in ipairs(weft.list(records):sortBy(file.spell_record)) do
    local number = 1
    while taken[roster.id_of(record)] do
      number = number + 1
      record.label = tostring(number)
    end
    taken[roster.id_of(record)] = true
  end
end

---Each view's record, under the label that its entries have in the file.
---@param all conformance.View[]
---@param entries table<conformance.View, baseline.Entry[]> what each finds today
---@param read? baseline.File
---@return table<conformance.View, baseline.Record>
function roster.of(all, entries, read)
  local olds, records, candidates = read and remembered(read) or {}, {}, weft.list()
  for _, view in ipairs(all) do
    records[view] = record_of(view)
    for _, old in ipairs(olds) do
      local score = likeness(old, records[view], entries[view] or {})
      candidates:add(score and { old = old, new = records[view], doubt = -score })
    end
  end
  local is_paired = {}
  for _, pair in ipairs(candidates:sortBy("doubt")) do
    if not (is_paired[pair.old] or is_paired[pair.new]) then
      is_paired[pair.old], is_paired[pair.new], pair.new.label = true, true, pair.old.label
    end
  end
  local newcomers = weft.list(all):collect(function(view)
    return not is_paired[records[view]] and records[view] or nil
  end)
  label_newcomers(newcomers, weft.list(olds):indexBy(roster.id_of))
  return records
end

return roster
