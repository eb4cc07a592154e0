-- weft types: LuaCATS definitions, with which an editor completes the API and a metamodel's features.
local json = require("weft.json")
local weft = require("weft")

local PLAIN_TYPES = { string = "string", boolean = "boolean", integer = "integer", real = "number" }

local function identifier(name)
  return (tostring(name):gsub("[^%w_\128-\255]", "_"))
end

local function type_name(classifier)
  if not classifier or classifier:eIsProxy() or classifier.name == "EObject" then
    return "weft.Object"
  end
  return identifier(classifier.ePackage.name) .. "." .. identifier(classifier.name)
end

local function quoted(text)
  return '"' .. require("weft.escape").lua(text) .. '"'
end

local function field(feature)
  local name = feature.name:find("^[%a_][%w_]*$") and feature.name or "[" .. quoted(feature.name) .. "]"
  local type = PLAIN_TYPES[feature.kind] or type_name(feature.type)
  return ("---@field %s %s"):format(name, feature.many and type .. "[]|weft.List" or type)
end

local function documentation(element)
  local annotation = element:getEAnnotation("http://www.eclipse.org/emf/2002/GenModel")
  local detail = annotation and annotation.details:indexBy("key").documentation
  return detail and detail.value and "--- " .. detail.value:gsub("%s+", " "):gsub("@", "") or nil
end

local function declaration(classifier)
  local lines = weft.list({ "", documentation(classifier) })
  if classifier:isKindOf("EEnum") then
    local literals = classifier.eLiterals:collect("name"):collect(quoted)
    return lines:add(("---@alias %s %s"):format(type_name(classifier), literals[1] and literals:join("|") or "string"))
  end
  local bases = classifier.eSuperTypes:collect(type_name)
  lines:add(("---@class %s: %s"):format(type_name(classifier), bases[1] and bases:join(", ") or "weft.Object"))
  for _, feature in ipairs(weft.features(classifier)) do
    lines:add(feature.object:eContainer() == classifier and field(feature) or nil)
  end
  return lines
end

local function definitions(model)
  local classifiers = model:all("ecore.EEnum"):union(model:all("ecore.EClass"))
  return "---@meta\n" .. classifiers:collect(declaration):join("\n") .. "\n"
end

local function write_workspace(folder, models)
  for _, name in ipairs(weft.builtins()) do
    local public = name:match("^runtime/lua/(.+)") or name:match("^transforms/(weft/.+)")
    if public then
      weft.write(weft.path.join(folder, public), weft.builtin(name) --[[@as string]])
    end
  end
  for _, model in ipairs(models) do
    weft.write(weft.path.join(folder, "types", weft.path.name(model.path) .. ".lua"), definitions(model))
  end
  weft.log('for lua-language-server, put "workspace.library": [%s] in .luarc.json', json.encode(folder))
end

---@type weft.Command
return {
  usage = "types [METAMODEL...] [-o DIR] [OPTIONS]",
  about = "Writes LuaCATS definitions of the API and of each metamodel to DIR, for lua-language-server.\n"
    .. "Without -o it prints those of the metamodels. A class is called PACKAGE.Class, as in ---@param book library.Book.",
  examples = { "weft types library.ecore -o .weft-types", "weft types library.ecore" },
  formats = {},
  run = function(options, arguments)
    local models = arguments:collect(function(path)
      local model = weft.load(path)
      return #model:all("ecore.EPackage") > 0 and model
        or weft.raise("file/wrong-kind", path, "this is not a metamodel")
    end)
    if options.output then
      weft.transaction(write_workspace, options.output, models)
    elseif #models == 0 then
      weft.raise("argument/count", nil, "give a metamodel, or -o DIR for the definitions of the API")
    else
      weft.write(nil, models:collect(definitions):join("\n"))
    end
  end,
}
