-- The plan editor: `weft plan` on the page's draft of a test plan. Modules are required where they are used, since
-- this one is loaded for every file that the explorer opens.
local engines = require("transforms.plans.engines")
local plans = require("weft.plans")
local weft = require("weft")

local SHOWN_BYTES = 200000

local function draft()
  return require("runtime.explorer.views.plan.draft")
end

local function tests()
  return require("runtime.explorer.views.plan.tests")
end

-- No option that names a file is taken from the page.
local function options_of(session, parameters)
  local options = { seed = session.options.seed }
  for _, name in ipairs({ "suite", "tag", "requirement", "pairwise" }) do
    options[name] = (parameters.selection or {})[name]
  end
  return options
end

local function expansion_of(session, parameters)
  local plan, ids = draft().open(session)
  return plans.expand(plan, options_of(session, parameters)), ids
end

local function saved_expansion_of(session, parameters)
  if parameters.engine and not engines.built_in():includes(parameters.engine) then
    local format = "the page generates for the built-in engines only: %s"
    weft.raise("explorer/request", nil, format, engines.built_in():join(", "))
  end
  return plans.expand(draft().open_saved(session), options_of(session, parameters))
end

-- A download has every test, and each is garbage as soon as it is written.
local function download(session, parameters, write)
  return session.download(parameters.name, function(path)
    collectgarbage("generational", 3)
    write(saved_expansion_of(session, parameters), path)
  end)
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
  return require("runtime.explorer.views.plan.survey")(draft().open(session))
end

for _, name in ipairs({ "rename", "move", "paste" }) do
  calls[name] = function(session, parameters)
    return require("runtime.explorer.views.plan.edits")[name](session, parameters)
  end
end

function calls.results(session, parameters)
  return tests().results((expansion_of(session, parameters)))
end

function calls.tests(session, parameters)
  return tests().list(expansion_of(session, parameters))
end

function calls.test(session, parameters)
  return tests().detail(expansion_of(session, parameters), parameters.id)
end

function calls.preview(session, parameters)
  local expansion, files = saved_expansion_of(session, parameters), {}
  for index, file in ipairs(plans.generate(expansion, parameters.engine)) do
    local cut = #file.text > SHOWN_BYTES and file.text:sub(1, SHOWN_BYTES):match(".*\n")
    files[index] = { name = file.name, main = file.main, cut = cut and true }
    files[index].text = not file.guard and (cut or file.text) or nil
  end
  return { files = files, count = expansion.count }
end

---All of the engine's files as an archive; or, by the name's extension, its one file of tests.
function calls.generate(session, parameters)
  return download(session, parameters, function(expansion, path)
    local folder = weft.path.extension(path) == "zip" and session.temporary(weft.path.stem(path))
    local engine = engines.chosen(expansion.plan, parameters.engine and { parameters.engine })[1]
    require("transforms.plans.generate").deliver(expansion, engine, { output = folder or path })
    if folder then
      weft.write(path, require("weft.zip").pack(files_under(folder, weft.path.stem(path) .. "/", {})))
    end
  end)
end

function calls.export(session, parameters)
  return download(session, parameters, function(expansion, path)
    if parameters.report then
      require("transforms.plans.results.report").write_stored(expansion, { output = path })
    else
      require("transforms.plans.listing").write(expansion, { output = path })
    end
  end)
end

local function facts(session)
  local described = {}
  for index, name in ipairs(engines.built_in()) do
    local engine = engines.load(name)
    described[index] = { name = name, description = engine.description, runs = engine.run and true }
  end
  local neighbours = weft.list_folder(weft.path.folder(session.path))
  return { schema = require("runtime.explorer.views.plan.nodes").schema(), engines = described, neighbours = neighbours }
end

---@type explore.View
return {
  calls = calls,

  accepts = function(session)
    if session:is_new() then
      return session.extension == "hutn" and not session:has_metamodel()
    elseif not session:package() then
      return session.extension == "hutn" and weft.source(session.path).head:find("^%s*Plan%s*{%s*}%s*$") ~= nil
    end
    local package = weft.class_of(weft.load(session.path):root()).ePackage
    return (package and package.nsURI or ""):find("^urn:weft:plan:") ~= nil
  end,

  open = function(session)
    return draft().read(session), facts(session)
  end,

  serialise = function(session, path)
    return draft().serialise(session, path)
  end,
}
