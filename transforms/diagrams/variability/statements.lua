-- What diagrams state about features beside marking variants: variabilities with their bounds, requires and mutex.
-- Each may be a record of the file, a stereotype with tags, or a line in a note.
local annotations = require("transforms.models.behaviour.annotations")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

---@class variability.Statement
---@field kind "variability"|"requires"|"mutex"
---@field names string[] the variants; or the feature that is constrained, then the others
---@field name string? of a variability
---@field minimum integer?
---@field maximum integer?
---@field point weft.Object? the element that a variability is attached to
---@field where weft.Object

local FIELDS = tables.by_word({
  name = "name",
  variants = "variants",
  minimum = "min minimum minselection",
  maximum = "max maximum maxselection",
})

local CONSTRAINTS = { requires = true, mutex = true }

local function split(text)
  return strings.matches(text or "", "[^,;]+"):collect(function(name)
    return strings.squeeze((name:gsub('["{}]', "")))
  end)
end

local function bound(text, where)
  text = text and text:gsub('[%s,;"{}]', "")
  if not text or text == "" then
    return nil
  elseif text == "*" or text == "n" then
    return -1
  elseif not text:find("^%-?%d%d?%d?%d?%d?%d?$") then
    weft.raise("variability/invalid", where, "a variability's bound must be a number or *, not '%s'", text)
  end
  return math.tointeger(tonumber(text))
end

-- Reads "Games 1..2: Bowling, Pong" as well as "name=Games, min=1, max=2, variants=Bowling, Pong".
local function parse_fields(text)
  local fields, field, from = {}, "name", 1
  for start, word, after in text:gmatch("()%f[%a](%a+)%s*=()") do
    fields[field], field, from = text:sub(from, start - 1), FIELDS[word:lower()] or word, after
  end
  fields[field] = text:sub(from)
  local name, least, most, rest = fields.name:match("^(.-)%[?(%d+)%s*%.%.%s*([%d*]+)%]?:?(.*)$")
  if name then
    fields.name, fields.minimum, fields.maximum, fields.variants = name, least, most, fields.variants or rest
  end
  return fields
end

local function variability(text, tags, point, where)
  local fields = parse_fields(text or "")
  for _, tag in ipairs(tags) do
    fields[FIELDS[annotations.key(tag.name)] or tag.name] = tag.values:join(",")
  end
  return {
    kind = "variability",
    name = split(fields.name)[1],
    names = split(fields.variants),
    minimum = bound(fields.minimum, where),
    maximum = bound(fields.maximum, where),
    point = point,
    where = where,
  }
end

-- On a variant, a stereotype names only the other features; so may a note line that names just one.
local function constraint(kind, names, subject, where)
  if subject and (#names == 1 or where:isKindOf("behaviour.Stereotype") and names[1] ~= subject.feature) then
    table.insert(names, 1, subject.feature)
  end
  if #names == 1 and subject ~= false then
    weft.raise("variability/invalid", where, "<<%s>> needs two features, as in <<%s>> A, B", kind, kind)
  end
  return #names > 1 and { kind = kind, names = names, where = where } or nil
end

local function statement(word, text, tags, element, marks, where)
  local kind = annotations.key(word)
  if kind == "variability" or kind == "variationpoint" then
    return variability(text, tags, element, where)
  elseif CONSTRAINTS[kind] then
    local listed = weft.list(tags):collect("values"):including(text or ""):join(",")
    -- Outside product lines these words are used as ordinary stereotypes too.
    local subject = marks:own(element) or (where:isKindOf("behaviour.Note") and nil)
    return constraint(kind, split(listed), subject, where)
  end
  return nil
end

local function feature_of(marks, element)
  local mark = marks:own(element)
  return mark and mark.feature
end

---@param library behaviour.Library
---@param marks behaviour.Marks
---@return variability.Statement[]
return function(library, marks)
  local found = {}
  for _, record in ipairs(library:all("Variability")) do
    found[#found + 1] = {
      kind = "variability",
      name = strings.squeeze(record.name),
      names = record.variants:collect(function(variant)
        return feature_of(marks, variant)
      end),
      minimum = record.minimum,
      maximum = record.maximum,
      point = record.variationPoint,
      where = record,
    }
  end
  for _, link in ipairs(library:all("Constraint")) do
    local source, target = feature_of(marks, link.source), feature_of(marks, link.target)
    if source and target then
      found[#found + 1] = { kind = link.kind, names = { source, target }, where = link }
    elseif source or target then
      local other = weft.describe(source and link.target or link.source)
      weft.report("variability/ignored", link, "skipped <<%s>>: %s is no variant", link.kind, other)
    end
  end
  for _, stereotype in ipairs(library:all("Stereotype")) do
    local element, text = stereotype:eContainer(), stereotype.argument
    if element:isKindOf("behaviour.Note") then
      element, text = element:eContainer(), #stereotype.tags == 0 and element.text or text
    end
    found[#found + 1] = statement(stereotype.name, text, stereotype.tags:toArray(), element, marks, stereotype)
  end
  for _, note in ipairs(library:all("Note")) do
    for line in (note.text or ""):gsub("«", "<<"):gsub("»", ">>"):gmatch("[^\n]+") do
      local word, text = line:match("^%s*<<([%a ]+)>>(.*)$")
      if not word then
        local subject, between, others = line:match("^(.-%S)%s*<<(%a+)>>(.*%S)")
        word, text = subject and CONSTRAINTS[between:lower()] and between, subject and subject .. "," .. others
      end
      found[#found + 1] = word and statement(word, text, {}, note:eContainer(), marks, note)
    end
  end
  return found
end
