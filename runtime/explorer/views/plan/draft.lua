-- The page's document, which is the files of a plan, and the texts that it stands for.
local forms = require("runtime.explorer.views.plan.forms")
local nodes = require("runtime.explorer.views.plan.nodes")
local outline = require("transforms.notations.generic.hutn.outline")
local plans = require("weft.plans")
local read_hutn = require("transforms.notations.generic.hutn.reader").read
local scanner = require("transforms.notations.generic.scanner")
local splice = require("runtime.explorer.views.plan.splice")
local store = require("weft.store")
local strings = require("weft.strings")
local syntax = require("transforms.notations.generic.hutn.syntax")
local texts = require("transforms.plans.texts")
local weft = require("weft")

local BOM = "\xEF\xBB\xBF"

---The node of a file has these too, all as it was first read.
---@class explore.PlanFile: explore.PlanNode
---@field path string
---@field format string
---@field source? string its text, if it is HUTN
---@field digest string of its bytes
---@field signature string
---@field bom? boolean
---@field crlf? boolean
---@field loss? string what any change to it loses

local draft = {}

local function describe(path, model, number)
  local bytes, file = weft.read_bytes(path), nodes.of_model(model, number)
  file.path, file.format, file.digest, file.signature = path, model.format, weft.digest(bytes), nodes.signature(file)
  if model.format == "hutn" then
    file.source, file.crlf = weft.read_text(path), bytes:find("\r%z?\n") ~= nil
    local is_utf8 = bytes:gsub("^" .. BOM, ""):gsub("\r\n?", "\n") == file.source
    file.bom, file.loss = bytes:sub(1, #BOM) == BOM, not is_utf8 and "the encoding" or nil
  elseif store.has_foreign_markup(model) then
    file.loss = "the comments and other tools' extensions"
  end
  return forms.raise(file)
end

---@param session explore.Session
---@return {files: explore.PlanFile[]}
function draft.read(session)
  if session:is_new() then
    local project = { class = "Project", id = "project", name = weft.path.stem(session.path) }
    local file = { class = "Plan", id = "1", path = session.path, format = "hutn", roots = { project } }
    return { files = { file } }
  end
  local plan, files = plans.open(session.path), {}
  for number, file in ipairs(plan.files) do
    files[number] = describe(file.path, file.model, number)
  end
  return { files = files }
end

-- The page may name the files under the plan's folder, and others only where the file on disk does so already.
local function admit(session, file, name)
  local path = weft.path.join(weft.path.folder(file.path), (name:gsub("\\", "/")))
  local is_outside = weft.path.relative(path, weft.path.folder(session.path)):find("^%.%./")
  local saved = is_outside and weft.file_kind(file.path) and weft.read_bytes(file.path) or ""
  if is_outside and not (saved:find(syntax.quote(name), 1, true) or saved:find(">" .. name .. "<", 1, true)) then
    local format = "%s is outside the plan's folder; move it there, or name it with a text editor"
    weft.raise("explorer/edit-refused", file.path, format, name)
  end
  return path
end

local function admit_all(session, file, node)
  for _, name in ipairs({ node.file or node.from }) do
    admit(session, file, name)
  end
  for _, child in ipairs(nodes.children(node)) do
    admit_all(session, file, child)
  end
end

-- The files that the plan still imports.
local function imported(session)
  local all = weft.list(session.document.files)
  all[1].path = session.path
  local by_path, found = all:indexBy("path"), weft.list({ all[1] })
  for _, file in ipairs(found) do
    admit_all(session, file, file)
    for _, name in ipairs(file.imports or {}) do
      local other = by_path[admit(session, file, name)]
      found[#found + 1] = not found:includes(other or file) and other or nil
    end
  end
  return found
end

---Where a node was read.
---@class explore.Origin: hutn.ObjectSpan
---@field class string
---@field origin string

-- An object may have come from any file.
local function origins_of(files)
  local origins = {}
  for number, file in ipairs(files) do
    for _, span in ipairs(file.source and outline.of(file.path, file.source) or {}) do
      ---@cast span explore.Origin
      span.class = span.object and weft.class_name(span.object) or "Plan"
      span.origin = nodes.origin(number, span.object)
      origins[span.origin] = span
    end
  end
  return origins
end

-- The edited text is read back, and used only if it means what the page shows.
local function text_of(file, files)
  local signature = nodes.signature(file)
  file.edited = signature ~= file.signature
  if file.source and not file.edited then
    return file.source
  end
  files.origins = files.origins or origins_of(files)
  local text = splice(file, files.origins)
  local is_read, model = weft.catch(read_hutn, file.path, text)
  return is_read and nodes.signature((nodes.of_model(model, 1))) == signature and text or splice(file, {})
end

-- The files that the plan imports, each with its `text`; and those that it no longer does.
local function written(session)
  if not session.written then
    local all, kept = weft.list(session.document.files):toArray(), imported(session)
    for _, file in ipairs(all) do
      forms.lower(file).text = text_of(file, all)
    end
    session.written = { kept, all:reject(function(file)
      return kept:includes(file)
    end) }
  end
  return table.unpack(session.written)
end

-- Under --encoding, only a BOM makes a file UTF-8.
local function bytes_of(session, file, path)
  if file.format ~= "hutn" then
    return weft.serialize(read_hutn(file.path, file.text), file.format, path)
  end
  local has_bom = file.bom or file.loss or session.options.encoding and file.text:find("[\x80-\xFF]")
  local text = file.crlf and file.text:gsub("\n", "\r\n") or file.text
  return has_bom and BOM .. text or text
end

-- A file is left alone unless it differs from what the page last read or saved.
local function is_due(session, file)
  local version = session.versions[file.path]
  return (file.edited or version ~= file.digest) and weft.digest(bytes_of(session, file, file.path)) ~= version
end

local function comments_of(text)
  return weft.list(scanner.comments(text)):collect(strings.trim)
end

-- Saving under a new name is the way out of a conflict, so it must also take an import that has changed on disk.
local function diverted_path(session, file, path)
  local name = ("%s-%s"):format(weft.path.stem(path), weft.path.name(file.path))
  local is_stale = path ~= session.path and session.version_of(file.path) ~= session.versions[file.path]
  return is_stale and weft.path.join(weft.path.folder(path), name) or nil
end

---@param session explore.Session
---@param path string of the main file
---@return table<string, string> bytes by path
function draft.serialise(session, path)
  local contents = {}
  for number, file in ipairs((written(session))) do
    if number == 1 and path ~= file.path or is_due(session, file) then
      local target = number == 1 and path or diverted_path(session, file, path) or file.path
      contents[target] = bytes_of(session, file, target)
    end
  end
  return contents
end

---@param session explore.Session
---@param path string of the main file
---@return string[]
function draft.losses(session, path)
  local found, kept, files, dropped = weft.list(), {}, written(session)
  for _, comment in ipairs(files:collect("text"):collect(comments_of)) do
    kept[comment] = (kept[comment] or 0) + 1
  end
  for number, file in ipairs(files) do
    local name, is_replaced = weft.path.name(file.path), (number > 1 or path == file.path) and is_due(session, file)
    local diverted = is_replaced and diverted_path(session, file, path)
    if diverted then
      found:add(("your edits of %s, which has changed on disk; they go to %s"):format(name, weft.path.name(diverted)))
      is_replaced = false
    end
    local before = file.text
    if file.source and is_replaced and weft.file_kind(file.path) then
      before = weft.read_text(file.path)
    end
    for _, comment in ipairs(file.source and comments_of(before) or {}) do
      kept[comment] = (kept[comment] or 0) - 1
      found[#found + 1] = kept[comment] < 0 and ("the comment “%s” of %s"):format(texts.label(comment), name) or nil
    end
    local is_original = is_replaced and session.versions[file.path] == file.digest
    found[#found + 1] = is_original and file.loss and ("%s of %s"):format(file.loss, name) or nil
  end
  for _, file in ipairs(dropped) do
    local format = "your edits of %s, which the plan no longer imports"
    found[#found + 1] = is_due(session, file) and format:format(weft.path.name(file.path)) or nil
  end
  return found
end

---For the rest of this call, the plan's files read as the page has them.
---@param session explore.Session
function draft.pretend(session)
  for _, file in ipairs((written(session))) do
    session:pretend(file.format == "hutn" and BOM .. file.text or bytes_of(session, file, file.path), file.path)
  end
end

---@param session explore.Session
---@return plans.Plan
---@return table<weft.Object, string> ids of the page's nodes
function draft.open(session)
  draft.pretend(session)
  local plan, ids, by_path = plans.open(session.path), {}, written(session):indexBy("path")
  for _, file in ipairs(plan.files) do
    if by_path[file.path] then
      nodes.identify(file.model, by_path[file.path], ids)
    end
  end
  return plan, ids
end

return draft
