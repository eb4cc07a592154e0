-- Renames a value: a parameter, a column, a fixed value, an input, or what a step remembers.
local conditions = require("transforms.plans.conditions")
local data = require("transforms.plans.data")
local mentions_of = require("transforms.plans.editing.mentions")
local strings = require("weft.strings")
local tables = require("weft.tables")
local texts = require("transforms.plans.texts")
local weft = require("weft")

local PLACEHOLDER, ASSIGNED = "(%${%s*)([^{}|]*[^%s{}|])", "^(%s*)([^=]*[^%s=])"
local WITH_PLACEHOLDERS = {
  { "structure.Part", "with" },
  { "structure.Scenario", "where" },
  { "steps.Reference", "with" },
  { "steps.Element", "inputs" },
  { "steps.If", "condition" },
  { "steps.Repeat", "times" },
  { "steps.ForEach", "where" },
}

local value_names = {}

local function respell(edit, object, feature, pattern, change)
  edit:rewrite(object, feature, function(text)
    return (text:gsub(pattern, function(before, name)
      return before .. (change(name) or name)
    end))
  end)
end

-- `spellings` is by key. A name with its pool's means the same wherever it stands.
local function respell_qualified(edit, spellings)
  for _, row in ipairs(WITH_PLACEHOLDERS) do
    for _, object in ipairs(edit.plan:all(row[1])) do
      respell(edit, object, row[2], PLACEHOLDER, function(name)
        return spellings[texts.key(name)]
      end)
    end
  end
end

---Lets `${pool.field}` follow a data pool's new name.
---@param edit plans.Edit
---@param name string
function value_names.follow_pool(edit, name)
  local pool, spellings = data.read(edit.plan, edit.subject), {}
  for _, field in ipairs(pool.fields) do
    spellings[texts.key(pool.name .. "." .. field.name)] = name .. "." .. field.name
  end
  respell_qualified(edit, spellings)
end

-- What stands before the name of a parameter where it is used: "Browser." for a browser's version.
local function qualifier_of(object)
  local outer = object:isKindOf("Parameter") and object:eContainer():isKindOf("Option") and object:eContainer()
  return outer and ("%s%s."):format(qualifier_of(outer:eContainer()), outer:eContainer().name) or ""
end

local function offers(parameter, value)
  return parameter:isKindOf("Parameter") and parameter.options:collect("name"):union(parameter.values):includes(value)
end

