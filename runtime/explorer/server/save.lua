-- Saving: over the file only if it is as the page last saw it; else as a new file beside it.
local Session = require("runtime.explorer.server.session")
local weft = require("weft")

local is_taken = Session.is_taken

local save = {}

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

-- A file that goes with the model: one that the command line names, or a plain name beside it.
local function may_create(session, path)
  local name = weft.path.name(path)
  return path == session.options.tests or weft.path.folder(path) == weft.path.folder(session.path) and is_plain(name)
end

local function contents_of(session, view, path, known)
  local contents = view.serialise(session, path)
  contents = type(contents) == "string" and { [path] = contents } or contents
  for other in pairs(contents) do
    if other ~= path and not weft.list(known.read):includes(other) then
      session.versions[other] = may_create(session, other) and ""
        or weft.raise("explorer/request", other, "the explorer writes only the files that it opened")
    end
  end
  return contents
end

---What a view saves this file as, the best first.
---@param session explore.Session
---@param view explore.View
---@return weft.List
function save.extensions(session, view)
  local extensions = view.extensions or { session.extension }
  return weft.list(type(extensions) == "function" and extensions(session) or extensions --[[@as string[] ]])
end

---@param session explore.Session
---@param view explore.View
---@param request {name: string?}
---@param known explore.Files
---@return table outcome `file` and `versions`; or a free `name`, with a `fault` or a `conflict`
function save.run(session, view, request, known)
  local extensions, name = save.extensions(session, view), request.name
  local can_replace = extensions:includes(session.extension) and (not view.may_replace or view.may_replace(session))
  local suggestion = free_name(session, can_replace and session.extension or extensions[1])
  local fault = name and fault_of(name, session, extensions)
  if fault then
    return { name = name, fault = fault }
  elseif not name and not can_replace then
    return { name = suggestion, fault = "This view cannot write the file's notation, so it saves a new file." }
  elseif not name and Session.version_of(session.path) ~= session.versions[session.path] then
    return { name = suggestion, conflict = session.path }
  end
  local path = name and beside(session, name) or session.path
  local contents, versions = contents_of(session, view, path, known), session.versions
  versions[path] = name and "" or versions[path]
  local changed = write(contents, versions)
  if changed then
    return { name = suggestion, conflict = changed }
  end
  for written, bytes in pairs(contents) do
    versions[written] = weft.digest(bytes)
    table.insert(known.read, written)
  end
  known.path = path
  return { file = path, versions = versions }
end

return save
