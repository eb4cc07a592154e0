-- The reference, docs/commands.md.
local common_options = require("runtime.cli.lib.command_line").common
local content = require("runtime.cli.help.content")
local weft = require("weft")

local function prose(text)
  return (text:gsub("[<*]", "\\%0"))
end

local function table_of(titles, items, cells_of)
  local lines = weft.list({ ("| %s |\n| --- | --- |"):format(titles) })
  for _, item in ipairs(items) do
    local term, text = cells_of(item)
    lines:add(("| %s | %s |"):format(term:gsub("|", "\\|"), (prose(text):gsub("|", "\\|"))))
  end
  return #items > 0 and lines:join("\n") or nil
end

local function option_cells(option)
  return "`" .. content.spelling(option) .. "`", content.meaning(option)
end

local function row_cells(row)
  return "`" .. row[1] .. "`", row[2]
end

local function command_cells(entry)
  return ("[%s](#weft-%s)"):format(entry.name, entry.name), entry.summary
end

local function add_command(page, entry)
  page:add("## weft " .. entry.name)
  page:add("```sh\n" .. table.concat(entry.examples, "\n") .. "\n```")
  page:add(("Usage: `weft %s`"):format(entry.usage))
  for _, paragraph in ipairs(content.paragraphs(entry)) do
    page:add(paragraph.laid_out and "```text\n" .. paragraph.text .. "\n```" or prose(paragraph.text))
  end
  page:add(table_of("option | meaning", entry.own, option_cells))
end

---@param entries weft.List of cli.Entry
---@return string
return function(entries)
  local page = weft.list({
    "# Commands",
    "<!-- Written by `weft help --format markdown -o docs/commands.md`, from the commands' own tables. -->",
    table_of("command | use it to", entries, command_cells),
    "## What they share",
    "- " .. weft.list(content.conventions):collect(prose):join("\n- "),
    table_of("option | meaning", common_options, option_cells),
    table_of("exit status | meaning", content.statuses, row_cells),
    table_of("variable | meaning", content.environment, row_cells),
  })
  for _, entry in ipairs(entries) do
    add_command(page, entry)
  end
  return page:join("\n\n") .. "\n"
end
