-- Lays out a list whose items have changed. Neighbours that stay neighbours keep the text between them. Any other gap
-- is spelt like those around it, with the comments of the items on either side.
local Outline = require("weft.revision.outline")
local gaps = require("weft.revision.gaps")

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
---@field [string] any
local Layout = {}
Layout.__index = Layout

local shifted = gaps.shifted

local SAMPLED_GAPS = 20

local layout = { WRITERS_STEP = "  " }

-- The indentation that one of that list's lines has here.
function Layout:indent_for(list, indent)
  list.indent = list.indent or Outline.indent_of(list.node)
  local extra = indent:sub(#list.indent + 1)
  if list == self.new then
    return self.indent .. (self.step or ""):rep(#extra // #layout.WRITERS_STEP)
  end
  return list.indent == self.indent and indent or self.indent .. extra
end

local function opens_run(list, index)
  return index == 1 or list[index - 1].name ~= list[index].name or list[index - 1].is_bare == true
end

-- The first gap of that list which opens a run of items of this name, or which goes on with one.
local function gap_in_run(list, name, opens)
  if not list.runs then
    list.runs = { [true] = {}, [false] = {} }
    for index = #list, 1, -1 do
      list.runs[opens_run(list, index)][not list[index].is_bare and list[index].name] = index
    end
  end
  local index = list.runs[opens][name]
  return index and gaps.before(list, index)
end

local function is_spaced(gap)
  return (gap.above .. "\n"):find("^\n[ \t]*\n") ~= nil
end

local function room(gap)
  return (gap.indent and 1 or 0) + (is_spaced(gap) and 1 or 0)
end

-- How a list parts one feature from the next: the tightest way that it does so.
local function usual_gap(list)
  local best
  for index = 2, math.min(#list, SAMPLED_GAPS) do
    local gap = gaps.before(list, index)
    gap = gap.slot or gap
    if gap.mark == list.between:match(",?") and (not best or room(gap) < room(best)) then
      best = gap
    end
  end
  local first = gaps.before(list, 1)
  first = first.slot or first
  return best or first.indent and first or { above = "", pad = list.between:match(" *$"), list = list }
end

-- The gap whose punctuation and label an entry takes.
function Layout:form_of(entry, opens)
  local old = entry.old and entry.old.list == self.old and entry.old
  if old and old.name == entry.name and opens_run(self.old, old.index) == opens then
    return gaps.before(self.old, old.index), entry.stays
  end
  local opening = self.old and gap_in_run(self.old, entry.name, true)
  local hanging = opening
    and opening.slot
    and { mark = ",", above = "", indent = opening.indent, pad = "", label = "", list = self.old }
  return self.old and gap_in_run(self.old, entry.name, opens)
    or hanging
    or gap_in_run(self.new, entry.name, opens)
    or gaps.before(self.old, old.index)
end

-- The gap whose line break or space it takes.
function Layout:spacing_of(form, is_first, is_own)
  local first = gaps.before(self.style, 1)
  local is_continued = form.mark ~= self.new.between:match(",?") and not is_first
  if form.slot or is_continued then
    return form
  elseif is_first then
    return first.slot or first
  elseif form.list == self.style and form ~= first and (is_own or form.label == "" or form.indent) then
    return form
  end
  self.usual = self.usual or usual_gap(self.style)
  return self.usual
end

local function comment_lines(text)
  return text:gsub("^%s*\n", "\n"):gsub("^%s+$", "")
end

-- The comments that stay behind from the items before this place which have gone. An object takes its own along.
function Layout:orphans(stop)
  local lines = ""
  for index = self.passed + 1, stop - 1 do
    local item, gap = self.old[index], gaps.before(self.old, index)
    local floating, own = gaps.split(gap.above)
    local tail = gaps.before(self.old, index + 1).tail:gsub("^[%s;]*", "")
    if not Outline.has_lists(item) and not self.is_used[item] then
      floating = floating .. own .. (tail ~= "" and "\n" .. (gap.indent or self.indent) .. tail or "")
    end
    local is_slot_gone = gap.slot and not self.has_name[item.name]
    floating = (is_slot_gone and gap.slot.above or "") .. floating
    lines = lines .. (floating:find("%S") and floating or "")
  end
  self.passed = stop
  return shifted(lines, Outline.indent_of(self.old.node), self.indent)
end

function Layout:tail_after(previous)
  local old = previous and previous.old
  return old and gaps.before(old.list, old.index + 1).tail
    or not previous and self.old and gaps.before(self.old, 1).tail
    or ""
end

-- Comments need a line break, even where the list has none.
function Layout:space(spacing, lines, tail)
  local indent = spacing.indent and self.step and self:indent_for(spacing.list, spacing.indent)
  if not indent and (lines:find("%S") or tail:find("[^%s;]")) then
    indent = self.indent .. (self.step or "")
  end
  return indent, indent and "\n" .. indent or spacing.pad:match("[ \t]*$")
end

function Layout:slot_text(slot, is_first)
  local above = shifted(slot.above, Outline.indent_of(slot.list.node), self.indent)
  local _, space = self:space(slot, "-", "")
  return (is_first and comment_lines(above) or above) .. space .. slot.label
end

-- An item that followed a removed one on its line now starts that line.
function Layout:inherited(spacing, entry)
  local first_gone = entry.stays and self.passed + 1 < entry.old.index and gaps.before(self.old, self.passed + 1)
  local is_roomier = first_gone and self.passed > 0 and not first_gone.slot and room(first_gone) > room(spacing)
  return is_roomier and first_gone.mark == spacing.mark and first_gone or spacing
end

function Layout:gap_before(entry, previous)
  local form, is_own = self:form_of(entry, not previous or previous.name ~= entry.name)
  local spacing = self:inherited(self:spacing_of(form, not previous, is_own), entry)
  local own = entry.old and gaps.before(entry.old.list, entry.old.index) or { above = "", pad = "" }
  local mark = previous and (self.new.between:match(",") or form.mark) or ""
  local tail, orphans = self:tail_after(previous), entry.stays and self:orphans(entry.old.index) or ""
  local comments = comment_lines(entry.stays and own.above or select(2, gaps.split(own.above)))
  local indent, space = self:space(spacing, orphans .. comments, form.slot and "" or tail)
  local lines = orphans .. shifted(comments, own.indent or "", indent or "")
  if not previous then
    lines = comment_lines(lines)
  elseif indent and is_spaced(spacing) and not is_spaced({ above = lines }) then
    lines = "\n" .. lines
  end
  local slot = form.slot and self:slot_text(form.slot, not previous) or ""
  local inline_comment = own.pad:match("%S.*") or ""
  tail = mark == "" and tail or tail:gsub("^%s*;", "")
  return mark .. tail .. slot .. lines .. space .. inline_comment .. form.label
end

function Layout:closing(last)
  local list = last and self.style or self.new[1] and self.old or self.new
  local spacing, tail = gaps.before(list, #list + 1), self:tail_after(last)
  local own = self.old and gaps.before(self.old, #self.old + 1) or { above = "", pad = "" }
  local lines = self.old and self:orphans(#self.old + 1) .. shifted(own.above, own.indent or "", self.indent) or ""
  local must_break = lines:find("%S") or tail:find("[^%s;]")
  if must_break or spacing.indent and self.step then
    return tail .. (last and lines or comment_lines(lines)) .. "\n" .. self.indent .. (own.pad:match("%S.*") or "")
  end
  return tail .. (own.pad:find("%S") and own.pad or spacing.pad)
end

local function has_breaks(list)
  for index = 1, math.min(#list + 1, SAMPLED_GAPS) do
    if gaps.text(list, index):find("\n", 1, true) then
      return true
    end
  end
  return false
end

-- A list on one line stays so, until it gains an item that takes several.
local function keeps_style(old, new, entries)
  if not old or not old[1] then
    return false
  elseif has_breaks(old) or not has_breaks(new) then
    return true
  end
  for _, entry in ipairs(entries) do
    if not entry.stays and (entry.new.object or Outline.text_of(entry.new):find("\n")) then
      return false
    end
  end
  return true
end

-- Between two entries, or an entry and an end of the list, that were neighbours.
function Layout:kept_gap(previous, entry)
  local index = entry and entry.stays and entry.old.index or not entry and self.old and #self.old + 1
  local is_next = index and (previous and previous.stays and previous.old.index or not previous and 0) == index - 1
  if not is_next or self.style ~= self.old and (previous or entry) then
    return nil
  end
  self.old.indent = self.old.indent or Outline.indent_of(self.old.node)
  self.passed = index
  return shifted(gaps.text(self.old, index), self.old.indent, self.indent)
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
    page[#page + 1] = self:kept_gap(previous, entry) or self:gap_before(entry, previous)
    indent = page[#page]:match(".*\n([ \t]*)") or indent
    write(page, entry, indent)
    previous = entry
  end
  page[#page + 1] = self:kept_gap(previous) or self:closing(previous)
end

return layout
