-- The criterion of `forbid`.
local Bans = require("transforms.conformance.guards.bans")
local tables = require("weft.tables")
local unmatched = require("transforms.conformance.guards.unmatched")
local views = require("transforms.conformance.views")
local weft = require("weft")

local STATIC, FINAL = 0x8, 0x10

---The compiler copies the value of a constant into the code that reads it.
local function is_constant(member)
  local is_fixed = member.flags and member.flags & (STATIC | FINAL) == STATIC | FINAL
  return is_fixed and (#member.descriptor == 1 or member.descriptor == "Ljava.lang.String;")
end

local function report_idle(check, guards)
  for _, guard in ipairs(guards) do
    local members = guard.probes:collect("members")
    local subject = { element = guard.holder, about = "forbid " .. guard.text }
    if views.is_external(guard.holder) then
      local format = "%s is external, so its code is not judged by forbid '%s'"
      check:unchecked(subject, format, guard.holder, guard.text)
    elseif members[1] and members:forAll(is_constant) then
      check:unsettled(
        subject,
        "forbid '%s' may name a constant, whose uses the compiler replaces by its value",
        guard.text
      )
    end
  end
end

local function check_forbidden(check)
  local guards = check.view:forbidders():collect(function(holder)
    return holder.forbid:asSet():collect(function(text)
      return { holder = holder, kind = "forbid", text = text }
    end)
  end)
  unmatched.report_guards(check, guards, "forbid")
  report_idle(check, guards)
  local bans, groups, by_ban = Bans.new(check, guards), weft.list(), {}
  for _, unit in ipairs(check.mapping.units) do
    bans:judge(unit, function(ban, reference)
      groups:add(not by_ban[ban] and ban or nil)
      tables.append(by_ban, ban, reference)
    end)
  end
  for _, ban in ipairs(groups) do
    check:report_references(by_ban[ban], function(shown)
      local breach = Bans.breach_of(shown.use, shown)
      local forbidder = breach.holder == check.settings and "the view" or breach.holder
      local origin = breach.owner and (", which covers %s"):format(check.code:source_name(breach.owner)) or ""
      return ("%s forbids '%s'%s"):format(forbidder, breach.ban.text, origin)
    end, Bans.breach_of)
  end
end

return {
  ---@type conformance.Criterion
  forbidden = {
    id = "forbidden",
    category = "divergence",
    evidence = "bytecode",
    about = "Nothing uses what the view or its element forbids",
    applies = function(view)
      return #view:forbidders() > 0
    end,
    check = check_forbidden,
  },
}
