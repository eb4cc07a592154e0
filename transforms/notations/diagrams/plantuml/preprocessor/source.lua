-- A PlantUML file as blocks of lines, and a block as a tree of directives.
local strings = require("weft.strings")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local source = {}

local MAX_NESTING = 100
local CLOSER = tables.by_word({
  endif = "if ifdef ifndef",
  endwhile = "while",
  endfor = "foreach",
  endfunction = "procedure function",
  enddefinelong = "definelong",
  endsub = "startsub",
})
local CLOSERS = strings.set("endif endwhile endfor endfunction enddefinelong endsub")
local MODIFIERS = strings.set("unquoted final")

---From @startuml to @enduml, or the like.
---@class plantuml.Block: weft.Position
---@field kind string "uml" for @startuml
---@field name string?
---@field lines common.Line[]
---@field unclosed boolean?
---@field skipped plantuml.Skipped[]? the includes that expanding it left out

local function block_name(written)
  written = strings.trim(written)
  local name = written:match("^%(id=([^,)]*)") or written:match('^"(.*)"$') or written:match("^{(.*)}$") or written
  return text.present((name:gsub("%.png$", ""):gsub("%.svg$", "")))
end

---The blocks among some lines. Lines with no @start at all are one block.
---@param lines common.Line[]
---@return plantuml.Block[]
function source.blocks(lines)
  local blocks, open, paused = {}, nil, false
  for _, line in ipairs(lines) do
    local marker, kind, rest = line.text:match("^[@\\]([SsEe][TtNn][AaDd])(%a*)(.*)")
    marker = marker and (marker .. kind):lower() or ""
    local is_end = marker == "enduml" or marker:find("^end") and line.text:find("^@")
    if marker:find("^start%a") then
      open = text.at(line, line.text) --[[@as plantuml.Block]]
      open.kind, open.name, open.lines, open.unclosed = marker:sub(6), block_name(rest), {}, true
      blocks[#blocks + 1], paused = open, false
    elseif open and is_end then
      open.unclosed, open = nil, nil
    elseif open and (line.text == "@pause" or line.text == "@unpause") then
      paused = line.text == "@pause"
    elseif open and not paused then
      open.lines[#open.lines + 1] = line
    end
  end
  if #blocks == 0 and lines[1] then
    local body = weft.list(lines):reject(function(line)
      return line.text == "@enduml"
    end)
    blocks[1] = { kind = "uml", lines = body, file = lines[1].file, line = lines[1].line, column = 1 }
  end
  return blocks
end

local function without_inline_comments(content)
  local parts, taken = {}, 1
  while true do
    local opening = content:find("/'", taken, true)
    local closing = opening and content:find("'/", opening + 2, true)
    if not closing then
      return strings.trim(table.concat(parts) .. content:sub(taken))
    end
    -- In get('/a/', '/b') these are quotes, not a comment.
    local is_comment = opening == 1 or content:find("^%s", opening - 1) or closing + 1 == #content
    parts[#parts + 1] = content:sub(taken, is_comment and opening - 1 or closing + 1)
    taken = closing + 2
  end
end

-- Drops comments, and joins each line that ends in a backslash to the next.
local function logical_lines(lines)
  local result, comment, pieces, first = {}, nil, {}, nil
  for _, line in ipairs(lines) do
    local content = line.text ---@type string?
    if comment then
      content = line.text:match("'/%s*(.*)")
      comment = not content and comment or nil
    end
    if content and content:find("/'", 1, true) and not content:find("^'") then
      content = without_inline_comments(content)
      if content:find("^/'") then
        comment, content = line, nil
      end
    end
    if content and content:sub(-1) == "\\" and content:sub(-2) ~= "\\\\" and not content:find("^'") then
      pieces[#pieces + 1] = (first and line.column > 1 and " " or "") .. content:sub(1, -2)
      first = first or line
    elseif content and first then
      result[#result + 1] = text.at(first, table.concat(pieces) .. (line.column > 1 and " " or "") .. content)
      first, pieces = nil, {}
    elseif content and not content:find("^'") then
      result[#result + 1] = content == line.text and line or text.at(line, content)
    end
  end
  if comment then
    weft.raise("diagram/unclosed", comment, "this comment is never closed by '/")
  end
  result[#result + 1] = first and text.at(first, table.concat(pieces))
  return result
end

---@class plantuml.Node
---@field line common.Line
---@field directive string? nil for a line of the diagram
---@field written string? the directive as the author spelled it
---@field argument string?
---@field closer string?
---@field body plantuml.Node[]?
---@field otherwise plantuml.Node? the !elseif or !else that follows
---@field unquoted boolean?

local function node_of(line)
  local node = { line = line }
  if not line.text:find("^!%s*[%a_$\128-\255]") then
    return node
  end
  local word, argument = line.text:match("^!%s*([%w_$\128-\255]+)%s*(.*)")
  if argument:find("^%??=") then
    node.directive, node.argument = "set", word .. argument
    return node
  end
  while MODIFIERS[word] and argument:find("^%a") do
    node.unquoted = node.unquoted or word == "unquoted"
    word, argument = argument:match("^(%a+)%s*(.*)")
  end
  if word == "end" or word == "else" and argument:find("^if%f[%W]") then
    word, argument = word .. argument:match("^%a*"), argument:match("^%a*%s*(.*)")
  end
  -- PlantUML lets either word close a function or a procedure.
  node.written, node.argument = word:lower(), argument
  node.directive = node.written == "endprocedure" and "endfunction" or node.written
  return node
end

local function bracket_balance(content)
  content = content:gsub("\\.", ""):gsub('"[^"]*"', "")
  return select(2, content:gsub("[[{]", "")) - select(2, content:gsub("[]}]", ""))
end

-- A JSON value may run over several lines. Returns the index of its last.
local function gather_json(node, lines, index)
  local pieces, balance = { node.argument }, bracket_balance(node.argument)
  while balance > 0 and lines[index + 1] do
    index = index + 1
    pieces[#pieces + 1] = lines[index].text
    balance = balance + bracket_balance(lines[index].text)
  end
  node.argument = table.concat(pieces, " ")
  return index
end

---@param block plantuml.Block
---@return plantuml.Node[]
function source.tree(block)
  local lines = logical_lines(block.lines)
  local open = { { body = {} } }
  local index = 1
  while lines[index] do
    local node, top = node_of(lines[index]), open[#open]
    local directive = node.directive
    if CLOSERS[directive] then
      if top.closer ~= directive then
        local hint = top.closer and ("; the !%s of line %d is still open"):format(top.written, top.line.line) or ""
        weft.raise("diagram/misplaced", node.line, "!%s closes nothing%s", node.written, hint)
      end
      open[#open] = nil
    elseif directive == "else" or directive == "elseif" then
      if top.closer ~= "endif" then
        weft.raise("diagram/misplaced", node.line, "!%s follows no !if", directive)
      end
      node.body, node.closer = {}, "endif"
      top.otherwise, open[#open] = node, node
    else
      top.body[#top.body + 1] = node
      if directive and node.argument:find("^[^=]*=%s*[[{]") and not CLOSER[directive] and directive ~= "define" then
        index = gather_json(node, lines, index)
      elseif CLOSER[directive] and not (directive == "function" and node.argument:find("%)%s*!?return%f[%W]")) then
        if #open > MAX_NESTING then
          weft.raise("limit/depth", node.line, "directives are nested more than %d deep", MAX_NESTING)
        end
        node.body, node.closer = {}, CLOSER[directive]
        open[#open + 1] = node
      end
    end
    index = index + 1
  end
  local unclosed = open[#open]
  if unclosed.closer == "endif" then
    local message = "!%s has no !endif; it runs to the end of the diagram"
    weft.report("diagram/unclosed", unclosed.line, message, unclosed.directive)
  elseif unclosed.closer and unclosed.closer ~= "endsub" then
    local closer = unclosed.directive == "procedure" and "endprocedure" or unclosed.closer
    weft.raise("diagram/unclosed", unclosed.line, "!%s is never closed by !%s", unclosed.directive, closer)
  end
  return open[1].body
end

return source
