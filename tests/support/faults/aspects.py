from support.faults.edits import Fault, add_class, add_member, both, edit, missing_module, of_code, setting, view

FAULTS = [
    *of_code("shop.orders.Orders", "shop.catalogue"),
    Fault("advice", both(edit("shop.audit.Audit", "record", "note"), edit("shop.orders.Orders", "record", "note"))),
    Fault("marker", edit("shop.orders.Orders", "  @Audited\n", "")),
    Fault("marker", add_class("shop.orders.Returns")),
    Fault("marker", view("audit.Audited", "audit.Auditted")),
    Fault(
        "marker",
        add_member("shop.orders.Orders", "public void cancel() {}"),
        view("woven", "markerOn: everyPublicMethod woven"),
    ),
    Fault("undeclared-aspect", setting('aspectAnnotation: "..Apsect"')),
    Fault("woven-call", add_class("shop.orders.Returns", "class {} {{ @shop.audit.Audited void take() {{}} }}")),
    Fault("woven-call", edit("shop.orders.Orders", 'Audit.record("place");', "")),
    Fault("undeclared-aspect", edit("shop.catalogue.Catalogue", "public class", "@shop.audit.Aspect public class")),
    Fault("stray-marker", add_member("shop.catalogue.Catalogue", "@shop.audit.Audited void list() {}")),
    Fault("stray-call", add_member("shop.catalogue.Catalogue", 'void list() { shop.audit.Audit.record(""); }')),
    missing_module("orders", "catalogue"),
]
