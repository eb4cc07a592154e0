local access = require("viewpoints.shared-data.access")
local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local tables = require("weft.tables")
local weft = require("weft")
local words = require("weft.words")

local function method_of(attachment)
  return attachment.method or attachment.name
end

local attachment_exists = {
  id = "attachment",
  category = "absence",
  evidence = "reflection",
  about = "Every attachment is a method of its accessor",
  check = function(check)
    for _, accessor in ipairs(check.view:all("DataAccessor")) do
      local is_given = #accessor.attachments > 0 and classes.are_given(check, accessor, "the attachments")
      for _, attachment in ipairs(is_given and accessor.attachments or {}) do
        check:require_method(accessor, method_of(attachment), attachment)
      end
    end
  end,
}

local function require_writes(check, repository)
  local unknown, names, unread = access.unknown_writes(check, repository)
  for _, pattern in ipairs(unknown) do
    local subject, hint = { element = repository, about = pattern }, weft.suggest((pattern:gsub("%*", "")), names)
    if unread then
      local format = "no code calls '%s' of %s, and whether it has that method depends on %s; give --classpath%s"
      check:unchecked(subject, format, pattern, repository, unread, hint)
    else
      subject.matches_nothing = true
      check:report(subject, "%s has no method '%s'%s", repository, pattern, hint)
    end
  end
end

local write_operation = {
  id = "write-operation",
  category = "absence",
  evidence = "reflection",
  about = "Every name in `writes` is a method of its repository",
  applies = criteria.if_any("Repository", "writes"),
  check = function(check)
    for _, repository in ipairs(check.view:all("Repository")) do
      if #repository.writes > 0 and not elements.is_mapped(repository) then
        local format = "the `writes` of %s cannot be checked without a mapping to code"
        check:unchecked({ element = repository, about = "writes" }, format, repository)
      elseif #repository.writes > 0 and check:is_present(repository) then
        require_writes(check, repository)
      end
    end
  end,
}

-- The attachments whose method and repository both exist, each with the method's uses of the repository.
local function traced_attachments(check)
  return check:each_judged("DataAccessor"):collect("attachments"):collect(function(attachment)
    local methods = check:members(attachment:eContainer(), "methods", method_of(attachment))
    if #methods > 0 and check:is_present(attachment.repository) then
      local touches = classes.reached(check.code, methods, function(_, use)
        return access.touches(check, attachment.repository, use)
      end)
      return { attachment = attachment, methods = methods, touches = weft.list(touches) }
    end
  end)
end

-- Only a sound list of writes tells that all the rest are reads.
local function only_reads(check, repository, touches)
  return #repository.writes > 0
    and not touches:exists(function(touch)
      return access.is_write(check, repository, touch.unit, touch.use)
    end)
    and #access.unknown_writes(check, repository) == 0
end

