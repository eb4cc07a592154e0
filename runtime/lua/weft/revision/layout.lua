-- Lays out a list whose items have changed. Neighbours that stay neighbours keep the text between them. Any other gap
-- is spelt like those around it, with the comments of the items on either side.
local Outline = require("weft.revision.outline")
local gaps = require("weft.revision.gaps")
local habits = require("weft.revision.habits")

---An item of the result.
---@class revision.Entry
---@field name string
---@field old? revision.Node in a file, whose text and comments it has
---@field new? revision.Node in the writer's text; none if nothing of its name has changed
---@field stays? boolean whether it is where it was

---@class revision.Layout
---@field old? revision.List
---@field new revision.List
---@field style revision.List whose spacing it follows
---@field indent string of the line on which the list's node starts
---@field step string|false of indentation; false where a file has no line breaks
---@field entries revision.Entry[]
---@field passed integer the last gap of the old list that has been dealt with
---@field is_used table<revision.Node|false, boolean>
---@field has_name table<string, boolean>
---@field usual? revision.Gap
local Layout = {}
Layout.__index = Layout

local layout = { WRITERS_STEP = "  " }

local NO_GAP = { tail = "", above = "", pad = "" }

local function gap_before(item)
  return item and gaps.before(item.list, item.index) or NO_GAP
end

local function gap_after(item)
  return item and gaps.before(item.list, item.index + 1) or NO_GAP
end

local function indent_of(list)
  list.indent = list.indent or Outline.indent_of(list.node)
  return list.indent
end

local function has_comment(text)
  return text:find("[^%s;]") ~= nil
end

local function without_empty_start(lines)
  return (lines:gsub("^%s*\n", "\n"):gsub("^%s+$", ""))
end

-- Lines of the old list, as they are indented now.
function Layout:shifted(lines)
  return gaps.shifted(lines, indent_of(self.old), self.indent)
end

-- The gap whose punctuation and label an entry takes.
function Layout:form_of(entry, opens)
  local old, name = entry.old, entry.name
  local is_here = old and old.list == self.old and old.name == name
  if is_here and habits.opens_run(self.old, old.index) == opens then
    return gap_before(old), entry.stays
  end
  return self.old and habits.in_run(self.old, name, opens) or habits.in_run(self.new, name, opens) or gap_before(old)
end

-- The gap whose line break or space it takes.
function Layout:spacing_of(form, is_first, is_own)
  if form.slot or not is_first and habits.is_inside_slot(form) then
    return form
  elseif is_first then
    return habits.opening(self.style)
  end
  local is_inner = form.list == self.style and form ~= gaps.before(self.style, 1)
  if is_inner and (is_own or form.label == "" or form.indent) then
    return form
  end
  self.usual = self.usual or habits.usual(self.style)
  return self.usual
end

-- An item that followed a removed one on its line now starts that line.
function Layout:inherited(spacing, entry)
  if not entry.stays or self.passed == 0 or self.passed + 1 == entry.old.index then
    return spacing
  end
  local gone = gaps.before(self.old, self.passed + 1)
  local is_like = not gone.slot and gone.mark == spacing.mark
  return is_like and habits.room(gone) > habits.room(spacing) and gone or spacing
end

