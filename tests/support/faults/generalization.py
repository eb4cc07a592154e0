from support.faults.edits import Fault, add_class, add_member, both, edit, of_code, setting, view

WIDER = both(add_class("shop.Cashier"), setting('Module "all" { class: "shop.Cash*" }'))
OF_THE_JDK = both(
    add_member("shop.Card", "java.util.List<?> list; java.util.ArrayList<?> array; java.util.HashSet<?> set;"),
    setting(
        """Module "list" { class: "java.util.List"  external: true }
        Module "array" { class: "java.util.ArrayList"  external: true  implements: Module "list" }"""
    ),
)
CLOSED = both(
    add_member("shop.Card", "java.io.Closeable held;"),
    setting('Module "closeable" { class: "java.io.Closeable"  external: true  complete: true }'),
)

RULE = both(
    add_class("shop.Rule", "interface {} {{ boolean holds(Card card); }}"),
    setting('Module "rule" { class: "shop.Rule"  complete: true }'),
    add_member("shop.Card", "Runnable later(Rule captured) { return () -> captured.holds(this); }"),
)
BUILDER = both(
    add_class("shop.gifts.Gift", "class {} extends shop.Payment {{ static class Builder {{}} }}"),
    setting('Module "gifts" { package: "shop.gifts"  extends: Module "payment" }'),
)

FAULTS = [
    Fault("undeclared-subtype", add_member("shop.Cash", "Rule any = card -> true;"), RULE),
    Fault("undeclared-subtype", add_member("shop.Cash", "Rule any = java.util.Objects::nonNull;"), RULE),
    Fault("subtype", add_class("shop.gifts.Voucher"), BUILDER),
    *of_code("shop.Cash", "shop.Cash"),
    Fault("subtype", edit("shop.Cash", " extends Payment", "")),
    Fault("subtype", edit("shop.Cash", "Payment", "Card"), setting('direct: true off: "undeclared-supertype"')),
    Fault("kind", view('Module "payment"  implements:', 'Module "payment",')),
    Fault("undeclared-subtype", add_member("shop.Card", "static class Gift extends Payment {}")),
    Fault("undeclared-subtype", add_member("shop.Card", "Object gift = new Payment() {};")),
    Fault("undeclared-supertype", edit("shop.Cash", "Payment", "Payment implements Refundable")),
    Fault(
        "subtype",
        view('"shop.Cash"  extends: Module "payment"', '"shop.Cash"  extends: Module "payment", Module "all"'),
        WIDER,
    ),
    Fault("subtype", view('"java.util.ArrayList"', '"java.util.HashSet"'), OF_THE_JDK),
    Fault("kind", view('"shop.Cash"  extends:', '"shop.Cash"  implements: Module "payment"  extends:')),
    Fault("undeclared-subtype", add_member("shop.Card", "abstract static class Log extends java.io.Writer {}"), CLOSED),
]
