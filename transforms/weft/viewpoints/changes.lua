-- Whether code changes the object that it has just read from a field, or got from a call.
-- A class file does not say whose method is called. The first call on that line that could be the object's is taken.
local classes = require("weft.viewpoints.classes")
local strings = require("weft.strings")
local weft = require("weft")

local changes = {}

---The methods by which the JDK's collections, buffers and atomic values change.
---Those like `addAll` are left out, as the object could just as well be their argument.
changes.MUTATORS = strings.matches(
  [[add addFirst addLast offer offerFirst offerLast push put putFirst putLast putIfAbsent compute computeIfAbsent
  computeIfPresent merge replace set clear remove removeFirst removeLast removeIf poll pollFirst pollLast pop take
  append insert increment decrement incrementAndGet decrementAndGet getAndIncrement getAndDecrement addAndGet getAndAdd
  getAndSet compareAndSet updateAndGet getAndUpdate accumulateAndGet]],
  "%S+"
)
---The classes that have them. Others, such as String and BigDecimal, use those names for making new values.
changes.CONTAINERS = strings.matches(
  "Collection List Set Map Queue Deque Stack Vector Hashtable Properties Atomic Adder StringBu ThreadLocal",
  "%S+"
)

local OF_CACHES = strings.set("get computeIfAbsent clear")

local function is_container(name)
  return name:find("^java%.")
    and changes.CONTAINERS:exists(function(word)
      return name:match("[^.]*$"):find(word, 1, true)
    end)
end

local function is_passed_to(use, type)
  local parameters = classes.parameter_types(use.target_descriptor)
  return parameters:includes(type) or parameters:exists(is_container)
end

-- The positions of the accesses to the object's fields, and of the call on it that ends them.
local function uses_of_object(uses, index)
  local type, found = classes.result_type(uses[index].target_descriptor), weft.list()
  for position = index + 1, #uses do
    local use = uses[position]
    if use.line ~= uses[index].line then
      break
    end
    local is_own = use.target == type and not use.kind:find("^static")
    found:add(is_own and position or nil)
    if (is_own and use.kind == "call") or is_passed_to(use, type) then
      break
    end
  end
  return found
end

---Whether the object is a container of the JDK, and gets other contents.
---@param uses weft.ClassUse[] of one method, from `classes.touches`
---@param index integer of the use that gives the object
---@return boolean
function changes.refills(uses, index)
  local is_possible = is_container(classes.result_type(uses[index].target_descriptor))
  local call = is_possible and uses[uses_of_object(uses, index):last()]
  return call and changes.MUTATORS:includes(call.target_member) or false
end

---Whether the object is a map that only remembers results: the method also looks values up in it, or just clears it.
---@param uses weft.ClassUse[]
---@param index integer
---@return boolean
function changes.is_cache(uses, index)
  local type = classes.result_type(uses[index].target_descriptor)
  return type:find("Map$") ~= nil
    and weft.list(uses):exists(function(use)
      return use.target == type and OF_CACHES[use.target_member]
    end)
end

local function alters_field(uses, index)
  return uses[index].kind == "write" or (uses[index].kind == "read" and changes.refills(uses, index))
end

local function calls_mutator(code, call)
  local method = code.by_name[call.target] and classes.is_call(call) and classes.member_of(code, call)
  local unit = method and code.by_name[method.owner]
  if not (method and unit) then
    return false
  end
  local uses = classes.touches(code, unit)[method.name] or {}
  for index, use in ipairs(uses) do
    if use.target == unit.name and alters_field(uses, index) and not changes.is_cache(uses, index) then
      return true
    end
  end
  return false
end

---Whether the object is refilled, or one of its fields is set or refilled, here or by its method that is called.
---@param code conformance.Code
---@param uses weft.ClassUse[]
---@param index integer
---@return boolean
function changes.alters(code, uses, index)
  return changes.refills(uses, index)
    or uses_of_object(uses, index):exists(function(position)
      return alters_field(uses, position) or calls_mutator(code, uses[position])
    end)
end

return changes
