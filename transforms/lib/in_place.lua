-- A command that completes a user's tests may write over their file, unless that loses some of it.
local weft = require("weft")
local words = require("weft.words")

---@param path string of the user's tests
---@param output string? where the result goes
---@param losses string[] what the file holds and the result would not
return function(path, output, losses)
  if not (output and weft.same_file(output, path)) then
    return
  elseif losses[1] then
    local format = "writing over it would lose %s; give -o another file"
    weft.raise("output/replaces-input", path, format, words.some(weft.list(losses):asSet(), ", "))
  end
  require("weft.outputs").allow_rewrite(path)
end
