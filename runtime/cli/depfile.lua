-- --depfile: a Make rule from what was written to what was read.
local files = require("weft.files")
local weft = require("weft")

local function escaped(path)
  if path:find("\n") then
    weft.raise("file/unwritable", path, "a depfile cannot name a file with a line break in its name")
  end
  return (path:gsub("[ #:]", "\\%0"):gsub("%$", "$$"))
end

---Ninja refuses a target that its rule does not declare. So a generated folder, whose files come and go, is named by
---its manifest alone, and a file of rescued hand-written text is left out.
---@param written weft.List
---@param output? string
---@return weft.List
local function targets_of(written, output)
  if output and weft.file_kind(output) ~= "folder" then
    return weft.list({ output }):union(written:excluding(output .. ".lost")):asSet()
  end
  local manifests = written:select(function(path)
    return weft.path.name(path):find("^%.weft%-.*%.json$")
  end)
  return #manifests > 0 and manifests or written
end

---@param options {depfile: string, output: string?}
return function(options)
  local written, read = files.record("write"), files.record("read")
  local targets = targets_of(written, options.output)
  local is_written = written:indexBy(weft.path.absolute)
  local sources = read
    :reject(function(path)
      return is_written[weft.path.absolute(path)]
    end)
    :collect(escaped)
  targets = #targets > 0 and targets or weft.list({ options.depfile })
  local text = ("%s: %s\n"):format(targets:collect(escaped):join(" "), sources:join(" \\\n  "))
  -- Without a rule of its own, a source that has been deleted would stop Make.
  weft.write(options.depfile, text .. (#sources > 0 and "\n" .. sources:join(":\n") .. ":\n" or ""))
end
