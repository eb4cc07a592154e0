-- weft products: the valid products of a product line, and what none of them has.
local escape = require("weft.escape")
local json = require("weft.json")
local open_diagrams = require("transforms.diagrams.input.open_diagrams")
local option_values = require("weft.options")
local tables = require("weft.tables")
local tree = require("transforms.models.features.tree")
local weft = require("weft")

local FORMATS = { "text", "csv", "jsonl", "uvl" }
local DEFAULT_LIMIT = 1000

local WRITERS = {}

function WRITERS.text(products, stream)
  for _, product in ipairs(products) do
    stream:write(#product > 0 and table.concat(product, ",") or '""', "\n")
  end
end

function WRITERS.jsonl(products, stream)
  for _, product in ipairs(products) do
    stream:write(json.encode(product), "\n")
  end
end

function WRITERS.csv(products, stream, names)
  stream:write(names:collect(escape.csv):join(","), "\n")
  for _, product in ipairs(products) do
    local cells, next_chosen = {}, 1
    for position, name in ipairs(names) do
      cells[position] = product[next_chosen] == name and 1 or 0
      next_chosen = next_chosen + cells[position]
    end
    stream:write(table.concat(cells, ","), "\n")
  end
end

local function is_listed(feature)
  return tree.is_variable(feature) and not feature.abstract
end

-- Smaller products first, then by the order of the features.
local function sorted_names(products, line)
  local rank, rows = tables.positions(line.features), weft.list()
  for position, product in ipairs(products) do
    local features = weft.list(product):select(is_listed)
    local ranks = features:collect(function(feature)
      return ("%09d"):format(rank[feature])
    end)
    rows[position] = { key = ("%09d"):format(#features) .. ranks:join(""), names = features:collect("name") }
  end
  rows = rows:sortBy("key")
  for position, row in ipairs(rows) do
    rows[position] = row.names
  end
  return rows
end

local function run(options, arguments)
  local format, limit = option_values.format(options, FORMATS), options.limit or DEFAULT_LIMIT
  local source = open_diagrams(arguments, options)
  local line = source.line
  source:report_dead_features()
  if line.varies then
    source:usable(function() end, true)
  end
  local products, complete = line:analysis():products(limit)
  local names = line.features:select(is_listed):collect("name")
  local count = complete and tostring(#products) or ("more than %d"):format(limit)
  if format == "uvl" then
    weft.save(line.model:eResource(), options.output, { format = "uvl" })
  elseif options.count then
    weft.write(options.output, count .. "\n")
  else
    local stream = weft.output(options.output)
    WRITERS[format](sorted_names(products, line), stream, names)
    stream:close()
  end
  weft.log(
    "%s valid product%s of %d variable feature%s%s",
    count,
    count == "1" and "" or "s",
    #names,
    #names == 1 and "" or "s",
    complete and "" or "; --limit raises the number that is counted and listed"
  )
  return source.dead > 0 and 1 or 0
end

---@type weft.Command
return {
  usage = "products FILE|FOLDER... [OPTIONS]",
  about = "Lists the valid products of a product line. Exits with 1 if a feature or step is in none of them.\n"
    .. "The format uvl gives the feature model.",
  examples = {
    "weft products checkout.puml",
    "weft products diagrams/ --features shop.uvl --count",
    "weft products checkout.puml -o checkout.uvl",
  },
  reports = true,
  arguments = { min = 1 },
  formats = FORMATS,
  options = {
    { name = "features", value = "FILE", help = "take the feature model from a UVL or FeatureIDE file" },
    { name = "limit", value = "N", type = "integer", min = 1, help = "stop after this many products (default: 1000)" },
    { name = "count", help = "print only their number" },
  },
  run = run,
}
