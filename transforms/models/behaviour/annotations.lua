-- What stereotypes, tags and notes tell a tester. Their names match whatever the letter case and punctuation.
local strings = require("weft.strings")
local weft = require("weft")

local annotations = {}

local TEXT_NOTATIONS = { plantuml = true, mermaid = true, markdown = true, drawio = true }

---Whether an element was typed in a text notation, rather than drawn in a tool.
---@param element weft.Object
---@return boolean
function annotations.is_typed(element)
  return TEXT_NOTATIONS[element:eResource().format] == true
end

---A stereotype's or tag's name in the form in which it is compared.
---@param name string
---@return string
function annotations.key(name)
  return (name:lower():gsub("%W", ""))
end

---@param element weft.Object
---@param key string
---@return weft.Object? stereotype
function annotations.stereotype(element, key)
  return element.stereotypes:any(function(stereotype)
    return annotations.key(stereotype.name) == key
  end)
end

---The value of the first tag with one of the keys, on the element or its stereotypes.
---@param element weft.Object
---@param keys table<string, boolean>
---@return string?
function annotations.tag(element, keys)
  local function search(tags)
    for _, tag in ipairs(tags) do
      local value = keys[annotations.key(tag.name)] and strings.squeeze(tag.values:join(", "))
      if value then
        return value
      end
    end
    return nil
  end
  local value = search(element.tags)
  for _, stereotype in ipairs(element.stereotypes) do
    value = value or search(stereotype.tags)
  end
  return value
end

---What follows the colon in each line of the notes that starts with one of the keys.
---@param notes weft.Object[]
---@param keys table<string, boolean>
---@return weft.List
function annotations.entries(notes, keys)
  local entries = weft.list()
  for _, note in ipairs(notes) do
    for line in (note.text or ""):gmatch("[^\n]+") do
      local key, value = line:match("^([%a %-_\t]+):(.*)$")
      entries[#entries + 1] = key and keys[annotations.key(key)] and strings.squeeze(value) or nil
    end
  end
  return entries
end

local EXPECTED = { tdexpectedresult = true, expectedresult = true, expected = true, expect = true }

local function is_statement(line)
  local text = line:gsub("«", "<<"):gsub("»", ">>")
  return text:find("^%s*<<") or text:find("<<requires>>") or text:find("<<mutex>>")
end

-- The lines from "expect:" on, and those of a note without one; constraint lines belong to neither.
local function split_note(note)
  local stated, remarks = nil, {}
  for line in (note.text or ""):gmatch("[^\n]+") do
    local key, value = line:match("^([%a _\t]+):(.*)$")
    if key and EXPECTED[annotations.key(key)] then
      stated = stated or {}
      stated[#stated + 1] = value
    elseif not is_statement(line) then
      table.insert(stated or remarks, line)
    end
  end
  return stated and strings.squeeze(table.concat(stated, " ")), strings.squeeze(table.concat(remarks, " "))
end

---The expected result that the diagram states. A UML tool's plain comment counts; a typed note needs "expect:".
---@param element weft.Object
---@return string?
function annotations.expected(element)
  local tagged = annotations.tag(element, EXPECTED)
  if tagged or #element.notes == 0 then
    return tagged
  end
  local results, comments = {}, {}
  for _, note in ipairs(element.notes) do
    local stated, remark = split_note(note)
    results[#results + 1] = stated
    comments[#comments + 1] = #note.stereotypes == 0 and remark or nil
  end
  if #results == 0 and not annotations.is_typed(element) then
    results = comments
  end
  return strings.squeeze(table.concat(results, "; "))
end

---The result that a note states in so many words, for a branch that has no step to bear it.
---@param element weft.Object
---@return string?
function annotations.stated(element)
  return strings.squeeze(element.notes:collect(split_note):join("; "))
end

---What the tester is to do, where a tag says so.
---@param element weft.Object
---@return string?
function annotations.instruction(element)
  return annotations.tag(element, { tdaction = true })
end

---Whether an element has a test tag.
---@param element weft.Object
---@return boolean
function annotations.is_tagged(element)
  return (annotations.instruction(element) or annotations.tag(element, EXPECTED)) ~= nil
end

---The name under which a lifeline or partition appears in tests.
---@param participant weft.Object?
---@return string?
function annotations.participant(participant)
  if not participant then
    return nil
  end
  local drawn = strings.squeeze(participant.name)
  if drawn then
    return drawn:match("^: ?(.+)") or drawn
  end
  local class_name = participant.class and strings.squeeze(participant.class.name)
  if not class_name and participant:isKindOf("behaviour.Lifeline") then
    return strings.squeeze(participant.className) or "a lifeline"
  end
  return class_name
end

return annotations
