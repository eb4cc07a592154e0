-- Points a file that was given to the wrong command to the right one.
local kind_of = require("transforms.notations.kinds")
local strings = require("weft.strings")

local signpost = {}

local KINDS = {
  script = { noun = "a Lua script", try = "run %s MODEL" },
  stylesheet = { noun = "an XSLT stylesheet", try = "xslt %s FILE" },
  suite = { noun = "a test suite", try = "execute %s -- PROGRAM" },
  classes = { noun = "compiled Java", try = "deps %s", is_model = true },
  diagram = { noun = "a file of diagrams", try = "tests %s", is_model = true },
  machine = { noun = "a state machine", try = "tests %s", is_model = true },
  graph = { noun = "a state graph", try = "paths %s", is_model = true },
  parameters = { noun = "a parameter model", try = "combine %s", is_model = true },
  features = { noun = "a feature model", try = "combine %s", is_model = true },
  levels = { noun = "a model of levels", try = "refine %s", is_model = true },
  plan = { noun = "a test plan", try = "plan check %s", is_model = true },
  view = { noun = "an architecture view", try = "conform %s --classes PATH", is_model = true },
  metamodel = { noun = "a metamodel", try = "validate %s", is_model = true },
}

---A further line for an error, which names the command for that file; else an empty string.
---@param path string
---@param taken? string the kinds that would be in their right place
---@return string
function signpost.note(path, taken)
  local name, is_taken = kind_of(path), strings.set(taken or "")
  local kind = KINDS[name]
  if not kind or is_taken[name] or kind.is_model and is_taken.model then
    return ""
  end
  local word = path:find("[^%w_./+-]") and require("weft.escape").shell(path) or path
  return ("\n%s: note: this looks like %s; try: weft %s"):format(path, kind.noun, kind.try:format(word))
end

---The same for an error about one of a command's arguments.
---@param problem weft.Diagnostic
---@param arguments string[]
---@param takes? string[] as in the command's row
---@return string
function signpost.note_on(problem, arguments, takes)
  -- That message names the right command itself.
  if not takes or problem.id == "machine/label" then
    return ""
  end
  for position, path in ipairs(arguments) do
    local note = problem.file == path and signpost.note(path, takes[position] or takes[#takes]) or ""
    if note ~= "" then
      return note
    end
  end
  return ""
end

return signpost
