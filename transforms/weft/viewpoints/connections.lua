-- How components reach one another: by calls on an interface, through helpers, or out of their process.
local calls = require("transforms.conformance.connections.calls")
local means = require("transforms.conformance.connections.means")
local reach = require("transforms.conformance.connections.reach")

return {
  KINDS = means.KNOWN,
  calls_of = calls.of,
  calls_of_shared_interface = calls.of_shared_interface,
  calls_out = means.calls_out,
  is_abstract = reach.is_abstract,
  is_interface = reach.is_interface,
  is_proxy = means.is_proxy,
  is_request = calls.is_request,
  libraries = means.names,
  means_of = means.of,
  operations = calls.operations,
  own_means = means.own,
  own_units = reach.own_units,
  reaches = reach.finds,
  subtypes = reach.subtypes,
  users = reach.users,
}
