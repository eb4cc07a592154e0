-- Reads what platforms report, whichever of the forms it has.
local junit = require("transforms.plans.results.junit")
local rows = require("transforms.plans.results.rows")
local weft = require("weft")

---@class plans.Outcome
---@field id? string of the test; nil if the entry names none
---@field verdict string
---@field messages string[]
---@field time? string
---@field seconds? number
---@field engine? string as far as the file tells
---@field where weft.Position

---@class plans.Reading
---@field outcomes plans.Outcome[]
---@field paths? string[]
---@field source? string
---@field digest? string
---@field engine? string

local function files_of(path)
  if weft.file_kind(path) ~= "folder" then
    return path
  end
  local files = weft.list(weft.list_folder(path)):collect(function(name)
    return weft.path.extension(name) == "xml" and weft.path.join(path, name) or nil
  end)
  return files[1] and files or weft.raise("results/empty", path, "this folder holds no .xml file of results")
end

---@param paths string[] files, or folders of JUnit XML
---@return plans.Reading
return function(paths)
  local outcomes, digests = weft.list(), {}
  for index, path in ipairs(weft.list(paths):collect(files_of)) do
    local bytes = weft.read_bytes(path)
    outcomes:addAll(weft.source(path).head:find("^%s*<") and junit(path, bytes) or rows.read(path))
    digests[index] = weft.digest(bytes)
  end
  local source = weft.list(paths):collect(weft.path.name):join(", ")
  return { outcomes = outcomes, paths = paths, source = source, digest = weft.digest(table.concat(digests)):sub(1, 16) }
end
