-- The built-in engines: each folder here that has an engine.lua.
local weft = require("weft")

---@type plans.BuiltInEngines
return {
  folder = "templates/engines",
  names = function()
    return weft.list(weft.builtins()):collect(function(file)
      return file:match("^templates/engines/([^/]+)/engine%.lua$")
    end)
  end,
  definition = function(name)
    return require("templates.engines." .. name .. ".engine")
  end,
}
