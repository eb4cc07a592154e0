-- A baseline: the findings that a team has accepted, one a line and without line numbers, so that edits leave it be.
local stored = require("weft.stored")
local strings = require("weft.strings")
local weft = require("weft")

local baseline = {}

local HEADER = ("# %s. --prune-baseline drops the findings that are fixed; nothing adds any.\n"):format(
  stored.label("baseline")
)

---@param finding conformance.Finding
local function line_of(finding)
  return (("%s %s"):format(finding.rule, finding.key):gsub("%c", " "):gsub(" +$", ""))
end

-- A view that is not well formed is not checked at all, so accepting that would hide everything else.
local function acceptable(findings)
  return weft.list(findings):select(function(finding)
    return finding.severity == "error" and finding.category ~= "ill-formed"
  end)
end

-- The team's comments, order and line ends stay. An entry gives way to the lines that it still stands for.
local function prune_file(path, entries)
  local text, by_line, lines = weft.read_text(path), {}, weft.list()
  for _, entry in ipairs(entries) do
    by_line[entry.where.line] = entry
  end
  local is_changed = false
  for number, line in ipairs(strings.matches(text:gsub("\n$", "") .. "\n", "([^\n]*)\n")) do
    local entry = by_line[number]
    local is_same = not entry or #entry.kept == 1 and entry.kept[1] == entry.text
    lines:addAll(is_same and { line } or entry.kept)
    is_changed = is_changed or not is_same
  end
  if is_changed then
    weft.write(path, lines:including(""):join(weft.read_bytes(path):find("\r\n", 1, true) and "\r\n" or "\n"))
  end
end

local function read(path)
  if not weft.file_kind(path) then
    weft.raise("file/unreadable", path, "no such baseline; --create-baseline writes one")
  end
  local entries, content = weft.list(), weft.read_text(path)
  stored.admit_text("baseline", content, path)
  for number, whole in ipairs(strings.matches(content, "([^\n]*)\n?")) do
    local text = strings.filled(whole)
    if text and text:sub(1, 1) ~= "#" then
      local where = { file = path, line = number }
      local rule = text:match("^[^%s/]+/%S+")
        or weft.raise("baseline/syntax", where, "expected a criterion such as layered/upward-use")
      entries:add({ text = text, rule = rule, where = where, kept = weft.list() })
    end
  end
  return entries
end

-- A tangle that has shrunk or split is still the one that was accepted.
local function holds_tangle(entry, finding)
  local members = ", " .. entry.text:sub(#entry.rule + 2) .. ", "
  return entry.rule == finding.rule
    and weft.list(finding.members):forAll(function(member)
      return members:find(", " .. member .. ", ", 1, true)
    end)
end

---@param path string
---@param findings conformance.Finding[]
function baseline.create(path, findings)
  if weft.file_kind(path) then
    weft.raise("baseline/exists", path, "the baseline exists, and only shrinks; remove it to start again")
  end
  local lines = acceptable(findings):collect(line_of):asSet():sortBy()
  weft.write(path, HEADER .. lines:including(""):join("\n"))
end

---Marks the findings that the baseline accepts, and returns its entries that are fixed.
---@param path string
---@param findings conformance.Finding[]
---@param ran table<string, any> the criteria that were applied; an entry of another is not known to be fixed
---@param prune boolean? drops the fixed entries from the file
---@return { text: string, where: weft.Position }[]
function baseline.apply(path, findings, ran, prune)
  local entries, fixed = read(path), {}
  local by_text, used = entries:indexBy("text"), {}
  for _, finding in ipairs(acceptable(findings)) do
    local entry = by_text[line_of(finding)]
    if finding.members and not entry then
      entry = entries:any(function(candidate)
        return holds_tangle(candidate, finding)
      end)
    end
    if entry then
      finding.accepted, used[entry.text] = true, true
      entry.kept:add(not entry.kept:includes(line_of(finding)) and line_of(finding) or nil)
    end
  end
  for _, entry in ipairs(entries) do
    if not used[entry.text] then
      fixed[#fixed + 1] = ran[entry.rule] and entry or nil
      entry.kept:add(not ran[entry.rule] and entry.text or nil)
    end
  end
  if prune then
    prune_file(path, entries)
  end
  return fixed
end

---Marks the findings that the baseline accepts, after creating it or before pruning it if the options say so.
---@param run conformance.Run
---@param options { baseline: string, create_baseline: boolean?, prune_baseline: boolean? }
function baseline.use(run, options)
  if options.create_baseline then
    baseline.create(options.baseline, run.findings)
  end
  local fixed =
    baseline.apply(options.baseline, run.findings, weft.list(run.rules):indexBy("id"), options.prune_baseline)
  if #fixed > 0 then
    local advice = options.prune_baseline and "dropped from %s" or "--prune-baseline drops them from %s"
    weft.log("accepted findings that are fixed: %d; " .. advice, #fixed, options.baseline)
  end
end

return baseline
