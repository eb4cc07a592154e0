-- Reads one @startuml block. PlantUML does not declare a diagram's kind, so each kind's grammar is tried on it.
local grammar = require("transforms.notations.diagrams.plantuml.reader.sequence").grammar
local markup = require("transforms.notations.diagrams.plantuml.reader.markup")
local preprocessor = require("transforms.notations.diagrams.plantuml.preprocessor")
local strings = require("weft.strings")
local syntax = require("transforms.notations.diagrams.plantuml.reader.syntax")
local text = require("transforms.notations.diagrams.common.text")
local unread = require("transforms.notations.diagrams.plantuml.reader.unread")
local weft = require("weft")

local reader = {}

---A kind of diagram.
---@class plantuml.Dialect
---@field description string
---@field grammar any
---@field distinctive table<string, true> the statements that no other kind has; so is one flagged `distinctive`
---@field start fun(document: common.Document, where: weft.Position, statements: plantuml.Statement[]): table
---@field handlers table<string, fun(state: table, found: plantuml.Statement)>
---@field finish fun(state: table): weft.Object?

-- In the order in which they win a tie.
local DIALECTS = {
  "transforms.notations.diagrams.plantuml.reader.sequence",
  "transforms.notations.diagrams.plantuml.reader.state",
  "transforms.notations.diagrams.plantuml.reader.activity",
  "transforms.notations.diagrams.plantuml.reader.legacy_activity",
  "transforms.notations.diagrams.plantuml.reader.classes",
}

local STRUCTURE_KEYWORDS = strings.set([[
  abstract agent analog annotation archimate artifact binary card circle class clock cloud component concise dataclass
  diamond digraph enum file folder frame hexagon interface json label map namespace node nwdiag object package person
  port portin portout record rectangle robust salt stack storage together usecase ditaa
]])
local STRUCTURE_LINKS = {
  "[-.]>%s*[[(]",
  "^%[[^]*]+%]",
  "^%(",
  "^:[^:]*:",
  "[-.]|>",
  "<|[-.]",
  "%-%-[*o( ]",
  "[*o)]%-%-",
  " [*o]%-%a",
  " <?%-%a+%-[*o ]",
  "%.%.>",
  "<%.%.",
  '^%S+ +"[%d*.n]+" *[-.]',
  "^note .*on link",
  "^note as ",
  '^note "',
}

-- Only state diagrams have [*], and only activities (*).
local function has_start_or_end(content)
  return content:find("^[[(]%*") ~= nil or content:find("> ?[[(]%*") ~= nil
end

local function is_structure(content)
  if has_start_or_end(content) then
    return false
  end
  return STRUCTURE_KEYWORDS[content:lower():match("^%a+%f[^%w_]")] or text.finds_any(content, STRUCTURE_LINKS)
end

-- ":Name:" opens no action if no semicolon ends it.
local function is_actor(found)
  return found.kind == "action" and found.line.text:find("^:[^:]+:") and not found.last:find(";")
end

-- Whether the statements are enough to take the block for this kind of diagram.
local function is_plausible(dialect, statements, unknown)
  local distinctive, structure, messages, participants = 0, 0, 0, 0
  for _, found in ipairs(statements) do
    if is_actor(found) then
      structure = structure + 1
    elseif found.distinctive or dialect.distinctive[found.kind] then
      distinctive = distinctive + 1
    elseif found.kind == "item" and unknown == 0 then
      -- A bulleted line is an action only where it cannot be part of another diagram's label.
      distinctive = distinctive + 1
    elseif found.kind == "message" then
      messages = messages + 1
    elseif found.kind == "participant" and (found.shape or ""):lower() == "participant" then
      return true
    elseif found.kind == "participant" then
      participants = participants + 1
    elseif found.kind == "unknown" and is_structure(found.line.text) then
      structure = structure + 1
    end
  end
  local only_talks, only_declares = structure == 0 and messages > 0, unknown == 0 and participants > 0
  return distinctive > structure or only_talks or only_declares
end

