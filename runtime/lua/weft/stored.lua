-- The versions of the stored formats that are no models. docs/stability.md lists them all.
-- A file that names no version is of version 1, so that one written by hand needs none.
local weft = require("weft.base")

local VERSIONS = {
  baseline = 2,
  ["path plan"] = 1,
  ["level file"] = 1,
  ["test suite"] = 1,
  ["test workbook"] = 1,
  ["test database"] = 1,
}

local stored = {}

---The line by which a file states its version.
---@param format string
---@return string
function stored.label(format)
  return ("weft %s, format %d"):format(format, VERSIONS[format])
end

---Refuses a version that only a later release knows.
---@param format string
---@param version any
---@param where weft.Where
function stored.admit(format, version, where)
  if type(version) == "number" and version > VERSIONS[format] then
    local cause = "this %s is of format %s, which needs a later Weft than %s"
    weft.raise("stored/newer-version", where, cause, format, version, weft.version)
  end
end

---The same for a text with a label in a comment, or for a cell that is one.
---@param format string
---@param text string
---@param path string
---@return number? version the latest that it states
function stored.admit_text(format, text, path)
  local latest, locate = nil, require("weft.locator")(path, text)
  for offset, version in ("\n" .. text):gmatch("\n[# \t]*()weft " .. format .. ", format (%d+)") do
    stored.admit(format, tonumber(version), locate(offset - 1))
    latest = math.max(latest or 0, tonumber(version))
  end
  return latest
end

return stored
