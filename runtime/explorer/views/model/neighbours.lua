-- The other files that refer into the model, as `library.ecore#//Book` does: those that it loads, and those beside it.
--
-- The edits are replayed on the file as it was opened, so the document carries these files as they were then, and a
-- save writes what the edits have made of them. One that the model loads is revised as a model, since it may hold
-- the other end of a link. In the rest only the URIs are replaced, which needs no metamodel. Where a file can follow
-- in neither way, an edit that would change what it means is refused.
local decode = require("weft.decode")
local escape = require("weft.escape")
local json = require("weft.json")
local notations = require("weft.notations")
local server = require("weft.server")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local HEAD_BYTES, MOST_CARRIED, MOST_SEARCHED = 256, 4 * 1024 * 1024, 64 * 1024 * 1024
local BACKUPS = strings.set("bak orig old")

---@class explore.Mention
---@field target weft.Object
---@field fragment string
---@field package? weft.Object the one whose namespace stands for the file
---@field uri? {start: integer, location: string, fragment: string} as the file spells it

---@class explore.Neighbour
---@field path string
---@field bytes string
---@field mentions explore.Mention[]
---@field model? weft.Model if the edited one loads it
---@field follows? boolean

---@class explore.Neighbours
---@field model weft.Model
---@field files weft.List of explore.Neighbour
---@field is_carried fun(path: string): boolean
local Neighbours = {}
Neighbours.__index = Neighbours

local neighbours = {}

local function key_of(session, path)
  return weft.path.relative(path, weft.path.folder(session.path))
end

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

local function is_referred_from(object, model)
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
    if is_loaded and importer and is_referred_from(object, importer) then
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
  local mentions = find(bytes:gsub("\0", ""), path, model)
  return mentions[1] and { path = path, bytes = bytes, mentions = mentions } or nil
end

local function files_beside(path)
  local folder = weft.path.folder(path)
  return weft.list_folder(folder):excluding(weft.path.name(path)):collect(function(name)
    return weft.path.join(folder, name)
  end)
end

local function survey(model)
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

local function can_follow(file)
  if file.model then
    return notations.is_generic(file.model.format)
  end
  return file.mentions[1].uri ~= nil and not file.bytes:find("\0", 1, true)
end

-- For a model that cannot be loaded yet, its name in a URI must do.
local function files_naming(path)
  return files_beside(path):select(function(other)
    local is_read, bytes = weft.try(function()
      return may_be_model(other) and weft.read_bytes(other, MOST_CARRIED)
    end)
    return is_read and bytes and strings.percent_decoded(bytes):find(weft.path.name(path) .. "#", 1, true)
  end)
end

---What a document carries of the files that can follow, by their paths from its folder.
---@param session explore.Session
---@param model weft.Model?
---@return table<string, string>
function neighbours.sources(session, model)
  -- What is only looked at must not count as opened.
  local paths = server.isolated(function()
    return json.encode(model and survey(model):select(can_follow):collect("path") or files_naming(session.path))
  end)
  local sources, room = {}, MOST_CARRIED
  for _, path in ipairs(json.decode(paths or "[]", "the neighbours")) do
    local bytes = weft.read_bytes(path, room + 1)
    if #bytes <= room then
      sources[key_of(session, path)], room = server.to_base64(bytes), room - #bytes
    end
  end
  return sources
end

---Makes those files read as they were opened.
---@param session explore.Session
function neighbours.restore(session)
  for _, path in ipairs(session.opened) do
    local source = (session.document.neighbours or {})[key_of(session, path)]
    if source then
      session:pretend(decode.base64(source), path)
    end
  end
end

---@param session explore.Session
---@param model weft.Model before any edit
---@return explore.Neighbours
function neighbours.of(session, model)
  local function is_carried(path)
    return (session.document.neighbours or {})[key_of(session, path)] ~= nil and session.opened:includes(path)
  end
  -- Once the model has been saved under another name, those files refer to its original.
  local files = model.path == session.path and survey(model) or weft.list()
  for _, file in ipairs(files) do
    file.follows = is_carried(file.path) and can_follow(file)
  end
  return setmetatable({ model = model, files = files, is_carried = is_carried }, Neighbours)
end

---@param object weft.Object
---@return boolean whether an edit may change it
function Neighbours:is_writable(object)
  local model = object:eResource()
  return model == self.model or model.path ~= nil and self.is_carried(model.path)
end

---Takes note that an object has been made anew.
---@param old weft.Object
---@param new weft.Object
function Neighbours:replace(old, new)
  for _, file in ipairs(self.files) do
    for _, mention in ipairs(file.mentions) do
      mention.target = mention.target == old and new or mention.target
    end
  end
end

---Why an object must stay, if it must.
---@param object weft.Object
---@return string?
function Neighbours:need_for(object)
  local going = weft.list({ object }):union(object:eAllContents())
  local is_going = tables.set(going)
  for _, file in ipairs(self.files) do
    local needed = going:any(function(part)
      return file.model and is_referred_from(part, file.model)
    end)
    for _, mention in ipairs(file.model and {} or file.mentions) do
      needed = needed or is_going[mention.target] and mention.target
    end
    if needed then
      return ("%s refers to %s; remove that reference first"):format(weft.path.name(file.path), weft.describe(needed))
    end
  end
end

function Neighbours:is_displaced(mention)
  return self.model:find(mention.fragment) ~= mention.target
end

---What the edits have changed for a file that cannot follow, if anything.
---@return string?
function Neighbours:breach()
  for _, file in ipairs(self.files:reject("follows")) do
    for _, mention in ipairs(file.mentions) do
      if self:is_displaced(mention) then
        local format = "%s refers to '%s' in this file, and cannot be changed from here"
        return format:format(weft.path.name(file.path), mention.fragment)
      end
    end
  end
end

-- What XML declares as its encoding does not matter to a character reference.
local function spelt(text, file)
  if not file.bytes:find("^[%s\xEF\xBB\xBF]*<") then
    return escape.json(text)
  end
  return (
    escape.xml(text):gsub("[\xC2-\xF4][\x80-\xBF]+", function(character)
      return ("&#%d;"):format(utf8.codepoint(character))
    end)
  )
end

function Neighbours:followed(file)
  local pieces, done = weft.list(), 1
  local function replace(start, old, new)
    pieces:addAll({ file.bytes:sub(done, start - 1), spelt(new, file) })
    done = start + #old
  end
  for _, mention in ipairs(file.mentions) do
    local uri, namespace = mention.uri, mention.package and mention.package.nsURI
    if namespace and namespace ~= uri.location then
      replace(uri.start, uri.location, namespace)
    end
    if self:is_displaced(mention) then
      replace(uri.start + #uri.location + 1, uri.fragment, weft.fragment(mention.target))
    end
  end
  return pieces:join("") .. file.bytes:sub(done)
end

---The bytes of the files that must change with the model, by path.
---@param versions table<string, string> the digests of the files as they were last read or saved
---@return table<string, string>
function Neighbours:changes(versions)
  local changes = {}
  for _, file in ipairs(self.files:select("follows")) do
    local bytes = file.model and weft.serialize(file.model, file.model.format, file.path) or self:followed(file)
    changes[file.path] = weft.digest(bytes) ~= versions[file.path] and bytes or nil
  end
  return changes
end

return neighbours
