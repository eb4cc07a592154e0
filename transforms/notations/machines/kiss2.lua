-- KISS2, the state tables of logic synthesis: a row is an input cube, a state, the next state and the output bits.
local machines = require("transforms.models.machines")
local strings = require("weft.strings")
local weft = require("weft")

-- As a present state these mean every state; as a next state, that nothing is specified from there on.
local ANY_STATE = strings.set("* - -- ANY")
local UNSPECIFIED = "*"
local ENDINGS = strings.set(".e .end .end_kiss")
local MOST_ROWS = 2000000

local kiss2 = { UNSPECIFIED = UNSPECIFIED }

---@param file {path: string, extension: string, head: string}
---@return boolean
function kiss2.recognise(file)
  local head = "\n" .. file.head
  return file.extension == "kiss2" or file.extension == "kiss" or head:find("\n%.i +%d+%s+%.o +%d+%s+%.[psr] ") ~= nil
end

---@param words string[]
---@param header table<string, string>
---@param where table
---@return {input: string, from: string, to: string, output: string, line: integer}
local function read_row(words, header, where)
  if tonumber(header[".o"] or "") == 0 and #words == 3 then
    words[4] = ""
  end
  if #words ~= 4 then
    local format = "a row has 4 fields (input bits, state, next state, output bits), but this one has %d"
    weft.raise("machine/table", where, format, #words)
  end
  for index, field in pairs({ [1] = { ".i", "input" }, [4] = { ".o", "output" } }) do
    local bits, directive, side = words[index]:gsub("[xX]", "-"), table.unpack(field)
    header[directive] = header[directive] or tostring(#bits)
    if bits:find("[^01-]") or #bits ~= tonumber(header[directive]) then
      local format = "the %s '%s' is not %s bits of 0, 1 and -"
      weft.raise("machine/bit-vector", where, format, side, words[index], header[directive])
    end
    words[index] = bits
  end
  return { input = words[1], from = words[2], to = words[3], output = words[4], line = where.line }
end

local function check_size(rows, where)
  if rows > MOST_ROWS then
    weft.raise("limit/machine", where, "a KISS2 table may have at most 2,000,000 rows")
  end
end

---@param path string
---@return table[] rows
---@return table<string, string> header
local function read_lines(path)
  local rows, header, line = {}, {}, 0
  local content = weft.read_text(path) .. "\n"
  check_size(select(2, content:gsub("\n[ \t]*[01-]", "")), path)
  for text in content:gmatch("([^\n]*)\n") do
    local words = strings.matches(text:match("^[^#]*"), "%S+")
    line = line + 1
    local directive = words[1] and words[1]:lower():match("^%..*")
    if ENDINGS[directive] then
      break
    elseif directive then
      header[directive] = words[2]
    elseif words[1] then
      rows[#rows + 1] = read_row(words, header, { file = path, line = line, column = 1 })
    end
  end
  return rows, header
end

---@param path string
---@return machines.Source
function kiss2.parse(path)
  local rows, header = read_lines(path)
  local builder = machines.builder()
  for _, row in ipairs(rows) do
    for _, name in ipairs({ row.from, row.to }) do
      if not ANY_STATE[name] then
        builder:state(name)
      end
    end
  end
  local states = weft.list(builder.names):toArray()
  if #states == 0 then
    weft.raise("machine/empty", path, "the table has no rows")
  elseif header[".r"] and not states:includes(header[".r"]) then
    local format = "the reset state '%s' is in no row%s"
    weft.raise("machine/initial-state", path, format, header[".r"], weft.suggest(header[".r"], states))
  elseif header[".p"] and tonumber(header[".p"]) ~= #rows then
    weft.report("machine/row-count", path, ".p announces %s rows, but there are %d", header[".p"], #rows)
  end
  local first = weft.list(rows):any(function(row)
    return not ANY_STATE[row.from]
  end)
  for _, row in ipairs(rows) do
    for _, from in ipairs(ANY_STATE[row.from] and states or { row.from }) do
      builder:add(from, row.input, row.output, ANY_STATE[row.to] and UNSPECIFIED or row.to, row.line)
    end
    check_size(#builder.rows, { file = path, line = row.line, column = 1 })
  end
  return builder:finish(path, header[".r"] or first and first.from or states[1], true)
end

---Labels that are bit vectors of one width stay; others are numbered in binary, and a comment gives the key.
---@param labels string[]
---@param side string
---@param pattern string what a label that stays must match
---@param stream weft.Stream
---@return table<string, string> codes
---@return integer width
local function encode(labels, side, pattern, stream)
  local codes, width = {}, #(labels[1] or "0")
  local plain = weft.list(labels):forAll(function(label)
    return #label == width and label:find(pattern) ~= nil
  end)
  if not plain then
    width = math.max(1, math.ceil(math.log(#labels, 2)))
  end
  for index, label in ipairs(labels) do
    codes[label] = label
    if not plain then
      local bits = {}
      for bit = 1, width do
        bits[bit] = (index - 1) >> (width - bit) & 1
      end
      codes[label] = table.concat(bits)
      stream:write("# ", side, " ", codes[label], " is ", strings.one_line(label), "\n")
    end
  end
  return codes, width
end

---@param machine machines.Source
---@param stream weft.Stream
function kiss2.print(machine, stream)
  local facts = machine.table:facts()
  local pattern = facts.bit_vectors and "^[01-]*$" or "^[01]+$"
  local inputs, input_width = encode(machine.table:names("inputs"), "input", pattern, stream)
  local outputs, output_width = encode(machine.table:names("outputs"), "output", pattern, stream)
  local count = facts.states
  local states = machines.unique_names(machine, function(name)
    if facts.bit_vectors and name == UNSPECIFIED then
      count = count - 1
      return name
    end
    return ANY_STATE[name] and "_" .. name or (name:gsub("[%s#]", "_"))
  end)
  stream:write((".i %d\n.o %d\n.p %d\n.s %d\n"):format(input_width, output_width, facts.rows, count))
  stream:write(".r ", states[facts.initial], "\n")
  for row = 1, facts.rows do
    local from, input, output, to = machine.table:row(row)
    stream:write(inputs[input], " ", states[from], " ", states[to], " ", outputs[output], "\n")
  end
  stream:write(".e\n")
end

return machines.as_format(kiss2)
