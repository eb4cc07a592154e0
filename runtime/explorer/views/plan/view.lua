-- The plan editor: `weft plan` on the page's draft of a test plan.
local command = require("runtime.cli.commands.plan")
local engines = require("transforms.plans.engines")
local plans = require("weft.plans")
local weft = require("weft")

local SHOWN_BYTES = 200000

local function module(name)
  return require("runtime.explorer.views.plan." .. name)
end

-- No option that names a file is taken from the page.
local function options_of(session, parameters)
  local options = { seed = session.options.seed }
  for _, name in ipairs({ "suite", "tag", "requirement", "pairwise" }) do
    options[name] = (parameters.selection or {})[name]
  end
  if parameters.engine and not engines.built_in():includes(parameters.engine) then
    weft.fail(nil, "the page generates for the built-in engines only: %s", engines.built_in():join(", "))
  end
  options.engine = parameters.engine and { parameters.engine }
  return options
end

local function expansion_of(session, parameters)
  return plans.expand(module("draft").open(session), options_of(session, parameters))
end

local function run(job, session, parameters, output)
  local options = options_of(session, parameters)
  options.output = output
  module("draft").pretend(session)
  command.run(options, { job, session.path })
end

local function files_under(folder, prefix, found)
  for _, name in ipairs(weft.list_folder(folder)) do
    local path = weft.path.join(folder, name)
    if weft.file_kind(path) == "folder" then
      files_under(path, prefix .. name .. "/", found)
    else
      found[#found + 1] = { prefix .. name, weft.read_bytes(path) }
    end
  end
  return found
end

local calls = {}

function calls.survey(session)
  return module("survey")(module("draft").open(session))
end

function calls.results(session, parameters)
  return module("tests").results(expansion_of(session, parameters))
end

function calls.tests(session, parameters)
  return module("tests").list(expansion_of(session, parameters))
end

function calls.test(session, parameters)
  return module("tests").detail(expansion_of(session, parameters), parameters.id)
end

function calls.preview(session, parameters)
  local expansion, files = expansion_of(session, parameters), {}
  for index, file in ipairs(plans.generate(expansion, parameters.engine)) do
    local cut = #file.text > SHOWN_BYTES and file.text:sub(1, SHOWN_BYTES):match(".*\n")
    files[index] = { name = file.name, main = file.main, cut = cut and true }
    files[index].text = not file.guard and (cut or file.text) or nil
  end
  return { files = files, count = expansion.count }
end

---All of the engine's files as an archive; or, by the name's extension, its one file of tests.
function calls.generate(session, parameters)
  return session.download(parameters.name, function(path)
    if weft.path.extension(path) ~= "zip" then
      return run("generate", session, parameters, path)
    end
    local folder = weft.temporary_folder()
    run("generate", session, parameters, folder)
    weft.write(path, require("weft.zip").pack(files_under(folder, weft.path.stem(path) .. "/", {})))
  end)
end

function calls.export(session, parameters)
  return session.download(parameters.name, function(path)
    run(parameters.report and "results" or "expand", session, parameters, path)
  end)
end

local function facts(session)
  local described = {}
  for index, name in ipairs(engines.built_in()) do
    local engine = engines.load(name)
    described[index] = { name = name, description = engine.description, runs = engine.run and true }
  end
  local neighbours = weft.list_folder(weft.path.folder(session.path))
  return { schema = module("nodes").schema(), engines = described, neighbours = neighbours }
end

---@type explore.View
return {
  calls = calls,

  accepts = function(session)
    if session:is_new() then
      return session.extension == "hutn"
    elseif not session:package() then
      return session.extension == "hutn" and weft.source(session.path).head:find("^%s*Plan%s*{%s*}%s*$") ~= nil
    end
    local package = weft.class_of(weft.load(session.path):root()).ePackage
    return (package and package.nsURI or ""):find("^urn:weft:plan:") ~= nil
  end,

  open = function(session)
    return module("draft").read(session), facts(session)
  end,

  serialise = function(session, path)
    return module("draft").serialise(session, path)
  end,

  losses = function(session, path)
    return module("draft").losses(session, path)
  end,
}
