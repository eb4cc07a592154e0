-- The headings and code fences of a Markdown or MDX file, as the CommonMark library finds them.
--
-- MDX, MkDocs and their like nest fences in tags and indented boxes, where CommonMark sees only HTML or indented code.
-- A file that does so is parsed again with that nesting taken away. Lines keep their numbers throughout.
local commonmark = require("weft.commonmark")
local weft = require("weft")

---@class markdown.Landmark
---@field heading string?
---@field info string? what follows an opening fence
---@field length integer? how many lines a fence holds

local function blank_front_matter(lines)
  local mark = lines[1]:match("^(%-%-%-)%s*$") or lines[1]:match("^(%+%+%+)%s*$")
  for last = 2, mark and #lines or 0 do
    if lines[last]:sub(1, 3) == mark then
      for index = 1, last do
        lines[index] = ""
      end
      return
    elseif lines[last]:find("^```") then
      return
    end
  end
end

local function is_fenced(block, lines)
  local mark = block.kind == "code" and (lines[block.line]:match("```+") or lines[block.line]:match("~~~+"))
  -- Indented code starts with its own first line.
  return mark and (block.info ~= "" or not block.text:match("[^\n]*"):find(mark, 1, true))
end

local function is_verbatim(html)
  return html:find("^%s*<!%-%-") or html:find("^%s*<pre[%s>]")
end

local function is_fence_mark(line)
  return line:find("^[%s>]*```+%f[^`][^`]*$") or line:find("^[%s>]*~~~")
end

local function buries_a_fence(blocks, lines, is_mdx)
  for index, block in ipairs(blocks) do
    local above = index > 1 and lines[blocks[index - 1].line] or ""
    local is_example = block.kind == "code" and not (is_mdx or above:find("^%s*[<{]") or above:find("^%s*[!?=:][!?=:]"))
    if not (is_fenced(block, lines) or is_example or block.kind == "html" and is_verbatim(block.text)) then
      for number = block.line, blocks[index + 1] and blocks[index + 1].line - 1 or #lines do
        if is_fence_mark(lines[number]) then
          return true
        end
      end
    end
  end
  return false
end

-- A line without its indentation or bullet. A tag becomes a rule, which holds nothing.
local function unnested(line)
  local quotes, content = line:match("^([%s>]*)(.*)")
  content = content:gsub("^[-*+]%s+", ""):gsub("^%d+[.)]%s+", "")
  local ends_verbatim = content:find("-->", 1, true) or content:find("</pre>")
  local is_tag = content:find("^<") and not (is_verbatim(content) or ends_verbatim)
  return quotes:gsub("%s", "") .. (is_tag and "***" or content)
end

---@param content string
---@param is_mdx boolean
---@return table<integer, markdown.Landmark> by the line on which each starts
return function(content, is_mdx)
  local lines = weft.list()
  content = content:gsub("\u{A0}", " "):gsub("\u{FEFF}", ""):gsub("\n$", "")
  for line in (content .. "\n"):gmatch("([^\n]*)\n") do
    lines[#lines + 1] = is_mdx and line:gsub("^(%s*){/%*", "%1<!--"):gsub("%*/}", "-->") or line
  end
  blank_front_matter(lines)
  local blocks = commonmark.blocks(lines:join("\n"))
  if buries_a_fence(blocks, lines, is_mdx) then
    lines = lines:collect(unnested)
    blocks = commonmark.blocks(lines:join("\n"))
  end
  local landmarks = {}
  for _, block in ipairs(blocks) do
    if block.kind == "heading" then
      landmarks[block.line] = { heading = block.text }
    elseif is_fenced(block, lines) then
      landmarks[block.line] = { info = block.info, length = select(2, block.text:gsub("\n", "")) }
    end
  end
  return landmarks
end
