-- Finds the files that refer into a model, as `library.ecore#//Book` does: those that it loads, and those beside it.
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local HEAD_BYTES, MOST_SEARCHED = 256, 64 * 1024 * 1024
local BACKUPS = strings.set("bak orig old")

---@class explore.Mention
---@field target weft.Object
---@field fragment string
---@field public package? weft.Object the one whose namespace stands for the file
---@field uri? {start: integer, location: string, fragment: string} as the file spells it

---@class explore.Neighbour
---@field path string
---@field bytes string
---@field mentions explore.Mention[]
---@field model? weft.Model if the edited one loads it
---@field follows? boolean

local mentions = {}

local function may_be_model(path)
  local extension = weft.path.extension(path)
  if weft.file_kind(path) ~= "file" or BACKUPS[extension] or path:find("~$") then
    return false
  end
  local head = weft.read_bytes(path, HEAD_BYTES)
  return extension == "hutn" or extension == "emf" or head:find("^[%s\0\xEF\xBB\xBF\xFE\xFF]*[<{%[]") ~= nil
end

-- Each URI with a fragment, and where it starts. It may stand between either kind of quotes.
local function uris_of(text)
  local found = {}
  for start, word in text:gmatch('()([^%s"<>]+)') do
    local hash = word:find("#", 1, true)
    local opening = hash and word:sub(1, hash):match("^.*()'") or 0
    local fragment = hash and word:sub(hash + 1)
    if fragment then
      fragment = opening > 0 and fragment:match("^[^']*") or fragment:gsub("'/?$", "")
      found[#found + 1] = { start = start + opening, location = word:sub(opening + 1, hash - 1), fragment = fragment }
    end
  end
  return found
end

local function mentions_in(text, path, model)
  local packages, name = model:all("ecore.EPackage"):select("nsURI"):indexBy("nsURI"), weft.path.name(model.path)
  local may_mention = weft.list(tables.keys(packages)):including(name:match("[%w.]*$")):exists(function(ending)
    return text:find(ending .. "#", 1, true)
  end)
  local leads_here = tables.memo(function(location)
    local is_near = packages[location] ~= nil or weft.path.name(strings.percent_decoded(location)) == name
    return is_near and weft.resolve(location, path, weft.class("ecore.EObject")):eResource() == model
  end)
  return weft.list(may_mention and uris_of(text) or {}):collect(function(uri)
    local fragment = uri.fragment:gsub("&(#?%w+);", strings.entity)
    local target = leads_here[uri.location] and model:find(fragment)
    local package = weft.path.name(uri.location) ~= name and packages[uri.location] or nil
    return target and { target = target, fragment = fragment, package = package, uri = uri } or nil
  end)
end

---@param object weft.Object
---@param model weft.Model
---@return boolean
function mentions.is_referred_from(object, model)
  return weft.referrers(object):exists(function(holder)
    return holder:eResource() == model
  end)
end

-- Emfatic imports a file, and then names its classes alone.
local function imports_in(text, path, model)
  local found = {}
  local is_loaded, importer = weft.try(function()
    return model:all("ecore.EPackage")[1] and text:find('import[^;"]*"') and weft.load(path)
  end)
  for object in model:objects() do
    if is_loaded and importer and mentions.is_referred_from(object, importer) then
      found[#found + 1] = { target = object, fragment = weft.fragment(object) }
    end
  end
  return found
end

local function examine(path, model)
  if not may_be_model(path) then
    return nil
  end
  local bytes = weft.read_bytes(path, MOST_SEARCHED)
  local find = weft.path.extension(path) == "emf" and imports_in or mentions_in
  local found = find(bytes:gsub("\0", ""), path, model)
  return found[1] and { path = path, bytes = bytes, mentions = found } or nil
end

local function files_beside(path)
  local folder = weft.path.folder(path)
  return weft.list_folder(folder):excluding(weft.path.name(path)):collect(function(name)
    return weft.path.join(folder, name)
  end)
end

---@param model weft.Model
---@return weft.List of explore.Neighbour
function mentions.survey(model)
  local others = weft.list({ model }):closure("needs"):select("path")
  local loaded = others:indexBy("path")
  local seen = { [weft.real_path(model.path)] = true }
  return others:collect("path"):union(files_beside(model.path)):collect(function(path)
    local is_read, file = weft.try(function()
      return not seen[weft.real_path(path)] and examine(path, model)
    end)
    if is_read and file then
      seen[weft.real_path(path)], file.model = true, loaded[path]
      return file
    end
  end)
end

---For a model that cannot be loaded yet, its name in a URI must do.
---@param path string
---@return weft.List paths
function mentions.files_naming(path)
  return files_beside(path):select(function(other)
    local is_read, bytes = weft.try(function()
      return may_be_model(other) and weft.read_bytes(other, MOST_SEARCHED)
    end)
    return is_read and bytes and strings.percent_decoded(bytes):find(weft.path.name(path) .. "#", 1, true)
  end)
end

return mentions
