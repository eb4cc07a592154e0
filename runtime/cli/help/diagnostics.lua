-- The registry of diagnostics, as docs/diagnostics.md and one at a time.
local weft = require("weft")

local diagnostics = {}

local OPENING = [[
# Diagnostics

<!-- Written by `weft help --format diagnostics -o docs/diagnostics.md`, from runtime/base/diagnostics.tsv. -->

This page is for those who look up an error or warning, or have a program act on one.

Each is a *diagnostic*: a record of an id, a severity, a place and a message. The id names the kind of cause, and is
[permanent](stability.md). The message may be reworded in any release, so let a program go by the id.

```console
$ weft info missing.puml --diagnostics ids
missing.puml: error: cannot read it: No such file or directory [file/unreadable]
$ weft help file/unreadable
file/unreadable: %s
```

| `--diagnostics` | standard error gets |
| --- | --- |
| `text` (default) | `file:line:column: severity: message` |
| `ids` | the same, with the id in brackets at the end of the first line |
| `json` | a JSON object a line: `id`, `severity` and `message`, with `file`, `line` and `column` where they are known |

Summaries stay plain text. What `validate` and `conform` find are results, with ids of their own.

In Lua, `weft.raise(id, where, format, ...)` stops with an error and `weft.report` prints a warning. `weft.diagnostic`
makes the record alone, and `weft.catch(f)` returns that of an error. See the [Lua API](lua-api.md#diagnostics).
]]

local function registry()
  local rows = weft.list()
  for id, meaning in assert(weft.builtin("runtime/base/diagnostics.tsv")):gmatch("\n([^#\t\n]+)\t([^\n]+)") do
    rows:add({ id = id, meaning = meaning })
  end
  return rows
end

---@param id string
---@return string
function diagnostics.explain(id)
  local row = registry():indexBy("id")[id]
  if not row then
    local hint = weft.suggest(id, registry():collect("id"))
    hint = hint ~= "" and hint or "; weft help --format diagnostics lists them"
    weft.raise("argument/unknown", nil, "no diagnostic has the id '%s'%s", id, hint)
  end
  return ("%s: %s\n"):format(id, row.meaning)
end

---@return string
function diagnostics.page()
  local rows, area = registry(), nil
  local lines = weft.list({ OPENING:format(rows:indexBy("id")["file/unreadable"].meaning) })
  lines:add("## Ids\n\n| area | id | meaning |\n| --- | --- | --- |")
  for _, row in ipairs(rows) do
    local last_area = area
    area = row.id:match("[^/]*")
    local heading = area ~= last_area and ("**%s** "):format(area) or ""
    lines:add(("| %s| `%s` | %s |"):format(heading, row.id, (row.meaning:gsub("|", "\\|"))))
  end
  return lines:join("\n") .. "\n"
end

return diagnostics
