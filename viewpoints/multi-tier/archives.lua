-- The archives that tiers are packaged in.
local connections = require("weft.viewpoints.connections")
local criteria = require("weft.viewpoints.criteria")
local files = require("weft.viewpoints.files")
local weft = require("weft")

local function is_archive_of(tier, origin)
  return tier.archive and files.matches("**/" .. tier.archive, weft.path.absolute((origin:gsub("!/", "/"))))
end

---The tiers that name the innermost archive around an origin that any names.
local function packagers(tiers, origin)
  local found = tiers:select(function(tier)
    return is_archive_of(tier, origin)
  end)
  local outer = origin:match("^(.*)!/")
  return outer and found:isEmpty() and packagers(tiers, outer) or found
end

---The folders and archives of the units, and the archives around those.
local function places(units)
  local origins = weft.list(units):collect("origin"):asSet()
  return origins:union(origins:closure(function(origin)
    return (origin:match("^(.*)!/"))
  end))
end

local function given_places(check)
  return places(check.code.units)
end

local function is_folder(place)
  return weft.file_kind(place) == "folder"
end

---Whether the tier's archive is in --classes or, for a tier that is not judged, among the libraries.
local function is_given(check, tier)
  local function is_its(place)
    return is_archive_of(tier, place)
  end
  return check:once(given_places):exists(is_its)
    or connections.own_units(check, tier):isEmpty() and places(check.code:library_units()):exists(is_its)
end

local function report_missing(check, tier)
  local given, subject = check:once(given_places), { element = tier, about = tier.archive }
  local hint = weft.suggest(weft.path.name(tier.archive), given:collect(weft.path.name))
  if hint == "" and given:forAll(is_folder) then
    check:unchecked(subject, "the archive '%s' of %s was not given; give it with --classes", tier.archive, tier)
  else
    subject.matches_nothing = true
    check:report(subject, "the archive '%s' of %s matches nothing in --classes%s", tier.archive, tier, hint)
  end
end

return {
  id = "archive",
  category = "divergence",
  evidence = "files",
  about = "The classes of a tier are in its archive, and in no other tier's",
  applies = criteria.if_any("Tier", "archive"),
  check = function(check)
    local tiers, by_origin, has_archive = check.view:all("Tier"), {}, {}
    for _, tier in ipairs(tiers:select("archive")) do
      has_archive[tier] = is_given(check, tier)
      if not has_archive[tier] then
        report_missing(check, tier)
      end
    end
    check:report_units(function(unit, name)
      local own = unit.origin and weft.enclosing(check.mapping:owners(unit.name)[1], "MultiTier.Tier")
      if not own then
        return nil
      end
      by_origin[unit.origin] = by_origin[unit.origin] or packagers(tiers, unit.origin)
      local holders = by_origin[unit.origin]
      if (holders[1] or has_archive[own]) and not holders:includes(own) then
        return ("%s, of %s, is packaged in %s"):format(name, own, unit.origin), own, holders[1]
      end
    end)
  end,
}
