-- Names and paths that refer to a plan's objects. What each means is noted before an edit, and those that mean
-- something else after it are spelt anew. One that meant nothing, or several things, stays as it is.
local strings = require("weft.strings")
local tables = require("weft.tables")
local texts = require("transforms.plans.texts")
local tree = require("transforms.plans.tree")
local weft = require("weft")

local BY_NAME = {
  { "steps.Reference", "name", "element" },
  { "steps.ForEach", "data", "data pool" },
  { "structure.Scenario", "data", "data pool" },
  { "structure.Part", "covers", "requirement" },
}
local BY_PATH = { { "structure.Suite", "from" }, { "data.Data", "file" } }

---@class plans.Noted
---@field named table<weft.Object, table<string, table<string, weft.Object>>> by feature, then by name
---@field files table<weft.Object, string> the paths of the files that they name
---@field reused table<weft.Object, weft.Object>
---@field omitted table<weft.Object, table<string, weft.Object>> by name
---@field starts table<weft.Object, table<string, string>> the identities of nodes, and of those that they start from

local references = {}

local function reused_by(plan, part)
  local layers = tree.layers(plan, part)
  return layers[#layers - 1]
end

local function only_meaning(plan, scope, kinds, name)
  for _, kind in ipairs(kinds) do
    local found = plan:meanings(scope, kind, name)
    if found[1] then
      return not found[2] and found[1] or nil
    end
  end
end

-- Gives `visit` each name of an element, data pool or requirement, and writes what it returns in the name's place.
local function each_name(edit, visit)
  for _, row in ipairs(BY_NAME) do
    local class, feature, kinds = row[1], row[2], { row[3] }
    for _, object in ipairs(edit.plan:all(class)) do
      edit:rewrite(object, feature, function(name)
        return visit(object, feature, name, object, kinds)
      end)
    end
  end
  for _, part in ipairs(edit.plan:all("structure.Reusing")) do
    edit:rewrite(part, "renames", function(text)
      local old, new = texts.assignment(text)
      if not old then
        return text
      end
      local kinds, given = { "data pool", "element" }, strings.trim(new)
      local name = visit(part, "renamed", old, reused_by(edit.plan, part) or part, kinds)
      local substitute = visit(part, "renames", given, part, kinds)
      return name == old and substitute == given and text or name .. " = " .. substitute
    end)
  end
end

local function table_at(map, key)
  map[key] = map[key] or {}
  return map[key]
end

---@param edit plans.Edit
---@return plans.Noted
function references.note(edit)
  local plan, before = edit.plan, edit.before
  local noted = { named = {}, files = {}, reused = {}, omitted = {}, starts = {} }
  each_name(edit, function(object, feature, name, scope, kinds)
    table_at(table_at(noted.named, object), feature)[name] = only_meaning(plan, scope, kinds, name)
    return name
  end)
  for _, row in ipairs(BY_PATH) do
    for _, object in ipairs(edit.plan:all(row[1]):select(row[2])) do
      noted.files[object] = plan:locate(object, object[row[2]])
    end
  end
  for _, part in ipairs(edit.plan:all("structure.Reusing"):select("reuses")) do
    noted.reused[part] = reused_by(plan, part)
    noted.omitted[part] = noted.reused[part] and tree.members(plan, noted.reused[part]):indexBy("name")
  end
  for _, node in ipairs(before.nodes) do
    for _, layer in ipairs(weft.list(node.layers):select("startsFrom")) do
      table_at(noted.starts, layer)[before.identity[node]] = before.identity[tree.start_of(plan, node, layer)]
    end
  end
  return noted
end

---Lets the copy of the edit's subject refer to what that does. Paths within the subject stay as they are written.
---@param edit plans.Edit
---@param noted plans.Noted
function references.note_copy(edit, noted)
  local before = edit.before
  local is_inside = tables.set(edit.subject:eAllContents():including(edit.subject))
  for copy, original in pairs(edit.originals) do
    noted.files[copy] = noted.files[original]
    if not is_inside[noted.reused[original]] then
      noted.reused[copy], noted.omitted[copy] = noted.reused[original], noted.omitted[original]
    end
    local start = (noted.starts[original] or {})[edit:written_identity(original)]
    if start and not weft.list(tree.lineage(before.by_identity[start])):includes(before.written[edit.subject]) then
      noted.starts[copy] = { [edit:written_identity(copy)] = start }
    end
  end
end

---The parts that replace a part, by having its name in what reuses it.
---@param noted plans.Noted
---@param part weft.Object
---@return weft.List
function references.overrides(noted, part)
  local reusers = tables.keys(noted.reused)
  return weft.list({ part }):closure(function(replaced)
    return reusers:collect(function(reuser)
      local is_inherited = noted.omitted[reuser][part.name] == replaced and not reuser.omits:includes(part.name)
      return is_inherited and tree.own_children(reuser):indexBy("name")[part.name] or nil
    end)
  end)
end

-- The ends of a path, the shortest first; but those that are less qualified than what was written come last.
local function spellings(names, written)
  local all, least = {}, math.min(#names, select(2, written:gsub("/", "")) + 1)
  for length = 1, #names do
    local first = #names - (length + least - 2) % #names
    all[length] = table.concat(names, "/", first)
  end
  return all
end

local function names_down_to(object)
  local names = object:eContainer() and names_down_to(object:eContainer()) or {}
  names[#names + 1] = object.name or ""
  return names
end

local function refresh(edit, noted)
  edit.plan:refresh()
  edit.plan.cache["to reuse"] = noted.reused
end

local function holder_of(user)
  return weft.enclosing(user, "structure.Part") or weft.enclosing(user, "steps.Element") or user
end

local function sees(file, other)
  return file == other or weft.list({ file }):closure("imports"):includes(other)
end

-- A file that imported its importer would bring that one's project into every other plan that uses it.
local function import(edit, user, target)
  local plan = edit.plan
  local own, other = plan:file_with(user), plan:file_with(target)
  if plan:is_built_in(target) or sees(own, other) then
    return
  elseif sees(other, own) then
    local format = "'%s' could no longer refer to '%s': %s cannot import %s, which imports it."
    edit.refuse(format, holder_of(user).name, target.name, weft.path.name(own.path), weft.path.name(other.path))
  end
  own.imports:add(other)
  tables.append(edit.imports, own.model, weft.path.relative(other.path, weft.path.folder(own.path)))
end

local function target_of(edit, noted, object, feature, name)
  local known = noted.named[edit.originals[object] or object] or {}
  return known[feature] and known[feature][name]
end

local function mend_imports(edit, noted)
  each_name(edit, function(object, feature, name)
    local target = feature ~= "renamed" and target_of(edit, noted, object, feature, name)
    if target then
      import(edit, object, target)
    end
    return name
  end)
  for _, part in ipairs(edit.plan:all("structure.Part")) do
    local start = edit.before.by_identity[(noted.starts[part] or {})[edit:written_identity(part)]]
    for _, target in ipairs(weft.list({ noted.reused[part] }):union({ start and start.object })) do
      import(edit, part, target)
    end
  end
end

-- What was written if it still holds, else another way to name the target, whose path has the `names`.
local function spelling_that(holds, written, edit, user, target, names)
  if holds(written) then
    return written
  end
  names = names or names_down_to(target)
  return weft.list(spellings(names, written)):any(holds)
    or edit.refuse("'%s' could no longer refer to '%s'.", holder_of(user).name, table.concat(names, "/"))
end

local function mend_files(edit, noted)
  for _, row in ipairs(BY_PATH) do
    for _, object in ipairs(edit.plan:all(row[1]):select(row[2])) do
      if edit.plan:locate(object, object[row[2]]) ~= noted.files[object] then
        local folder = weft.path.folder(edit.plan:path_of(object))
        edit:set(object, row[2], weft.path.relative(noted.files[object], folder))
      end
    end
  end
end

local function holds_object(node, object)
  return node.object == object
    or weft.list(node.children):exists(function(child)
      return holds_object(child, object)
    end)
end

-- A part leaves out what it left out, and also what would be new in it: what it replaced, or what has moved in.
local function mend_omissions(edit, noted, part)
  local members, node = tree.members(edit.plan, noted.reused[part]), edit.before.written[part]
  local omits, own = weft.list(), tree.own_children(part):indexBy("name")
  for _, name in ipairs(part.omits) do
    local omitted = noted.omitted[part][name]
    if not omitted or members:includes(omitted) then
      omits:add(omitted and omitted.name or name)
    end
  end
  for _, member in ipairs(node and members:select("name") or {}) do
    local was_inherited = noted.omitted[part][member.name] == member
    local is_doubtful = member == edit.subject or was_inherited and part == edit.left
    if is_doubtful and not (own[member.name] or omits:includes(member.name) or holds_object(node, member)) then
      omits:add(member.name)
    end
  end
  if omits:join("\0") ~= part.omits:join("\0") then
    edit:set(part, "omits", omits:asSet())
  end
end

local function mend_reuses(edit, noted)
  local plan = edit.plan
  local reusers = edit.plan:all("structure.Reusing"):select(function(part)
    return noted.reused[part] ~= nil
  end)
  -- What a part omits decides what those have that reuse it in turn.
  for _, part in
    ipairs(reusers:sortBy(function(each)
      return #tree.layers(plan, each)
    end))
  do
    mend_omissions(edit, noted, part)
  end
  for _, part in ipairs(reusers) do
    edit:rewrite(part, "reuses", function(written)
      local function holds(path)
        return tree.reusable_at(plan, part, path) == noted.reused[part]
      end
      return spelling_that(holds, written, edit, part, noted.reused[part])
    end)
  end
end

-- One path must do at every place where its part is reused.
local function mend_starts(edit, noted)
  local after = edit:parts()
  for _, layer in ipairs(edit.plan:all("structure.Part"):select("startsFrom")) do
    local wanted = weft.list()
    for own, start in pairs(noted.starts[layer] or {}) do
      local node, target = after.by_identity[own], after.by_identity[start]
      wanted[#wanted + 1] = node and target and { node = node, target = target } or nil
    end
    local function holds(path)
      return wanted:forAll(function(each)
        return tree.start_at(edit.plan, each.node, layer, path) == each.target
      end)
    end
    local home = wanted:indexBy("node")[after.written[layer] or false] or wanted[1]
    edit:rewrite(layer, "startsFrom", function(written)
      local names = home and weft.list(tree.lineage(home.target)):collect("name")
      return names and spelling_that(holds, written, edit, layer, home.target.object, names) or written
    end)
  end
end

---@param edit plans.Edit
---@param noted plans.Noted
function references.mend(edit, noted)
  mend_files(edit, noted)
  mend_imports(edit, noted)
  refresh(edit, noted)
  each_name(edit, function(object, feature, name, scope, kinds)
    local target = target_of(edit, noted, object, feature, name)
    local function holds(spelt)
      return only_meaning(edit.plan, scope, kinds, spelt) == target
    end
    return target and spelling_that(holds, name, edit, object, target) or name
  end)
  mend_reuses(edit, noted)
  mend_starts(edit, noted)
end

return references
