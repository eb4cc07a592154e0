from support.faults.edits import (
    Fault,
    LAYERS,
    add_member,
    companion,
    edit,
    missing_module,
    of_code,
    overlap,
    package_cycle,
    reference,
    setting,
)

FAULTS = [
    *of_code("shop.web.Page", "shop.web"),
    Fault("unused", edit("shop.orders.Orders", 'Store.load("latest")', '""')),
    *reference("undeclared-use", "shop.web.Page", "shop.store.Store"),
    overlap("shop.web", "shop.store"),
    Fault(
        "cycle",
        add_member("shop.store.Store", "shop.web.Page page;"),
        setting('acyclic: true off: "undeclared-use"'),
    ),
    package_cycle("shop.web"),
    missing_module("web", "orders", "store"),
    Fault("allowed-by-layers", edit("other.hutn", 'allowedToUse: Layer "b"', ""), companion(LAYERS)),
]
