-- Steps as a flat list of sentences, for what has no blocks of its own: a workbook, Gherkin, the rows of a table.
-- It takes the steps of a script, whether as tables or as objects of metamodels/platform.ecore.
local texts = require("transforms.plans.texts")
local words = require("weft.words")

---@class plans.Line
---@field kind "action"|"check"|"heading"|"if"|"otherwise"|"while"|"repeat"|"tear down"|"end"
---@field depth integer how many blocks are open around it
---@field step? plans.Step|weft.Object

local lines = {}

local OPENINGS = { branch = "if", loop = "while", rounds = "repeat" }

local function add(out, steps, depth)
  for _, step in ipairs(steps) do
    if step.kind == "call" then
      out[#out + 1] = { kind = step.element.validation and "check" or "action", depth = depth, step = step }
    elseif step.kind == "block" then
      out[#out + 1] = step.name ~= "" and { kind = "heading", depth = depth, step = step } or nil
      add(out, step.steps, depth)
    else
      out[#out + 1] = { kind = OPENINGS[step.kind], depth = depth, step = step }
      add(out, step.steps, depth + 1)
      if step.otherwise and step.otherwise[1] then
        out[#out + 1] = { kind = "otherwise", depth = depth }
        add(out, step.otherwise, depth + 1)
      end
      out[#out + 1] = { kind = "end", depth = depth }
    end
  end
  return out
end

---@param script plans.Script|weft.Object
---@return plans.Line[] steps
---@return plans.Line[] tear_down
function lines.of(script)
  local tear_down = {}
  for _, block in ipairs(script.tearDown) do
    tear_down[#tear_down + 1] = { kind = "tear down", depth = 0, step = block }
    add(tear_down, block.steps, 1)
    tear_down[#tear_down + 1] = { kind = "end", depth = 0 }
  end
  return add({}, script.steps, 0), tear_down
end

-- By element: what it says, as texts and the numbers of its inputs. A step has an argument for each input, in order.
local templates = setmetatable({}, {
  __index = function(known, element)
    local parts = assert(texts.template(element.says)) --[[@as any[] ]]
    for index, part in ipairs(parts) do
      parts[index] = type(part) == "table" and element.inputs:indexOf(part.name) or part
    end
    known[element] = parts
    return parts
  end,
})

---What a step's element says, with each argument as `spell` gives it.
---@param step plans.Step|weft.Object
---@param spell fun(pieces: plans.Piece[]): string
---@return string
function lines.sentence(step, spell)
  local parts, text = templates[step.element], ""
  for index = 1, #parts do
    local part = parts[index]
    text = text .. (type(part) == "string" and part or spell(step.arguments[part].pieces))
  end
  return text
end

---A line in words, for a person.
---@param line plans.Line
---@param spell fun(pieces: plans.Piece[]): string
---@return string
function lines.words(line, spell)
  local kind, step = line.kind, line.step or {}
  if kind == "heading" or kind == "tear down" then
    return step.name .. (kind == "heading" and "" or ", even after a failure")
  elseif kind == "repeat" then
    return "repeat " .. words.count(step.times, "time")
  elseif not line.step then
    return kind
  end
  local sentence = lines.sentence(step, spell)
  if kind == "if" then
    return "if " .. sentence
  elseif kind == "while" then
    return ("while %s, at most %s"):format(sentence, words.count(step.times, "time"))
  end
  return step.into and ("%s, and note it as ${%s}"):format(sentence, step.into) or sentence
end

return lines
