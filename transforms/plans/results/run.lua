-- Generates an engine's tests, runs them, and reads what they report.
local engines = require("transforms.plans.engines")
local generate = require("transforms.plans.generate")
local read_results = require("transforms.plans.results.read")
local strings = require("weft.strings")
local weft = require("weft")
local words = require("weft.words")

local SHOWN_BYTES = 3000

---@class plans.Job
---@field folder string of the generated files, where the command runs
---@field results string where it is to leave its results
---@field plan string the plan's folder
---@field arguments string[] what followed `--` on the command line
---@field python fun(...: string): string the first Python that has these modules

local function python(...)
  local modules = table.concat({ ... }, ", ")
  local probe = "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"
  for _, program in ipairs({ "python3", "/usr/bin/python3" }) do
    local started, status = weft.catch(weft.spawn, { program, "-c", probe, ... })
    if started and status == 0 then
      return program
    end
  end
  return weft.raise("program/not-started", nil, "this engine needs a python3 that has %s", modules)
end

---@param expansion plans.Expansion
---@param engine plans.Engine
---@param options table
---@param arguments string[]
---@return plans.Reading
return function(expansion, engine, options, arguments)
  if not engine.run then
    local format = "the engine %s runs nothing itself; use weft plan generate, and then weft plan results"
    weft.raise("plan/engine-cannot-run", nil, format, engine.name)
  end
  engines.expect(engine, engine, { run = "function", results = "text?" }, "the engine")
  options.running = true
  local scratch = weft.temporary_folder()
  local folder = weft.path.absolute(options.keep and weft.path.join(options.keep, engine.name) or scratch .. "/tests")
  generate.write(generate.files(expansion, engine, options), folder .. "/")
  local job = { folder = folder, results = weft.path.join(scratch, engine.results or "results.xml"), python = python }
  job.plan, job.arguments = weft.path.absolute(weft.path.folder(expansion.plan.path)), arguments
  local command = engines.expect(engine, engine.run(job), "text[]", "the result of 'run'")
  engines.expect(engine, command[1], "text", "the first word of the result of 'run'")
  weft.progress(("running %s with %s"):format(words.count(expansion.count, "test"), engine.name))
  local status, output, errors = weft.spawn(command, { folder = folder })
  weft.progress()
  if options.keep then
    weft.write(weft.path.join(options.keep, engine.name .. ".log"), output .. errors)
  end
  local reading = weft.file_kind(job.results) and read_results({ job.results }) or { outcomes = {} }
  if not reading.outcomes[1] then
    local last = strings.trim(((output .. errors):sub(-SHOWN_BYTES):gsub("^[\x80-\xBF]+", "")))
    weft.raise("program/failed", nil, "%s ran no test, and ended with status %d:\n%s", engine.name, status, last)
  end
  reading.engine, reading.source, reading.digest = engine.name, nil, nil
  return reading
end
