-- Returns the function that tries one input on a target. It is confined, since inputs may name other files.
-- A fault of Lua code is saved under findings/ with its input, once for each cause, and the run goes on.
local own_path, target_name, inputs = ...
local files = require("weft.files")
local host = require("weft.host")
local weft = require("weft")

require("runtime.cli.install")()

local function is_internal(problem)
  return problem.id == "internal/fault" or problem.id == "script/error" and not problem.file
end

-- Readers skip what they cannot read, which would hide a fault as well.
local catch, hidden = host.catch, nil
local function note(succeeded, ...)
  if not succeeded and is_internal(...) then
    hidden = hidden or ...
  end
  return succeeded, ...
end
function host.catch(...)
  return note(catch(...))
end
weft.catch = host.catch

local folder = weft.path.folder(own_path)
files.grant(weft.path.join(folder, "../.."), "read")
files.grant("findings", "write")
files.grant(inputs, "write")
files.confine()

-- Loaded as a built-in is, so that errors are not blamed on it as on a user's script.
local targets = assert(load(weft.read_text(folder .. "/targets.lua"), "=targets"))(weft.path.join(folder, "../.."))
local target = weft.list(targets):indexBy("name")[target_name]
local count = 0

local function is_fault(problem)
  return is_internal(problem) or not problem.file and problem.id ~= "script/confined"
end

return function(input)
  -- A file is loaded once, so each input needs a path of its own.
  count, hidden = count + 1, nil
  local path = ("%s/%d/%s"):format(inputs, count, target.file)
  weft.write(path, input)
  local succeeded, problem = coroutine.wrap(catch)(target.read, path)
  local fault = hidden or not succeeded and is_fault(problem) and problem
  local name = fault and "findings/" .. weft.digest(fault.message:sub(1, 60)):sub(1, 8)
  if name and #(weft.read_output(name .. "/" .. target.file) or input .. " ") > #input then
    weft.write(name .. "/" .. target.file, input)
    weft.write(name .. "/fault.log", tostring(fault) .. "\n")
  end
end
