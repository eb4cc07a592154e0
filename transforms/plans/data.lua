-- Data pools: records written in the plan, or rows of a CSV or XLSX file.
local conditions = require("transforms.plans.conditions")
local sheet = require("weft.sheet")
local texts = require("transforms.plans.texts")
local weft = require("weft")

local HEADER_ROWS = 50

local data = {}

---The keys of all ${names} in the plan, which tell a header from a title above it.
local function names_in_use(plan)
  local known = plan:memo("names in use")
  if not known.keys then
    known.keys = {}
    for _, file in ipairs(plan.files) do
      for name in weft.serialize(file.model, "xmi"):gmatch("%${([^{}|]+)") do
        known.keys[texts.key(name)], known.keys[texts.key(name:match("[^.]*$"))] = true, true
      end
    end
  end
  return known.keys
end

-- The first row that has a name which the plan uses, and is not much emptier than the others; else the first fullest.
---@return integer
---@return boolean is_named whether it has such a name
local function header_index(plan, pool, rows)
  local wanted = setmetatable({}, { __index = names_in_use(plan) })
  for _, name in ipairs(pool.secrets:union({ pool.key })) do
    wanted[texts.key(name)] = true
  end
  local candidates = weft.list()
  for index = 1, math.min(#rows, HEADER_ROWS) do
    local keys = weft.list(rows[index]):collect(texts.key):asSet():excluding("")
    local named = keys:count(function(key)
      return wanted[key] ~= nil
    end)
    candidates[index] = { index = index, filled = #keys, named = named }
  end
  local fullest = candidates:collect("filled"):max()
  local header = candidates:any(function(row)
    return row.named > 1 or row.named == 1 and 2 * row.filled > fullest
  end) or candidates:any(function(row)
    return row.filled == fullest
  end)
  return header and header.index or 1, header ~= nil and header.named > 0
end

-- Notes and cover pages come before the data, and have no records under a name that the plan uses.
local function likeliest_sheet(plan, pool, sheets)
  return sheets:any(function(each)
    local index, is_named = header_index(plan, pool, each.rows)
    return is_named and index < #each.rows
  end) or sheets:any(function(each)
    return each.rows[1] ~= nil
  end)
end

local function choose_sheet(plan, pool, path)
  local sheets = weft.list(sheet.all(path))
  if not pool.sheet then
    return likeliest_sheet(plan, pool, sheets)
  end
  local found = sheets:any(function(each)
    return texts.key(each.name) == texts.key(pool.sheet)
  end)
  local format = "%s has no sheet '%s'; it has '%s'"
  return found or plan:complain(pool, "dangling", format, path, pool.sheet, sheets:collect("name"):join("', '"))
end

local function read_file(plan, pool, add_field, records)
  local path = plan:beside(pool, pool.file)
  local chosen = path and choose_sheet(plan, pool, path)
  local rows = chosen and chosen.rows or {}
  local start = header_index(plan, pool, rows)
  local header, keys, seen = rows[start] or {}, {}, {}
  for column, title in ipairs(header) do
    keys[column] = title ~= "" and add_field(title)
    if keys[column] and seen[keys[column]] then
      plan:complain({ file = path, line = header.line, column = 1 }, "duplicate", "two columns are called '%s'", title)
    end
    seen[keys[column]] = true
  end
  for index = start + 1, #rows do
    local row, values, filled, repeats = rows[index], {}, false, true
    local where = { file = path, line = row.line, column = 1 }
    for column, key in ipairs(keys) do
      if key then
        values[key] = row[column] or ""
        filled, repeats = filled or values[key] ~= "", repeats and values[key] == header[column]
      end
    end
    if table.concat(row, "", #header + 1) ~= "" and weft.path.extension(path or "") ~= "xlsx" then
      plan:complain(where, "malformed", "this row has more cells than the header; quote a value that holds a separator")
    end
    records[#records + 1] = filled and not repeats and { values = values, where = where } or nil
  end
end

local function label_records(plan, pool, fields, by_key, records)
  local function field_named(name)
    local hint = weft.suggest(name, weft.list(fields):collect("name"))
    return by_key[texts.key(name)]
      or records[1] and plan:complain(pool, "dangling", "'%s' has no field '%s'%s", pool.name, name, hint)
  end
  for _, name in ipairs(pool.secrets) do
    (field_named(name) or {}).secret = true
  end
  local naming = pool.key and field_named(pool.key) or weft.list(fields):reject("secret")[1]
  if naming and naming.secret then
    naming = nil
  end
  local taken = {}
  for index, record in ipairs(records) do
    local text = record.label or naming and record.values[naming.key] or ""
    local label = text ~= "" and texts.label(text) or "#" .. index
    record.label = label
    while taken[record.label] do
      taken[label] = taken[label] + 1
      record.label = ("%s (%d)"):format(label, taken[label])
    end
    taken[record.label] = 1
  end
end

---All records of a pool.
---@param plan plans.Plan
---@param pool weft.Object
---@return plans.Dimension
function data.read(plan, pool)
  local known = plan:memo("data")
  if not known[pool] then
    local fields, by_key, records = {}, {}, {}
    local function add_field(name)
      local key = texts.key(name)
      if not by_key[key] then
        by_key[key] = { name = name, key = key, secret = texts.sounds_secret(name) }
        fields[#fields + 1] = by_key[key]
      end
      return key
    end
    if pool.file then
      read_file(plan, pool, add_field, records)
    end
    for _, record in ipairs(pool.records) do
      local values = {}
      for _, assignment in ipairs(plan:assignments(record, "values")) do
        values[add_field(assignment.name)] = assignment.value
      end
      records[#records + 1] = { values = values, label = record.name, where = record }
    end
    label_records(plan, pool, fields, by_key, records)
    known[pool] =
      { name = pool.name or "", fields = fields, by_key = by_key, choices = records, labelled = true, pool = true }
  end
  return known[pool]
end

local function field_key(pool, name)
  local key, prefix = texts.key(name), texts.key(pool.name) .. "."
  if not pool.by_key[key] and key:sub(1, #prefix) == prefix then
    key = key:sub(#prefix + 1)
  end
  return pool.by_key[key] and key
end

local function filter(plan, pools, object, condition)
  local names = weft.list(texts.template(condition) or {}):collect(function(part)
    return type(part) == "table" and part.name or nil
  end)
  for index, pool in ipairs(pools) do
    if names:forAll(function(name)
      return field_key(pool, name)
    end) then
      local holds = conditions.compile(plan, object, condition, function(operand)
        local template = weft.list(texts.template(operand) or {})
        return function(record)
          local parts = template:collect(function(part)
            return type(part) == "table" and (record.values[field_key(pool, part.name)] or "") or part
          end)
          return parts:join("")
        end
      end)
      local kept = weft.list(pool.choices):select(function(record)
        local truth, cause = true, nil ---@type boolean?, string?
        if holds then
          truth, cause = holds(record)
        end
        return truth or cause and plan:complain(record.where, "malformed", "%s", cause)
      end)
      pools[index] = setmetatable({ choices = kept }, { __index = pool })
      return
    end
  end
  local fields = weft.list(pools):collect("fields"):collect("name"):join(", ")
  plan:complain(object, "unbound", '"%s" must use the fields of one data pool; there are: %s', condition, fields)
end

---The records of the pools that meet the `where` of a scenario or loop.
---@param plan plans.Plan
---@param object weft.Object
---@param pools weft.Object[]
---@return plans.Dimension[]
function data.select(plan, object, pools)
  local dimensions = {}
  for index, pool in ipairs(pools) do
    dimensions[index] = data.read(plan, pool)
  end
  for _, condition in ipairs(object.where) do
    filter(plan, dimensions, object, condition)
  end
  return dimensions
end

return data
