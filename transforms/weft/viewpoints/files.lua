-- Files and globs, for the viewpoints that judge files rather than code.
local patterns = require("transforms.conformance.matching.patterns")
local tree = require("transforms.conformance.matching.tree")

local files = {
  covering = patterns.covering,
  covers = patterns.covers_path,
  facts = tree.facts,
  is_excluded = tree.is_excluded,
  list = tree.files,
  resolve = tree.resolve,
  walk = tree.walk,
}

---Whether a glob matches the whole path.
---@param glob string
---@param path string
function files.matches(glob, path)
  local segments = patterns.path_segments(path)
  return patterns.depth(patterns.path(glob), segments) == #segments
end

---The longest start of the path that the glob matches, in whole names.
---@param glob string
---@param path string
---@return string?
function files.matched_start(glob, path)
  local segments = patterns.path_segments(path)
  local depth = patterns.depth(patterns.path(glob), segments)
  return depth and table.concat(segments, "/", 1, depth)
end

return files
