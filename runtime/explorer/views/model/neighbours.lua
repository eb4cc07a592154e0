-- Keeps the files that refer into the model (see mentions.lua) in step with its edits.
--
-- The edits are replayed on the file as it was opened, so the document carries these files as they were then, and a
-- save writes what the edits have made of them. One that the model loads is revised as a model, since it may hold
-- the other end of a link. In the rest only the URIs are replaced, which needs no metamodel. Where a file can follow
-- in neither way, an edit that would change what it means is refused.
local decode = require("weft.decode")
local escape = require("weft.escape")
local json = require("weft.json")
local mentions = require("runtime.explorer.views.model.mentions")
local notations = require("weft.notations")
local server = require("weft.server")
local tables = require("weft.tables")
local weft = require("weft")

local MOST_CARRIED = 4 * 1024 * 1024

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

local function can_follow(file)
  if file.model then
    return notations.is_generic(file.model.format)
  end
  return file.mentions[1].uri ~= nil and not file.bytes:find("\0", 1, true)
end

---What a document carries of the files that can follow, by their paths from its folder.
---@param session explore.Session
---@param model weft.Model?
---@return table<string, string>
function neighbours.sources(session, model)
  -- What is only looked at must not count as opened.
  local paths = server.isolated(function()
    local followers = model and mentions.survey(model):select(can_follow):collect("path")
    return json.encode(followers or mentions.files_naming(session.path))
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
  local files = model.path == session.path and mentions.survey(model) or weft.list()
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
      return file.model and mentions.is_referred_from(part, file.model)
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
