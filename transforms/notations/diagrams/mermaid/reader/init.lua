-- Reads one Mermaid diagram: its front matter, its first word, and then the statements of that kind.
local markup = require("transforms.notations.diagrams.mermaid.reader.markup")
local strings = require("weft.strings")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local reader = {}

local KINDS = tables.by_word({
  sequence = "sequencediagram",
  state = "statediagram statediagram-v2",
  flowchart = "flowchart flowchart-elk graph",
})
local MODULES = {
  sequence = "transforms.notations.diagrams.mermaid.reader.sequence",
  state = "transforms.notations.diagrams.mermaid.reader.state",
  flowchart = "transforms.notations.diagrams.mermaid.reader.flowchart",
}

-- Any other first word may be a slip. Mermaid's newest kinds end in "-beta".
local OTHER_KINDS = strings.set([[
  architecture block c4component c4container c4context c4deployment classdiagram erdiagram gantt gitgraph info ishikawa
  journey kanban mindmap packet pie quadrantchart radar requirement requirementdiagram sankey timeline treemap xychart
]])

-- Blocks that say nothing of behaviour: how each opens, and how it closes.
local ASIDES = { { "^%%%%{", "}%s*%%%%$" }, { "^accDescr%s*{", "}$" }, { "^%%%%", "" }, { "^accDescr%s*:", "" } }

-- The lines that matter, and the title that the front matter or accTitle gives.
local function content_of(lines)
  local content, title, closer, in_front = {}, nil, nil, false
  local opened ---@type common.Line?
  for _, line in ipairs(lines) do
    if line.text == "---" and #content == 0 then
      in_front, opened = not in_front, line
    elseif in_front then
      local written = opened and line.column == opened.column and line.text:match("^title%s*:%s*(.*)")
      if written then
        title = written:match('^"(.*)"$') or written:match("^'(.*)'$") or written
      end
    elseif line.text:find("^accTitle%s*:") then
      title = title or line.text:match(":(.*)")
    elseif closer or line.text ~= "" then
      for _, aside in ipairs(closer and {} or ASIDES) do
        if not closer and line.text:find(aside[1]) then
          closer, opened = aside[2], line
        end
      end
      content[#content + 1] = not closer and line or nil
      closer = closer and not line.text:find(closer) and closer or nil
    end
  end
  return content, title, (closer or in_front) and opened
end

---The kind of diagram that some lines hold, if Weft reads it.
---@param lines common.Line[]
---@return string?
function reader.kind(lines)
  local first = content_of(lines)[1]
  local word, after = (first and first.text or ""):match("^([%w-]*)%s*(.*)")
  local kind = KINDS[word:lower()]
  -- DOT files open with "graph" too.
  return not (kind == "flowchart" and not (after .. ";"):find("^[%u<>^v]?%u?%s*;")) and kind or nil
end

local function read(document, lines, where)
  local content, title, unclosed = content_of(lines)
  if unclosed then
    weft.raise("diagram/unclosed", unclosed, "'%s' is never closed", text.excerpt(unclosed.text))
  end
  local first = content[1] or weft.raise("diagram/none", where, "there is no diagram here")
  local word, after = first.text:match("^([%w-]*)%s*(.*)")
  local kind = KINDS[word:lower()]
  if not kind then
    local message = "skipped '%s': not a sequence diagram, state diagram or flowchart"
    weft.report("diagram/other-kind", first, message, text.excerpt(first.text))
    if not (OTHER_KINDS[word:lower():match("^%w*")] or word:find("%-beta$")) then
      document:omit(first, "the diagram '%s' is not understood", text.excerpt(first.text))
    end
    return nil
  end
  content[1] = text.at(first, kind == "flowchart" and (after:match("^[%a<>^]?%a?%f[%s;\0]%s*;?(.*)") or after) or after)
  local result = require(MODULES[kind])(document, content, first)
  result.name = result.name or text.present(markup.label(title))
  return result
end

---@param lines common.Line[]
---@param where weft.Position
---@return common.Source
function reader.source(lines, where)
  return {
    where = where,
    read = function(document)
      return read(document, lines, where)
    end,
  }
end

return reader
