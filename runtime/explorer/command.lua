-- weft explore: see and edit a model in the browser.
local weft = require("weft")

local PAGE = "runtime/explorer/page/"
local VIEWS = weft.list(require("runtime.explorer.views")):collect("name")
local TYPES = { html = "text/html", js = "text/javascript", css = "text/css" }

local function pages(token)
  local found = {}
  for _, name in ipairs({ "index.html", "main.js", "main.css", "layout.js" }) do
    local body, is_index = assert(weft.builtin(PAGE .. name)), name == "index.html"
    found[is_index and "/" or "/" .. name] = {
      type = TYPES[weft.path.extension(name)] .. "; charset=utf-8",
      body = is_index and body:gsub("TOKEN", token) or body,
    }
  end
  return found
end

local function check(path)
  if not weft.builtin(PAGE .. "index.html") then
    weft.raise("explorer/not-built", nil, "this weft was built without the explorer")
  elseif path == "-" or weft.file_kind(path) and not weft.read_output(path) then
    weft.raise("file/wrong-kind", path, "the explorer opens a regular file, and this is none")
  elseif weft.file_kind(weft.path.folder(path)) ~= "folder" then
    weft.raise("file/unreadable", path, "its folder does not exist")
  end
end

-- Prints what a worker printed, with its diagnostics in the style of the command line.
local function repeat_log(log)
  for line in log:gmatch("[^\n]+") do
    local is_json, record = weft.catch(require("weft.json").decode, line, "the log")
    if is_json and type(record) == "table" and record.severity then
      local diagnostic = weft.diagnostic(record.id, record.file and record, "%s", record.message)
      diagnostic.severity = record.severity
      weft.report(diagnostic)
    else
      weft.log("%s", line)
    end
  end
end

local function run(options, arguments)
  check(arguments[1])
  local server, calls = require("weft.server"), require("runtime.explorer.server.calls")
  local answer, token = calls.answerer(arguments[1], options), server.token()
  local opened, log = server.isolated(function()
    return answer("open", "{}")
  end)
  if not opened then
    repeat_log(log)
    return 2
  end
  local function ready(port)
    local url = ("http://127.0.0.1:%d/?token=%s"):format(port, token)
    weft.write(nil, url .. "\n")
    if not options.no_open and not server.browse(url) then
      weft.report("program/not-started", nil, "xdg-open is not installed, so open that address in a browser yourself")
    end
    weft.log("exploring %s; Ctrl-C stops", arguments[1])
  end
  server.serve({ port = options.port, token = token, pages = pages(token), ready = ready, answer = answer })
  return 0
end

---@type weft.Command
return {
  usage = "explore FILE [OPTIONS]",
  about = "See, edit and plan in the browser. Prints the page's address, opens it, and serves it until Ctrl-C.\n"
    .. "A FILE that is empty or does not exist yet starts a new model.",
  examples = { "weft explore parcels.hutn", "weft explore new.hutn", "weft explore shop.json --no-open --port 8400" },
  arguments = { min = 1, max = 1 },
  formats = {},
  -- stylua: ignore
  options = {
    { name = "no-open", help = "only print the address" },
    { name = "port", value = "N", type = "integer", min = 0, max = 65535, help = "listen on this port of 127.0.0.1 (default: any free one)" },
    { name = "view", value = "NAME", choices = VIEWS, help = "begin in this view (default: the first that suits the file)" },
    { name = "constraints", short = "c", value = "SCRIPT", many = true, help = "for the tree: validate with this script too" },
    { name = "features", value = "FILE", help = "for diagrams: take the feature model from a UVL or FeatureIDE file" },
    { name = "tests", value = "FILE", help = "for a parameter model: your tests (default: a new file beside it)" },
    { name = "diagram", value = "NAME", help = "for diagrams: begin with the one of this name or id; the graph planner takes it alone" },
  },
  run = run,
}
