-- Turns input cubes, which overlap, into an alphabet of concrete bit vectors.
-- Vectors that match the same cubes form a class, and one stands for each class. Where the classes are too many,
-- the alphabet is a sample with a vector in every cube.
local fsm = require("weft.fsm")
local kiss2 = require("transforms.notations.machines.kiss2")
local machines = require("transforms.models.machines")
local tables = require("weft.tables")
local weft = require("weft")

local MOST_STEPS = 3000000 -- of the search for classes
local MOST_COMPARISONS = 20000000 -- of cubes with cubes or vectors
local MOST_TRANSITIONS = 2000000
local DASH, ZERO, ONE = ("-01"):byte(1, 3)

---@class machines.Vectors
---@field width integer
---@field exact boolean there is a vector for every class
---@field stand_in fun(vector: string): string? the vector of the alphabet that matches the same cubes

---@class machines.Class
---@field vector string
---@field cubes string[] those that it matches

local vectors = {}

---A pattern for the cubes and vectors that share a vector with `cube`.
---@param cube string
local function meeting(cube)
  return "^" .. cube:gsub(".", { ["0"] = "[0-]", ["1"] = "[1-]", ["-"] = "." }) .. "$"
end

---What two cubes that meet have in common.
---@param a string
---@param b string
---@return string
local function intersect(a, b)
  return (a:gsub("()%-", function(index)
    return b:sub(index, index)
  end))
end

---@param cubes string[]
---@param vector string
---@return string[]
local function matched(cubes, vector)
  local pattern = meeting(vector)
  return weft.list(cubes):select(function(cube)
    return cube:find(pattern) ~= nil
  end)
end

