-- Protected regions. A region is the text between two comment lines, spelt as Epsilon's EGL spells them:
--
--   // protected region ID on begin
--   // protected region ID end
--
-- A parsed text is its regions in order, each with the generated text before it, and the generated text after the
-- last. Joining these pieces gives the text back byte for byte, which is why a body survives any number of runs.
local weft = require("weft.base")

---@class weft.Region
---@field id string
---@field before string the text since the last region
---@field opening string the marker's whole line
---@field body string
---@field closing string

---@class weft.RegionText
---@field [integer] weft.Region
---@field rest string

local PHRASE = "protected region "
local OPENING = '^[^%w"]*protected region (.-) o[nf]f? begin[^%w"]*$'
local CLOSING = '^[^%w"]*protected region (.-) end[^%w"]*$'

local COMMENTS = {}
for extensions, comment in pairs({
  ["java c h cc cpp cxx hpp cs js mjs ts tsx go rs kt scala swift groovy gradle dart php proto dot gv"] = { "//" },
  ["py rb sh pl r yaml yml toml properties cmake mk feature ini conf txt"] = { "#" },
  ["lua sql hs adb ads vhd vhdl"] = { "--" },
  ["xml html htm xhtml svg md xsd xsl xmi ecore uml"] = { "<!--", "-->" },
  ["css"] = { "/*", "*/" },
  ["tex erl"] = { "%" },
  ["puml vb"] = { "'" },
}) do
  for extension in extensions:gmatch("%S+") do
    COMMENTS[extension] = comment
  end
end

local regions = {}

---How a comment opens, and closes if it must, in a file of that name.
---@param path string
---@return string[]?
function regions.comment_for(path)
  return COMMENTS[weft.path.extension(path)]
end

---A region with its markers, without the last line end.
---@param id string
---@param body string
---@param comment string[]
---@return string
function regions.format(id, body, comment)
  local opener, closer = comment[1], comment[2] and " " .. comment[2] or ""
  if not id:find('^[^%c\\" ][^%c\\"]*$') or comment[2] and id:find(comment[2], 1, true) then
    weft.raise("generation/markers", nil, "%q cannot stand in a comment, so it cannot name a protected region", id)
  end
  body = (body == "" or body:sub(-1) == "\n") and body or body .. "\n"
  return ("%s %s%s on begin%s\n%s%s %s%s end%s"):format(opener, PHRASE, id, closer, body, opener, PHRASE, id, closer)
end

---Iterates over the lines that hold the phrase: where each starts, where the next starts, and its text.
---@param text string
local function candidate_lines(text)
  local after = 1
  return function()
    local start = text:find(PHRASE, after, true)
    if not start then
      return nil
    end
    after = (text:find("\n", start, true) or #text) + 1
    while start > 1 and text:byte(start - 1) ~= 10 do
      start = start - 1
    end
    return start, after, text:sub(start, after - 1)
  end
end

---@param text string
---@param fail fun(offset: integer, cause: string) must not return
---@param repeats? boolean whether an id may occur twice
---@return weft.RegionText
function regions.parse(text, fail, repeats)
  local parsed, seen = {}, {}
  local position, open, opened_at = 1, nil, 0
  for start, after, line in candidate_lines(text) do
    local opened, closed = line:match(OPENING), line:match(CLOSING)
    if open and closed == open.id then
      open.body, open.closing = text:sub(position, start - 1), line
      parsed[#parsed + 1], open, position = open, nil, after
    elseif open and (opened or closed) then
      break
    elseif opened then
      if seen[opened] and not repeats then
        fail(start, ("protected region '%s' occurs twice"):format(opened))
      end
      open = { id = opened, before = text:sub(position, start - 1), opening = line }
      seen[opened], opened_at, position = true, start, after
    elseif closed then
      fail(start, ("protected region '%s' ends here but never begins"):format(closed))
    end
  end
  if open then
    fail(opened_at, ("protected region '%s' begins here but its end marker is missing"):format(open.id))
  end
  parsed.rest = position == 1 and text or text:sub(position)
  return parsed
end

---The text, with other bodies for the regions that `bodies` names.
---@param parsed weft.RegionText
---@param bodies table<string, string>
---@return string
function regions.join(parsed, bodies)
  if #parsed == 0 then
    return parsed.rest
  end
  local pieces = {}
  for index, region in ipairs(parsed) do
    pieces[index] = region.before .. region.opening .. (bodies[region.id] or region.body) .. region.closing
  end
  return table.concat(pieces) .. parsed.rest
end

---The text outside the regions' bodies.
---@param parsed weft.RegionText
---@return string
function regions.frame(parsed)
  local emptied = {}
  for _, region in ipairs(parsed) do
    emptied[region.id] = ""
  end
  return regions.join(parsed, emptied)
end

return regions
