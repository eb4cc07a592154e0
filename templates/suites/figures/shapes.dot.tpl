<% local function small(shape, size)
  return ('shape=%s, style=solid, label="", fixedsize=true, width=%s, height=%s'):format(shape, size, size)
end
local function letters(text)
  return ('shape=circle, style=solid, label="%s", fixedsize=true, width=0.28, height=0.28'):format(text)
end
local bar = 'shape=box, style=solid, label="", fixedsize=true, width=0.9, height=0.05, class=solid'
return {
  initial = small("circle", 0.18) .. ", class=solid",
  junction = small("circle", 0.12) .. ", class=solid",
  final = small("doublecircle", 0.14) .. ", class=final",
  flowFinal = letters("×"),
  terminate = letters("×"),
  exitPoint = letters("×"),
  entryPoint = letters(""),
  shallowHistory = letters("H"),
  deepHistory = letters("H*"),
  decision = small("diamond", 0.28),
  merge = small("diamond", 0.28),
  choice = small("diamond", 0.28),
  fork = bar,
  join = bar,
} %>