local function choose(lines)
  local best = { unknown = math.huge }
  for _, module in ipairs(DIALECTS) do
    local dialect = require(module)
    local statements, unknown = syntax.parse(lines, dialect.grammar)
    if unknown < best.unknown and is_plausible(dialect, statements, unknown) then
      best = { dialect = dialect, statements = statements, unknown = unknown }
    end
    if best.unknown == 0 then
      break
    end
  end
  return best.dialect, best.statements
end

local function build(document, block, dialect, statements)
  local state = dialect.start(document, block, statements)
  local captions, legends, parties = {}, {}, nil
  for _, found in ipairs(statements) do
    if found.kind == "title" or found.kind == "frame" then
      captions[found.kind] = text.present(markup.label(found.text))
    elseif found.kind == "legend" then
      legends[#legends + 1] = found
    elseif found.unclosed then
      local message = "'%s' is never closed by '%s'"
      weft.raise("diagram/unclosed", found.line, message, text.excerpt(found.line.text), found.unclosed)
    elseif dialect.handlers[found.kind] then
      dialect.handlers[found.kind](state, found)
    elseif found.kind == "unknown" then
      parties = parties or unread.parties(statements)
      document:skip(found.line, dialect.description, unread.is_no_step(found.line.text, block, parties))
    end
  end
  local result = dialect.finish(state)
  if result then
    result.name = captions.title or captions.frame and captions.frame:gsub("^sd%s+", "")
    for _, legend in ipairs(legends) do
      document:note(result, markup.text(legend.text), legend.line)
    end
  end
  return result
end

local function omit_includes(document, block)
  for _, skipped in ipairs(block.skipped) do
    if unread.may_hold_steps(skipped) then
      document:omit(skipped.where, "%s is not read", skipped.name)
    end
  end
end

local function omit_swallowed(document, statements)
  for _, found in ipairs(statements) do
    local swallowed = unread.swallowed(found)
    if swallowed then
      local message = "this %s runs on over '%s'; is its end missing?"
      weft.report("diagram/unclosed", found.line, message, found.kind, text.excerpt(swallowed))
      document:omit(found.line, "the lines up to '%s' are read as one %s", text.excerpt(swallowed), found.kind)
    end
  end
end

-- A block that fits no grammar is of another kind, or only styling, or else broken.
local function pass_over(document, block, lines)
  weft.report("diagram/other-kind", block, "skipped this block: not a sequence, activity or state diagram")
  local is_behaviour, has_structure, has_steps = unread.is_scenario(block), nil, nil
  for _, found in ipairs((syntax.parse(lines, grammar))) do
    local content = found.kind == "unknown" and found.line.text or ""
    has_structure = has_structure or is_structure(content) or block.skipped[1] and content:find("^%$?[%w_]+%(")
    is_behaviour = is_behaviour or has_start_or_end(content)
    has_steps = has_steps or content:find("%->") or content:find("<%-") or content:find("^:")
  end
  if is_behaviour or has_steps and not has_structure then
    document:omit(block, "a diagram is not understood")
  elseif not has_structure then
    omit_includes(document, block)
  end
end

local function read(document, block)
  if block.kind ~= "uml" then
    weft.report("diagram/other-kind", block, "skipped @start%s: not a sequence, activity or state diagram", block.kind)
    return nil
  end
  local lines = preprocessor.expand(block)
  local dialect, statements = choose(lines)
  if not dialect then
    pass_over(document, block, lines)
    return nil
  end
  local result = build(document, block, dialect, statements)
  if result then
    omit_includes(document, block)
    omit_swallowed(document, statements)
  end
  return result
end

---The diagrams among some lines.
---@param lines common.Line[]
---@param is_whole boolean? they are known not to be cut short, so @enduml may be missing
---@return common.Source[]
function reader.sources(lines, is_whole)
  local sources = {}
  for _, block in ipairs(preprocessor.blocks(lines)) do
    block.unclosed = block.unclosed and not is_whole
    if block.kind ~= "def" then
      sources[#sources + 1] = {
        where = block,
        name = block.name,
        read = function(document)
          return read(document, block)
        end,
      }
    end
  end
  return sources
end

return reader
