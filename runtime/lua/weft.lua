-- The public API. docs/lua-api.md describes it, and types/weft.lua gives its types.
-- This is the top of the library: it completes the table of weft/base.lua, and nothing under weft/ requires it.
local store = require("weft.store")
local weft = require("weft.base")

-- Derived features and operations, by the name of the package that they are for.
local DERIVED = { ecore = { module = "weft.derived.ecore" }, uml = { module = "weft.derived.uml" } }
local supplied = {}

function store.hooks.supply_definitions(package)
  if package and not supplied[package] then
    supplied[package] = true
    local row = DERIVED[(package.name or ""):lower()]
    for _, class in ipairs(row and package.eClassifiers:selectByKind("EClass") or {}) do
      for name, member in pairs(require(row.module)[class.name] or {}) do
        store.define(class, name, member, true)
      end
    end
  end
end

-- Each is a module, or a function of one, and loads when it is first used.
local PARTS = {
  transformation = { module = "weft.transformation" },
  chain = { module = "weft.chain" },
  validation = { module = "weft.validation" },
  generation = { module = "weft.generation" },
  locator = { module = "weft.locator" },
  template = { module = "weft.template", field = "load" },
  render = { module = "weft.template", field = "render" },
  raw = { module = "weft.template", field = "raw" },
}

setmetatable(weft, {
  __index = function(_, name)
    local part = PARTS[name]
    if not part then
      local keys = require("weft.tables").keys
      error(("weft has no '%s'%s"):format(name, weft.suggest(tostring(name), keys(weft):union(keys(PARTS)))), 2)
    end
    local module = require(part.module)
    weft[name] = part.field and module[part.field] or module
    return weft[name]
  end,
})

return weft
