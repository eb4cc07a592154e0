-- The page's document, which is the files of a plan, and the bytes that it stands for.
local decode = require("weft.decode")
local forms = require("runtime.explorer.views.plan.forms")
local models = require("weft.models")
local nodes = require("runtime.explorer.views.plan.nodes")
local plans = require("weft.plans")
local restore = require("runtime.explorer.views.plan.restore")
local revision = require("weft.revision")
local server = require("weft.server")
local syntax = require("transforms.notations.generic.hutn.syntax")
local weft = require("weft")

local BLANK = "Plan {\n}\n"

---The node of a file has these too, all as it was first read.
---@class explore.PlanFile: explore.PlanNode
---@field path string
---@field format string
---@field source string its bytes, in base64
---@field signature? string

local draft = {}

local function describe(path, model, number)
  local file = nodes.of_model(model, number)
  file.path, file.format, file.signature = path, model.format, nodes.signature(file)
  file.source = server.to_base64(weft.read_bytes(path))
  return forms.raise(file)
end

---@param session explore.Session
---@return {files: explore.PlanFile[]}
function draft.read(session)
  if session:is_new() then
    local project = { class = "Project", id = "project", name = weft.path.stem(session.path) }
    local file = { class = "Plan", id = "1", path = session.path, format = "hutn", roots = { project } }
    file.source = server.to_base64(BLANK)
    return { files = { file } }
  end
  local plan, files = plans.open(session.path), {}
  for number, file in ipairs(plan.files) do
    files[number] = describe(file.path, file.model, number)
  end
  return { files = files }
end

local function path_of(name, file)
  return weft.path.join(weft.path.folder(file.path), (name:gsub("\\", "/")))
end

local function names_on_disk(file, name)
  local saved = weft.file_kind(file.path) and weft.read_bytes(file.path) or ""
  return saved:find(syntax.quote(name), 1, true) or saved:find(">" .. name .. "<", 1, true)
end

-- The page may name the files under the plan's folder, and others only if one of its files on disk does so already.
local function admit(session, file, name)
  local path = path_of(name, file)
  local function names_it(other)
    return names_on_disk(other, weft.path.relative(path, weft.path.folder(other.path)))
  end
  local is_outside = weft.path.relative(path, weft.path.folder(session.path)):find("^%.%./")
  if is_outside and not (names_on_disk(file, name) or weft.list(session.document.files):exists(names_it)) then
    local format = "%s is outside the plan's folder; move it there, or name it with a text editor"
    weft.raise("explorer/edit-refused", file.path, format, name)
  end
end

-- Calls `change` on each name of another file under a node, and puts in its place what that returns.
local function change_names(node, change)
  for index, name in ipairs(node.imports or {}) do
    node.imports[index] = change(name) or name
  end
  for _, field in ipairs({ "file", "from" }) do
    node[field] = node[field] and change(node[field]) or node[field]
  end
  for _, child in ipairs(nodes.children(node)) do
    change_names(child, change)
  end
end

-- The command line may spell the plan's folder otherwise than when the document was made.
local function files_of(session)
  local files = weft.list(session.document.files)
  local was_in, is_in = weft.path.folder(files[1].path), weft.path.folder(session.path)
  for _, file in ipairs(files) do
    file.path = file == files[1] and session.path or weft.path.join(is_in, weft.path.relative(file.path, was_in))
    file.bytes = decode.base64(file.source)
  end
  for _, file in ipairs(files) do
    change_names(forms.lower(file), function(name)
      admit(session, file, name)
    end)
  end
  return files
end

local function is_edited(file)
  return nodes.signature(file) ~= file.signature
end

-- The bytes of each file, which is to go to `targets[file]` if that is given. An object may have come from any file.
local function contents_of(files, targets)
  local edited, contents, opened = files:select(is_edited), {}, {}
  if edited[1] then
    opened = files:collect(function(file)
      return revision.open(file.path, file.format, file.bytes)
    end)
    restore(opened, files)
  end
  for number, file in ipairs(files) do
    contents[file] = edited:includes(file) and revision.bytes(opened[number], targets[file] or file.path) or file.bytes
  end
  return contents
end

-- A file is left alone unless it differs from what the page last read or saved.
local function due_of(session, files, contents)
  return files:select(function(file)
    return weft.digest(contents[file]) ~= session.versions[file.path]
  end)
end

-- Under a new name, each file that has changed gets a copy, and so does each that leads to one.
local function copies_of(session, files, due, path)
  local by_path, copies = files:indexBy("path"), { [files[1]] = path }
  for _, copied in ipairs(due) do
    copies[copied] = copies[copied] or session:companion(copied.path, path)
    due:addAll(files:select(function(file)
      return not due:includes(file)
        and weft.list(file.imports or {}):exists(function(name)
          return by_path[path_of(name, file)] == copied
        end)
    end))
  end
  for file, copy in pairs(copies) do
    change_names(file, function(name)
      local named = path_of(name, file)
      local target = copies[by_path[named] or false] or named
      local is_same = target == named and weft.path.folder(copy) == weft.path.folder(file.path)
      return not is_same and weft.path.relative(target, weft.path.folder(copy)) or nil
    end)
  end
  return copies
end

---@param session explore.Session
---@param path string of the main file
---@return table<string, string> bytes by path
function draft.serialise(session, path)
  local files, targets, by_path = files_of(session), {}, {}
  local contents = contents_of(files, targets)
  local due = due_of(session, files, contents)
  if path ~= session.path then
    targets = copies_of(session, files, due, path)
    contents = contents_of(files, targets)
  end
  for _, file in ipairs(due:including(targets[files[1]] and files[1])) do
    by_path[targets[file] or file.path] = contents[file]
  end
  return by_path
end

---The plan as the page has it. Putting edits into a file's text is slow, so an edited file's objects have no lines.
---@param session explore.Session
---@return plans.Plan
---@return table<weft.Object, string> ids of the page's nodes
function draft.open(session)
  local files, built = files_of(session), {}
  for _, file in ipairs(files) do
    session:pretend(file.bytes, file.path)
    if is_edited(file) then
      local model = weft.model("urn:weft:plan:1")
      models.place(model, file.path)
      restore({ model }, { file })
      built[weft.real_path(file.path)] = model
    end
  end
  local plan = plans.open(session.path, {}, function(path)
    return built[weft.real_path(path)] or weft.load(path)
  end)
  local ids, by_path = {}, files:indexBy("path")
  for _, file in ipairs(plan.files) do
    if by_path[file.path] then
      nodes.identify(file.model, by_path[file.path], ids)
    end
  end
  return plan, ids
end

---The plan as saving would leave it, for outputs that cite its lines.
---@param session explore.Session
---@return plans.Plan
function draft.open_saved(session)
  for file, bytes in pairs(contents_of(files_of(session), {})) do
    session:pretend(bytes, file.path)
  end
  return plans.open(session.path)
end

return draft
