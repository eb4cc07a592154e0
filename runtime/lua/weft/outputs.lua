-- Opens outputs. One that the command line names may not replace a file that the run has read, unless that is meant.
local files = require("weft.files")
local host = require("weft.host")

local outputs = {}

---@type table<string, string?> the option that names it, by real path
local guarded = {}

---@param file string
---@param option string
function outputs.guard(file, option)
  local real = files.real_path(file)
  if guarded[real] and not real:find("^/dev/") then
    host.raise("option/conflict", file, "%s and %s name the same file", guarded[real], option)
  end
  guarded[real] = option
end

---For a caller that has made sure that nothing in the file is lost.
---@param file string
function outputs.allow_rewrite(file)
  guarded[files.real_path(file)] = nil
end

---@param file? string
---@param options? {keep_unchanged: boolean?}
---@return weft.Stream
function outputs.open(file, options)
  local real = type(file) == "string" and next(guarded) and files.real_path(file)
  for _, input in ipairs(guarded[real] and files.record("read") or {}) do
    if files.real_path(input) == real then
      local format = "the result would replace this input; give %s another file"
      host.raise("output/replaces-input", file, format, guarded[real])
    end
  end
  return files.output(file, options)
end

return outputs
