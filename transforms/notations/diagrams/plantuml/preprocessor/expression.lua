-- Evaluates the preprocessor's expressions while reading them. Each function takes the running expansion, a text and
-- an offset, and returns a value and the offset after it.
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local values = require("transforms.notations.diagrams.plantuml.preprocessor.values")

local expression = {}

expression.NAME = "[%%$]?[%w_\128-\255]+"

local NAME_AT = "^" .. expression.NAME
local PRECEDENCE = { ["||"] = 1, ["&&"] = 2, ["=="] = 3, ["!="] = 3, ["+"] = 5, ["-"] = 5, ["*"] = 6, ["/"] = 6 }
PRECEDENCE["|"], PRECEDENCE["&"] = 1, 2
PRECEDENCE["<"], PRECEDENCE[">"], PRECEDENCE["<="], PRECEDENCE[">="] = 4, 4, 4, 4

local function skip_blanks(written, at)
  return written:find("%S", at) or #written + 1
end

local function expect(run, written, at, character)
  at = skip_blanks(written, at)
  if written:sub(at, at) ~= character then
    run:fail("expected '%s' in '%s'", character, text.excerpt(written))
  end
  return at + 1
end

local function compare(operator, left, right)
  if operator == "!=" then
    return left ~= right
  elseif left == right then
    return operator:find("=", 1, true)
  end
  return operator:find(left < right and "<" or ">", 1, true)
end

local function apply(run, operator, left, right)
  if operator:find("|") then
    return values.boolean(values.truth(left) or values.truth(right))
  elseif operator:find("&") then
    return values.boolean(values.truth(left) and values.truth(right))
  end
  local numeric = type(left) == "number" and type(right) == "number"
  if not numeric then
    left, right = values.text(left), values.text(right)
  end
  if PRECEDENCE[operator] < PRECEDENCE["+"] then
    return values.boolean(compare(operator, left, right))
  elseif not numeric then
    run:spend(#left + #right)
    return left .. (operator == "+" and "" or operator) .. right
  elseif operator == "/" then
    return right ~= 0 and math.tointeger((math.modf(left / right))) or run:fail("division by zero")
  elseif operator == "*" then
    return left * right
  end
  return operator == "+" and left + right or left - right
end

---Follows `.name` and `[index]` into a JSON value.
---@return any value
---@return integer after
function expression.members(run, written, at, value)
  while type(value) == "table" do
    local key, after = written:match("^%.([%w_]+)()", at)
    if not key and written:sub(at, at) == "[" then
      key, after = expression.evaluate(run, written, at + 1)
      after = expect(run, written, after, "]")
    elseif not key then
      break
    end
    value, at = values.member(value, key), after
  end
  return value, at
end

-- An argument of a macro or an !unquoted function is text, up to a comma or bracket at its own level.
local function unquoted_argument(run, written, at)
  local quote = written:match("^[\"']", at)
  if quote then
    local inside, after = written:match("^.([^" .. quote .. "]*).%s*()[,)]", at)
    if inside then
      return run:substitute(inside), after
    end
  end
  local position = written:find('[(),"]', at)
  while position and written:find('^[("]', position) do
    local after = written:match("^%b()()", position) or written:match('^"[^"]*"()', position)
    position = after and written:find('[(),"]', after)
  end
  position = position or #written + 1
  return run:substitute(strings.trim(written:sub(at, position - 1))), position
end

---Calls `name` with the arguments that start at `at`, just inside the bracket.
---@return any value
---@return integer after
function expression.call(run, written, at, name)
  local arguments, named = {}, {}
  local read = run:is_unquoted(name) and unquoted_argument or expression.evaluate
  at = skip_blanks(written, at)
  local more = written:sub(at, at) ~= ")"
  run:enter()
  while more do
    local keyword, after = written:match("^(%$[%w_]+)%s*=%s*()[^=]", at)
    if keyword then
      named[keyword], at = read(run, written, after)
    else
      arguments[#arguments + 1], at = read(run, written, at)
    end
    at = skip_blanks(written, at)
    more = written:sub(at, at) == ","
    at = more and skip_blanks(written, at + 1) or at
  end
  run:leave()
  at = expect(run, written, at, ")")
  return run:call(name, arguments, named), at
end

local function operand(run, written, at)
  at = skip_blanks(written, at)
  local first = written:sub(at, at)
  if first == '"' or first == "'" then
    local after = written:find(first, at + 1, true) or run:fail("a quote is never closed: %s", text.excerpt(written))
    return written:sub(at + 1, after - 1), after + 1
  elseif first == "(" then
    local value, after = expression.evaluate(run, written, at + 1)
    return value, expect(run, written, after, ")")
  elseif first == "!" or first == "-" then
    local value, after = expression.evaluate(run, written, at + 1, math.maxinteger)
    return first == "!" and values.boolean(not values.truth(value)) or -values.integer(value), after
  elseif first == "[" or first == "{" then
    local literal = written:match(first == "[" and "^%b[]" or "^%b{}", at) or written:sub(at)
    return run:decode(literal), at + #literal
  end
  local name = written:match(NAME_AT, at)
  if name and written:sub(at + #name, at + #name) == "(" then
    local value, after = expression.call(run, written, at + #name + 1, name)
    return expression.members(run, written, after, value)
  elseif name and run:variable(name) ~= nil then
    return expression.members(run, written, at + #name, run:variable(name))
  end
  -- Any other word, such as a colour or an undefined name, stands for itself.
  local word = written:match("^[^]%s(),+*/<>=!&|-]+", at) or run:fail("expected a value in '%s'", text.excerpt(written))
  return word:find("^%d+$") and math.tointeger(tonumber(word)) or word, at + #word
end

---@param run plantuml.Expansion
---@param written string
---@param at integer
---@param above integer? stop before operators of this precedence or less
---@return any value
---@return integer after
function expression.evaluate(run, written, at, above)
  run:enter()
  local value
  value, at = operand(run, written, at)
  while true do
    at = skip_blanks(written, at)
    local operator = written:sub(at, at + 1)
    operator = PRECEDENCE[operator] and operator or operator:sub(1, 1)
    if (PRECEDENCE[operator] or 0) <= (above or 0) then
      run:leave()
      return value, at
    end
    local right
    right, at = expression.evaluate(run, written, at + #operator, PRECEDENCE[operator])
    value = apply(run, operator, value, right)
  end
end

return expression
