-- Completes a generated class with the helpers and imports that it uses, so that it stands alone and is no longer
-- than it needs to be. The helpers are the private members in the files under templates/conform/java, and what one of
-- these files or a template imports is there for all.
local weft = require("weft")
local source = require("transforms.conformance.junit.source")
local strings = require("weft.strings")
local tables = require("weft.tables")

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

-- What only the whole reader of class files fills in. See templates/conform/java/classfile/model.java.
local FROM_ATTRIBUTES = strings.set([[
  annotations enclosing enclosingMethod line parameterAnnotations provisions signature sourceFile strings targets uses
  value
]])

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
  return names:union({ "THIS", "EXCLUDED", "FAMILY" })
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

---The public members, and the private ones that they need. One of its own replaces a helper.
---@param members weft.List
---@return weft.List kept
---@return table<string, boolean> used
local function needed(members)
  local own = members:select("name"):indexBy("signature")
  local all = members:union(read_library().helpers:reject(function(helper)
    return own[helper.signature]
  end))
  local used = used_names(all)
  return all:select(function(declaration)
    return not declaration.name or used[declaration.name]
  end), used
end

local function reads_attributes(declaration)
  return strings.matches(declaration.code, "[.:](%l%a*)"):exists(function(name)
    return FROM_ATTRIBUTES[name]
  end)
end

local function imports_of(used, own_imports, version)
  local candidates = read_library().imports:union(own_imports)
  for package, names in pairs(JUNIT_IMPORTS[version]) do
    for name in names:gmatch("%S+") do
      candidates:add(package .. "." .. name)
    end
  end
  local by_simple_name = {}
  for _, import in ipairs(candidates) do
    by_simple_name[simple_name(import)] = used[simple_name(import)] and import
  end
  return tables
    .keys(by_simple_name)
    :collect(function(name)
      return by_simple_name[name]
    end)
    :sortBy()
end

---@param members conformance.Declaration[] a private one that nothing uses is dropped, and one replaces the helper
---that has its name and parameter types
---@param own_imports string[]
---@param version 4|5
---@param maps_by_names boolean no element is external, and no pattern for an annotation
---@return { tests: string, helpers: string, imports: weft.List }
function linker.link(members, own_imports, version, maps_by_names)
  local outline = source.parse(weft.builtin("templates/conform/outline.java") or "")
  local kept, used = needed(weft.list(members):union(weft.list(outline):select("name")))
  if not maps_by_names or kept:exists(reads_attributes) then
    kept, used = needed(weft.list(members))
  end
  return {
    tests = kept:reject("name"):collect("text"):join("\n\n"),
    helpers = kept:select("name"):collect("text"):join("\n\n"),
    imports = imports_of(used, own_imports, version),
  }
end

return linker
