-- A heading for each suite and test, and a table of steps.
local steps = require("transforms.suites.steps")
local weft = require("weft")

local markdown = {}

---@param suites suites.Suite[]
---@param stream weft.Stream
function markdown.write(suites, stream)
  weft.template("templates/suites/suites.md.tpl"):write(stream, { suites = suites, steps = steps })
end

return markdown
