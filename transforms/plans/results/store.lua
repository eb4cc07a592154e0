-- A plan's results: a folder beside it with one model of metamodels/results.ecore a run. A run is written whole or not
-- at all, and never changed, so nothing that interrupts Weft can harm the plan or an earlier run.
local weft = require("weft")

---@class plans.StoredRun
---@field number integer from 1, in the order of addition
---@field path string
---@field run weft.Object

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

---@param plan plans.Plan
---@param options {results: string?, engine: string?}
---@return weft.List runs of plans.StoredRun, the oldest first
function store.read(plan, options)
  weft.metamodel("urn:weft:results:1")
  return entries(store.folder(plan, options)):select(function(entry)
    entry.run = weft.load(entry.path):root()
    if not (entry.run and entry.run:isTypeOf("Run")) then
      weft.raise("results/malformed", entry.path, "this is no run of a test plan; move it out of the folder of results")
    end
    return not options.engine or entry.run.engine == options.engine
  end)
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
  local name = ("%04d-%s-%s.xmi"):format(number, run.engine:gsub("[^%w]+", "_"):sub(1, 40), weft.digest(text):sub(1, 8))
  weft.write(weft.path.join(folder, name), text)
  return { number = number, path = weft.path.join(folder, name), run = run }
end

return store
