-- The PlantUML and Mermaid diagrams in a Markdown or MDX file. One with no title is named after the heading above it.
local notations = require("weft.notations")
local read_outline = require("transforms.notations.diagrams.markdown.outline")
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local markdown = {}

local LANGUAGES = { mermaid = "mermaid", mmd = "mermaid", plantuml = "plantuml", puml = "plantuml", uml = "plantuml" }

-- What sites take for a diagram besides a fence: the text between `opener` and `closer`.
local WRAPPERS = {
  { opener = "^:::+ ?{?%.?mermaid}?$", closer = "^:::+$" },
  { opener = "^<(%a+) [^<>]*class=[\"']mermaid%f[ \"'][^<>]*>", is_html = true },
  { opener = "^<Mermaid [^`]*{`", closer = "`}" },
  { opener = "^chart={`", closer = "`}" },
  { opener = "^{{[<%%] ?mermaid[^{}]*}}", closer = "{{[<%%] ?/ ?mermaid" },
  { opener = "^{%% ?mermaid ?%%}", closer = "{%% ?endmermaid" },
}

---@class markdown.Block
---@field where common.Line
---@field language string?
---@field lines common.Line[]
---@field last integer the number of its last line
---@field unclosed boolean?

local function from(line, first)
  local rest = text.at(line, line.text:sub(first))
  rest.column = line.column + first - 1
  return rest
end

-- The line without the marks of the quotations that it stands in.
local function unquoted(line, depth)
  local at = 1
  for _ = 1, depth do
    at = line.text:match("^>%s*()", at) or at
  end
  return at == 1 and line or from(line, at)
end

local function quotation_depth(line)
  return select(2, line.text:match("^[%s>%d.)*+-]*"):gsub(">", ""))
end

local function fence_at(lines, index, fence)
  local depth = quotation_depth(lines[index])
  local block = { where = unquoted(lines[index], depth), lines = {}, last = index + fence.length }
  block.language = LANGUAGES[fence.info:lower():gsub("kroki%-", ""):match("^[%s{.]*(%a*)")]
  for number = index + 1, block.last do
    block.lines[number - index] = lines[number] and unquoted(lines[number], depth)
  end
  return block
end

-- Fills a block from `first` up to its closer. PlantUML reads its own closer, so that one is kept.
local function gather(block, first, lines, closer)
  local depth, line = quotation_depth(lines[first.line]), first
  while line and not line.text:find(closer) do
    block.lines[#block.lines + 1] = line
    line = lines[line.line + 1] and unquoted(lines[line.line + 1], depth)
  end
  if line and block.language == "mermaid" then
    line = text.at(line, strings.trim(line.text:sub(1, line.text:find(closer) - 1)))
  end
  block.lines[#block.lines + 1] = line
  block.last, block.unclosed = line and line.line or #lines, not line and block.language == "mermaid"
  return block
end

local function wrapped_at(lines, index)
  local line = unquoted(lines[index], quotation_depth(lines[index]))
  line = from(line, line.text:match("^[-*+] ()") or line.text:match("^%d+[.)] ()") or 1)
  if line.text:find("^@startuml") then
    return gather({ where = line, language = "plantuml", lines = {} }, line, lines, "^@enduml")
  end
  for _, wrapper in ipairs(WRAPPERS) do
    local _, last, element = line.text:find(wrapper.opener)
    if last then
      local block = { where = line, language = "mermaid", lines = {} }
      gather(block, from(line, line.text:match("^ ?()", last + 1)), lines, wrapper.closer or ("</%s>"):format(element))
      for number, inner in ipairs(wrapper.is_html and block.lines or {}) do
        block.lines[number] = text.at(inner, (inner.text:gsub("&(%a+);", strings.entity)))
      end
      return block
    end
  end
end

local function sources_of(block)
  local first = weft.list(block.lines):any(function(line)
    return line.text ~= ""
  end)
  if block.unclosed then
    local function read()
      weft.raise("diagram/unclosed", block.where, "this block is never closed; is the file cut short?")
    end
    return { { where = block.where, read = read } }
  elseif first and (block.language == "plantuml" or first.text:find("^@startuml")) then
    return require("transforms.notations.diagrams.plantuml.reader").sources(block.lines)
  elseif first and block.language == "mermaid" then
    return { require("transforms.notations.diagrams.mermaid.reader").source(block.lines, block.where) }
  end
  return {}
end

---@param source weft.Source
---@return boolean
function markdown.recognise(source)
  local language = source.extension == "" and ("\n" .. source.head):match("\n```+(%a+)")
  local extensions = notations.rows("reads", "markdown"):collect("extensions")
  return extensions:includes(source.extension) or LANGUAGES[language] ~= nil
end

---@param path string
---@return weft.Model
function markdown.read(path)
  local content = weft.read_text(path)
  local landmarks = read_outline(content, weft.path.extension(path) == "mdx")
  local lines, sources, uses = text.lines(content, path), {}, {}
  local index, heading = 1, nil
  while lines[index] do
    local landmark = landmarks[index] or {}
    local block = landmark.info and fence_at(lines, index, landmark) or wrapped_at(lines, index)
    heading = landmark.heading and strings.squeeze((landmark.heading:gsub("{#[^{}]*}$", ""))) or heading
    for _, source in ipairs(block and sources_of(block) or {}) do
      if heading then
        uses[heading] = (uses[heading] or 0) + 1
        source.heading = heading .. (uses[heading] > 1 and " " .. uses[heading] or "")
      end
      sources[#sources + 1] = source
    end
    index = (block and block.last or index) + 1
  end
  return require("transforms.notations.diagrams.common.document").read(path, sources)
end

return markdown
