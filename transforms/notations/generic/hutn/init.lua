-- HUTN, the OMG's Human-Usable Textual Notation, in the dialect that Eclipse Epsilon reads.
local hutn = {}

local DOT_KEYWORDS = { digraph = true, graph = true }

---The name before a file's first brace, if it begins as HUTN does.
---@param source weft.Source
---@return string?
function hutn.first_block(source)
  local start
  local after_comment = 1
  repeat
    start = after_comment
    after_comment = source.head:match("^%s*//[^\n]*()", start) or source.head:match("^%s*/%*.-%*/()", start)
  until not after_comment
  local word, body = source.head:match("^%s*(@?[%a_][%w_]*)%s*{(.*)", start)
  -- The package of state graphs is named as DOT's keyword.
  if word and DOT_KEYWORDS[word:lower()] and not body:find('^%s*Graph%s*["{]') then
    return nil
  end
  return word
end

---@param source weft.Source
---@return boolean
function hutn.recognise(source)
  return source.extension == "hutn" or hutn.first_block(source) ~= nil
end

---@param path string
---@return weft.Model
function hutn.read(path)
  return require("transforms.notations.generic.hutn.reader").read(path)
end

---@param path string
---@return string?
function hutn.unread(path)
  local text = require("weft").read_text(path)
  return require("transforms.notations.generic.scanner").has_comment(text) and "its comments" or nil
end

---@param model weft.Model
---@param stream weft.Stream
---@param options table
function hutn.write(model, stream, options)
  require("transforms.notations.generic.hutn.writer").write(model, stream, options)
end

return hutn
