-- Verdicts, how they combine, and the ids by which results name their tests.
local outcomes = {}

outcomes.VERDICTS = { "fail", "unknown", "error", "blocked", "not run", "warning", "pass" }

local RANKS = { pass = 1, warning = 2, ["not run"] = 3, blocked = 3, incomplete = 3, error = 4, unknown = 5, fail = 6 }

---The verdict of two together. What is only partly done is incomplete, unless it has failed already.
---@param first? string
---@param second string
---@return string
function outcomes.combine(first, second)
  if not first or first == second then
    return second
  end
  local worse = RANKS[first] > RANKS[second] and first or second
  return RANKS[worse] == 3 and "incomplete" or worse
end

---@param verdict string
---@return boolean
function outcomes.is_failure(verdict)
  return RANKS[verdict] > 3
end

---The last id in a text such as `test_login[T-0123456789ab]`.
---@param text string
---@return string?
function outcomes.id_in(text)
  local digits = text:match(".*[Tt][-_](" .. ("%x"):rep(12) .. ")%f[%X]")
  return digits and "T-" .. digits:lower()
end

return outcomes
