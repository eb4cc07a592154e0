-- A plan's results: a folder beside it with one model of metamodels/results.ecore a run. A run is written whole or not
-- at all, and never changed, so nothing that interrupts Weft can harm the plan or an earlier run.
local weft = require("weft")

---@class plans.StoredRun
---@field number integer from 1, in the order of addition
---@field path string
---@field run weft.Object

---@class plans.UnreadableRun
---@field number integer
---@field path string
---@field engine? string as far as the file's name tells
---@field fault weft.Diagnostic

local store = {}

---@param plan plans.Plan
---@param options {results: string?}
---@return string
function store.folder(plan, options)
  return options.results or weft.path.join(weft.path.folder(plan.path), weft.path.stem(plan.path) .. ".results")
end

local function entries(folder)
  local found = weft.list()
  for _, name in ipairs(weft.file_kind(folder) and weft.list_folder(folder) or {}) do
    local number = math.tointeger(tonumber(name:match("^(%d+)%-.*%.xmi$") or ""))
    found[#found + 1] = number and { number = number, path = weft.path.join(folder, name) }
  end
  return found:sortBy("number")
end

local function in_file_name(engine)
  return (engine:gsub("[^%w]+", "_"):sub(1, 40))
end

local function load_run(path)
  local run = weft.load(path):root()
  if not (run and run:isTypeOf("Run") and run.engine) then
    weft.raise("results/malformed", path, "this is no run of a test plan")
  end
  return run
end

local function unreadable_run(entry, fault, engines)
  local named = entry.path:match("/%d+%-([%w_]+)%-" .. ("%x"):rep(8) .. "%.xmi$")
  local engine = engines:any(function(each)
    return in_file_name(each) == named
  end)
  local format = "%s; the verdicts that this run may decide are unknown until it is mended or moved out of its folder"
  fault.file, fault.message = entry.path, format:format(fault.message)
  return { number = entry.number, path = entry.path, engine = engine or named, fault = fault }
end

---@param plan plans.Plan
---@param options {results: string?, engine: string?}
---@return weft.List runs of plans.StoredRun, in the order of addition
---@return weft.List unreadable of plans.UnreadableRun
function store.read(plan, options)
  weft.metamodel("urn:weft:results:1")
  local all, unreadable = entries(store.folder(plan, options)), weft.list()
  for _, entry in ipairs(all) do
    local is_read, outcome = weft.catch(load_run, entry.path)
    entry[is_read and "run" or "fault"] = outcome
  end
  local engines = all:collect("run"):collect("engine"):union({ options.engine })
  local function is_wanted(engine)
    return not (options.engine and engine) or engine == options.engine
  end
  for _, entry in ipairs(all:select("fault")) do
    local run = unreadable_run(entry, entry.fault, engines)
    unreadable[#unreadable + 1] = is_wanted(run.engine) and run or nil
  end
  return all:select(function(entry)
    return entry.run and is_wanted(entry.run.engine)
  end), unreadable
end

---@param plan plans.Plan
---@param options {results: string?}
---@param model weft.Model
---@return plans.StoredRun
function store.add(plan, options, model)
  local folder, run = store.folder(plan, options), model:root()
  local last, text = entries(folder):last(), weft.serialize(model, "xmi")
  local number = (last and last.number or 0) + 1
  -- The digest keeps apart runs that are added at the same time, or on different branches.
  local name = ("%04d-%s-%s.xmi"):format(number, in_file_name(run.engine), weft.digest(text):sub(1, 8))
  weft.write(weft.path.join(folder, name), text)
  return { number = number, path = weft.path.join(folder, name), run = run }
end

return store
