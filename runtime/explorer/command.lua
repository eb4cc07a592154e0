-- weft explore: see and edit a model in the browser.
local tables = require("weft.tables")
local weft = require("weft")

local PAGE = "runtime/explorer/page/"
local VIEWS = weft.list(require("runtime.explorer.views")):collect("name")
local TYPES = { html = "text/html", js = "text/javascript", css = "text/css" }

local function pages(token)
  local found = { ["/alive"] = { type = "text/plain", body = "" } }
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

-- The browser keeps by port what the last run could not be told, so that port is tried first.
local function serve(site, path)
  local server, kept = require("weft.server"), require("runtime.explorer.server.kept")
  weft.try(kept.prune)
  local is_known, last = weft.try(kept.port, path)
  if is_known and last and not site.port then
    local has_served, problem = weft.catch(server.serve, tables.merge(site, { port = last }))
    if has_served or problem.id ~= "explorer/cannot-listen" then
      return has_served or weft.raise(problem)
    end
  end
  server.serve(site)
end

local function run(options, arguments)
  check(arguments[1])
  local server, calls = require("weft.server"), require("runtime.explorer.server.calls")
  local kept = require("runtime.explorer.server.kept")
  local answer, token = calls.answerer(arguments[1], options), server.token()
  local opened, log = server.isolated(function()
    return answer("open", "{}", weft.temporary_folder())
  end)
  if not opened then
    repeat_log(log)
    return 2
  end
  local function ready(port)
    options.port = port
    weft.try(kept.set_port, arguments[1], port)
    local url = ("http://127.0.0.1:%d/?token=%s"):format(port, token)
    weft.write(nil, url .. "\n")
    if not options.no_open and not server.browse(url) then
      weft.report("program/not-started", nil, "xdg-open is not installed, so open that address in a browser yourself")
    end
    weft.log("exploring %s; Ctrl-C stops", arguments[1])
  end
  serve({ port = options.port, token = token, pages = pages(token), ready = ready, answer = answer }, arguments[1])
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
    { name = "port", value = "N", type = "integer", min = 0, max = 65535, help = "listen on this port of 127.0.0.1 (default: the file's last, or any free one)" },
    { name = "view", value = "NAME", choices = VIEWS, help = "begin in this view (default: the first that suits the file)" },
    { name = "constraints", short = "c", value = "SCRIPT", many = true, help = "for the tree: validate with this script too" },
    { name = "features", value = "FILE", help = "for diagrams: take the feature model from a UVL or FeatureIDE file" },
    { name = "tests", value = "FILE", help = "for a parameter model: your tests (default: a new file beside it)" },
    { name = "diagram", value = "NAME", help = "for diagrams: begin with the one of this name or id; the graph planner takes it alone" },
  },
  run = run,
}
