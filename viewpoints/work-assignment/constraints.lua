local codeowners = require("viewpoints.work-assignment.codeowners")
local constraints = require("weft.viewpoints.constraints")
local weft = require("weft")

local validation = constraints.new("WorkAssignment")

validation:constraint("handle-form", {
  on = "Owner",
  about = "A handle is @name, @organization/team or a mail address",
  check = function(owner)
    local is_mendable = owner.handle and codeowners.is_handle("@" .. owner.handle)
    local hint = is_mendable and ("; did you mean '@%s'?"):format(owner.handle) or ""
    return not owner.handle or codeowners.is_handle(owner.handle), ("'%s' is no handle%s"):format(owner.handle, hint)
  end,
})

validation:constraint("known-host", {
  on = "WorkAssignment",
  about = "The `host` is github or gitlab",
  check = function(settings)
    local host = (settings.host or "github"):lower()
    local hint = weft.suggest(host, { "github", "gitlab" })
    return codeowners.PLACES[host] ~= nil, ("the host '%s' is neither github nor gitlab%s"):format(host, hint)
  end,
})

validation:warning("one-owner", {
  on = "Module",
  about = "A module has one owner",
  message = "Module '{name}' has several owners",
  check = function(module)
    return #module.assignedTo < 2
  end,
})

return validation
