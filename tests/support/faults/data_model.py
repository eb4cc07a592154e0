from support.faults.edits import Fault, add_class, add_member, both, edit, of_code, setting, view

ONLY_NAME = setting('off: "relation", "inheritance", "annotation"')
TAGS = both(
    add_member("shop.Order", "java.util.Map<int[], java.util.List<String>> tags;"),
    view('Attribute "total"', 'Attribute "tags" { type: "Map<int[], List<String>>" }, Attribute "total"'),
)
BASE = both(
    add_class("persistence.MappedSuperclass", "public @interface {} {{}}"),
    add_class("shop.Base", "@persistence.MappedSuperclass class {}<V extends Comparable<V>> {{ V version; }}"),
    edit("shop.Order", "class Order", "class Order extends Base<Long>"),
    view('Attribute "total"', 'Attribute "version" { type: "Long" }, Attribute "total"'),
)

FAULTS = [
    *of_code("shop.Order", "shop.Order", setting('complete: true exclude: "persistence"')),
    Fault("attribute", edit("shop.Order", "int total;", "")),
    Fault("attribute-type", edit("shop.Order", "int total", "double total")),
    Fault("key", edit("shop.Order", "@Id ", "")),
    Fault("relation", edit("shop.Order", "Customer customer;", "")),
    Fault("relation", edit("shop.Customer", "List<Order>", "List<String>")),
    Fault("cardinality", edit("shop.Customer", "List<Order>", "Order")),
    Fault("cardinality", edit("shop.Order", "Customer customer", "Customer[] customer")),
    Fault("inheritance", edit("shop.Customer", " extends Party", "")),
    Fault("undeclared-entity", add_class("shop.Coupon", "@persistence.Entity class {} {{}}")),
    Fault("undeclared-field", add_member("shop.Order", "String note;")),
    Fault("undeclared-relation", add_member("shop.Order", "java.util.Set<Order> repeats;")),
    Fault("annotation", edit("shop.Order", "@Entity", "")),
    Fault("annotation", setting('entityAnnotation: "..Entitty"')),
    Fault("annotation", setting('entityAnnotation: "..Id"')),
    Fault("attribute", edit("shop.Order", "int total", "transient int total")),
    Fault(
        "attribute", both(add_class("shop.Bill"), view('"shop.Customer"', '"shop.Customer", "shop.Bill"')), ONLY_NAME
    ),
    Fault("attribute-type", edit("shop.Order", "List<String>", "List<Long>"), TAGS),
    Fault("attribute-type", view("List<String>", "List<Strign>"), TAGS),
    Fault("attribute-type", edit("shop.Order", "Base<Long>", "Base<String>"), BASE),
    Fault("relation", edit("shop.Order", "Customer customer", "static Customer customer")),
    Fault("cardinality", edit("shop.Customer", "List<Order>", "Class<Order>")),
    Fault("cardinality", edit("shop.Order", "Customer customer", "java.util.Optional<Customer[]> customer")),
    Fault("undeclared-field", add_member("shop.Base", "String note;"), BASE),
    Fault("undeclared-relation", edit("shop.Order", "int total", "Order total"), view('{ type: "int" }', "{}")),
    Fault("undeclared-key", edit("shop.Order", "int total", "@Id int total")),
    Fault("undeclared-inheritance", view('extends: Entity "party"', "")),
]
