-- Which uses touch a repository, and which of those write.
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

local function memory()
  return {}
end

-- The supertypes in the code that nothing but the repository implements. A call of one is a call of the repository.
local function facades(check, repository)
  local known = check:once(memory)
  known[repository] = known[repository]
    or tables.set(check.mapping
      :types(repository)
      :collect(function(name)
        return classes.supertypes(check.code, name)
      end)
      :select(function(super)
        local is_abstract = check.code.by_name[super] and classes.is_abstract(check.code:header(super))
        local found = is_abstract and not check.mapping:owners(super)[1] and classes.implementations(check.code, super)
        return found
          and #found > 0
          and found:forAll(function(name)
            return check:is_a(name, repository)
          end)
      end))
  return known[repository]
end

local function is_other_repository(check, repository, class)
  return check.mapping:owners(class):exists(function(owner)
    return owner ~= repository and owner:isKindOf("SharedData.Repository")
  end)
end

---Whether a use is one of the repository's classes, or of a member that they have, through a subtype or a facade.
---@param check conformance.Check
---@param use weft.ClassUse
---@return boolean
function access.touches(check, repository, use)
  local owners = check.mapping:owners(use.target)
  if check.mapping:matches(repository, use.target) then
    return not owners[1] or owners:includes(repository)
  elseif
    not use.target_member
    or use.target_member == "<init>"
    or is_other_repository(check, repository, use.target)
  then
    return false
  elseif not check:inherits(use.target, repository) then
    return facades(check, repository)[use.target] or false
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
      or facades(check, repository)[class]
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

---@param use weft.ClassUse one that touches the repository
---@return boolean
function access.is_write(repository, use)
  return use.kind == "write"
    or use.kind == "static-write"
    or (
      classes.is_call(use)
      and repository.writes:exists(function(pattern)
        return classes.matches_any(pattern, { use.target_member })
      end)
    )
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
  local unread = #own == 0 and "its classes"
    or own:collect(function(class)
      return classes.unread_supertype(check.code, class)
    end)[1]
  if #unknown() > 0 then
    check:has_use(access.references(check, repository, check.mapping.units), function(use)
      names:add(classes.is_call(use) and access.touches(check, repository, use) and use.target_member or nil)
    end)
  end
  return unknown(), names:asSet(), unread
end

return access
