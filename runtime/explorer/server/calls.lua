-- Answers the page: `open` and `save` for every view, and each view's own calls.
local Session = require("runtime.explorer.server.session")
local files = require("weft.files")
local host = require("weft.host")
local json = require("weft.json")
local save = require("runtime.explorer.server.save")
local strings = require("weft.strings")
local weft = require("weft")

local views = weft.list(require("runtime.explorer.views"))

local calls = {}

---@class explore.Files what outlasts a call, kept in a temporary file
---@field path string the file that was given, or the new one that it was last saved as
---@field given string
---@field read weft.List the files that opening it read, and those that saving wrote

local function row_named(name)
  local names = views:collect("name")
  return views:indexBy("name")[name]
    or weft.raise("explorer/request", nil, "there is no view '%s'; there are %s", name, names:join(", "))
end

-- The options that the page adds to each command that it shows.
local function common_words(options)
  local words = weft.list()
  for _, name in ipairs({ "metamodel", "map", "encoding", "builtins" }) do
    for _, value in ipairs(weft.list({ options[name] }):flatten()) do
      words:addAll({ "--" .. name, value })
    end
  end
  return words
end

local function open(session, wanted, known)
  local version = Session.version_of(session.path)
  local suitable = views:select(function(row)
    return require(row.module).accepts(session)
  end)
  local row = wanted and row_named(wanted) or suitable[1]
  if not row then
    local _, problem = session:package()
    local cause = session:is_new() and "name a new model .hutn" or "no view shows this kind of file"
    return weft.raise(problem or weft.diagnostic("file/wrong-kind", session.path, cause))
  end
  local view, versions = require(row.module), {}
  local succeeded, document, facts = weft.catch(view.open, session)
  if not succeeded then
    local other = suitable:excluding(row):last()
    if other then
      document.message = ("%s; --view %s may open it"):format(document.message, other.name)
    end
    weft.raise(document)
  end
  known.read = known.read:union(files.record("read")):asSet()
  for _, path in ipairs(known.read) do
    versions[path] = Session.version_of(path)
  end
  versions[session.path] = version
  return {
    file = session.path,
    view = row.name,
    views = suitable:including(row):asSet(),
    document = document,
    facts = facts,
    versions = versions,
    extensions = view.serialise and save.extensions(session, view) or {},
    common = common_words(session.options),
    seed = session.options.seed,
  }
end

local function dispatch(name, request, options, known)
  local session = Session.new(known, options, request)
  if name == "open" then
    return open(session, request.view or options.view, known)
  end
  local view = require(row_named(request.view).module)
  if name == "save" and view.serialise then
    return save.run(session, view, request.parameters or {}, known)
  end
  local call = (view.calls or {})[name] or weft.raise("explorer/request", nil, "this view has no call '%s'", name)
  return call(session, request.parameters or {})
end

---The function that a worker answers with. It prints diagnostics as records, which page/shell/server.js reads.
---@param path string
---@param options table
---@return fun(name: string, body: string): string
function calls.answerer(path, options)
  local memory = weft.path.join(weft.temporary_folder(), "files")
  weft.write(memory, path .. "\0")
  return function(name, body)
    host.set_diagnostic_style("json")
    local before = weft.read_output(memory) or ""
    local paths = strings.matches(before, "([^\0]+)\0")
    local known, request = { path = paths[1], given = path, read = paths }, json.decode(body, "the request")
    local result = dispatch(name, type(request) == "table" and request or {}, options, known)
    local after = weft.list({ known.path }):union(known.read):asSet():join("\0") .. "\0"
    if after ~= before then
      weft.write(memory, after)
    end
    return json.encode(result)
  end
end

return calls
