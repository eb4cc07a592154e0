from support.faults.edits import (
    Fault,
    add_class,
    add_member,
    both,
    of_code,
    overlap,
    package_cycle,
    reference,
    remove,
    view,
)

FAULTS = [
    *of_code("shop.orders.Order", "shop.orders"),
    Fault("exists", remove("src/shop/orders")),
    Fault("placement", both(view('"shop.orders"', '"shop.orders", "legacy"'), add_class("legacy.Old"))),
    Fault("unassigned", add_class("shop.Loose")),
    overlap("shop.orders", "shop.billing"),
    *reference("hidden", "shop.orders.Order", "shop.billing.tax.Rates"),
    Fault(
        "hidden-unclaimed",
        add_member("stray.Stray", "Object make() { return shop.billing.tax.Rates.class; }"),
        both(view("complete: true", ""), add_class("stray.Stray")),
    ),
    Fault("cycle", add_member("shop.billing.tax.Rates", "shop.orders.Order order;")),
    package_cycle("shop.orders"),
]
