-- Java's generic types, for a criterion that compares more than the names of classes.
local Inference = require("transforms.conformance.code.inference")
local generics = require("transforms.conformance.code.generics")
local signatures = require("transforms.conformance.code.signatures")

return {
  erase = generics.erase,
  field = generics.field,
  inference = Inference.new,
  instance = generics.instance,
  lineage = generics.lineage,
  map = signatures.map,
  methods = generics.methods,
  parse = signatures.parse,
  spell = signatures.spell,
}
