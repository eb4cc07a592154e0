-- The built-in viewpoints: each folder here that has a criteria.lua.
local weft = require("weft")

---@type conformance.ViewpointFolder[]
local folders = {}

for _, file in ipairs(weft.builtins()) do
  local name = file:match("^viewpoints/([^/]+)/criteria%.lua$")
  if name then
    folders[#folders + 1] = {
      name = name,
      path = "viewpoints/" .. name,
      template = "viewpoints/" .. name .. "/junit.java.tpl",
      run = function(script)
        return require("viewpoints." .. name .. "." .. script)
      end,
    }
  end
end

return folders
