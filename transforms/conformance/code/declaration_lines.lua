-- Finds a declaration in a source file of a JVM language. A class file has lines for instructions only.
local declaration_lines = {}

local KEYWORDS = { class = true, interface = true, enum = true, record = true, object = true, trait = true }
local WORD = "[%w_$\128-\255]+"
local CLOSERS = { ["//"] = "\n", ["/*"] = "*/", ['"""'] = '"""' }

---@class conformance.Token a word, or one of `{ } ;`
---@field text string
---@field line integer
---@field depth integer of braces

---The offset after a comment or a literal that starts at `at`, if one does.
local function skip_text(source, at)
  local opener = source:match('^"""', at) or source:match("^/[/*]", at)
  if opener then
    local _, last = source:find(CLOSERS[opener], at + #opener, true)
    return (last or #source) + 1
  end
  local quote = source:match("^[\"']", at)
  while quote do
    at = source:find("[\\\n" .. quote .. "]", at + 1) or #source
    if source:sub(at, at) ~= "\\" or at == #source then
      return at + 1
    end
    at = at + 1
  end
end

---@param source string
---@return conformance.Token[]
function declaration_lines.tokens(source)
  local tokens, at, line, depth = {}, 1, 1, 0
  while at <= #source do
    local text = source:match("^" .. WORD, at) or source:match("^[{};]", at)
    local after = text and at + #text
    if text then
      depth = text == "}" and depth - 1 or depth
      tokens[#tokens + 1] = { text = text, line = line, depth = depth }
      depth = text == "{" and depth + 1 or depth
    else
      after = source:match("^%s+()", at) or skip_text(source, at) or at + 1
      line = line + select(2, source:sub(at, after - 1):gsub("\n", ""))
    end
    at = after
  end
  return tokens
end

---The index of the name in the declaration of a class such as `Outer.Inner`, or of the nearest one around it.
local function find_class(tokens, name)
  local found
  for simple in name:gmatch("[^.]+") do
    local depth = found and tokens[found].depth + 1 or 0
    for index = (found or 1) + 1, #tokens do
      if tokens[index].text == simple and tokens[index].depth == depth and KEYWORDS[tokens[index - 1].text] then
        found = index
        break
      end
    end
  end
  return found
end

local BOUNDS = { ["{"] = true, ["}"] = true, [";"] = true }

---The first and last index of the declaration or statement around a token.
local function extent(tokens, index)
  local first, last = index, index
  while first > 1 and not BOUNDS[tokens[first - 1].text] do
    first = first - 1
  end
  while tokens[last + 1] and not BOUNDS[tokens[last + 1].text] do
    last = last + 1
  end
  return first, last
end

local function find_word(tokens, word, first, last)
  for index = first, last do
    if tokens[index].text == word then
      return index
    end
  end
end

---Of the members of that name, the one that names the type, or else the first.
local function find_member(tokens, class, member, type_name)
  local depth, first = class and tokens[class].depth + 1 or 0, nil
  for index = (class or 0) + 1, #tokens do
    local token = tokens[index]
    if token.text == member and token.depth <= depth then
      if find_word(tokens, type_name, extent(tokens, index)) then
        return index
      end
      first = first or index
    elseif token.text == "}" and token.depth < depth then
      break
    end
  end
  return first
end

---The line of a member's declaration; without a member, of the class's first mention of a type; else of the class.
---@param tokens conformance.Token[]
---@param class_name string without its package
---@param member string?
---@param type_name string? a simple name
---@return integer?
function declaration_lines.find(tokens, class_name, member, type_name)
  local class = find_class(tokens, class_name)
  local found = member and find_member(tokens, class, member, type_name)
  if class and not found then
    found = type_name and find_word(tokens, type_name, extent(tokens, class), #tokens) or class
  end
  return found and tokens[found].line
end

return declaration_lines
