-- The explorer's views. A file opens in the first that accepts it, and the page offers the others that do.
-- A view is a row here, a module that returns an explore.View, and page/views/NAME/view.jsx (see page/shell/app.js).
-- The page holds the document, any JSON, and sends it with each call. Each call runs in a fresh process, which
-- cancelling kills; what it logs, warns or fails with goes to the page's console.
-- The page is not trusted with paths: take none from it. An unsaved document is restored in a later run, which may
-- spell the file's path differently.

---@class explore.View
---@field accepts fun(session: explore.Session): boolean?
---@field open fun(session: explore.Session): any, any the document; and what else the page needs, as `app.facts`
---@field calls? table<string, fun(session: explore.Session, parameters: table): any> for `app.call(name, parameters)`
---@field serialise? fun(session: explore.Session, path: string): string|table<string, string> the bytes to save there; or by path, for several of the files that `open` read and for new ones beside them; under a new name, only new ones (see `session:companion`). It is called after edits too, for a download. Without it the view saves nothing
---@field extensions? string[]|fun(session: explore.Session): string[] that it saves as, the best first; by default, the file's own
---@field may_replace? fun(session: explore.Session): boolean false if the file holds more than the view saves, whatever its extension

-- stylua: ignore
---@type {name: string, module: string, title: string}[]
return {
  { name = "chain", module = "runtime.explorer.views.chain.view", title = "Diagrams" },
  { name = "array", module = "runtime.explorer.views.array.view", title = "Combinations" },
  { name = "graph", module = "runtime.explorer.views.graph.view", title = "Graph planner" },
  { name = "plan", module = "runtime.explorer.views.plan.view", title = "Plan editor" },
  { name = "model", module = "runtime.explorer.views.model.view", title = "Tree" },
}
