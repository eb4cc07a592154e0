-- A combinatorial model: `weft combine` or `weft refine` on the page's text and tests.
local answers = require("runtime.explorer.views.array.answers")
local draft = require("runtime.explorer.views.array.draft")
local edits = require("runtime.explorer.views.array.edits")
local files = require("runtime.explorer.views.array.files")
local read_model = require("transforms.diagrams.parameter_model")
local strings = require("weft.strings")
local tables = require("runtime.explorer.views.array.tables")
local weft = require("weft")

local PACKAGES = { parameters = true, features = true }
-- These open even if they do not load, to be mended.
local OWN_NOTATIONS = strings.set("pict acts uvl levels")
local PLAIN_TEXT = { txt = true, model = true, [""] = true }

local calls = { attach = edits.attach, decide = edits.decide, adopt = edits.adopt }

-- Text that is still being typed comes as `typed`.
local function opened(session, choice)
  session.document.text = choice.typed or session.document.text
  return draft.open(session, choice)
end

function calls.model(session, choice)
  return answers.model(opened(session, choice), choice)
end

for _, name in ipairs({ "array", "check", "completion", "infer" }) do
  calls[name] = function(session, choice)
    local design = opened(session, choice)
    return answers[name](design, design:subject(choice))
  end
end

function calls.import(session, choice)
  local space = opened(session, choice):subject(choice).space
  local imported = tables.read(space, session.upload(choice.file))
  if not (imported and imported.rows[1]) then
    local format = "%s has no tests below a row that names the parameters"
    return weft.raise("own-tests/incomplete", nil, format, choice.file.name)
  end
  return { table = imported, reading = tables.reading(space, imported.titles, imported.rows) }
end

function calls.export(session, choice)
  return session.download(choice.name, function(path)
    local design = opened(session, choice)
    local subject, options = design:subject(choice), design.options
    options.output = path
    if design.levels then
      options.level, options.operation = subject.level.name, subject.operation
      require("runtime.cli.refine.tests")({ session.path }, options)
    else
      options.tests = design:table(subject).rows[1] and subject.tests
      require("runtime.cli.commands.combine").run(options, { session.path })
    end
  end)
end

---@type explore.View
return {
  calls = calls,
  serialise = files.serialise,

  accepts = function(session)
    if session:is_new() then
      return files.EXAMPLES[session.extension] ~= nil
    end
    local package = session:package()
    if PACKAGES[package or ""] or OWN_NOTATIONS[session.extension] then
      return true
    end
    return not package and PLAIN_TEXT[session.extension] and (weft.try(read_model, { session.path }))
  end,

  open = function(session)
    return files.open(session), { has_levels = files.has_levels(session) }
  end,
}
