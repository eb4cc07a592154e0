-- Which uses touch a repository, and which of those write.
local changes = require("weft.viewpoints.changes")
local classes = require("weft.viewpoints.classes")
local tables = require("weft.tables")
local weft = require("weft")

local access = {}

---@param attachment weft.Object
function access.is_read(attachment)
  return attachment:isKindOf("SharedData.DataRead")
end

---@param repository weft.Object
---@return weft.List accessors that are attached to it
function access.accessors(repository)
  local owners = weft.referrers(repository, "repository"):collect(function(attachment)
    return attachment:eContainer()
  end)
  return owners:asSet()
end

---The repositories that all the attachments of an accessor to them only read.
---@param accessor weft.Object
---@return weft.List
function access.only_read_by(accessor)
  local written = accessor.attachments:reject(access.is_read):collect("repository")
  return accessor.attachments:collect("repository"):asSet():reject(function(repository)
    return written:includes(repository)
  end)
end

-- The supertypes in the code that nothing but the repository implements. A call of one is a call of the repository.
local function facades(check, repository)
  local code = check.code
  local function is_facade(super)
    local is_open = classes.is_abstract_class(code, super) and not check.mapping:owners(super)[1]
    local found = is_open and classes.implementations(code, super) or weft.list()
    return found[1] and found:forAll(function(name)
      return check:is_a(name, repository)
    end)
  end
  local supertypes = check.mapping:types(repository):collect(function(name)
    return classes.supertypes(code, name)
  end)
  return tables.set(supertypes:select(is_facade))
end

---Whether a use is one of the repository's classes, or of a member that they have, through a subtype or a facade.
---@param check conformance.Check
---@param use weft.ClassUse
---@return boolean
function access.touches(check, repository, use)
  local owners = check.mapping:owners(use.target)
  if check.mapping:matches(repository, use.target) then
    return not owners[1] or owners:includes(repository)
  elseif not use.target_member or use.target_member == "<init>" then
    return false
  elseif check:is_owned_by({ name = use.target }, "Repository") then
    return false
  elseif not check:inherits(use.target, repository) then
    return check:once_for(facades, repository)[use.target] or false
  elseif not owners[1] then
    return true
  end
  -- An accessor that extends the repository has members of its own too.
  local member = classes.member_of(check.code, use)
  return not member
    or (member.owner ~= "java.lang.Object" and not check.mapping:owners(member.owner):includes(owners[1]))
end

---The references of units that may hold such uses.
---@param check conformance.Check
---@param units conformance.Unit[]
---@return conformance.Reference[]
function access.references(check, repository, units)
  local function is_near(class)
    return check.mapping:matches(repository, class)
      or check:once_for(facades, repository)[class]
      or check:inherits(class, repository)
  end
  local list = weft.list(check:references(units, is_near))
  -- A class that inherits from the repository names itself when it calls what it inherits.
  for _, unit in ipairs(units) do
    local owner = check.mapping:owners(unit.name)[1]
    list:add(check:inherits(unit.name, repository) and { unit = unit, target = unit.name, from = owner } or nil)
  end
  for _, reference in ipairs(list) do
    reference.to = repository
  end
  return list
end

---Whether a class that no element claims is, or lies in, an implementation of the repository's abstract types.
---@param check conformance.Check
---@param class string
function access.implements(check, repository, class)
  local function realizes(name)
    return classes.supertypes(check.code, name):exists(function(super)
      local header = check.mapping:matches(repository, super, true) and (check.code:header(super) or { flags = -1 })
      return header and classes.is_abstract(header)
    end)
  end
  return not check.mapping:owners(class)[1] and (realizes(class) or realizes(class:match("^[^$]*")))
end

---Whether a class makes the repository or one of its accessors, and so has to hold it or to pass it on.
---@param check conformance.Check
---@param unit conformance.Unit
---@return boolean
function access.is_wiring(check, repository, unit)
  local accessors = access.accessors(repository)
  return weft.list(check.code:uses(unit)):exists(function(use)
    return use.kind == "new"
      and (check:is_a(use.target, repository) or accessors:intersection(check.mapping:owners(use.target))[1])
  end)
end

local function is_listed(repository, use)
  return classes.is_call(use)
    and repository.writes:exists(function(pattern)
      return classes.matches_any(pattern, { use.target_member })
    end)
end

local function writers()
  return {}
end

local function leads_to_listed(check, repository, call)
  local known, method = check:once(writers), classes.member_of(check.code, call)
  local key = ("%s %s %s"):format(repository, call.target, call.target_member)
  known[key] = known[key]
    or classes.reached(check.code, { method }, function(_, use)
      return is_listed(repository, use) and access.touches(check, repository, use)
    end)
  return #known[key] > 0
end

local function refills_field(code, unit, read)
  local uses = classes.touches(code, unit)[read.member] or {}
  for index, use in ipairs(uses) do
    if use.line == read.line and use.target_member == read.target_member and changes.refills(uses, index) then
      return true
    end
  end
  return false
end

---Whether a use calls one of the `writes` or a method that leads to one, or sets or refills a field.
---@param check conformance.Check
---@param unit conformance.Unit
---@param use weft.ClassUse of the unit, one that touches the repository
---@return boolean
function access.is_write(check, repository, unit, use)
  if classes.is_call(use) then
    return is_listed(repository, use) or (#repository.writes > 0 and leads_to_listed(check, repository, use))
  elseif use.kind == "read" or use.kind == "static-read" then
    return refills_field(check.code, unit, use)
  end
  return use.kind == "write" or use.kind == "static-write"
end

---The patterns in `writes` that match no method that the repository has, or that the code calls on it.
---@param check conformance.Check
---@return weft.List patterns
---@return weft.List names of those methods
---@return string? unread what was not given, and may have more
function access.unknown_writes(check, repository)
  local own = classes.of(check, repository)
  local names = own:collect(function(class)
    return classes.members(check.code, class, "methods"):collect("name")
  end)
  local function unknown()
    return repository.writes:reject(function(pattern)
      return classes.matches_any(pattern, names)
    end)
  end
  local unread = own:collect(function(class)
    return classes.unread_supertype(check.code, class)
  end)
  if #unknown() > 0 then
    check:has_use(access.references(check, repository, check.mapping.units), function(use)
      names:add(classes.is_call(use) and access.touches(check, repository, use) and use.target_member or nil)
    end)
  end
  return unknown(), names:asSet(), #own == 0 and "its classes" or unread[1]
end

return access
