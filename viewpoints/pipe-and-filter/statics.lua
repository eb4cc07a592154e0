-- The static fields through which filters could pass data behind the backs of their pipes.
local classes = require("weft.viewpoints.classes")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local statics = {}

---The methods by which the JDK's collections, buffers and atomic values change.
statics.MUTATORS = strings.matches(
  [[add addFirst addLast offer offerFirst offerLast push put putFirst putLast putIfAbsent compute
  computeIfAbsent computeIfPresent merge replace set remove removeFirst removeLast removeIf poll pollFirst pollLast pop
  take append insert increment decrement incrementAndGet decrementAndGet getAndIncrement getAndDecrement addAndGet
  getAndAdd getAndSet compareAndSet updateAndGet getAndUpdate accumulateAndGet]],
  "%S+"
)
---The classes that have them. Others, such as String and BigDecimal, use those names for making new values.
statics.CONTAINERS = strings.matches(
  "Collection List Set Map Queue Deque Stack Vector Hashtable Properties Atomic Adder StringBu ThreadLocal",
  "%S+"
)

local function is_container(name)
  return name:find("^java%.")
    and statics.CONTAINERS:exists(function(word)
      return name:match("[^.]*$"):find(word, 1, true)
    end)
end

local function is_taken_by(use, type)
  local parameters = weft.list(classes.descriptor_types(use.target_descriptor))
  table.remove(parameters)
  return parameters:includes(type) or parameters:exists(is_container)
end

-- Class files do not say whose method is called. The first call on that line that could be the field's is taken for it.
local function is_mutated(uses, index)
  local type = classes.descriptor_types(uses[index].target_descriptor)[1]
  for next = index + 1, is_container(type) and #uses or 0 do
    local use = uses[next]
    if use.line ~= uses[index].line then
      break
    elseif use.kind == "call" and use.target == type then
      return statics.MUTATORS:includes(use.target_member)
    elseif use.target_descriptor:find("^%(") and is_taken_by(use, type) then
      break
    end
  end
  return false
end

-- A method that looks a value up in a map before it puts one there only remembers its results.
local function is_cache(uses, index)
  local type = classes.descriptor_types(uses[index].target_descriptor)[1]
  return type:find("Map$")
    and weft.list(uses):exists(function(use)
      return use.target == type and (use.target_member == "get" or use.target_member == "computeIfAbsent")
    end)
end

---@class pipes.Access
---@field unit conformance.Unit of the filter
---@field line? integer
---@field is_variable? boolean the filter itself uses it, and it is not final
---@field is_change? boolean

---Notes the static fields that a method uses, and those of the static methods that it calls outside the filters.
local function note_accesses(check, uses, note, seen, entry)
  for index, use in ipairs(uses) do
    if use.kind == "static-read" or use.kind == "static-write" then
      local field = classes.member_of(check.code, use)
      local owner = field and field.owner or use.target
      if not (check.mapping:owners(owner)[1] or (field and field.flags & classes.SYNTHETIC ~= 0)) then
        local is_refilled = is_mutated(uses, index) and not (entry and is_cache(uses, index))
        note(check.code:source_name(owner) .. "." .. use.target_member, {
          line = (entry or use).line,
          is_variable = not entry and field and field.flags & classes.FINAL == 0,
          is_change = use.kind == "static-write" or is_refilled,
        })
      end
    elseif use.kind == "static-call" then
      local lineage = check.code.by_name[use.target]
        and classes.supertypes(check.code, use.target):including(use.target)
      for _, class in ipairs(lineage or {}) do
        local unit, key = check.code.by_name[class], class .. " " .. use.target_member
        if unit and not (seen[key] or check.mapping:owners(class)[1]) then
          seen[key] = true
          note_accesses(check, classes.touches(check.code, unit)[use.target_member] or {}, note, seen, entry or use)
        end
      end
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
      local function note(field, access)
        by_field[field], access.unit = by_field[field] or {}, unit
        is_mutable[field] = is_mutable[field] or access.is_variable or access.is_change
        tables.append(by_field[field], filter, access)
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
