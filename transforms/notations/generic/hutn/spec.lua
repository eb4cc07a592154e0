-- The @Spec block of a HUTN file: its metamodels, and the rules of Epsilon's configuration files.
local Scope = require("transforms.notations.generic.scope")
local metamodels = require("weft.metamodels")
local syntax = require("transforms.notations.generic.hutn.syntax")
local weft = require("weft")

local spec = {}

---@class hutn.Spec
---@field is_stated boolean whether the file has the block
---@field packages weft.Object[]
---@field identifiers table<string, string> by class name, the attribute that doubles as the identifier
---@field defaults {class: string, attribute: string, text: string, offset: integer}[]

local function read_configuration(path, offset, found)
  for _, rule in ipairs(require("weft.xml").parse(weft.read_bytes(path), path)) do
    local class, attribute, default =
      rule.attributes.classifier, rule.attributes.attribute, rule.attributes.defaultValue
    if not class or not attribute then
      weft.raise("hutn/configuration", rule, "a rule needs a classifier and an attribute")
    elseif default then
      table.insert(found.defaults, { class = class, attribute = attribute, text = default, offset = offset })
    else
      found.identifiers[class] = attribute
    end
  end
end

local function read_entry(tokens, path, found)
  tokens:expect("name", "'Metamodel' or '}'")
  tokens:accept("string")
  local _, opening = tokens:expect("{")
  while tokens:inside(opening) do
    local key, start = tokens:expect("name", "'nsUri' or '}'")
    tokens:expect(":")
    local value, offset = syntax.string(tokens)
    if key:lower() == "nsuri" then
      local package = weft.find_metamodel(value, path)
        or tokens:raise("metamodel/not-found", offset, "%s", metamodels.complaint(value))
      table.insert(found.packages, package)
    elseif key:lower() == "configfile" then
      read_configuration(weft.path.join(weft.path.folder(path), value), offset, found)
    elseif key ~= "file" then
      tokens:fail(start, "@Spec has no setting '%s'%s", key, weft.suggest(key, { "nsUri", "configFile" }))
    end
  end
end

---Moves past the @Spec block, if the file starts with one.
---@param tokens notation.Scanner
---@param path string
---@return hutn.Spec
function spec.read(tokens, path)
  local found = { packages = {}, identifiers = {}, defaults = {}, is_stated = false }
  while tokens.kind == "name" and tokens.text:lower() == "@spec" do
    found.is_stated = true
    tokens:take()
    local _, opening = tokens:expect("{")
    while tokens:inside(opening) do
      read_entry(tokens, path, found)
    end
  end
  return found
end

local function is_users(package)
  local uri = package.nsURI or ""
  return not (uri:find("^urn:weft:") or uri:find("^http://www%.eclipse%.org/emf/") or uri:find("^http://www%.w3%.org/"))
end

---The classes of a top block. Without @Spec, they are of the package of its name, else of those that the user gave.
---@param given hutn.Spec
---@param name string
---@param path string
---@param where? weft.Position
function spec.scope(given, name, path, where)
  if given.packages[1] then
    return Scope.new(given.packages)
  end
  local package = weft.find_metamodel(name, path)
  local packages = package and { package } or weft.list(weft.packages()):select(is_users)
  if #packages == 0 then
    weft.raise("metamodel/not-found", where, "%s", metamodels.complaint(name))
  end
  return Scope.new(packages)
end

return spec
