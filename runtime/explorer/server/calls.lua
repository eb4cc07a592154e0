-- Answers the page: the calls that all views share, and each view's own.
local Session = require("runtime.explorer.server.session")
local files = require("weft.files")
local host = require("weft.host")
local json = require("weft.json")
local kept = require("runtime.explorer.server.kept")
local save = require("runtime.explorer.server.save")
local weft = require("weft")

local views = weft.list(require("runtime.explorer.views"))

local calls = {}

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

local shared = {}

function shared.views(session)
  return views:select(function(row)
    return require(row.module).accepts(session)
  end)
end

function shared.open(session, request)
  local version, suitable = Session.version_of(session.path), shared.views(session)
  local wanted = request.view or session.options.view
  local row = wanted and row_named(wanted) or suitable[1]
  if not row then
    local _, problem = session:package()
    local cause = session:is_new() and "name a new model .hutn" or "no view shows this kind of file"
    return weft.raise(problem or weft.diagnostic("file/wrong-kind", session.path, cause))
  end
  local view = require(row.module)
  local succeeded, document, facts = weft.catch(view.open, session)
  if not succeeded then
    local other = suitable:excluding(row):last()
    if other then
      document.message = ("%s; --view %s may open it"):format(document.message, other.name)
    end
    weft.raise(document)
  end
  for _, path in ipairs(session.opened:union(files.record("read")):asSet()) do
    session:note(path, Session.version_of(path))
  end
  session:note(session.path, version)
  return {
    file = session.path,
    key = kept.key(session.path),
    view = row.name,
    views = suitable:including(row):asSet(),
    is_chosen = wanted ~= nil,
    document = document,
    facts = facts,
    versions = session.digests,
    extensions = view.serialise and save.extensions(session, view) or {},
    common = common_words(session.options),
    seed = session.options.seed,
  }
end

function shared.records(session)
  return kept.records(session.path)
end

function shared.keep(session, request)
  kept.keep(session.path, request.parameters or {})
  kept.set_port(session.path, session.options.port)
  return true
end

local function dispatch(name, request, session)
  if shared[name] then
    return shared[name](session, request)
  end
  local view = require(row_named(request.view).module)
  if view.serialise and save.calls[name] then
    require("weft.revision").begin()
    return save.calls[name](session, view, request.parameters or {})
  end
  local call = (view.calls or {})[name] or weft.raise("explorer/request", nil, "this view has no call '%s'", name)
  return call(session, request.parameters or {})
end

-- Calls run side by side, so each path that the run has met is a file of its own in `memory`.
local function recall(memory)
  return weft.list_folder(memory):collect(function(name)
    return name:find("^%x+$") and weft.read_output(weft.path.join(memory, name)) or nil
  end)
end

---The function that a worker answers with. It prints diagnostics as records, which page/shell/server.js reads.
---@param given string the file of the command line
---@param options table
---@return fun(name: string, body: string, folder: string): string
function calls.answerer(given, options)
  local memory = weft.temporary_folder()
  return function(name, body, folder)
    host.set_diagnostic_style("json")
    local known, request = recall(memory), json.decode(body, "the request")
    request = type(request) == "table" and request or {}
    if request.file and not known:includes(request.file) then
      weft.raise("explorer/request", nil, "this run has neither opened nor written that file")
    end
    local run = { given = given, options = options, opened = known, folder = folder, memory = memory }
    local session = Session.new(run, request)
    local result = dispatch(name, request, session)
    for index = #known + 1, #session.opened do
      weft.write(weft.path.join(memory, weft.digest(session.opened[index])), session.opened[index])
    end
    return json.encode(result)
  end
end

return calls
