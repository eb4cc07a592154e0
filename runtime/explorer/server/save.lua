-- Saving: over the file only if it is as the page last saw it; else as a new file beside it.
local Session = require("runtime.explorer.server.session")
local kept = require("runtime.explorer.server.kept")
local server = require("weft.server")
local tables = require("weft.tables")
local weft = require("weft")

local is_taken = Session.is_taken

local save = { calls = {} }

local function beside(session, name)
  return session.path:sub(1, -#weft.path.name(session.path) - 1) .. name
end

local function free_name(session, extension)
  return Session.free_name(weft.path.stem(session.path), extension, function(name)
    return is_taken(beside(session, name))
  end)
end

local function is_plain(name)
  return type(name) == "string" and not name:find("[/\\%c]") and not name:find("^[.-]")
end

local function fault_of(name, session, extensions)
  if not is_plain(name) then
    return "Give a plain name: the new file goes beside the old one."
  elseif not extensions:includes(weft.path.extension(name)) then
    return ("The name must end in .%s."):format(extensions:join(", ."))
  end
  return is_taken(beside(session, name)) and ("%s exists already."):format(name) or nil
end

local function has_changed(path, version)
  local is_dangling = version == "" and is_taken(path) and not weft.file_kind(path)
  return is_dangling or Session.version_of(path) ~= version
end

-- The disk is looked at last, once only the renaming is left to do. Returns the file that has changed there, if any.
local function write(contents, versions)
  local succeeded, problem = weft.catch(weft.transaction, function()
    for path, bytes in pairs(contents) do
      weft.write(path, bytes, { keep_unchanged = true })
    end
    for path in pairs(contents) do
      if has_changed(path, versions[path]) then
        weft.raise("explorer/changed-on-disk", path, "it has changed since the page read it")
      end
    end
  end)
  if not succeeded then
    return problem.id == "explorer/changed-on-disk" and problem.file or weft.raise(problem)
  end
end

local function contents_of(session, view, path)
  local contents = view.serialise(session, path)
  return type(contents) == "string" and { [path] = contents } or contents
end

-- The version that a file must have on disk for a save at `path` to write it. Under a new name, all files are new.
local function expected_version(session, file, path)
  local is_beside = weft.path.folder(file) == weft.path.folder(path) and is_plain(weft.path.name(file))
  if path ~= session.path then
    local cause = "saving under a new name leaves this file alone, so its edits need a save under the old name"
    return is_beside and not is_taken(file) and "" or weft.raise("explorer/edit-refused", file, cause)
  elseif session.opened:includes(file) then
    return session.versions[file]
  end
  return (is_beside or file == session.options.tests) and ""
    or weft.raise("explorer/request", file, "the explorer writes only the files that it opened")
end

---What a view saves this file as, the best first.
---@param session explore.Session
---@param view explore.View
---@return weft.List
function save.extensions(session, view)
  local extensions = view.extensions or { session.extension }
  return weft.list(type(extensions) == "function" and extensions(session) or extensions --[[@as string[] ]])
end

-- Whether the view can save over the file, and a name for a new one.
local function prospects(session, view)
  local extensions = save.extensions(session, view)
  local can_replace = extensions:includes(session.extension) and (not view.may_replace or view.may_replace(session))
  return can_replace, free_name(session, can_replace and session.extension or extensions[1])
end

---@param session explore.Session
---@param view explore.View
---@param request {name: string?}
---@return table outcome `file`, `key`, `versions` and `written`; or a free `name`, with a `fault` or a `conflict`
function save.calls.save(session, view, request)
  local name, can_replace, suggestion = request.name, prospects(session, view)
  local fault = name and fault_of(name, session, save.extensions(session, view))
  if fault then
    return { name = name, fault = fault }
  elseif not name and not can_replace then
    return { name = suggestion, fault = "This view cannot write the file's notation, so it saves a new file." }
  elseif not name and Session.version_of(session.path) ~= session.versions[session.path] then
    return { name = suggestion, conflict = session.path }
  end
  local path = name and beside(session, name) or session.path
  if name and path == session.path then
    -- The file has gone from the disk, and is made anew.
    session:note(path, "")
  end
  local contents, versions = contents_of(session, view, path), {}
  for file in pairs(contents) do
    versions[file] = expected_version(session, file, path)
  end
  local changed = write(contents, versions)
  if changed then
    return { name = suggestion, conflict = changed }
  end
  for file, bytes in pairs(contents) do
    session:note(file, weft.digest(bytes))
  end
  return { file = path, key = kept.key(path), versions = session.digests, written = tables.keys(contents) }
end

---The files that a save would write, for `app.download`.
---@param session explore.Session
---@param view explore.View
---@return {name: string, base64: string}[]
function save.calls.download(session, view)
  local can_replace, name = prospects(session, view)
  local contents, found = contents_of(session, view, can_replace and session.path or beside(session, name)), {}
  for index, file in ipairs(tables.keys(contents)) do
    found[index] = { name = weft.path.name(file), base64 = server.to_base64(contents[file]) }
  end
  return found
end

return save
