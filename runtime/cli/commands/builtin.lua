-- weft builtin
local weft = require("weft")
local words = require("weft.words")

local function is_replaceable(name)
  return not (name:find("^runtime/base/") or name:find("^runtime/lua/") or name:find("^runtime/explorer/page/"))
end

local function matching(pattern, all)
  local folder = pattern:gsub("/*$", "/")
  local names = all:select(function(name)
    return name == pattern or name:sub(1, #folder) == folder
  end)
  return #names > 0 and names
    or weft.raise("argument/unknown", nil, "nothing built in is called '%s'%s", pattern, weft.suggest(pattern, all))
end

local function copy_out(names, folder)
  weft.transaction(function()
    for _, name in ipairs(names) do
      local path, text = weft.path.join(folder, name), weft.builtin(name) --[[@as string]]
      if (weft.read_output(path) or text) ~= text then
        weft.raise("output/replaces-edits", path, "this copy has been changed; remove it to get a fresh one")
      end
      weft.write(path, text, { keep_unchanged = true })
    end
  end)
  weft.log("copied %s; use your changes with --builtins %s", words.count(#names, "file"), folder)
end

---@type weft.Command
return {
  usage = "builtin [NAME...] [-o DIR] [OPTIONS]",
  about = "Lists the built-in metamodels, rules and templates, prints one, or copies files or folders of them to DIR.\n"
    .. "Any command then takes your changed copies in their place with --builtins DIR.",
  examples = {
    "weft builtin",
    "weft builtin transforms/diagrams/sequence -o mine",
    "weft tests checkout.puml --builtins mine",
  },
  formats = {},
  run = function(options, arguments)
    local all = weft.list(weft.builtins()):select(is_replaceable)
    local names = #arguments == 0 and all
      or weft.list(arguments):collect(function(pattern)
        return matching(pattern, all)
      end)
    if options.output then
      copy_out(names:asSet(), options.output)
    elseif #arguments == 1 and names[1] == arguments[1] then
      weft.write(nil, assert(weft.builtin(names[1])))
    else
      weft.write(nil, names:join("\n") .. "\n")
    end
  end,
}
