-- What labels mean in every notation: stereotypes, tags, guards, and UML's "trigger [guard] / effect".
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")

local labels = {}

-- Any other <<word>> in a label is the author's text, as in "send <<token>> to the server".
local MEANINGFUL = strings.set([[
  variability variationpoint mandatory optional alternativeor alternativexor requires mutex create destroy ref
  sendsignal acceptevent procedure
]])
local TAGS = strings.set("tdaction tdexpectedresult feature critical leaves reader")
local HTTP_METHODS = strings.set("GET POST PUT PATCH DELETE HEAD OPTIONS")

---@class common.Stereotype
---@field name string
---@field argument string?

local function names_in(inside)
  return strings.matches(inside:gsub("^%s*%b()", ""), "[^,]+"):collect(strings.filled)
end

---Whether a label's <<name>> is read as a stereotype.
---@param name string
---@return boolean
function labels.is_meaningful(name)
  return MEANINGFUL[name:lower():gsub("[ _-]", "")] == true
end

---Whether {name = value} is read as a tagged value.
---@param name string
---@return boolean
function labels.is_tag(name)
  return TAGS[name:lower()] == true
end

local function with_angle_brackets(label)
  return (label:gsub("«", "<<"):gsub("»", ">>"))
end

---Every stereotype in a place that holds nothing else. Text after one is its argument.
---@param written string?
---@param stereotypes common.Stereotype[]? those to add to
---@return common.Stereotype[]
function labels.stereotypes(written, stereotypes)
  stereotypes = stereotypes or {}
  for inside, after in with_angle_brackets(written or ""):gmatch("<<([^<>]*)>>([^<]*)") do
    for _, name in ipairs(names_in(inside)) do
      stereotypes[#stereotypes + 1] = { name = name, argument = strings.filled(after) }
    end
  end
  return stereotypes
end

---Parts a label into its text and its stereotypes. What follows a stereotype is its argument, if text precedes it.
---@param label string
---@param any_word boolean? every <<word>> is a stereotype, as in the name of a class
---@return string name
---@return common.Stereotype[] stereotypes
function labels.split(label, any_word)
  local stereotypes = {}
  if not label:find("<<", 1, true) and not label:find("«", 1, true) then
    return label, stereotypes
  end
  local written = with_angle_brackets(label)
  local name, taken = "", 1
  local last ---@type common.Stereotype
  local function take(piece)
    piece = strings.trim(piece)
    if name == "" then
      name = piece
    else
      last.argument = text.present(piece)
    end
  end
  for first, inside, after in written:gmatch("()<<([^<>]*)>>()") do
    local names = names_in(inside)
    local is_meaningful = #names > 0 and names:forAll(labels.is_meaningful)
    if is_meaningful or any_word and inside:find("^ ?[%a_][%w_]* ?$") then
      take(written:sub(taken, first - 1))
      for _, stereotype in ipairs(names) do
        last = { name = stereotype }
        stereotypes[#stereotypes + 1] = last
      end
      taken = after
    end
  end
  if not last then
    return label, stereotypes
  end
  take(written:sub(taken))
  return name, stereotypes
end

---@param label string
---@return string? guard without its brackets
---@return common.Stereotype[] stereotypes
function labels.guard(label)
  local guard, stereotypes = labels.split(text.unbracket(label))
  return text.present(text.unbracket(guard)), stereotypes
end

---Takes the tagged values, such as {TDaction = press OK}, out of a label or note.
---@param written string
---@return string rest
---@return { name: string, values: string[] }[] tags
function labels.tags(written)
  local tags = {}
  local rest = written:gsub("{(%a+) ?=([^{}]*)}", function(name, value)
    tags[#tags + 1] = labels.is_tag(name) and { name = name, values = { strings.trim(value) } } or nil
    return labels.is_tag(name) and ""
  end)
  return tags[1] and strings.trim(rest) or written, tags
end

-- A model's integers have 32 bits, and no loop is run that often.
local function bound(digits)
  local number = tonumber(digits or "")
  return number and math.tointeger(math.min(number, 0x7fffffff))
end

---Takes a loop's bounds, such as {1..*}, from the end of a guard.
---@param written string
---@return string rest
---@return integer? minimum
---@return integer? maximum -1 for *
function labels.bounds(written)
  local first, least, most = written:match("(){(%d+)%.%.([%d*]+)}$")
  least, most = bound(least), most == "*" and -1 or bound(most)
  if least and most then
    return strings.trim(written:sub(1, first - 1)), least, most
  end
  return written
end

---All that the guard of an activity's edge may hold.
---@param written string
---@return { guard: string?, stereotypes: common.Stereotype[], tags: table[], minimum: integer?, maximum: integer? }
function labels.edge(written)
  local parts = {}
  written, parts.tags = labels.tags(text.unbracket(written))
  written, parts.minimum, parts.maximum = labels.bounds(written)
  parts.guard, parts.stereotypes = labels.guard(written)
  return parts
end

-- Calls `visit` with each of `wanted` that stands outside all brackets, until it returns a value.
local function outside_brackets(label, wanted, visit)
  local depth = 0
  for position, character in label:gmatch("()([][(){}/,])") do
    local result = depth == 0 and character == wanted and visit(position)
    if result then
      return result
    elseif character:find("[[({]") then
      depth = depth + 1
    elseif character:find("[])}]") then
      depth = math.max(depth - 1, 0)
    end
  end
end

-- The slash before the effect. Those of a URL, a request path or a closing tag are part of the trigger.
local function effect_slash(label)
  local in_path = HTTP_METHODS[label:match("^%u+") or ""] or label:find("://", 1, true)
  return outside_brackets(label, "/", function(position)
    local spaced = label:find("^%s", position + 1)
    return (spaced or not in_path and label:sub(position - 1, position - 1) ~= "<") and position
  end)
end

-- "a, b(x)" is two triggers; a sentence with a comma is one.
local function triggers_in(label)
  local triggers, first = {}, 1
  outside_brackets(label .. ",", ",", function(position)
    triggers[#triggers + 1] = strings.trim(label:sub(first, position - 1))
    first = position + 1
  end)
  for _, trigger in ipairs(triggers) do
    if not (trigger:find("^[%a_][%w_.]*$") or trigger:find("^[%a_][%w_.]*%b()$")) then
      return { text.present(label) }
    end
  end
  return first > #label and triggers or { label }
end

---@param label string "trigger [guard] / effect", each part optional
---@param decides boolean? it leaves a choice, where only a guard can stand, with or without its brackets
---@param others table<string, any>? the labels of the machine's other arrows
---@return { triggers: string[], guard: string?, effect: string? }
function labels.transition(label, decides, others)
  -- "ACK/NACK" is either event, not an event and its effect, if each is the whole label of another arrow.
  local one, other = label:match("^([^%s/]+)/([^%s/]+)$")
  local is_either = others and others[one] and others[other]
  local slash = not is_either and effect_slash(label) or nil
  local event = slash and strings.trim(label:sub(1, slash - 1)) or label
  local parts = { effect = slash and strings.filled(label:sub(slash + 1)) }
  local opening = outside_brackets(event, "[", function(position)
    local length = #(event:match("^%b[]", position) or "")
    local is_at_an_end = position == 1 or position + length > #event
    return length > 2 and is_at_an_end and position
  end)
  if opening then
    local brackets = event:match("^%b[]", opening)
    parts.guard = text.present(text.unbracket(brackets))
    event = strings.trim(event:sub(1, opening - 1) .. event:sub(opening + #brackets))
  end
  if decides and not parts.guard then
    parts.guard, event = text.present(event), ""
  end
  parts.triggers = triggers_in(event)
  return parts
end

---@param note string
---@return boolean
function labels.states_expectation(note)
  return ("\n" .. note:lower()):find("\n[ \t]*expect[a-z ]*:") ~= nil
end

return labels
