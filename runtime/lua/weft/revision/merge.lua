-- Applies to a file what tells the writer's text of the edited model from its text of the unedited one. The file's
-- own spelling, order, layout and comments stay, and so does all in it that the writer knows nothing of.
local Outline = require("weft.revision.outline")
local alignment = require("weft.revision.alignment")
local gaps = require("weft.revision.gaps")
local layout = require("weft.revision.layout")

local text_of = Outline.text_of

-- The fixed text before a node's list, or after its last.
local function frame(node, number)
  local previous, list = node.lists[number - 1], node.lists[number]
  local start = previous and previous.stop or node.start
  return Outline.of(node).text:sub(start, (list and list.start or node.stop) - 1)
end

local function head(node)
  return Outline.of(node).text:sub(node.start, (node.value or node.start) - 1)
end

-- A value keeps the spelling of its name, and single quotes if it had them.
local function write_leaf(page, old, before, new)
  if not (before and old.value and head(before) == head(new)) then
    page[#page + 1] = text_of(new)
    return
  end
  local value, is_single = text_of(new):sub(#head(new) + 1), text_of(old):sub(-1) == "'"
  page[#page + 1] = head(old) .. (is_single and value:gsub('^"([^\']*)"$', "'%1'") or value)
end

-- Only gaps are indented, since a line break in a value is part of it.
local function copy(page, node, indent)
  local from = Outline.has_lists(node) and Outline.indent_of(node)
  if not from or from == indent then
    page[#page + 1] = text_of(node)
    return
  end
  for number, list in ipairs(node.lists) do
    page[#page + 1] = frame(node, number)
    for index = 1, #list + 1 do
      page[#page + 1] = gaps.shifted(gaps.text(list, index), from, indent)
      if list[index] then
        copy(page, list[index], indent .. Outline.indent_of(list[index]):sub(#from + 1))
      end
    end
  end
  page[#page + 1] = frame(node, #node.lists + 1)
end

local function is_blank(page, from)
  return not page[from + 1] and not page[from]:find("%S")
end

local function contents(list)
  return list.outline.text:sub(list.start, list.stop - 1)
end

-- What a program wrote just as the writer does needs no merging. Only in a typed file may an object that has moved
-- here bring text that the writer lacks.
local function is_verbatim(page, old, before, new, indent)
  local last = #new.lists
  if not (old and page.trace) or Outline.of(old).is_typed or page.step ~= layout.WRITERS_STEP then
    return false
  end
  return indent == Outline.indent_of(new) and contents(old.lists[last]) == contents(before.lists[last])
end

local write

local function write_lists(page, old, before, new, indent)
  local function source_of(number)
    return old and frame(before, number) == frame(new, number) and old or new
  end
  local last = #new.lists
  new.lists[last].is_verbatim = is_verbatim(page, old, before, new, indent)
  if old and not new.lists[last].is_verbatim then
    before, new = alignment.shaped_before(old), alignment.shaped(old, new)
  end
  for number, list in ipairs(new.lists) do
    local opening, source = #page + 1, source_of(number)
    page[opening] = frame(source, number)
    if list.is_verbatim then
      page[opening + 1] = contents(list)
    else
      local entries = alignment.entries(old, new, number, page.trace)
      layout.write(page, { old = old and old.lists[number], new = list, entries = entries, indent = indent }, write)
    end
    if number == last then
      local closing = source_of(last + 1)
      if source.lists[last].is_shut and is_blank(page, opening + 1) then
        closing, page[#page] = source, nil
      elseif source.lists[last].is_shut then
        closing = source == new and old or new
        page[opening] = frame(closing, last)
      end
      page[#page + 1] = frame(closing, last + 1)
    end
  end
end

---@param page revision.Page
---@param entry revision.Entry
---@param indent string
function write(page, entry, indent)
  local old, new = entry.old, entry.new
  local before = old and new and alignment.before(old)
  if not new or before and text_of(before) == text_of(new) then
    copy(page, old, indent)
  elseif not new.lists then
    write_leaf(page, old, before, new)
  elseif alignment.is_alike(old, new) and alignment.is_alike(before, new) then
    write_lists(page, old, before, new, indent)
    Outline.release(old)
    Outline.release(before)
  else
    write_lists(page, nil, nil, new, indent)
  end
  Outline.release(new)
end

---@param original revision.Outline with its `before`
---@param wanted revision.Outline
---@param trace? fun(nodes: revision.Node[]) sets the origins of nodes whose objects are known; without it, only texts are compared
---@return string
return function(original, wanted, trace)
  local page = { step = original:step(), trace = trace }
  write(page, { name = "", old = original.root, new = wanted.root }, "")
  return table.concat(page)
end