---Splits the set of all vectors a bit at a time, skipping the bits that none of the remaining cubes looks at.
---@param cubes string[]
---@param most integer
---@return machines.Class[]?
local function all_classes(cubes, most)
  local classes, seen, steps, open = {}, {}, 0, { { vector = "", cubes = cubes } }
  while #open > 0 and #classes <= most and steps <= MOST_STEPS do
    local class = table.remove(open)
    local bit, zeros, ones = #class.vector + 1, {}, {}
    steps = steps + #class.cubes + 4
    if bit > #cubes[1] then
      local key = table.concat(class.cubes)
      classes[#classes + 1], seen[key] = not seen[key] and class or nil, true
    else
      local looked_at = false
      for _, cube in ipairs(class.cubes) do
        local value = cube:byte(bit)
        looked_at = looked_at or value ~= DASH
        zeros[#zeros + 1] = value ~= ONE and cube or nil
        ones[#ones + 1] = value ~= ZERO and cube or nil
      end
      open[#open + 1] = looked_at and #ones > 0 and { vector = class.vector .. "1", cubes = ones } or nil
      open[#open + 1] = #zeros > 0 and { vector = class.vector .. "0", cubes = zeros } or nil
    end
  end
  return #open == 0 and #classes <= most and classes or nil
end

---Few vectors that together lie in every cube, after the given ones.
---@param cubes string[]
---@param given string[]
---@return machines.Class[]
local function sample_classes(cubes, given)
  local shared, classes, seen = weft.list(given):toArray(), {}, {}
  for _, cube in ipairs(cubes) do
    local pattern, index = meeting(cube), 1
    while shared[index] and not shared[index]:find(pattern) do
      index = index + 1
    end
    shared[index] = intersect(cube, shared[index] or cube)
  end
  for _, cube in ipairs(shared) do
    local vector = cube:gsub("%-", "0")
    local class = { vector = vector, cubes = matched(cubes, vector) }
    local key = table.concat(class.cubes)
    classes[#classes + 1], seen[key] = not seen[key] and class or nil, true
  end
  return classes
end

---What two rows that take the same vector specify together. Refuses rows that contradict each other.
---@param machine machines.Source
---@param earlier {row: integer, output: string, target: integer}
---@param row integer
---@param vector string
local function combine(machine, earlier, row, vector)
  local _, _, output, target = machine.table:row(row)
  local open = machine.table:state(target) == kiss2.UNSPECIFIED
  local agree = target == earlier.target or open or machine.table:state(earlier.target) == kiss2.UNSPECIFIED
  if not (agree and earlier.output:find(meeting(output))) then
    machines.refuse_conflict(machine, math.min(earlier.row, row), math.max(earlier.row, row), vector)
  end
  return { row = row, output = intersect(earlier.output, output), target = open and earlier.target or target }
end

---A sample of vectors may miss the place where two rows overlap.
---@param machine machines.Source
local function check_overlaps(machine)
  local by_state, comparisons = {}, 0
  for row = 1, machine.table:facts().rows do
    local from, cube, output, target = machine.table:row(row)
    local pattern, others = meeting(cube), by_state[from] or {}
    for _, other in ipairs(others) do
      if other.cube:find(pattern) then
        combine(machine, other, row, (intersect(cube, other.cube):gsub("%-", "0")))
      end
    end
    by_state[from], others[#others + 1] = others, { row = row, cube = cube, output = output, target = target }
    comparisons = comparisons + #others
    if comparisons > MOST_COMPARISONS then
      weft.raise("limit/machine", machine.origin, "too many rows to a state: they make more than 20,000,000 pairs")
    end
  end
end

---@param machine machines.Source
---@param classes machines.Class[]
---@return fsm.Table
local function expand(machine, classes)
  local facts, rows_of, size = machine.table:facts(), {}, 0
  for row = 1, facts.rows do
    local _, cube = machine.table:row(row)
    tables.append(rows_of, cube, row)
  end
  local concrete = fsm.table(machine.table:names("states"), facts)
  for _, class in ipairs(classes) do
    local taken, states = {}, {}
    for _, cube in ipairs(class.cubes) do
      for _, row in ipairs(rows_of[cube] or {}) do
        local from, _, output, target = machine.table:row(row)
        states[#states + 1] = not taken[from] and from or nil
        taken[from] = taken[from] and combine(machine, taken[from], row, class.vector)
          or { row = row, output = output, target = target }
        size = size + 1
      end
    end
    if size > MOST_TRANSITIONS then
      weft.raise("limit/machine", machine.origin, "the input cubes stand for more than 2,000,000 transitions")
    end
    for _, from in ipairs(states) do
      local step = taken[from]
      concrete:add(from, class.vector, step.output, step.target, select(5, machine.table:row(step.row)))
    end
  end
  return concrete
end

---@param sources machines.Source[]
---@return weft.List
local function distinct_cubes(sources)
  local cubes = weft.list()
  for _, machine in ipairs(sources) do
    cubes:addAll(machine.table:names("inputs"))
    local output = machine.table:names("outputs")[1] or ""
    for side, model in pairs({ inputs = cubes[1] or "", outputs = output }) do
      for _, bits in ipairs(machine.table:names(side)) do
        if #bits ~= #model or bits:find("[^01-]") then
          local format = "the %s must be %d bits of 0, 1 and -, unlike '%s'"
          weft.raise("machine/bit-vector", machine.origin, format, side, #model, bits)
        end
      end
    end
  end
  return cubes:asSet()
end

---The machines over one alphabet of vectors, if their inputs are cubes; else as they are.
---@param sources machines.Source[]
---@param most_classes integer past this many, take a sample
---@param given? string[] vectors that a sample must have stand-ins for
---@return machines.Source ...
function vectors.concretise(sources, most_classes, given)
  local states = 0
  for _, machine in ipairs(sources) do
    local facts = machine.table:facts()
    if not facts.bit_vectors or facts.rows == 0 then
      return table.unpack(sources)
    end
    states = states + facts.states
  end
  local cubes = distinct_cubes(sources)
  local function is_vector(text)
    return #text == #cubes[1] and not text:find("[^01]")
  end
  local concrete = cubes:forAll(is_vector)
  local classes = all_classes(cubes, concrete and #cubes or math.min(most_classes, MOST_TRANSITIONS // 2 // states))
  local alphabet = { width = #cubes[1], exact = classes ~= nil }
  if not classes then
    given = weft.list(given):select(is_vector)
    if #cubes * (#cubes + #given) > MOST_COMPARISONS then
      local format = "%d different input cubes are too many to compare with one another"
      weft.raise("limit/machine", sources[1].origin, format, #cubes)
    end
    for _, machine in ipairs(sources) do
      check_overlaps(machine)
    end
    classes = sample_classes(cubes, given)
  end
  local by_cubes, results = {}, {}
  for _, class in ipairs(classes) do
    by_cubes[table.concat(class.cubes)] = class.vector
  end
  function alphabet.stand_in(vector)
    if not is_vector(vector) then
      return nil
    end
    return concrete and vector or by_cubes[table.concat(matched(cubes, vector))]
  end
  for index, machine in ipairs(sources) do
    results[index] = machines.with_table(machine, expand(machine, classes))
    results[index].vectors = alphabet
  end
  return table.unpack(results)
end

return vectors
