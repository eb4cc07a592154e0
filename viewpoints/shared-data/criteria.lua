local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local weft = require("weft")

local function method_of(attachment)
  return attachment.method or attachment.name
end

local function is_read(attachment)
  return attachment:isKindOf("SharedData.DataRead")
end

local attachment_exists = {
  id = "attachment",
  category = "absence",
  evidence = "reflection",
  about = "Every attachment is a method of its accessor",
  check = function(check)
    for _, accessor in ipairs(check:each("DataAccessor")) do
      for _, attachment in ipairs(accessor.attachments) do
        check:require_method(accessor, method_of(attachment), attachment)
      end
    end
  end,
}

-- Visits the attachments whose method and repository both exist, with the method's uses of the repository.
local function each_attachment(check, visit)
  for _, attachment in ipairs(check:each_judged("DataAccessor"):collect("attachments")) do
    local methods = check:members(attachment:eContainer(), "methods", method_of(attachment))
    if #methods > 0 and check:is_present(attachment.repository) then
      local touches = classes.reached(check.code, methods, function(class)
        return check:is_a(class, attachment.repository) and not check.mapping:matches(attachment:eContainer(), class)
      end)
      visit(attachment, touches, methods)
    end
  end
end

local reach = {
  id = "reach",
  category = "absence",
  evidence = "bytecode",
  about = "The method of an attachment reaches its repository",
  check = function(check)
    each_attachment(check, function(attachment, touches, methods)
      local subject = { element = attachment, other = attachment.repository }
      if #touches == 0 and methods:forAll(classes.is_abstract) then
        check:unsettled(subject, "%s of %s is abstract", attachment, attachment:eContainer())
      elseif #touches == 0 then
        subject.unit, subject.line = check.code.by_name[methods[1].owner], methods[1].line
        check:report(subject, "%s of %s never reaches %s", attachment, attachment:eContainer(), attachment.repository)
      end
    end)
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
    for _, repository in ipairs(check.view:all("Repository")) do
      local allowed = weft.referrers(repository, "repository"):collect(function(attachment)
        return attachment:eContainer()
      end)
      allowed:add(repository)
      local list = check:references_to(check.mapping.units, repository)
      check:report_references(list, ("only its accessors may touch %s"):format(repository), function(use, reference)
        local is_allowed = allowed:intersection(check.mapping:owners(reference.unit.name)):notEmpty()
        return not (is_allowed or WIRING[use.kind] or use.target_member == "<init>")
      end)
    end
  end,
}

local read_only = {
  id = "read-only",
  category = "divergence",
  evidence = "bytecode",
  about = "No reader calls an operation that writes",
  applies = criteria.if_any("Repository", "writes"),
  check = function(check)
    each_attachment(check, function(attachment, touches)
      local accessor, repository = attachment:eContainer(), attachment.repository
      local own = accessor.attachments:select(function(other)
        return other.repository == repository
      end)
      local function writes(use)
        return #repository.writes > 0 and classes.is_call(use, repository.writes)
      end
      if own:forAll(is_read) and attachment == own[1] then
        local list = check:references_to(check.mapping:units_of(accessor), repository)
        check:report_references(list, ("%s only reads %s"):format(accessor, repository), writes)
      end
      local write = is_read(attachment)
        and weft.list(touches):any(function(touch)
          return writes(touch.use) and not (own:forAll(is_read) and check.mapping:matches(accessor, touch.unit.name))
        end)
      if write then
        local subject = { element = attachment, other = repository, unit = write.unit, line = write.use.line }
        local text = check:spell(write.unit, write.use)
        check:report(subject, "%s of %s writes to %s: %s", attachment, accessor, repository, text)
      end
    end)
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
    reach,
    non_accessor,
    read_only,
    criteria.unclaimed,
    criteria.forbidden,
  },
}
