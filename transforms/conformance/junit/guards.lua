-- The patterns of a view as the generated tests take them: parsed here, so that Java needs no syntax for members.
local families = require("transforms.conformance.code.families")
local patterns = require("transforms.conformance.matching.patterns")
local probes = require("transforms.conformance.guards.probes")
local views = require("transforms.conformance.views")
local weft = require("weft")

local guards = {}

---@class conformance.JavaGuards
---@field exclusions? string[] those that must match
---@field ignored? string[] what the view forbids, though its viewpoint has no criterion for that
---@field with_alternatives? { text: string, java: any }[]
---@field forbidders? { holder: weft.Object, java: any }[]
---@field maps_by_annotation? boolean

local KINDS = { forbid = "any", exclude = "any" }

---@param probe conformance.Probe
---@param java fun(value: any): any
local function choices_of(probe, java)
  local member = probe.kind == "forbid" and patterns.member(probe.text)
  local kind = member and member.is_explicit and "member" or KINDS[probe.kind]
  local family = families.of((probe.text:match("^[%w_.\x80-\xFF]*"):gsub("%.%..*", "")))
  local start = ("new Choice(%s)"):format(java({ kind or probe.kind, probe.text }))
  start = family and ("%s.within(%s)"):format(start, java(family)) or start
  if not (member and member.spellings[1]) then
    return start
  end
  local parameters = member.is_method and java(member.parameters or "*") or "null"
  return weft.list(member.spellings):collect(function(spelling)
    return ("%s.orMember(%s, %s)"):format(start, java(table.concat(spelling.steps, "/")), parameters)
  end)
end

---The Java expression of the Guard for one pattern.
---@param kind "package"|"class"|"annotation"|"exclude"|"forbid"
---@param text string
---@param java fun(value: any): any spells a value as Java
---@return string
function guards.single(kind, text, java)
  local choices = probes.of(kind, text):collect(function(probe)
    return choices_of(probe, java)
  end)
  return ("new Guard(%s, %s)"):format(java(text), choices:join(",\n    "))
end

local function with_alternatives(view, rules, java)
  local stated = rules:union(view.settings.exclude:collect(function(text)
    return { kind = "exclude", text = text }
  end))
  return stated:collect(function(each)
    local has_any = each.kind ~= "path" and each.text:find("|") and not view:waives(each.text)
    return has_any and { text = each.text, java = weft.raw(guards.single(each.kind, each.text, java)) } or nil
  end)
end

---@param view conformance.View
---@param java fun(value: any): any spells a value as Java
---@return conformance.JavaGuards
function guards.of(view, java)
  if not view:reads_code() then
    return {}
  end
  local rules = view:mappable():collect(views.rules)
  local function is_waived(text)
    return view:waives(text)
  end
  local is_checked = weft.list(view.viewpoint.criteria):collect("id"):includes("forbidden")
  return {
    exclusions = view.settings.exclude:reject(is_waived),
    ignored = not is_checked and view:forbidders():collect("forbid"):reject(is_waived) or nil,
    with_alternatives = with_alternatives(view, rules, java),
    maps_by_annotation = rules:collect("kind"):includes("annotation"),
    forbidders = view:forbidders():collect(function(holder)
      local each = holder.forbid:collect(function(text)
        return guards.single("forbid", text, java)
      end)
      return { holder = holder, java = weft.raw(each:join(",\n    ")) }
    end),
  }
end

return guards