---Lets what stands for a parameter's value follow its new name: the plain values that narrow the parameter to it, and
---the conditions that compare with it. They stay if they also meet another parameter that has the old one.
---@param edit plans.Edit
---@param name string
function value_names.follow_option(edit, name)
  local parameter, old = assert(edit.subject:eContainer()), edit.subject.name or ""
  local mentions = mentions_of(edit, qualifier_of(parameter) .. (parameter.name or ""))
  local objects = mentions:with(mentions:at(parameter, "name", "defines")):collect("object"):asSet()
  local is_shared = objects:exists(function(other)
    return other ~= parameter and offers(other, old)
  end)
  for _, object in ipairs(is_shared and {} or objects) do
    if object:isKindOf("If") then
      edit:rewrite(object, "condition", function(text)
        return conditions.with_text_replaced(text, mentions.key, old, name)
      end)
    elseif object:isKindOf("Part") then
      edit:rewrite(object, "with", function(text)
        local given, value = texts.assignment(text)
        local narrows = texts.key(given or "") == mentions.key and weft.casefold(value) == weft.casefold(old)
        return narrows and text:sub(1, -#value - 1) .. name or text
      end)
    end
  end
end

local function rename_column(edit, pool, old, new, change)
  local read = data.read(edit.plan, pool)
  for _, record in ipairs(read.choices) do
    if not weft.is_object(record.where) and record.values[texts.key(old)] then
      edit.refuse("'%s' is also a column of %s, which must be renamed in that file.", old, pool.file)
    end
  end
  if read.by_key[texts.key(new)] and texts.key(new) ~= texts.key(old) then
    edit.refuse("'%s' has a column '%s' already.", pool.name, new)
  end
  for _, record in ipairs(pool.records) do
    respell(edit, record, "values", ASSIGNED, change)
  end
  respell(edit, pool, "key", ASSIGNED, change)
  respell(edit, pool, "secrets", ASSIGNED, change)
  if texts.sounds_secret(old) and not (texts.sounds_secret(new) or pool.secrets:includes(new)) then
    edit:set(pool, "secrets", pool.secrets:including(new))
  end
  respell_qualified(edit, { [texts.key(read.name .. "." .. old)] = read.name .. "." .. new })
end

local function refuse_code(edit, element, old)
  for _, code in ipairs(element:isKindOf("Primitive") and element.code or {}) do
    for word in (code.text or ""):gmatch("[%w_\x80-\xFF]+") do
      if texts.key(word) == texts.key(old) then
        edit.refuse("The code of '%s' for %s uses '%s'; change it there first.", element.name, code.name, word)
      end
    end
  end
end

-- Where a step has left an input to the test's value of the same name, and only one of them is renamed, it must now
-- say so.
local function pass_explicitly(edit, mentions, renamed, old, new)
  local function name_at(mention)
    return renamed[mention] and new or old
  end
  local function gives(mention)
    return mention.role == "defines" or mention.feature == "name"
  end
  for _, passing in ipairs(mentions.all:select("input")) do
    local inner, outer = name_at(passing.input), name_at(passing)
    if texts.key(inner) ~= texts.key(outer) and (renamed[passing] or mentions:with(passing):exists(gives)) then
      edit:set(passing.object, "with", passing.object.with:including(("%s = ${%s}"):format(inner, outer)))
    end
  end
end

---Whether a value has been given no text as yet.
local function is_blank(edit, feature, key)
  local object = edit.subject
  if object:isKindOf("Parameter") then
    return not (object.options[1] or object.values[1])
  end
  local assignments = feature == "records" and object.records:collect("values") or edit.texts(object, feature)
  return assignments:forAll(function(text)
    local name, value = texts.assignment(text)
    return name ~= nil and (texts.key(name) ~= key or strings.trim(value) == "")
  end)
end

---@param edit plans.Edit whose subject defines the value
---@param feature string
---@param old string
---@param new string
---@return boolean is_new whether it had neither a text nor a use, so that its name may make it replace another
function value_names.rename(edit, feature, old, new)
  if new:find("[{}|=]") then
    edit.refuse("The name of a value has none of { } | =.")
  end
  local qualifier = qualifier_of(edit.subject)
  local mentions, depth = mentions_of(edit, qualifier .. old), select(2, (qualifier .. old):gsub("%.", ""))
  local own = mentions:at(edit.subject, feature, "defines")
  local together = mentions:with(own)
  local is_new = is_blank(edit, feature, texts.key(old))
    and together:forAll(function(mention)
      return mention.role == "defines"
    end)
  local function change(name)
    return mentions:fits(name) and qualifier .. new .. name:match("^" .. ("[^.]*%."):rep(depth) .. "[^.]*(.*)")
  end
  for _, mention in ipairs(is_new and { own } or together) do
    local object = mention.object
    if object:isKindOf("Parameter") then
      edit:set(object, "name", new)
      if texts.sounds_secret(old) and not texts.sounds_secret(new) then
        edit:set(object, "secret", true)
      end
    elseif mention.feature == "records" then
      rename_column(edit, object, old, new, change)
    elseif mention.role ~= "passes" then
      refuse_code(edit, object, old)
      respell(edit, object, mention.feature, mention.role == "uses" and PLACEHOLDER or ASSIGNED, change)
    end
  end
  pass_explicitly(edit, mentions, tables.set(together), qualifier .. old, qualifier .. new)
  return is_new
end

return value_names
