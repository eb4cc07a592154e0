-- A combinatorial model: `weft combine` or `weft refine` on the page's text and tests.
local answers = require("runtime.explorer.views.array.answers")
local draft = require("runtime.explorer.views.array.draft")
local edit = require("transforms.combinatorial.refinement.edit")
local json = require("weft.json")
local tables = require("runtime.explorer.views.array.tables")
local weft = require("weft")

local PACKAGES = { parameters = true, features = true }
local PLAIN_TEXT = { txt = true, model = true, [""] = true }
local EXAMPLES = {
  pict = "# Write your own parameters here.\nSystem: Linux, macOS\nBrowser: Firefox, Safari\n\n"
    .. 'IF [Browser] = "Safari" THEN [System] = "macOS";\n',
  levels = "# Write your own levels here.\nlevel Abstract\n  Size: small, large\n\n"
    .. "level Concrete refines Abstract\n  Bytes: 1, 10, 4096\n  refine Size -> Bytes\n    small -> 1, 10\n    large -> 4096\n",
}
local MARK = "\u{FEFF}"

local calls = {}

local function opened(session, choice)
  local design = draft.open(session, choice)
  design:pretend_tests()
  return design
end

local function subject_of(design, choice)
  return design:subject(choice)
    or weft.raise("refinement/ill-formed", design.faults[1].where, "%s", design.faults[1].message)
end

function calls.model(session, choice)
  return answers.model(opened(session, choice), choice)
end

for _, name in ipairs({ "array", "check", "completion", "infer" }) do
  calls[name] = function(session, choice)
    local design = opened(session, choice)
    return answers[name](design, subject_of(design, choice))
  end
end

function calls.import(session, choice)
  local rows = tables.read(subject_of(draft.open(session), choice).space, session.upload(choice.file))
  local format = "%s has no tests below a row that names the parameters"
  return rows[1] and rows or weft.raise("own-tests/incomplete", nil, format, choice.file.name)
end

function calls.export(session, choice)
  return session.download(choice.name, function(path)
    local design = opened(session, choice)
    local subject, options = subject_of(design, choice), design.options
    options.output = path
    if design.levels then
      options.level, options.operation = subject.level.name, subject.operation
      require("runtime.cli.refine.tests")({ session.path }, options)
    else
      options.tests = (session.document.tests[draft.key(subject)] or {})[1] and subject.tests
      require("runtime.cli.commands.combine").run(options, { session.path })
    end
  end)
end

-- Gives a subject a `tests` line, with the name of a file that does not exist yet.
function calls.attach(session, choice)
  local text, folder = session.document.text, weft.path.folder(session.path)
  local words = weft.list({ weft.path.stem(session.path), choice.level, choice.operation })
  local stem = words:join("-"):lower():gsub("[^%w\128-\255]+", "-"):gsub("^%-", "")
  local name = session.free_name(stem, "csv", function(name)
    return weft.list_folder(folder):includes(name) or text:find(name, 1, true)
  end)
  draft.pretend(session, text)
  return { text = edit.add(session.path, text, choice, "tests " .. name), file = weft.path.join(folder, name) }
end

-- The text with a decision made, replaced or, without a verdict, withdrawn. It must still load.
function calls.decide(session, choice)
  local text, verdict =
    session.document.text, choice.verdict and choice.verdict:gsub("[%s;]+$", ""):gsub("%s*\n%s*", " ")
  local line = verdict and ("%s -> %s;"):format(choice.conjunct, verdict)
  draft.pretend(session, text)
  text = choice.decision and edit.replace(text, choice.decision, line) or edit.add(session.path, text, choice, line)
  session.document.text = text
  draft.open(session)
  return text
end

local function stray_columns(space, rows)
  local names, known = weft.list(), space.parameters:indexBy("name")
  for _, row in ipairs(rows) do
    for name in pairs(row.cells) do
      names:add(not known[name] and name or nil)
    end
  end
  return names[1] and ("your tests' values of %s, which the model no longer has"):format(names:asSet():join(", "))
end

-- What a file of tests is to hold, unless it does already. One that a level names must exist, even without tests.
local function change_of(subject, rows, file)
  local saved, losses = not subject.level and {} or nil, weft.list()
  if weft.file_kind(file) then
    saved, losses = tables.read(subject.space, file)
  end
  rows = weft.list(rows):select(function(row)
    return next(row.cells)
  end)
  local bytes, stray = tables.bytes(subject.space, rows, "csv"), stray_columns(subject.space, rows)
  if saved and tables.bytes(subject.space, saved, "csv") == bytes then
    return nil
  end
  return {
    file = file,
    bytes = tables.bytes(subject.space, rows, weft.path.extension(file)),
    losses = losses:including(stray),
  }
end

local function changed_tests(session, path)
  local design, changed = next(session.document.tests) and draft.open(session), weft.list()
  for _, subject in ipairs(design and subject_of(design, {}) and design.subjects or {}) do
    local rows = session.document.tests[draft.key(subject)]
    changed:add(rows and change_of(subject, rows, subject.level and subject.tests or draft.tests_file(session, path)))
  end
  return changed
end

-- The text keeps its line ends and byte-order mark; unless it was edited, all its bytes.
local function text_bytes(session, was)
  local bytes, text = weft.read_output(session.path) or "", session.document.text
  if text == was then
    return bytes
  end
  local keeps_mark = bytes:sub(1, #MARK) == MARK or session.options.encoding and text:find("[\128-\255]")
  if bytes:find("\r\0*\n") then
    text = text:gsub("\n", "\r\n")
  end
  return keeps_mark and MARK .. text or text
end

local known_changes = {}

local function changes(session, path)
  known_changes[session] = known_changes[session]
    or { bytes = text_bytes(session, draft.text(session)), tests = changed_tests(session, path) }
  return known_changes[session]
end

---@type explore.View
return {
  calls = calls,

  accepts = function(session)
    if session:is_new() then
      return EXAMPLES[session.extension] ~= nil
    end
    local package = session:package()
    if PACKAGES[package or ""] or draft.has_levels(session) then
      return true
    end
    return not package and PLAIN_TEXT[session.extension] and (weft.try(draft.open, session))
  end,

  open = function(session)
    local text, tests = session:is_new() and EXAMPLES[session.extension] or draft.text(session), {}
    draft.pretend(session, text)
    for _, subject in ipairs(draft.open(session).subjects) do
      if subject.tests and (subject.level or weft.file_kind(subject.tests)) then
        tests[draft.key(subject)] = tables.read(subject.space, subject.tests)
      end
    end
    local document = { text = text, tests = next(tests) and tests or json.object() }
    return document, { has_levels = draft.has_levels(session) }
  end,

  losses = function(session, path)
    local change, old = changes(session, path), weft.read_output(session.path) or ""
    local is_recoded = change.bytes ~= old and (not utf8.len(old) or old:find("\0", 1, true))
    return change.tests:collect("losses"):including(is_recoded and "its encoding, for UTF-8" or nil)
  end,

  serialise = function(session, path)
    local contents = { [path] = changes(session, path).bytes }
    for _, change in ipairs(changes(session, path).tests) do
      contents[change.file] = change.bytes
    end
    return contents
  end,
}
