-- What outlasts a run: the record of each tab, with its settings and unsaved work, and the port that a file last had.
-- Each is a file KEY-ID in the state folder. A tab writes only its own, so no two need a lock.
-- To the server a record is a text; page/shell/records.js knows what is in it.
local server = require("weft.server")
local weft = require("weft")

local KEPT_SECONDS, KEPT_BYTES = 90 * 24 * 60 * 60, 1 << 30

local kept = {}

---Names a file, however its path is spelt.
---@param path string
---@return string
function kept.key(path)
  return weft.digest(weft.real_path(path))
end

local function place(path, id)
  return weft.path.join(server.state_folder(), ("%s-%s"):format(kept.key(path), id))
end

local function record_of(path, id)
  local is_id = type(id) == "string" and id:find("^%x+$")
  return is_id and place(path, id) or weft.raise("explorer/request", nil, "a record is named by hexadecimal digits")
end

---@param path string
---@return weft.List texts
function kept.records(path)
  local key = kept.key(path)
  return weft.list_folder(server.state_folder()):collect(function(name)
    local owner, id = name:match("^(%x+)%-(%x+)$")
    return owner == key and weft.read_output(place(path, id)) or nil
  end)
end

---@param path string
---@param record {id: string, text: string, replaces: string[]?}
function kept.keep(path, record)
  weft.write(record_of(path, record.id), record.text)
  for _, id in ipairs(record.replaces or {}) do
    weft.try(weft.remove, record_of(path, id))
  end
end

---@param path string
---@return integer?
function kept.port(path)
  return math.tointeger(tonumber(weft.read_output(place(path, "port")) or ""))
end

---@param path string
---@param port integer
function kept.set_port(path, port)
  weft.write(place(path, "port"), tostring(port))
end

---Removes what has long been left, of any file, and the oldest of what is too much.
function kept.prune()
  local folder, total = server.state_folder(), 0
  local paths = weft.list_folder(folder):collect(function(name)
    return weft.path.join(folder, name)
  end)
  for _, path in ipairs(paths:sortBy(server.age_and_size)) do
    local seconds, bytes = server.age_and_size(path)
    total = total + bytes
    if seconds > KEPT_SECONDS or total > KEPT_BYTES then
      weft.try(weft.remove, path)
    end
  end
end

return kept
