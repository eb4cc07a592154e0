-- Counts the uses that one source class or file makes of another, as its source has them. What a compiler adds is left
-- out, so the counts stay the same when code moves within the class, or is compiled otherwise.
local weft = require("weft")
local strings = require("weft.strings")
local tables = require("weft.tables")
local hierarchy = require("transforms.conformance.code.hierarchy")

local tally = {}

---@class conformance.Place
---@field reference conformance.Reference
---@field use weft.ClassUse

local ECHOES = strings.set("descriptor constant")
local DECLARATIONS = strings.set("field-type parameter return throws generic")
local OF_EVERY_OBJECT = strings.set("equals hashCode toString getClass notify notifyAll wait")
local DESERIALIZER = "$deserializeLambda$"

-- Far beyond any source, so that a class file whose lambdas make one another costs little.
local DEEPEST_LAMBDA, MOST_COPIES = 32, 1000

---Whether the use is there only with -g, or only from some compilers.
---@param code conformance.Code
---@param use weft.ClassUse
---@param reference conformance.Reference
function tally.is_incidental(code, use, reference)
  if use.kind == "local-variable" then
    return true
  elseif not OF_EVERY_OBJECT[use.target_member] or (reference.cause or ""):find(use.target_member, 1, true) then
    return false
  end
  -- For such a call on an interface, javac names the interface from version 18 on, and Object before.
  return not code.by_name[use.target] or code:class(use.target).flags & hierarchy.INTERFACE ~= 0
end

---Whether it only repeats another use, as does a variable that a lambda captures.
local function is_echo(unit, use)
  local member = use.member or ""
  if DECLARATIONS[use.kind] then
    return member:find("$", 1, true) or (member == "<init>" and unit.enclosing)
  end
  return ECHOES[use.kind] or member == DESERIALIZER
end

local function name_of(use)
  local member = use.target_member and use.target_member:gsub("%$%d+", "$")
  return member and use.kind .. " " .. member or use.kind
end

---A function from a member to how often its body stands in the source. Without line numbers, javac merges equal lambdas.
---@param code conformance.Code
local function copies_in(code, unit)
  local makers, copies = nil, {}
  local function copies_of(member, depth)
    if not (member and member:find("^lambda%$")) or depth > DEEPEST_LAMBDA then
      return 1
    elseif not makers then
      makers = weft.list(code:uses(unit, { [unit.name] = true })):select(function(use)
        return use.kind == "method-reference" and use.member ~= DESERIALIZER
      end)
      makers = makers:groupBy("target_member")
    end
    copies[member] = copies[member]
      or weft.list(makers[member]):sum(function(use)
        return copies_of(use.member, depth + 1)
      end)
    return math.min(math.max(copies[member], 1), MOST_COPIES)
  end
  return function(member)
    return copies_of(member, 0)
  end
end

---How many parameters of a type are those of the constructors that javac adds for Java 10 and before.
---@param code conformance.Code
local function made_up_parameters(code, unit, target)
  return weft.list(code:declarations_of(unit).methods):sum(function(method)
    local is_made_up = method.name == "<init>" and method.flags & hierarchy.SYNTHETIC ~= 0
    return is_made_up
        and strings.matches(method.descriptor, "L([^;]*);"):count(function(name)
          return name == target
        end)
      or 0
  end)
end

---@param code conformance.Code
---@param places conformance.Place[] of one class file
---@return table<string, conformance.Place[]>
local function in_unit(code, unit, places)
  local found, copies_of, made_up = {}, copies_in(code, unit), nil
  for _, place in ipairs(places) do
    local use = place.use
    local is_left_out = is_echo(unit, use) or tally.is_incidental(code, use, place.reference)
    local count = is_left_out and 0 or copies_of(use.member)
    if count > 0 and use.kind == "parameter" and use.member == "<init>" then
      made_up = (made_up or made_up_parameters(code, unit, use.target)) - 1
      count = made_up < 0 and 1 or 0
    end
    for _ = 1, count do
      tables.append(found, name_of(use), place)
    end
    local import = use --[[@as conformance.Import]]
    for _, again in ipairs(import.repeats or {}) do
      tables.append(found, name_of(again), { reference = place.reference, use = again })
    end
  end
  return found
end

---The places of each use that counts, by its kind and the target's member, such as `static-call refresh`.
---@param code conformance.Code
---@param places conformance.Place[]
---@return table<string, conformance.Place[]>
function tally.by_use(code, places)
  local by_unit, units = {}, {}
  for _, place in ipairs(places) do
    local unit = place.reference.unit
    units[#units + 1] = not by_unit[unit] and unit or nil
    tables.append(by_unit, unit, place)
  end
  -- A class that was given twice, as in a multi-release jar, counts as the copy with the most.
  local found, counted = {}, {}
  for _, unit in ipairs(units) do
    for name, own in pairs(in_unit(code, unit, by_unit[unit])) do
      local id = unit.name .. " " .. name
      for index = (counted[id] or 0) + 1, #own do
        tables.append(found, name, own[index])
      end
      counted[id] = math.max(counted[id] or 0, #own)
    end
  end
  -- The call of a constructor repeats these.
  if found.new or found.extends then
    found["call <init>"] = nil
  end
  -- One catch clause has a row for each stretch of its try block, so only its presence counts.
  found.catch = found.catch and { found.catch[1] }
  return found
end

return tally
