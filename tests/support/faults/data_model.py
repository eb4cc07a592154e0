from support.faults.edits import Fault, add_class, add_member, edit, of_code, setting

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
]
