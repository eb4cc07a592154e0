-- The criterion of `forbid`.
local Bans = require("transforms.conformance.guards.bans")
local hierarchy = require("transforms.conformance.code.hierarchy")
local references = require("transforms.conformance.references")
local unmatched = require("transforms.conformance.guards.unmatched")
local views = require("transforms.conformance.views")
local weft = require("weft")

local STATIC, FINAL = hierarchy.STATIC, hierarchy.FINAL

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

---A baseline of format 1 knows no inherited members. It accepts their uses along with the direct ones of their class.
---@param list conformance.Breaking[] against one pattern
local function link_to_direct_uses(code, list)
  local direct = weft.list(list):select("breach"):groupBy(function(reference)
    return code:source_name(reference.unit.name)
  end)
  for _, reference in ipairs(weft.list(list):reject("breach")) do
    local shown = references.first(code, direct[code:source_name(reference.unit.name)] or {})
    reference.former_key = shown and shown.key
  end
end

local function reason(check, shown)
  local breach = Bans.breach_of(shown.use, shown) --[[@as conformance.Breach]]
  local text, owner = breach.ban.text, breach.owner and check.code:source_name(breach.owner)
  local origin = owner == text and ", whose member is inherited" or owner and ", which covers " .. owner
  return ("%s forbids '%s'%s"):format(
    breach.holder == check.settings and "the view" or breach.holder,
    text,
    origin or ""
  )
end

local function check_forbidden(check)
  local guards = check.view:forbidders():collect(function(holder)
    return holder.forbid:asSet():collect(function(text)
      return { holder = holder, kind = "forbid", text = text }
    end)
  end)
  unmatched.report_guards(check, guards, "forbid")
  report_idle(check, guards)
  local bans, found = Bans.new(check, guards), weft.list()
  for _, unit in ipairs(check.mapping.units) do
    bans:judge(unit, found)
  end
  bans.doubts:report()
  local by_pattern = found:groupBy("cause")
  for _, text in ipairs(found:collect("cause"):asSet()) do
    link_to_direct_uses(check.code, by_pattern[text])
    check:report_references(by_pattern[text], function(shown)
      return reason(check, shown)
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