-- The indentation after a gap with that spacing; nil if it stays on its line. Comments always break it.
function Layout:indent_after(spacing, must_break)
  if not (spacing.indent and self.step) then
    return must_break and self.indent .. (self.step or "") or nil
  end
  local extra = spacing.indent:sub(#indent_of(spacing.list) + 1)
  if spacing.list == self.new then
    return self.indent .. self.step:rep(#extra // #layout.WRITERS_STEP)
  end
  return indent_of(spacing.list) == self.indent and spacing.indent or self.indent .. extra
end

-- What an item that is no longer here leaves behind. An object, and a value that has moved, take their own along.
function Layout:left_by(item)
  local gap, tail = gap_before(item), gap_after(item).tail:gsub("^[%s;]*", "")
  local lines, own = gaps.split(gap.above)
  if not (Outline.has_lists(item) or self.is_used[item]) then
    lines = lines .. own .. (tail ~= "" and "\n" .. (gap.indent or self.indent) .. tail or "")
  end
  if gap.slot and not self.has_name[item.name] then
    lines = gap.slot.above .. lines
  end
  return has_comment(lines) and self:shifted(lines) or ""
end

-- The same, for all that have gone from before that place in the old list.
function Layout:orphans(stop)
  local found = {}
  for index = self.passed + 1, stop - 1 do
    found[#found + 1] = self:left_by(self.old[index])
  end
  self.passed = stop
  return table.concat(found)
end

function Layout:tail_after(previous)
  if previous or not self.old then
    return gap_after(previous and previous.old).tail
  end
  return gaps.before(self.old, 1).tail
end

function Layout:slot_text(slot, is_first)
  local above = self:shifted(slot.above)
  return (is_first and without_empty_start(above) or above) .. "\n" .. self:indent_after(slot, true) .. slot.label
end

function Layout:gap_between(previous, entry)
  local form, is_own = self:form_of(entry, not previous or previous.name ~= entry.name)
  local spacing, own = self:inherited(self:spacing_of(form, not previous, is_own), entry), gap_before(entry.old)
  local mark, tail = previous and (self.new.between:match(",") or form.mark) or "", self:tail_after(previous)
  local orphans = entry.stays and self:orphans(entry.old.index) or ""
  local comments = without_empty_start(entry.stays and own.above or select(2, gaps.split(own.above)))
  local indent = self:indent_after(spacing, has_comment(orphans .. comments) or not form.slot and has_comment(tail))
  local lines = orphans .. gaps.shifted(comments, own.indent or "", indent or "")
  lines = previous and lines or without_empty_start(lines)
  if indent and habits.room(spacing) == 2 and habits.room({ above = lines }) < 2 then
    lines = "\n" .. lines
  end
  return table.concat({
    mark,
    mark == "" and tail or tail:gsub("^%s*;", ""),
    form.slot and self:slot_text(form.slot, not previous) or "",
    lines,
    indent and "\n" .. indent or spacing.pad:match("[ \t]*$"),
    own.pad:match("%S.*") or "",
    form.label,
  })
end

function Layout:closing(last)
  local style, tail = last and self.style or self.new, self:tail_after(last)
  local spacing, own, lines = gaps.before(style, #style + 1), NO_GAP, ""
  if self.old then
    own = gaps.before(self.old, #self.old + 1)
    lines = self:orphans(#self.old + 1) .. self:shifted(own.above)
  end
  if has_comment(tail .. lines) or spacing.indent and self.step then
    lines = last and lines or without_empty_start(lines)
    return tail .. lines .. "\n" .. self.indent .. (own.pad:match("%S.*") or "")
  end
  return tail .. (has_comment(own.pad) and own.pad or spacing.pad)
end

-- A list on one line stays so, until it gains an object, or a value that takes several.
local function keeps_style(old, new, entries)
  if not old or not old[1] then
    return old and not entries[1]
  elseif habits.has_breaks(old) or not habits.has_breaks(new) then
    return true
  end
  for _, entry in ipairs(entries) do
    if not entry.stays and (entry.new.object and #entries > #old or Outline.text_of(entry.new):find("\n")) then
      return false
    end
  end
  return true
end

-- Where an entry stays in the old list. Without an entry, that end of the list is meant.
local function place_of(entry, at_end)
  if entry then
    return entry.stays and entry.old.index
  end
  return at_end
end

-- The text between two that were neighbours.
function Layout:kept_gap(previous, entry)
  local index = self.style == self.old and place_of(entry, #self.old + 1)
  if index and place_of(previous, 0) == index - 1 then
    self.passed = index
    return self:shifted(gaps.text(self.old, index))
  end
end

---@class revision.Page
---@field [integer] string the text so far
---@field step string|false
---@field trace? function

---@param page revision.Page
---@param lists {old: revision.List?, new: revision.List, entries: revision.Entry[], indent: string}
---@param write fun(page: revision.Page, entry: revision.Entry, indent: string)
function layout.write(page, lists, write)
  local self = setmetatable(lists, Layout) --[[@as revision.Layout]]
  self.style = keeps_style(self.old, self.new, self.entries) and self.old or self.new
  self.step, self.passed, self.is_used, self.has_name = page.step, 0, {}, {}
  for _, entry in ipairs(self.entries) do
    self.is_used[entry.old or false], self.has_name[entry.name] = true, true
  end
  local indent, previous = self.indent, nil
  for _, entry in ipairs(self.entries) do
    page[#page + 1] = self:kept_gap(previous, entry) or self:gap_between(previous, entry)
    indent = page[#page]:match(".*\n([ \t]*)") or indent
    write(page, entry, indent)
    previous = entry
  end
  page[#page + 1] = self:kept_gap(previous) or self:closing(previous)
end

return layout
