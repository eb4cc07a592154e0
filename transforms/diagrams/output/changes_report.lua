-- What has changed since an earlier suite, as text or JSON.
local json = require("weft.json")
local strings = require("weft.strings")
local weft = require("weft")
local words = require("weft.words")

local report = {}

local STATUSES = { "new", "changed", "obsolete", "untouched" }

local function title(test)
  local renamed = test.earlier and test.earlier.id ~= test.id and (" (was %s)"):format(test.earlier.id) or ""
  local about = weft.list({ test.suite }):including(test.name):join(": ")
  return strings.one_line(test.id .. renamed .. (about ~= "" and "  " .. about or ""))
end

local function product_names(names)
  return names[1] and table.concat(names, ",") or '""'
end

local function add_lines(lines, label, texts, most)
  local shown = math.min(#texts, most or #texts)
  for position = 1, shown do
    lines:add(("  %-9s  %s"):format(label, texts[position]))
  end
  if shown < #texts then
    lines:add(("  %-9s  and %s more; --changes lists all"):format(label, words.number(#texts - shown)))
  end
end

---@param found output.Changes
---@param path string of the earlier suite
---@param most integer? lines of each kind
---@return string
function report.text(found, path, most)
  local counts = weft.list(STATUSES):collect(function(status)
    return words.number(#found[status]) .. " " .. status
  end)
  local lines = weft.list({ ("since %s: %s"):format(path, counts:join(", ")) })
  for _, status in ipairs(STATUSES) do
    add_lines(lines, status, weft.list(found[status]):collect(title), most)
  end
  if found.retest then
    local among = words.count(found.products, "product")
      .. (found.is_sample and ", a pairwise sample of the line" or "")
    lines:add(("products to retest: %s of %s"):format(words.number(#found.retest), among))
    add_lines(lines, "retest", weft.list(found.retest):collect(product_names), most)
  end
  return lines:join("\n")
end

---@param found output.Changes
---@return string
function report.json(found)
  local members = { retest = found.retest, products = found.products, sampled = found.is_sample or nil }
  for _, status in ipairs(STATUSES) do
    members[status] = weft.list(found[status]):collect(function(test)
      return { id = test.id, suite = test.suite, name = test.name, previous_id = test.earlier and test.earlier.id }
    end)
  end
  return json.encode(members, { indent = 2 })
end

return report
