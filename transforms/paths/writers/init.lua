-- The formats of a path plan. In any other, the plan is written as a test suite.
local notations = require("weft.notations")
local suite_writers = require("transforms.suites.writers")
local weft = require("weft")

---@class paths.Format: weft.Format a row of transforms/formats.lua
---@field writes_paths true
---@field module string returns `function(plan, stream, options, name)`
---@field marks? boolean it can mark a test

local FORMATS = notations.rows("writes_paths")

local writers = { options = suite_writers.options }

---What --format takes. One that suites have too is listed with theirs.
writers.names = FORMATS:collect("name")
  :reject(function(name)
    return weft.list(suite_writers.names):includes(name)
  end)
  :union(suite_writers.names)

local function by_output(output)
  if output and (output:find("/$") or weft.file_kind(output) == "folder") then
    return nil
  end
  local extension = weft.path.extension(output or "")
  return extension == "" and FORMATS[1] or notations.rows("writes_paths", nil, extension)[1]
end

---Refuses options that name no format.
---@param options table
---@return paths.Format? format nil for one that all test suites have
function writers.choose(options)
  local format
  if options.format then
    format = FORMATS:indexBy("name")[options.format]
  else
    format = by_output(options.output)
  end
  if options.mark and not (format and format.marks) then
    weft.raise("option/conflict", nil, "--mark is for the formats svg and dot")
  elseif not format then
    suite_writers.choose(options)
  end
  return format
end

---@param plan paths.Plan
---@param format paths.Format?
---@param options table
function writers.write(plan, format, options)
  if not format then
    suite_writers.write({ require("transforms.paths.suite").create(plan) }, options)
    return
  end
  weft.transaction(function()
    local stream = weft.output(options.output)
    require(format.module)(plan, stream, options, format.name)
    stream:close()
  end)
end

return writers
