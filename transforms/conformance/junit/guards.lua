-- The patterns of a view as the generated tests take them: parsed here, so that Java needs no syntax for members.
local Slips = require("transforms.conformance.matching.slips")
local patterns = require("transforms.conformance.matching.patterns")
local probes = require("transforms.conformance.guards.probes")
local unread_annotations = require("transforms.conformance.guards.unread_annotations")
local views = require("transforms.conformance.views")
local weft = require("weft")

local guards = {}

---@class conformance.JavaGuards
---@field lists { name: any, texts: string[] }[] that the helpers ask for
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
  local family = probes.family(probe.text)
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
  local lists = {
    { name = weft.raw("waivers"), texts = view.settings.waive },
    { name = weft.raw("usualWords"), texts = Slips.USUAL },
    { name = weft.raw("packagesForCompilers"), texts = unread_annotations.FOR_COMPILERS },
    { name = weft.raw("selfContainedPackages"), texts = unread_annotations.SELF_CONTAINED },
  }
  if not view:reads_code() then
    return { lists = lists }
  end
  local rules = view:mappable():collect(views.rules)
  local function is_waived(text)
    return view:waives(text)
  end
  return {
    lists = lists,
    exclusions = view.settings.exclude:reject(is_waived),
    ignored = not view:knows_forbid() and view:forbidders():collect("forbid"):reject(is_waived) or nil,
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
