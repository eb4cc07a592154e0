-- Two things that plain Lua would get wrong without a word: `books.title` on a query's result, where EOL and OCL
-- collect, and `ipairs` on a live list that loses items. Both cost a little, so only a run with a user's script pays.
local store = require("weft.store")
local weft = require("weft.base")

local methods = store.array_metatable.__index
local steady_ipairs = store.steady_ipairs(ipairs)

local function is_feature_of_items(array, key)
  local first = rawget(array, 1)
  return weft.is_object(first) and weft.features(weft.class_of(first)):indexBy("name")[key] ~= nil
end

local function index(array, key)
  local method = methods[key]
  if not method and type(key) == "string" and is_feature_of_items(array, key) and not weft.caller().built_in then
    local format = "this is a list, which has no '%s'; for that of each item, use :collect(\"%s\")"
    weft.raise("script/error", nil, format, key, key)
  end
  return method
end

return function()
  store.array_metatable.__index = index
  rawset(_G, "ipairs", steady_ipairs)
end
