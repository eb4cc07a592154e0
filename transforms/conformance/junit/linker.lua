-- Completes a generated class with the helpers and imports that it uses, so that it stands alone and is no longer
-- than it needs to be. The helpers are the private members in the files under templates/conform/java, and what one of
-- these files or a template imports is there for all.
local weft = require("weft")
local source = require("transforms.conformance.junit.source")

local linker = {}

local JUNIT_IMPORTS = {
  [4] = {
    ["org.junit"] = "Ignore Test",
    ["static org.junit.Assert"] = "assertEquals assertTrue fail",
    ["static org.junit.Assume"] = "assumeTrue",
  },
  [5] = {
    ["org.junit.jupiter.api"] = "Disabled Test",
    ["static org.junit.jupiter.api.Assertions"] = "assertEquals assertTrue fail",
    ["static org.junit.jupiter.api.Assumptions"] = "assumeTrue",
  },
}

local library

---@return { helpers: weft.List, imports: weft.List }
local function read_library()
  if not library then
    library = { helpers = weft.list(), imports = weft.list() }
    for _, path in ipairs(weft.builtins()) do
      if path:find("^templates/conform/java/") then
        local members, imports = source.parse(weft.builtin(path) or "")
        library.helpers:addAll(weft.list(members):select("name"))
        library.imports:addAll(imports)
      end
    end
  end
  return library
end

local function simple_name(import)
  return import:match("[%w_]+$")
end

---The names that the constant of an element must not have.
---@param template string the viewpoint's
---@return weft.List
function linker.reserved(template)
  local names = read_library().helpers:collect("name"):union(read_library().imports:collect(simple_name))
  for _, pattern in ipairs({ "static final [^=\n(]- ([%u%d_]+) =", "import [%w_. ]+%.(%u+);" }) do
    for name in template:gmatch(pattern) do
      names:add(name)
    end
  end
  return names:union({ "THIS", "EXCLUDED" })
end

---Calls `use` with the capitalised names in a declaration, and the methods that it calls on no object.
local function each_use(declaration, use)
  for before, name, after in declaration.code:gmatch("([.:]?)([%a_][%w_]*)(%(?)") do
    if before == "" and (after == "(" or name:find("^%u")) then
      use(name)
    end
  end
end

---The names that the public members need, directly or through others.
local function used_names(all)
  local by_name, queue, used = all:select("name"):groupBy("name"), all:reject("name"), {}
  for _, declaration in ipairs(queue) do
    each_use(declaration, function(name)
      if not used[name] then
        used[name] = true
        queue:addAll(by_name[name] or {})
      end
    end)
  end
  return used
end

---@param members conformance.Declaration[] a private one that nothing uses is dropped, and one replaces the helper
---that has its name and parameter types
---@param own_imports string[]
---@param version 4|5
---@return string members
---@return string[] imports
function linker.link(members, own_imports, version)
  local own = weft.list(members):select("name"):indexBy("signature")
  local all = weft.list(members):union(read_library().helpers:reject(function(helper)
    return own[helper.signature]
  end))
  local used, candidates = used_names(all), read_library().imports:union(own_imports)
  for package, names in pairs(JUNIT_IMPORTS[version]) do
    for name in names:gmatch("%S+") do
      candidates:add(package .. "." .. name)
    end
  end
  local by_simple_name = {}
  for _, import in ipairs(candidates) do
    by_simple_name[simple_name(import)] = import
  end
  local imports = candidates:asSet():sortBy():select(function(import)
    return used[simple_name(import)] and by_simple_name[simple_name(import)] == import
  end)
  local kept = all:reject("name"):union(all:select(function(declaration)
    return used[declaration.name or false]
  end))
  return kept:collect("text"):join("\n\n"), imports
end

return linker
