-- What a compiler's command line says about headers, in the spellings of GCC, Clang, MSVC and nvcc.
local lpeg = require("lpeg")
local strings = require("weft.strings")
local weft = require("weft")

local C, Cs, Ct, P, S = lpeg.C, lpeg.Cs, lpeg.Ct, lpeg.P, lpeg.S

local flags = {}

---@class conformance.Flags each a list of values, in their order
---@field quote string[] -iquote
---@field angle string[] -I
---@field system string[] -isystem
---@field after string[] -idirafter
---@field embed string[] --embed-dir
---@field forced string[] -include
---@field defines string[] -D

local space = S(" \t\r\n")

local function words_of(part)
  return Ct((space ^ 0 * Cs(part ^ 1)) ^ 0)
end

local function within(mark, part)
  return P(mark) / "" * part ^ 0 * (P(mark) ^ -1 / "")
end

local function escaped(characters)
  return P("\\\n") / "" + P("\\") / "" * characters
end

local SHELL_WORDS =
  words_of(within("'", 1 - P("'")) + within('"', escaped(S('"\\$`')) + (1 - P('"'))) + escaped(P(1)) + (1 - space))

-- On Windows, backslashes escape only each other and only before a quote.
local before_quote = #(P("\\") ^ 1 * '"') * (P("\\\\") / "\\" + P('\\"') / '"') + C(P("\\") ^ 1)
local WINDOWS_WORDS = words_of(within('"', before_quote + (1 - P('"'))) + before_quote + (1 - space))

local MSVC = strings.set("cl clang-cl icl icx-cl")

---The compiler may stand after a launcher such as ccache.
local function is_msvc(words)
  for index = 1, math.min(#words, 3) do
    if MSVC[words[index]:lower():match("[^/\\]*$"):gsub("%.exe$", "")] or words[index] == "--driver-mode=cl" then
      return not words[index]:find("^%-[^-]")
    end
  end
  return false
end

---@param command string
---@param is_on_windows boolean
---@return string[]
function flags.split(command, is_on_windows)
  local is_windows = is_on_windows or is_msvc(WINDOWS_WORDS:match(command:sub(1, 256)))
  return (is_windows and WINDOWS_WORDS or SHELL_WORDS):match(command)
end

local function option(spellings, list)
  local pattern = P(false)
  for spelling in spellings:gmatch("%S+") do
    pattern = pattern + spelling
  end
  return pattern * lpeg.Cc(list) * P("=") ^ -1 * C(P(1) ^ 0)
end

-- A spelling stands before the shorter ones that it starts with.
local GNU_OPTION = option("-include-pch -isystem-after --include-barrier", "ignored")
  + option("-idirafter --include-directory-after", "after")
  + option("-I --include-directory --include-path", "angle")
  + option("-iquote", "quote")
  + option("-isystem -cxx-isystem --system-include", "system")
  + option("--embed-dir", "embed")
  + option("-include --include -imacros --imacros --pre-include", "forced")
  + option("-D --define-macro", "defines")
local MSVC_OPTION = S("/-")
    * (option("I", "angle") + option("external:I imsvc", "system") + option("FI", "forced") + option("D", "defines"))
  + GNU_OPTION

-- These pass the next word on to a part of the compiler.
local RELAYS = strings.set("-Xclang -Xpreprocessor -Xcompiler")
local DEEPEST = 16

---The words, with those of response files in their place.
---@return boolean is_whole
local function expand(words, read, into, open)
  for index, word in ipairs(words) do
    local file = word:match("^@(.+)") or words[index - 1] == "--options-file" and word
    -- CMake writes a module map only while it builds, and puts no folders in it.
    if file and not file:find("%.modmap$") then
      local inner = #open < DEEPEST and not open:includes(file) and read(file)
      if not (inner and expand(inner, read, into, open:including(file))) then
        return false
      end
    elseif word:find("^%-Wp,") then
      into:addAll(strings.matches(word:sub(5), "[^,]+"))
    elseif not RELAYS[word] then
      into[#into + 1] = word:match("^[/-]clang:(.*)") or word
    end
  end
  return true
end

---@param words string[] the compiler first
---@param read fun(file: string, is_msvc: boolean): string[]? gives the words of a response file
---@return conformance.Flags? flags nil if a response file is missing or includes itself
function flags.parse(words, read)
  local all, for_msvc = weft.list(), is_msvc(words)
  local function read_words(file)
    return read(file, for_msvc)
  end
  if not expand(words, read_words, all, weft.list()) then
    return nil
  end
  local found = { quote = {}, angle = {}, system = {}, after = {}, embed = {}, forced = {}, defines = {}, ignored = {} }
  local index = 2
  while all[index] do
    local list, value = (for_msvc and MSVC_OPTION or GNU_OPTION):match(all[index])
    if value == "" then
      index, value = index + 1, all[index + 1]
    end
    if value then
      table.insert(found[list], value)
    end
    index = index + 1
  end
  return found
end

return flags
