-- How components reach one another: by calls on an interface, through helpers, or out of their process.
local application = require("transforms.conformance.connections.application")
local calls = require("transforms.conformance.connections.calls")
local indirect = require("transforms.conformance.connections.indirect")
local means = require("transforms.conformance.connections.means")
local reach = require("transforms.conformance.connections.reach")

return {
  KINDS = means.KNOWN,
  calls_of = calls.of,
  calls_of_shared_interface = calls.of_shared_interface,
  calls_out = means.calls_out,
  is_abstract = application.is_abstract,
  is_interface = application.is_interface,
  is_proxy = means.is_proxy,
  is_request = calls.is_request,
  means_of = means.of,
  own_units = application.own_units,
  reaches = reach.finds,
  report_indirect = indirect.report,
  subtypes = application.subtypes,
  uses_of = application.uses_of,
}
