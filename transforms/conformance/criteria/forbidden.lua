-- The criterion of `forbid`.
local weft = require("weft")
local Rules = require("transforms.conformance.matching.rules")
local views = require("transforms.conformance.views")

local criteria = {}

criteria.forbidden = {
  id = "forbidden",
  category = "divergence",
  evidence = "bytecode",
  about = "Nothing uses what the view or its element forbids",
  applies = function(view)
    return #view:forbidders() > 0
  end,
  check = function(check)
    local rules, list = Rules.new(), {}
    for _, holder in ipairs(check.view:forbidders()) do
      for _, text in ipairs(holder.forbid) do
        rules:add_any(text, holder)
      end
    end
    local function binds(holder, name)
      if holder == check.settings then
        return true
      elseif not check.view:is_part(holder) and check.mapping:matches(holder, name) then
        return true
      end
      return check.mapping:owners(name):exists(function(owner)
        return views.is_within(owner, holder)
      end)
    end
    local function matching(name)
      return check.mapping:match(rules, name)
    end
    local candidates = check:references(check.mapping.units, function(target)
      return #matching(target) > 0
    end)
    for _, reference in ipairs(candidates) do
      local inside = weft.list(matching(reference.unit.name)):indexBy("rule")
      for _, match in ipairs(matching(reference.target)) do
        local holder = match.rule.element
        if not reference.reason and not inside[match.rule] and binds(holder, reference.unit.name) then
          local forbidder = holder == check.settings and "the view" or holder
          reference.reason = ("%s forbids '%s'"):format(forbidder, match.rule.text)
          list[#list + 1] = reference
        end
      end
    end
    check:report_references(list, function(reference)
      return reference.reason
    end)
  end,
}

return criteria