local reach = {
  id = "reach",
  category = "absence",
  evidence = "bytecode",
  about = "The method of an attachment reaches its repository, and that of a writer writes",
  check = function(check)
    local bodiless = weft.list()
    for _, traced in ipairs(check:once(traced_attachments)) do
      local attachment, first = traced.attachment, traced.methods[1]
      local accessor, repository = attachment:eContainer(), attachment.repository
      local subject = { element = attachment, other = repository }
      subject.unit, subject.line = check.code.by_name[first.owner], first.line
      if #traced.touches == 0 and traced.methods:forAll(classes.is_abstract) then
        bodiless:add(("%s of %s"):format(attachment, accessor))
      elseif #traced.touches == 0 then
        check:report(subject, "%s of %s never reaches %s", attachment, accessor, repository)
      elseif not access.is_read(attachment) and only_reads(check, repository, traced.touches) then
        check:report(subject, "%s of %s calls none of the `writes` of %s", attachment, accessor, repository)
      end
    end
    for _, accessor in ipairs(check.view:all("DataAccessor"):select(elements.is_external)) do
      bodiless:add(#accessor.attachments > 0 and tostring(accessor) or nil)
    end
    if #bodiless > 0 then
      local format = "what is abstract or external does not show what it reaches: %s"
      check:unsettled({ about = "no body" }, format, words.some(bodiless, ", "))
    end
  end,
}

-- Making a repository and handing it to an accessor is no access.
local WIRING = { new = true, descriptor = true, ["local-variable"] = true }

local non_accessor = {
  id = "non-accessor",
  category = "divergence",
  evidence = "bytecode",
  about = "Only the accessors attached to a repository touch it",
  check = function(check)
    for _, repository in ipairs(check.view:all("Repository"):select(elements.is_mapped)) do
      local allowed = access.accessors(repository):including(repository)
      local others = weft.list(check.mapping.units):select(function(unit)
        return allowed:intersection(check.mapping:owners(unit.name)):isEmpty()
          and not access.implements(check, repository, unit.name)
      end)
      local list = access.references(check, repository, others)
      local is_wiring = tables.set(weft.list(list):collect("unit"):asSet():select(function(unit)
        return access.is_wiring(check, repository, unit)
      end))
      check:report_references(list, ("only its accessors may touch %s"):format(repository), function(use, reference)
        local is_passing = WIRING[use.kind] or (is_wiring[reference.unit] and not use.target_member)
        return not (is_passing or use.target_member == "<init>") and access.touches(check, repository, use)
      end)
    end
  end,
}

local function report_reached_writes(check, attachment, touches)
  local accessor, repository = attachment:eContainer(), attachment.repository
  local is_reader, found = access.only_read_by(accessor):includes(repository), {}
  for _, touch in ipairs(touches) do
    local is_said = is_reader and check.mapping:owners(touch.unit.name):includes(accessor)
    local about = check.code:source_name(touch.unit.name) .. " " .. touch.use.target_member
    if access.is_write(check, repository, touch.unit, touch.use) and not (is_said or found[about]) then
      found[about] = true
      local subject = { element = attachment, other = repository, about = about, unit = touch.unit }
      subject.line = touch.use.line
      subject.former_key = elements.qualified_name(attachment) .. " " .. elements.qualified_name(repository)
      local text = check:spell(touch.unit, touch.use)
      check:report(subject, "%s of %s writes to %s: %s", attachment, accessor, repository, text)
    end
  end
end

local read_only = {
  id = "read-only",
  category = "divergence",
  evidence = "bytecode",
  about = "No reader calls an operation that writes, or changes a field of the repository",
  applies = function(view)
    return view:all("DataRead"):collect("repository"):exists(elements.is_mapped)
  end,
  check = function(check)
    for _, accessor in ipairs(check:each_judged("DataAccessor")) do
      for _, repository in ipairs(access.only_read_by(accessor):select(elements.is_mapped)) do
        local list = access.references(check, repository, check.mapping:units_of(accessor))
        check:report_references(list, ("%s only reads %s"):format(accessor, repository), function(use, reference)
          return access.touches(check, repository, use) and access.is_write(check, repository, reference.unit, use)
        end)
      end
    end
    for _, traced in ipairs(check:once(traced_attachments)) do
      if access.is_read(traced.attachment) then
        report_reached_writes(check, traced.attachment, traced.touches)
      end
    end
    local unlisted = check.view:all("DataRead"):collect("repository"):asSet():select(function(repository)
      return elements.is_mapped(repository) and #repository.writes == 0
    end)
    if unlisted[1] then
      local format = "nothing tells which methods of %s write; list them in `writes`, and no reader may call them"
      check:unsettled({ element = unlisted[1] }, format, unlisted:collect(tostring):join(", "))
    end
  end,
}

return {
  parts = { "Repository", "DataAccessor" },
  outside = { "Repository" },
  runtime = true,
  limits = "what an SQL string does",
  criteria = {
    criteria.exists,
    attachment_exists,
    write_operation,
    reach,
    non_accessor,
    read_only,
    criteria.unclaimed,
    criteria.forbidden,
  },
}
