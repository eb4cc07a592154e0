-- What a header may be that no search path finds, going by its name.
local system = require("transforms.conformance.sources.c.system")
local weft = require("weft")

---@class conformance.ByName
---@field private files conformance.CFiles
---@field private given conformance.CSearchPath that of -I
---@field private unwrapped table<table, weft.List> for each result of Files:fitting
local ByName = {}
ByName.__index = ByName

---@param files conformance.CFiles
---@param given conformance.CSearchPath
---@return conformance.ByName
function ByName.new(files, given)
  return setmetatable({ files = files, given = given, unwrapped = {} }, ByName)
end

---A zlib.h that includes <zlib.h> is not on the search path, or it would include itself.
local function is_wrapper(file)
  local name = weft.path.name(file.path)
  return weft.list(file.scan and file.scan.includes or {}):exists(function(include)
    return include.header == name and not (include.is_quoted or include.is_next)
  end)
end

---The files under the roots that a header fits, but for the one that includes it. Most includes share such a list.
---@private
---@return weft.List
function ByName:fitting(include, from)
  local fit, near = self.files:fitting(include.header), self.given:find_in_any_case(include, from)
  local fitting = fit.files
  if not (include.is_quoted or include.header:find("/")) then
    self.unwrapped[fit] = self.unwrapped[fit] or fitting:reject(is_wrapper)
    fitting = self.unwrapped[fit]
  end
  if not fit.is_exact and (near or system.has(include)) then
    fitting = weft.list({ near })
  elseif near and not fit.by_unit[near.unit] then
    fitting = fitting:including(near)
  end
  return fit.by_unit[from.unit] and fitting:excluding(fit.by_unit[from.unit]) or fitting
end

---Of files that have one path under several roots, that of the includer's own root.
local function in_own_root(fitting, from)
  local is_one_path = fitting:forAll(function(file)
    return file.unit.subpath == fitting[1].unit.subpath
  end)
  return is_one_path and fitting:any(function(file)
    return file.unit.origin == from.unit.origin
  end) or nil
end

---Whether the search path that lacks the header is meant to be all that the compiler has.
---@private
function ByName:is_off_path(include, from)
  return from.is_built or self.given.folders[1] and not include.is_quoted
end

---The file that a header is taken for, where no command reaches the file that includes it.
---@param include conformance.Include
---@param from conformance.CFile
---@return conformance.CFile?
function ByName:find(include, from)
  if not (system.has(include) or self:is_off_path(include, from)) then
    local fitting = self:fitting(include, from)
    return #fitting == 1 and fitting[1] or in_own_root(fitting, from)
  end
end

---The source of which a header that was found among the build's products is an older copy. A bare name, such as
---config.h, says too little.
---@param include conformance.Include
---@return conformance.CFile?
function ByName:find_original(include)
  local has_folder = include.header:find("^[^./].*/") and not system.has(include)
  local sources = has_folder and self.files:fitting(include.header).files:reject("is_product") or {}
  return #sources == 1 and sources[1] or nil
end

---Whether a file that has a system header's name could be a header at all, unlike a `version` that holds a number.
local function may_be_header(file)
  return file.unit.language == "c"
end

---@alias conformance.HeaderDoubt "system"|"off-path"|"prefixed"|"several"

---The files that a header may mean, although it was not found.
---@param include conformance.Include
---@param from conformance.CFile
---@return weft.List
---@return conformance.HeaderDoubt
function ByName:candidates(include, from)
  local fitting = self:fitting(include, from)
  if system.has(include) then
    local is_settled = from.is_built or self.given.folders[1]
    return is_settled and weft.list() or fitting:select(may_be_header), "system"
  end
  -- A build may install web/page.h as <app/web/page.h>.
  local unprefixed = not fitting[1] and include.header:match("^[^./]+/(.+/.+)")
  if unprefixed then
    return self.files:fitting(unprefixed).files, "prefixed"
  end
  return fitting, self:is_off_path(include, from) and "off-path" or "several"
end

return ByName
