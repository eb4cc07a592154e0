---@meta weft.server
-- The explorer's server. A build without the explorer lacks it, and a confined script may not use it.

local server = {}

---@class weft.Site
---@field port? integer by default, any free one
---@field token string
---@field pages table<string, {type: string, body: string}> by path
---@field ready fun(port: integer)
---@field answer fun(name: string, body: string, folder: string): string the JSON for POST /api/NAME; runs in a process of its own, with a temporary folder. The answer shows FOLDER/NUMBER/NAME as NAME

---Serves on loopback until a signal ends it.
---@param site weft.Site
function server.serve(site) end

---Runs a function in a process of its own, so that nothing it loads stays loaded.
---@param work fun(): string?
---@return string? result nil if it failed
---@return string log what it printed
function server.isolated(work) end

---@return string secret
function server.token() end

---@param url string
---@return boolean started
function server.browse(url) end

---From now on, reading `path` reads `copy`.
---@param path string
---@param copy string
function server.substitute(path, copy) end

---@param bytes string
---@return string
function server.to_base64(bytes) end

---Makes the explorer's folder under $XDG_STATE_HOME, which only the user can enter.
---@return string path
function server.state_folder() end

---@param path string
---@return integer seconds since the file was written; 0 if there is none
---@return integer bytes
function server.age_and_size(path) end

return server
