-- What a file holds beyond its model, which writing the model back would drop.
local scanner = require("transforms.notations.generic.scanner")
local store = require("weft.store")
local weft = require("weft")

local losses = {}

---For a model that is read from HUTN or XMI and made afresh.
---@param session explore.Session
---@return weft.List
function losses.of_model(session)
  local found, model = weft.list(), session:package() and weft.load(session.path)
  if model and model.format == "hutn" and scanner.has_comment(weft.read_text(session.path)) then
    found:add("its comments")
  elseif model and store.has_foreign_markup(model) then
    found:add("its comments and other tools' extensions")
  end
  return found
end

return losses
