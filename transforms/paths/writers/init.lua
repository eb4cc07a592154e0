-- The formats of a path plan. In any other, the plan is written as a test suite.
local suite_writers = require("transforms.suites.writers")
local weft = require("weft")

---@class paths.Format
---@field name string
---@field module string returns `function(plan, stream, options, name)`
---@field extensions string[] "" stands for standard output too
---@field marks? boolean it can mark a test

-- stylua: ignore
---@type paths.Format[]|weft.List
local FORMATS = weft.list({
  { name = "plan", module = "transforms.paths.writers.text", extensions = { "", "txt", "plan" } },
  { name = "offline", module = "transforms.paths.writers.offline", extensions = {} },
  { name = "svg", module = "transforms.paths.writers.picture", extensions = { "svg" }, marks = true },
  { name = "dot", module = "transforms.paths.writers.picture", extensions = { "dot", "gv" }, marks = true },
  { name = "xlsx", module = "transforms.paths.writers.xlsx", extensions = { "xlsx" } },
})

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
  return FORMATS:any(function(format)
    return weft.list(format.extensions):includes(weft.path.extension(output or ""))
  end)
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
