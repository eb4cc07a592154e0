-- The products by which a whole line is judged: all of them or, beyond a limit, a pairwise sample.
local list_products = require("transforms.combinatorial.products")

---@param line variability.Line
---@param most integer
---@return variability.Product[]
---@return boolean is_sample
return function(line, most)
  local _, is_all = line:analysis():products(most)
  return list_products(line, { products = is_all and "all" or "pairwise" }), not is_all
end
