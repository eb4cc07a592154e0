-- The other ways in which a file loads Lua: a local name for `require`, and `dofile` and `loadfile`.
-- It takes scopes to tell those, so this walks the tokens, and is asked only about the few files that may have one.
local lexer = require("transforms.conformance.sources.lua.lexer")
local strings = require("weft.strings")
local tables = require("weft.tables")

local aliases = {}

local LOADERS = { require = "module", dofile = "file", loadfile = "file" }
local DEPTHS = { ["("] = 1, ["["] = 1, ["{"] = 1, [")"] = -1, ["]"] = -1, ["}"] = -1 }
local BLOCK_WORDS = strings.set("do else elseif end for function if local repeat return then until while ;")
-- Beside one of these, a function is only tested.
local TESTS_BEFORE, TESTS_AFTER = strings.set("== ~= not if elseif"), strings.set("== ~= and then")
local LONGEST_LIST = 400

---@class conformance.LuaWalk
---@field text string
---@field words string[] the tokens
---@field offsets integer[]
---@field meanings table<string, string|false> of the names in scope: what each loads, or false for any other local
---@field hidden table[] for each open block, the meanings that its locals hide
---@field loop_names string[] which come into scope at the next `do`
---@field bound table<integer, true> the tokens that are assigned to a name which is followed
---@field last_list integer the last token of the list of names that was looked at last
---@field calls conformance.LuaCall[]
local Walk = {}
Walk.__index = Walk

local function is_name(word)
  return word ~= nil and word:find("^[%a_\128-\255]") ~= nil and not BLOCK_WORDS[word]
end

function Walk:declare(name)
  table.insert(self.hidden[#self.hidden], { name = name, meaning = self.meanings[name] })
  -- A variable called `require` nearly always holds the real one, or a wrapper.
  self.meanings[name] = name == "require" and self.meanings[name]
end

function Walk:open(names)
  table.insert(self.hidden, {})
  for _, name in ipairs(names or {}) do
    self:declare(name)
    self.meanings[name] = false
  end
end

function Walk:close()
  local hidden = self.hidden[2] and table.remove(self.hidden) or {}
  for index = #hidden, 1, -1 do
    self.meanings[hidden[index].name] = hidden[index].meaning
  end
end

---@return string[] names of the list that starts at a token
---@return integer after
function Walk:names_from(at)
  local words, names = self.words, {}
  while is_name(words[at]) do
    names[#names + 1] = words[at]
    at = at + (words[at + 1] == "<" and 4 or 1)
    if words[at] ~= "," then
      break
    end
    at = at + 1
  end
  return names, at
end

---Where each value starts in the list at a token, as far as the values are names, fields, literals and calls.
---@return integer[]
function Walk:values_from(at)
  local words, starts, depth = self.words, { at }, 0
  for index = at, at + LONGEST_LIST do
    local word, before = words[index], words[index - 1]
    local starts_statement = is_name(word) and (is_name(before) or DEPTHS[before] == -1)
    if not word or depth == 0 and (BLOCK_WORDS[word] or starts_statement) then
      break
    end
    depth = depth + (DEPTHS[word] or 0)
    starts[#starts + 1] = depth == 0 and word == "," and index + 1 or nil
  end
  return starts
end

---@return string|false|nil meaning of the name at a token, or of the one after `_G.`
---@return integer at that name
function Walk:meaning_at(at)
  local words = self.words
  if lexer.GLOBALS[words[at]] and words[at + 1] == "." then
    return LOADERS[words[at + 2]], at + 2
  end
  return self.meanings[words[at]], at
end

---Gives the locals among the names the meanings of the values that follow, and takes those values as accounted for.
---@return integer after the names
function Walk:assign(at, is_declaration)
  local names, after = self:names_from(at)
  local meanings = {}
  for number, start in ipairs(self.words[after] == "=" and self:values_from(after + 1) or {}) do
    local meaning, name_at = self:meaning_at(start)
    local name = names[number]
    local is_kept = is_declaration or name == "require" or self.meanings[name] == false
    if meaning and name and is_kept and not lexer.call_at(self.text, self.offsets[name_at]) then
      meanings[name], self.bound[name_at] = meaning, true
    end
  end
  for _, name in ipairs(names) do
    if is_declaration then
      self:declare(name)
    end
    self.meanings[name] = meanings[name] or self.meanings[name]
  end
  return after
end

function Walk:heading(at)
  local words = self.words
  if words[at - 1] == "local" and is_name(words[at + 1]) then
    self:declare(words[at + 1])
    self.meanings[words[at + 1]] = false
  end
  repeat
    at = at + 1
  until not (is_name(words[at]) or words[at] == "." or words[at] == ":")
  local names, after = self:names_from(at + 1)
  self:open(names)
  return words[at] == "(" and after or at
end

---@param start integer the token of the name, or of the `_G` before it
function Walk:mention(start, at, meaning)
  local words = self.words
  local is_protected = words[start - 1] == "(" and (words[start - 2] == "pcall" or words[start - 2] == "xpcall")
  local call = lexer.call_at(self.text, self.offsets[is_protected and start - 2 or start])
  local is_tested = TESTS_BEFORE[words[start - 1]] or TESTS_AFTER[words[at + 1]] or words[start - 2] == "type"
  if call and words[at] ~= "require" then
    call.is_file = meaning == "file"
    table.insert(self.calls, call)
  elseif meaning == "module" and not (call or is_tested or self.bound[at]) then
    table.insert(self.calls, { offset = self.offsets[at], is_passed_on = true })
  end
end

---@return integer next
function Walk:name(at)
  local words = self.words
  if self.last_list < at then
    local _, after = self:names_from(at)
    self.last_list = after - 1
    if words[after] == "=" then
      return self:assign(at, false)
    end
  end
  local meaning, name_at = self:meaning_at(at)
  if meaning and words[name_at + 1] ~= "=" then
    self:mention(at, name_at, meaning)
  end
  return name_at + 1
end

---@return integer next
function Walk:step(at)
  local word, after = self.words[at], at + 1
  if word == "function" then
    return self:heading(at)
  elseif word == "local" then
    return self:assign(after, true)
  elseif word == "for" then
    self.loop_names, after = self:names_from(after)
  elseif word == "do" or word == "then" or word == "repeat" then
    self:open(self.loop_names)
    self.loop_names = {}
  elseif word == "end" or word == "until" or word == "elseif" then
    self:close()
  elseif word == "else" then
    self:close()
    self:open()
  elseif word == "." or word == ":" or word == "goto" then
    return at + 2
  elseif is_name(word) then
    return self:name(at)
  end
  return after
end

---The calls that `lexer.calls` does not give, and the places at which `require` goes where it cannot be followed.
---@param text string
---@return conformance.LuaCall[]
function aliases.calls(text)
  local walk =
    setmetatable({ text = text, hidden = { {} }, loop_names = {}, calls = {}, bound = {}, last_list = 0 }, Walk)
  walk.meanings = tables.merge(LOADERS)
  walk.words, walk.offsets = lexer.tokens(text)
  local at = 1
  while walk.words[at] do
    at = walk:step(at)
  end
  return walk.calls
end

return aliases
