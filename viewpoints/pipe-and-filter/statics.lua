-- The static fields through which filters could pass data behind the backs of their pipes.
local changes = require("weft.viewpoints.changes")
local classes = require("weft.viewpoints.classes")
local tables = require("weft.tables")
local weft = require("weft")

local statics = {}

---@class pipes.Access
---@field unit conformance.Unit of the filter
---@field line? integer

---@class pipes.Entry the static call that leads out of the filter, or further
---@field line? integer in the filter
---@field altered? string the type of the result, if the caller changes that

---Notes the static fields that a method uses, and those of the static methods that it calls outside the filters.
---@param entry? pipes.Entry
local function note_accesses(check, uses, note, seen, entry)
  local code = check.code
  -- Outside the filters, a cache is no shared state.
  local function is_altered(index)
    return changes.alters(code, uses, index) and not (entry and changes.is_cache(uses, index))
  end
  local function note_field(index, use)
    local field = classes.member_of(code, use) or { owner = use.target, flags = classes.FINAL }
    if check.mapping:owners(field.owner)[1] or field.flags & classes.SYNTHETIC ~= 0 then
      return
    end
    local is_variable = not entry and field.flags & classes.FINAL == 0
    local is_handed_out = entry and entry.altered == classes.result_type(use.target_descriptor)
    local is_mutable = use.kind == "static-write" or is_variable or is_handed_out or is_altered(index)
    note(code:source_name(field.owner) .. "." .. use.target_member, (entry or use).line, is_mutable)
  end
  local function follow(index, use)
    local altered = is_altered(index) and classes.result_type(use.target_descriptor) or nil
    for _, class in ipairs(classes.supertypes(code, use.target):including(use.target)) do
      local unit, key = code.by_name[class], ("%s %s %s"):format(class, use.target_member, altered)
      if unit and not (seen[key] or check.mapping:owners(class)[1]) then
        seen[key] = true
        local called = classes.touches(code, unit)[use.target_member] or {}
        note_accesses(check, called, note, seen, { line = (entry or use).line, altered = altered })
      end
    end
  end
  for index, use in ipairs(uses) do
    if use.kind == "static-read" or use.kind == "static-write" then
      note_field(index, use)
    elseif use.kind == "static-call" and code.by_name[use.target] then
      follow(index, use)
    end
  end
end

---For each static field outside the filters that can change, its accesses by each filter.
---@param check conformance.Check
---@return table<string, table<weft.Object, pipes.Access[]>>
function statics.mutable(check)
  local by_field, is_mutable = {}, {}
  for _, filter in ipairs(check:each_judged("Filter")) do
    for _, unit in ipairs(weft.list(check.mapping:units_of(filter)):select("index")) do
      local seen = {}
      local function note(field, line, can_change)
        by_field[field], is_mutable[field] = by_field[field] or {}, is_mutable[field] or can_change
        tables.append(by_field[field], filter, { unit = unit, line = line })
      end
      for _, uses in pairs(classes.touches(check.code, unit)) do
        note_accesses(check, uses, note, seen)
      end
    end
  end
  for field in pairs(by_field) do
    by_field[field] = is_mutable[field] and by_field[field] or nil
  end
  return by_field
end

return statics
