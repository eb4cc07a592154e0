-- What a file is to a user, such as "diagram" or "suite". It goes by the name and the first bytes alone.
local notations = require("weft.notations")
local strings = require("weft.strings")
local weft = require("weft")

-- Files of all kinds have these extensions, though a notation may claim them.
local UNTELLING = strings.set("xmi xml svg png")

-- By the package of a built-in metamodel.
-- stylua: ignore
local KINDS = {
  behaviour = "diagram", repository = "diagram", mealy = "machine", graph = "graph", parameters = "parameters",
  features = "features", refinement = "levels", plan = "plan", suite = "suite", view = "view",
}

local function by_extension(extension)
  if extension == "ecore" then
    return "metamodel"
  end
  return not UNTELLING[extension] and notations.rows(nil, nil, extension):collect("kind")[1] or nil
end

local function by_content(source)
  for _, row in ipairs(notations.rows("reads"):select("by_content")) do
    if require(row.module).recognise(source) then
      return row.kind
    end
  end
  if source.head:find("^test case[,\t]") then
    return "suite"
  elseif source.head:find("\n```+mermaid") or source.head:find("\n```+plantuml") then
    return "diagram"
  end
  local block = require("transforms.notations.generic.hutn").first_block(source) or ""
  local package = source.head:match("urn:weft:([%l-]+):") or block:gsub("(%l)(%u)", "%1-%2"):lower()
  return weft.builtin(("viewpoints/%s/%s.ecore"):format(package, package)) and "view" or KINDS[package]
end

---@param path string
---@return string? kind
return function(path)
  local is_readable, source = pcall(weft.source, path)
  if not is_readable then
    return nil
  elseif source.head:find("<<%.%.") then
    return "view" -- the packages of a component diagram
  end
  return by_extension(source.extension) or by_content(source)
end
