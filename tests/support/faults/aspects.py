from support.faults.edits import Fault, add_member, both, edit, missing_module, of_code

FAULTS = [
    *of_code("shop.orders.Orders", "shop.catalogue"),
    Fault("advice", both(edit("shop.audit.Audit", "record", "note"), edit("shop.orders.Orders", "record", "note"))),
    Fault("marker", edit("shop.orders.Orders", "  @Audited\n", "")),
    Fault("woven-call", edit("shop.orders.Orders", 'Audit.record("place");', "")),
    Fault("undeclared-aspect", edit("shop.catalogue.Catalogue", "public class", "@shop.audit.Aspect public class")),
    Fault("stray-marker", add_member("shop.catalogue.Catalogue", "@shop.audit.Audited void list() {}")),
    Fault("stray-call", add_member("shop.catalogue.Catalogue", 'void list() { shop.audit.Audit.record(""); }')),
    missing_module("orders", "catalogue"),
]
