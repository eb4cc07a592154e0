-- For engines: the scripts of the platform's model as flat lists of sentences. docs/plan-engines.md describes it.
local flat = require("transforms.plans.lines")
local texts = require("transforms.plans.texts")

local lines = { of = flat.of, sentence = flat.sentence, words = flat.words, protect = texts.protect }

---The text of pieces of the platform's model in one test, and whether some of it is known only as the test runs.
---@param pieces weft.Object[]
---@param values table<string, string> by variable
---@param protect? fun(text: string): string applied to what is known
---@return string, boolean
function lines.text(pieces, values, protect)
  local parts, is_open = {}, false
  for index, piece in ipairs(pieces) do
    local known = piece.kind == "text" and piece.text or piece.kind == "variable" and values[piece.text]
    if known then
      parts[index] = protect and protect(known) or known
    else
      parts[index], is_open = texts.placeholder(piece), true
    end
  end
  return table.concat(parts), is_open
end

---A test's values by the names of its script's variables.
---@param test weft.Object
---@return table<string, string>
function lines.values(test)
  local values = {}
  for index, name in ipairs(test:eContainer().variables) do
    values[name] = test.values[index]
  end
  return values
end

return lines
